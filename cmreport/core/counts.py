"""What an engine reduces rows to. Nothing after this point sees a row."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import add

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import ArrayLike, NDArray

from cmreport.core.results import Notice, PairedBy, Source
from cmreport.core.sorting import falling

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]


def inner(first: Floats, second: Floats) -> float:
    # Not np.dot: BLAS adds in an order that depends on the number of threads.
    return float(np.einsum("i,i", first, second))


class Tally(Struct, frozen=True):
    """How much data lies in each of some bins. Without sampling weights the three are one array."""

    rows: Floats
    weight: Floats
    weight_squared: Floats

    @classmethod
    def unweighted(cls, rows: Floats) -> Tally:
        return cls(rows, rows, rows)

    @classmethod
    def of_ones(cls, size: int) -> Tally:
        return cls.unweighted(np.broadcast_to(1.0, size))

    @classmethod
    def combine(cls, tallies: Sequence[Tally], function: Callable[..., Floats]) -> Tally:
        """Apply `function` to the tallies' rows, weights and squares: only once when unweighted."""
        rows = function(*(tally.rows for tally in tallies))
        if not any(tally.weighted for tally in tallies):
            return cls.unweighted(rows)
        return cls(
            rows,
            function(*(tally.weight for tally in tallies)),
            function(*(tally.weight_squared for tally in tallies)),
        )

    @property
    def weighted(self) -> bool:
        return self.weight is not self.rows

    def map(self, function: Callable[[Floats], Floats]) -> Tally:
        return Tally.combine([self], function)

    def __getitem__(self, bins: Codes | NDArray[np.bool_] | slice) -> Tally:
        return self.map(lambda amounts: amounts[bins])

    def __add__(self, other: Tally) -> Tally:
        return Tally.combine([self, other], np.add)

    def summed_by(self, codes: Codes, size: int) -> Tally:
        """Bin i of the result adds up the bins whose code is i."""
        return self.map(lambda amounts: np.bincount(codes, amounts, size).astype(np.float64, copy=False))


class Cells(Struct, frozen=True):
    """The non-empty cells of a confusion matrix, each once, sorted. Codes index the labels."""

    actual: Codes
    predicted: Codes
    tally: Tally

    @classmethod
    def of(cls, actual: ArrayLike, predicted: ArrayLike, tally: Tally) -> Cells:
        """Cells from codes in any order: repeats are added up, and cells with no rows dropped."""
        keys = np.asarray(actual, np.int64) << 32 | np.asarray(predicted, np.int64)
        keys, cell = np.unique(keys, return_inverse=True)
        tally = tally.summed_by(cell, len(keys))
        filled = tally.rows > 0
        keys = keys[filled].astype(np.intp)
        return cls(keys >> 32, keys & 0xFFFFFFFF, tally[filled])


class ScoreTally(Struct, frozen=True):
    """One class against the rest, at each distinct score from the highest down."""

    score: Floats
    positive: Tally
    negative: Tally
    tied: NDArray[np.bool_] | None = None
    """Where scores were merged into bins: the bins that are known to hold a single score."""

    @classmethod
    def of(cls, score: ArrayLike, is_positive: ArrayLike, tally: Tally) -> ScoreTally:
        """A tally from scores (never NaN) in any order. Input that already falls is not sorted again."""
        scores, positive = np.asarray(score, np.float64), np.asarray(is_positive, np.bool_)
        if not tally.rows.all():
            filled = tally.rows > 0
            scores, positive, tally = scores[filled], positive[filled], tally[filled]
        unordered = (scores[1:] > scores[:-1]).any()
        if unordered and not tally.weighted and (tally.rows == 1).all():
            scores, positive = falling([scores[positive]], [scores[~positive]])
        elif unordered:
            order = np.argsort(scores)[::-1]
            scores, positive, tally = scores[order], positive[order], tally[order]
            del order
        first = np.ones(len(scores), np.bool_)
        np.not_equal(scores[1:], scores[:-1], out=first[1:])
        if not first.all():
            return cls.at_places(scores[first], np.cumsum(first) - 1, positive, tally)
        own, other = (
            tally.map(partial(np.multiply, side, dtype=np.float64)) for side in (positive, ~positive)
        )
        # Adding 0 turns -0.0 into 0.0: the two tie, and either could have come first.
        return cls(scores if scores.all() else scores + 0.0, own, other)

    @classmethod
    def at_places(
        cls, distinct: Floats, place: Codes, positive: NDArray[np.bool_], tally: Tally
    ) -> ScoreTally:
        """From the falling scores, and the place among them of each of the tally's bins."""
        size = len(distinct)
        sides = tally.summed_by(np.where(positive, place, place + size), 2 * size)
        return cls(distinct + 0.0, sides[:size], sides[size:])


