"""Which of a model's columns are its scores, and of which class each is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import narwhals as nw
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cmreport.inputs.counting.numbers import TEXT_VECTOR, Number, flag, items
from cmreport.inputs.counting.rows import SAMPLE, Rows
from cmreport.inputs.counting.score_names import Family, families, look_like_scores
from cmreport.inputs.counting.score_trial import Trial, tried
from cmreport.inputs.counting.scoring import Model, Scoring
from cmreport.inputs.labels import conventional_positive, label_finder
from cmreport.inputs.spelling import natural_order
from cmreport.settings import Settings

_ENOUGH_TO_TELL = 20
_FEW_COLUMNS = 2
"""More than this are a score for each class, and no vectors."""


class Seen(Struct, frozen=True):
    """The classes found so far."""

    labels: tuple[str, ...]
    actual: frozenset[str]
    order: tuple[str, ...] = ()
    """That of the candidate's vectors, which the baseline's most likely share."""


class ScoreFinder(Struct, frozen=True):
    rows: Rows
    model: Model
    seen: Seen
    settings: Settings

    def found(self) -> Model:
        model, schema = self.model, self.rows.frame.collect_schema()
        columns = model.scores if model.scores_named else (*model.scores, *model.others)
        vectors = [column for column in model.scores if holds_vectors(schema[column])]
        if len(texts := [column for column in model.scores if schema[column] == nw.String]) <= _FEW_COLUMNS:
            vectors += filter(self._holds_text_vectors, texts)
        scalars = [column for column in columns if not (schema[column].is_nested() or column in vectors)]
        named = families(scalars, self.seen.labels, self.settings)
        scoring = self._by_name(named, scalars)
        if scoring is None and len(vectors) == 1 and not (model.scores_named and scalars):
            scoring = self._vector(vectors[0])
        elif scoring is None:
            scoring = self._lone(named, [column for column in model.scores if column in scalars])
        unused = () if scoring else tuple(dict.fromkeys((*model.scores, *look_like_scores(scalars))))
        return replace(model, scoring=scoring, unused=unused)

    def _holds_text_vectors(self, column: str) -> bool:
        found, _ = self._first_filled(column).count(
            {"vector": flag(nw.col(column).str.contains(TEXT_VECTOR))}
        )
        return bool(found["vector"].any())

    def _first_filled(self, column: str) -> Rows:
        cell = nw.col(column)
        is_text = self.rows.frame.collect_schema()[column] == nw.String
        return self.rows.where(cell != "" if is_text else ~cell.is_null()).head(SAMPLE)

    def _positive(self, labels: Sequence[str]) -> str | None:
        if self.settings.positive is None:
            return conventional_positive(labels)
        return label_finder(labels, self.settings)(self.settings.positive)

    def _tried(self, numbers: tuple[Number, ...]) -> Trial:
        return tried(self.rows, numbers, self.model, label_finder(self.seen.labels, self.settings))

    def _by_name(self, named: Sequence[Family], columns: Sequence[str]) -> Scoring | None:
        usable = []
        for family in named:
            if self.seen.actual <= {*family.classes.values()}:
                usable += [(family.says_probability, each) for each in self._of_family(family, columns)]
        best = [scoring for is_sure, scoring in usable if is_sure] or [scoring for _, scoring in usable]
        return best[0] if len(best) == 1 else None

    def _of_family(self, family: Family, columns: Sequence[str]) -> Iterator[Scoring]:
        asked_for = self.model.scores_named
        if not (asked_for or family.is_plausible):
            return
        options = [family.classes]
        if asked_for or not family.is_bare:
            wider = family.extended(columns).classes
            if len({*wider.values()}) == len(wider) and wider != family.classes:
                options.append(wider)
        if asked_for:
            options = [classes for classes in options if len(classes) == len(columns)]
        trials = [
            (classes, self._tried(tuple(map(Number, classes)))) for classes in options if len(classes) > 1
        ]
        if trials:
            # A like-named column is a class that no row has only if the probabilities need it to add up.
            classes, trial = min(trials, key=lambda pair: pair[1].excess if pair[1].adds_up else np.inf)
            if asked_for or family.says_score or (trial.adds_up and not trial.one_hot):
                yield self._per_class(tuple(map(Number, classes)), tuple(classes.values()), trial)

    def _vector(self, column: str) -> Scoring | None:
        found, _ = self._first_filled(column).count(
            {"length": items(self.rows.frame, column).list.len().fill_null(0)}
        )
        lengths = zip(found["lines"], found["length"], strict=True)
        length = int(max(((lines, length) for lines, length in lengths if length), default=(0, 0))[1])
        numbers = tuple(Number(column, place, length) for place in range(length))
        if length == 1:
            return self._of_positive(numbers[0])
        orders = self._orders(length)
        if not orders:
            return None
        trial = self._tried(numbers)

        def agreeing(order: tuple[str, ...]) -> int:
            return sum(size for top, label, size in trial.top_and_predicted if order[top] == label)

        order = max(orders, key=agreeing)
        pairs = {(top, label) for top, label, _ in trial.top_and_predicted if label}
        rows = sum(size for _, label, size in trial.top_and_predicted if label)
        is_one_to_one = 1 < len(pairs) == len(dict(pairs)) == len({label for _, label in pairs})
        if is_one_to_one and rows >= _ENOUGH_TO_TELL and agreeing(order) < rows:
            return None  # the predictions show that the vector is in some other order
        return self._per_class(numbers, order, trial)

    def _orders(self, length: int) -> list[tuple[str, ...]]:
        """The orders that a vector's classes could be in, the likeliest first."""
        labels = self.seen.labels
        orders = [self.seen.order] if {*labels} <= {*self.seen.order} else []
        find = label_finder(labels, self.settings)
        indices = tuple(find(place) or str(place) for place in range(length))
        if self.settings.labels:
            orders.append(labels)
        if {*labels} <= {*indices}:
            orders.append(indices)
        by_value = sorted(labels, key=natural_order)
        if all(natural_order(label)[0] == 0 for label in labels):
            orders.append(tuple(by_value))
        orders += [tuple(sorted(labels)), labels]  # the first is scikit-learn's
        return [order for order in orders if len(order) == length]

    def _per_class(self, numbers: tuple[Number, ...], classes: tuple[str, ...], trial: Trial) -> Scoring:
        if len(classes) > 2:
            if numbers[0].place is None:  # a tie goes to the first class, whatever the columns' order
                classes, numbers = zip(
                    *sorted(zip(classes, numbers, strict=True), key=lambda x: natural_order(x[0])),
                    strict=True,
                )
            return Scoring(numbers, "per_class", classes=classes)
        positive = self._positive(classes)
        label = positive or max(classes, key=lambda each: (*self.seen.labels, each).index(each))
        own, other = numbers if classes[0] == label else numbers[::-1]
        scoring = self._one_score(own, label, classes, positive)
        threshold = self.settings.threshold
        if trial.adds_up or (trial.in_range and (self.model.predicted or threshold is not None)):
            return scoring
        if trial.two_percentages:
            return replace(scoring, cut=50.0 if threshold is None else threshold)
        return replace(scoring, numbers=(own, other), form="difference", cut=threshold or 0.0)

    def _one_score(
        self, number: Number, label: str | None, classes: tuple[str, ...], positive: str | None
    ) -> Scoring:
        cut = 0.5 if self.settings.threshold is None else self.settings.threshold
        return Scoring((number,), "own", cut, positive is not None or not classes, label, classes)

    def _lone(self, named: Sequence[Family], columns: Sequence[str]) -> Scoring | None:
        of_a_class = [
            (column, label)
            for family in named
            for column, label in family.classes.items()
            # A bare 0 is more likely what pandas called the column than its class.
            if family.says_probability or (self.model.scores_named and family.is_bare and not label.isdigit())
        ]
        matched = {column for column, _ in of_a_class}
        if len(matched) == 1 and self._has_two_classes() and {*columns} <= matched:
            # `prob_1` is of 1 rather than of -1, and `prob_bobcat` of bobcat rather than of cat.
            column, label = max(of_a_class, key=lambda pair: (pair[0].endswith(pair[1]), len(pair[1])))
            if len(self.seen.labels) > 2 and label not in self.seen.actual:
                return None
            positive = self._positive(self.seen.labels)
            scoring = self._one_score(Number(column), positive or label, (label,), positive)
            return scoring if positive in (None, label) else replace(scoring, form="complement")
        return self._of_positive(Number(columns[0])) if len(columns) == 1 else None

    def _of_positive(self, number: Number) -> Scoring | None:
        positive = self._positive(self.seen.labels)
        if len(self.seen.labels) < 2 or self._has_two_classes():
            return self._one_score(number, positive, (), positive)
        return None

    def _has_two_classes(self) -> bool:
        """A label that is only ever predicted, such as "unsure", makes no third class of cases."""
        labels = self.seen.labels
        return len(labels) == 2 or bool(
            len(self.seen.actual) <= 2 and self._positive(labels) and self.model.predicted
        )


def holds_vectors(kind: nw.dtypes.DType, fractions: bool = False) -> bool:
    return isinstance(kind, nw.List) and (kind.inner.is_float() if fractions else kind.inner.is_numeric())
