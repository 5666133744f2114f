"""A model's columns, and how its scores and their verdict are worked out from them."""

from __future__ import annotations

from typing import Literal

import narwhals as nw
from msgspec import Struct
from msgspec.structs import replace

from cmreport.inputs.counting.numbers import Number, flag, total
from cmreport.inputs.counting.rows import Rows
from cmreport.inputs.counting.summary import Summary

ROUNDING = 1e-3
"""How far outside 0 to 1 a probability may lie."""
NO_SCORE = -1


def are_probabilities(low: float, high: float) -> bool:
    return bool(low >= -ROUNDING and high <= 1 + ROUNDING)


def adds_up(excess: float, classes: int) -> bool:
    """Whether probabilities that miss a total of 1 by `excess` could do so by being rounded."""
    return bool(excess <= min(0.0051 * classes, 0.1))


def complement(probability: nw.Expr) -> nw.Expr:
    """Rounded, as 1 - 0.9 would fall short of a threshold of 0.1."""
    # Arrow's own rounding to places is not exact, and nor is Polars' division by a constant.
    return ((1 - probability) * 1e15).round(0) / (probability * 0 + 1e15)


class Scoring(Struct, frozen=True):
    numbers: tuple[Number, ...]
    form: Literal["own", "complement", "difference", "per_class"] = "own"
    """With two classes there is one score: a number, 1 less it, or the first less the second."""
    cut: float = 0.5
    cut_included: bool = True
    label: str | None = None
    """The class that the one score is of, if that is known."""
    classes: tuple[str, ...] = ()
    """The classes that the columns name: one for each number when `per_class`."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(number.column for number in self.numbers))

    @property
    def values(self) -> list[nw.Expr]:
        return [number.value for number in self.numbers]

    @property
    def summary(self) -> Summary:
        return Summary(self.numbers)

    @property
    def score(self) -> nw.Expr:
        """The one score, or with a score per class the highest."""
        if self.form == "per_class":
            return self.summary["high"]
        first, *others = self.values
        return first - others[0] if others else complement(first) if self.form == "complement" else first

    @property
    def present(self) -> nw.Expr:
        return ~(self.summary["sum"] if self.form == "per_class" else total(self.values)).is_null()

    def prepared(self, rows: Rows, deciding: bool = False) -> Rows:
        """Rows on which this scoring's expressions are valid."""
        if self.form != "per_class":
            return rows.reading(self.numbers)
        return rows.then(lambda frame: self.summary.added(frame, rows.table.decimal_comma, deciding))

    def call(self, deciding: bool) -> nw.Expr:
        """`NO_SCORE`, or else when `deciding`: whether the score reaches the cut, or which is the top one."""
        if not deciding:
            return flag(self.present) - 1
        if self.form == "per_class":
            chosen = self.summary["place"]
        else:
            chosen = flag(self.score >= self.cut if self.cut_included else self.score > self.cut)
        return nw.when(self.present).then(chosen).otherwise(NO_SCORE).cast(nw.Int32)

    def least(self) -> dict[str, nw.Expr]:
        return {"low": self.summary["low"] if self.form == "per_class" else self.score}

    def greatest(self) -> dict[str, nw.Expr]:
        excess = {"excess": (self.summary["sum"] - 1).abs()} if self.form == "per_class" else {}
        return {"high": self.score, **excess}


class Model(Struct, frozen=True):
    """The columns of the candidate, or of the baseline."""

    actual: str | None
    """None for a baseline that has no true labels of its own."""
    predicted: str | None
    scores: tuple[str, ...] = ()
    scores_named: bool = False
    """The scores were asked for, and not just found by their names."""
    others: tuple[str, ...] = ()
    weka: bool = False
    predictions_ignored: bool = False
    scoring: Scoring | None = None
    unused: tuple[str, ...] = ()
    """Columns that look like scores, but could not be matched to the classes."""

    def as_read(self) -> Model:
        """Without what it knows of the classes, which makes no difference to a query."""
        return replace(
            self, unused=(), scoring=self.scoring and replace(self.scoring, label=None, classes=())
        )
