"""The first pass over the rows: how many hold each combination of labels, and the range of their scores."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cmreport.core.counts import Codes, Floats, Tally
from cmreport.inputs.counting.numbers import flag
from cmreport.inputs.counting.rows import Exprs, Fault, Rows
from cmreport.inputs.counting.scoring import NO_SCORE, Model
from cmreport.inputs.counting.values import Values

MAX_CELLS = 5_000_000
MOST_KEPT = 15_000_000
Mask = NDArray[np.bool_]


class Answers(Struct, frozen=True):
    """One model's part of a census. Each array has an entry for each of its lines."""

    actual: Values | None
    predicted: Values | None
    call: Codes
    ranges: Mapping[str, Floats]
    kept: NDArray[np.object_] | None = None
    """An array of each line's scores, where keeping them saves parsing a file a second time."""

    def __getitem__(self, lines: Mask) -> Answers:
        return Answers(
            self.actual and self.actual[lines],
            self.predicted and self.predicted[lines],
            self.call[lines],
            {name: values[lines] for name, values in self.ranges.items()},
            None if self.kept is None else self.kept[lines],
        )

    @property
    def scored(self) -> Mask:
        scored: Mask = self.call != NO_SCORE
        return scored


class Census(Struct, frozen=True):
    actual: Values
    answers: tuple[Answers, ...]
    """The candidate's, then any baseline's."""
    groups: tuple[Values, ...]
    faulty: NDArray[np.bool_]
    """For each fault that was looked for, the lines that have it."""
    lines: NDArray[np.int64]
    """Rows of the table, whatever their counts."""
    tally: Tally

    def __getitem__(self, lines: Mask) -> Census:
        return Census(
            self.actual[lines],
            tuple(answers[lines] for answers in self.answers),
            tuple(values[lines] for values in self.groups),
            self.faulty[:, lines],
            self.lines[lines],
            self.tally[lines],
        )

    @property
    def size(self) -> int:
        return int(self.lines.sum())

    @property
    def is_all_scored(self) -> bool:
        """By every model that has scores."""
        return all(each.scored.all() for each in self.answers if each.ranges)

    @property
    def is_cut_off(self) -> bool:
        return len(self.lines) > MAX_CELLS


def prepared(rows: Rows, models: Sequence[Model]) -> Rows:
    for model in models:
        rows = model.scoring.prepared(rows, deciding=model.predicted is None) if model.scoring else rows
    return rows


def take_census(
    rows: Rows, models: Sequence[Model], faults: Sequence[Fault] = (), groups: Exprs | None = None
) -> Census:
    rows = prepared(rows, models)
    keys = dict(groups or {})
    least: dict[str, nw.Expr] = {}
    greatest: dict[str, nw.Expr] = {}
    for at, model in enumerate(models):
        columns = {"actual": model.actual, "predicted": model.predicted}
        keys |= {f"{role} {at}": rows.key(column) for role, column in columns.items() if column}
        if scoring := model.scoring:
            keys[f"call {at}"] = scoring.call(deciding=model.predicted is None)
            least |= {f"{name} {at}": cell for name, cell in scoring.least().items()}
            greatest |= {f"{name} {at}": cell for name, cell in scoring.greatest().items()}
    flags = {f"fault {at}": flag(fault.condition) for at, fault in enumerate(faults)}
    found, tally = rows.count(keys, least, greatest | flags, MAX_CELLS, listed=_worth_keeping(rows, models))
    size, commas = len(tally.rows), rows.table.decimal_comma
    answers = tuple(_answers(found, at, model, commas) for at, model in enumerate(models))
    assert answers[0].actual is not None
    return Census(
        answers[0].actual,
        answers,
        tuple(Values.of(found[name], decimal_comma=commas) for name in groups or ()),
        np.array([found[name] for name in flags], np.bool_).reshape(len(flags), size),
        found["lines"].astype(np.int64),
        tally,
    )


def _worth_keeping(rows: Rows, models: Sequence[Model]) -> Exprs:
    """The scores, if they are all that is needed of each row: they come back in no fixed order."""
    scoring, size = models[0].scoring, rows.table.text_rows
    is_lone = scoring and scoring.form != "per_class" and len(models) == 1 and not rows.amounts.numbers
    return {"kept 0": scoring.score} if scoring and is_lone and size is not None and size <= MOST_KEPT else {}


def _answers(found: Mapping[str, NDArray[Any]], at: int, model: Model, commas: bool) -> Answers:
    own = {name.removesuffix(f" {at}"): values for name, values in found.items() if name.endswith(f" {at}")}
    actual, predicted = (
        Values.of(own[role], model.weka, commas) if role in own else None for role in ("actual", "predicted")
    )
    call = own["call"].astype(np.intp) if model.scoring else np.full(len(found["lines"]), NO_SCORE)
    ranges = {
        name: each.astype(np.float64) for name, each in own.items() if name in ("low", "high", "excess")
    }
    return Answers(actual, predicted, call, ranges, own.get("kept"))
