"""One evaluation in one language: what every section needs in order to speak about it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from cmreport.card.blocks import Cell
from cmreport.core.results import (
    MISSING_GROUP,
    POOLED_GROUP,
    ClassResult,
    Estimate,
    Evaluation,
    Notice,
    NoticeCode,
)
from cmreport.text.shorten import shortened
from cmreport.text.spans import Text, user, visible
from cmreport.text.wording import Wording

LONGEST_NAME = 120
MOST_COLUMNS_NAMED = 6
# These are not shares of anything, so a percentage would mislead.
DECIMAL_METRICS = frozenset({"mcc", "kappa", "roc_auc", "average_precision", "log_loss", "brier"})
_CUTS = re.compile(r":\s*(each|[-+.,\deE\s]+)\s*$")


class Narrator:
    def __init__(self, evaluation: Evaluation, wording: Wording, *, brief: bool = False) -> None:
        self.evaluation = evaluation
        self.wording = wording
        self.say = wording.say
        self.numbers = wording.numbers
        self.brief = brief
        """The card is a summary for a message or a comment, where room is short."""

    @cached_property
    def total(self) -> float:
        return sum(result.outcomes.positives for result in self.evaluation.classes)

    @cached_property
    def correct(self) -> float:
        return sum(result.outcomes.tp for result in self.evaluation.classes)

    @cached_property
    def wrong(self) -> float:
        return sum(result.outcomes.fn for result in self.evaluation.classes)

    @cached_property
    def positive(self) -> ClassResult | None:
        wanted = self.evaluation.positive
        return next((result for result in self.evaluation.classes if result.label == wanted), None)

    @cached_property
    def _names(self) -> dict[str, str]:
        labels, chosen = self.evaluation.labels, self.evaluation.model.class_names
        names = [chosen.get(label, label) for label in labels]
        repeats = Counter(names)
        distinct = [
            visible(name if repeats[name] == 1 or name == label else f"{name} ({label})")
            for name, label in zip(names, labels, strict=True)
        ]
        return dict(zip(labels, shortened(distinct, LONGEST_NAME), strict=True))

    @cached_property
    def _group_names(self) -> dict[str, str]:
        labels = list(dict.fromkeys(group.label for group in self.evaluation.slices))
        return dict(zip(labels, shortened([visible(label) for label in labels], LONGEST_NAME), strict=True))

    @cached_property
    def _derived_groupings(self) -> set[str]:
        """Crossings and ranges. Any other's name is a column's own, marks and all."""
        crossed = {group.column for group in self.evaluation.slices if " × " in group.label}
        return crossed | {grouping.column for grouping in self.evaluation.groupings if grouping.ordered}

    def name(self, label: str) -> Text:
        return user(self._names.get(label) or shortened([label], LONGEST_NAME)[0])

    def names(self, labels: Sequence[str], total: int = 0) -> Text:
        return self.wording.series([self.say("list.quoted", text=self.name(x)) for x in labels], total)

    def group_name(self, label: str) -> Text:
        if label in (MISSING_GROUP, POOLED_GROUP):
            return self.say("groups.missing" if label == MISSING_GROUP else "groups.pooled")
        return user(self._group_names.get(label, label))

    def grouping_name(self, column: str) -> Text:
        """Without the marks that `--by` is typed with: `age:18,65*site` reads as age × site."""
        if column not in self._derived_groupings:
            return user(column.removesuffix(":each") or column)
        return user(" × ".join(_CUTS.sub("", part).strip() or part for part in column.split("*")))

    def quoted_columns(self, columns: Sequence[str]) -> Text:
        names = shortened(columns[:MOST_COLUMNS_NAMED], LONGEST_NAME)
        return self.wording.series([self.say("list.quoted", text=name) for name in names], len(columns))

    def model_name(self, name: str | None, version: str | None = None) -> Text:
        # One span, so that the version stays after the name in either direction.
        return user(" ".join(filter(None, (name, version)))) if name or version else Text()

    def notice(self, code: NoticeCode) -> Notice | None:
        return self.evaluation.notice(code)

    def share(self, part: float, whole: float) -> Text:
        return self.numbers.percent(min(part / whole, 1) if whole else 0)

    def metric_name(self, key: str) -> Text:
        return self.say(f"metric.{key}.name")

    def is_decimal(self, key: str) -> bool:
        return key in DECIMAL_METRICS

    def value(self, key: str, value: float | None, apart_from: Sequence[float] = ()) -> Text:
        if value is None:
            return self.say("estimate.undefined")
        formatter = self.numbers.decimal if key in DECIMAL_METRICS else self.numbers.percent
        return formatter(value, apart_from)

    def interval(self, key: str, estimate: Estimate) -> Text:
        if estimate.low is None or estimate.high is None:
            return Text()
        if key not in DECIMAL_METRICS:
            return self.numbers.percent_range(estimate.low, estimate.high)
        if estimate.low >= 0:
            return self.numbers.decimal_range(estimate.low, estimate.high)
        # A dash beside a minus sign is hard to read.
        return self.say(
            "estimate.from_to", low=self.value(key, estimate.low), high=self.value(key, estimate.high)
        )

    def difference(self, key: str, value: float, apart_from: Sequence[float] = ()) -> Text:
        if key in DECIMAL_METRICS:
            return self.numbers.signed(value, 3, apart_from)
        return self.say("estimate.points", points=self._points(value, apart_from))

    def difference_interval(self, key: str, estimate: Estimate, apart_from: Sequence[float] = ()) -> Text:
        if estimate.low is None or estimate.high is None:
            return Text()
        low, high = (
            self.numbers.signed(limit, 3, apart_from)
            if key in DECIMAL_METRICS
            else self._points(limit, apart_from)
            for limit in (estimate.low, estimate.high)
        )
        return self.say("estimate.from_to", low=low, high=high)

    def cell(self, key: str, estimate: Estimate) -> Cell:
        """A value over its likely range, or over the reason that there is none."""
        if estimate.value is None:
            return Cell(self.value(key, None), self.say(f"reason.{estimate.reason}.short"))
        return Cell(self.value(key, estimate.value), self.interval(key, estimate), order=estimate.value)

    def amount_cell(self, amount: float) -> Cell:
        return Cell(self.numbers.amount(amount), order=amount)

    def _points(self, difference: float, apart_from: Sequence[float]) -> Text:
        return self.numbers.signed(difference * 100, 1, [other * 100 for other in apart_from])