class LossSums(Struct, frozen=True):
    """Sums over rows of a loss `l` and a weight `w`: enough for the mean loss and its variance."""

    w: float = 0.0
    w_l: float = 0.0
    w2: float = 0.0
    w2_l: float = 0.0
    w2_l2: float = 0.0

    def plus(self, tally: Tally, loss: Floats) -> LossSums:
        w, w2 = tally.weight, tally.weight_squared
        plain = float(w.sum()), inner(w, loss)
        squared = (float(w2.sum()), inner(w2, loss)) if tally.weighted else plain
        return LossSums(*map(add, astuple(self), (*plain, *squared, inner(w2, loss**2))))


class ScoreCounts(Struct, frozen=True):
    by_class: Mapping[str, ScoreTally]
    """With two classes, one entry: the positive class, or the last label when there is none."""
    probabilities: bool
    log_loss: LossSums | None = None
    """Set beyond two classes, like the next three. With two, the one tally holds all there is."""
    brier: LossSums | None = None
    rank: Tally | None = None
    """Bin k holds the rows whose actual class had k classes ranked above it."""
    confidence: ScoreTally | None = None
    """The highest probability in each row; positive where its class was the actual one."""
    binned: bool = False
    """Neighbouring scores were merged to bound memory, so ties in a tally may not be true ties."""
    cells: Cells | None = None
    """The matrix of the rows that have a score, if some do not."""


class PlacedScores(Struct, frozen=True):
    """One model's side of `JointScores`."""

    score: Floats
    place: Codes
    """Where each score is in `tally`."""
    tally: ScoreTally


class JointScores(Struct, frozen=True):
    """Both models' scores for one class, case by case."""

    positive: NDArray[np.bool_]
    baseline: PlacedScores
    candidate: PlacedScores
    tally: Tally

    @classmethod
    def of(
        cls, positive: NDArray[np.bool_], baseline: Floats, candidate: Floats, tally: Tally
    ) -> JointScores:
        filled = slice(None) if tally.rows.all() else tally.rows > 0
        positive, tally = positive[filled], tally[filled]

        def placed(score: Floats) -> PlacedScores:
            negated, place = np.unique(-score, return_inverse=True)
            return PlacedScores(score, place, ScoreTally.at_places(-negated, place, positive, tally))

        return cls(positive, placed(baseline[filled]), placed(candidate[filled]), tally)


class Pairs(Struct, frozen=True):
    """The same rows as judged by a baseline and by the candidate."""

    by: PairedBy
    labels: tuple[str, ...]
    """The candidate's labels, then any that only the baseline predicts."""
    actual: Codes
    baseline: Codes
    candidate: Codes
    tally: Tally
    baseline_scores: ScoreCounts | None = None
    """Of the rows that both models have a score for, like the next three."""
    joint_scores: JointScores | None = None
    candidate_scores: ScoreCounts | None = None
    """Set if the candidate has scores for other rows too."""
    scored_rows: int | None = None
    """Set if there are other rows."""


class Grouping(Struct, frozen=True):
    """One way to split the rows. Each group's counts use the labels of the whole."""

    column: str
    groups: Mapping[str, Counts]
    """In natural order. Rows with no value are under `MISSING_GROUP`."""
    ordered: bool = False
    """The groups are ranges of a number, so their order has meaning."""
    pooled: int = 0
    """How many groups were too small to name. They are added together, last, under `POOLED_GROUP`."""


class Counts(Struct, frozen=True):
    labels: tuple[str, ...]
    cells: Cells
    weighted: bool = False
    scores: ScoreCounts | None = None
    pairs: Pairs | None = None
    groupings: tuple[Grouping, ...] = ()


class Reading(Struct, frozen=True):
    """Counts, with what was decided on the way to them."""

    counts: Counts
    source: Source
    positive: str | None = None
    threshold: float | None = None
    """The cut that made the predictions, or that reproduces the given ones."""
    notices: tuple[Notice, ...] = ()
