"""The classes of a census, and each of its lines as a cell of the matrix."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from cmreport.core.counts import Codes
from cmreport.core.results import Notice
from cmreport.inputs.counting.census import Answers, Census
from cmreport.inputs.counting.rows import Rows
from cmreport.inputs.counting.scope import refuse_disjoint
from cmreport.inputs.counting.scoring import Model
from cmreport.inputs.counting.values import Values
from cmreport.inputs.labels import conventional_positive, label_finder, positive_class, resolve_labels
from cmreport.inputs.spelling import common_names, natural_order
from cmreport.settings import Settings


class Classes(Struct, frozen=True):
    labels: tuple[str, ...]
    """The candidate's."""
    all_labels: tuple[str, ...]
    """Those, then any that only the baseline has."""
    positive: str | None
    notices: tuple[Notice, ...]
    code: Callable[[str | None], int]
    """The place in `all_labels` of any spelling of a label; -1 for anything else."""

    def codes(self, names: Sequence[str | None]) -> Codes:
        return np.fromiter(map(self.code, names), np.intp, len(names))

    def of_lines(self, values: Values) -> Codes:
        return self.codes(values.spelled)[values.index]


def find_classes(rows: Rows, census: Census, models: Sequence[Model], settings: Settings) -> Classes:
    candidate, actual = models[0], str(models[0].actual)
    own, *others = (_answered(*pair) for pair in zip(models, census.answers, strict=True))
    order = rows.table.declared_order(actual)
    if not len(order) and candidate.predicted:
        order = rows.table.declared_order(candidate.predicted)
    resolved = resolve_labels([*census.actual.names, *own], settings, order)
    labels = all_labels = resolved.labels
    for names in others:
        name_of, find = common_names([*labels, *names], settings), label_finder(labels, settings)
        all_labels += tuple(sorted({name_of[name] for name in names if not find(name)}, key=natural_order))
    find, places = label_finder(all_labels, settings), {label: at for at, label in enumerate(all_labels)}
    for model, answers in zip(models, census.answers, strict=True):
        # A few rows of a yes/no problem can all be wrong without anything being misread.
        if answers.predicted and not settings.labels and not conventional_positive(all_labels):
            true, predicted = (
                {find(x) or x for x in each.names} for each in (census.actual, answers.predicted)
            )
            refuse_disjoint(list(true), list(predicted), model, actual)
    positive = positive_class(labels, settings)
    return Classes(
        labels, all_labels, positive, resolved.notices, lambda name: places.get(find(name) or "", -1)
    )


def _answered(model: Model, answers: Answers) -> list[str]:
    predicted = answers.predicted.names if answers.predicted else []
    return [*predicted, *(model.scoring.classes if model.scoring else ())]
