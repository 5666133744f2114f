"""A threshold swept from the highest score to the lowest, in blocks that keep temporaries small."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from cmreport.core.counts import Codes, Floats, ScoreTally, Tally

BLOCK = 1 << 15


def blocks(size: int) -> Iterator[slice]:
    return (slice(start, min(start + BLOCK, size)) for start in range(0, size, BLOCK))


def _running_total(amounts: Floats) -> Floats:
    totals = np.zeros(len(amounts) + 1)
    np.cumsum(amounts, out=totals[1:])
    return totals


class Stretch(Struct, frozen=True):
    """Neighbouring scores, lowest first. `tp` and `fp` are the amounts at or above each."""

    positive: Tally
    negative: Tally
    tp: Floats
    fp: Floats
    positives: float
    negatives: float


class Sweep:
    """Cut k calls the k highest distinct scores positive; `tp[k]` and `fp[k]` are what it flags."""

    def __init__(self, tally: ScoreTally) -> None:
        self.tally = tally
        self.tp = _running_total(tally.positive.weight)
        self.fp = _running_total(tally.negative.weight)
        self.positives, self.negatives = float(self.tp[-1]), float(self.fp[-1])

    @property
    def has_both_classes(self) -> bool:
        return self.positives > 0 and self.negatives > 0

    @cached_property
    def units(self) -> tuple[float, float]:
        """What one more positive row, and one more negative row, would typically weigh."""
        positive, negative = self.tally.positive, self.tally.negative
        if not positive.weighted:
            return 1.0, 1.0
        return (
            float(positive.weight_squared.sum()) / self.positives,
            float(negative.weight_squared.sum()) / self.negatives,
        )

    def cuts(self, thresholds: ArrayLike) -> Codes:
        """The cut that each threshold makes."""
        # np.searchsorted would copy the reversed scores.
        rising = self.tally.score[::-1]
        below = [bisect_left(rising, threshold) for threshold in np.atleast_1d(thresholds).tolist()]
        return len(rising) - np.array(below, np.intp)

    def bounded_score(self, index: int) -> float:
        """The score at `index`, kept so far from infinity that round numbers lie on both sides of it."""
        return min(max(float(self.tally.score[index]), -1e300), 1e300)

    def shown_range(self, probabilities: bool) -> tuple[float, float]:
        """What an axis spans: all of 0 to 1 for probabilities, unless they crowd into a fifth of it."""
        low, high = self.bounded_score(-1), self.bounded_score(0)
        if not probabilities:
            return low, high
        low, high = max(low, 0.0), min(high, 1.0)
        if 0 < high <= 0.2:
            return 0.0, high
        return (low, high) if 0 < high - low <= 0.2 else (0.0, 1.0)

    def spread_cuts(self, steps: int) -> Codes:
        """Cuts so close that little of either class lies between two; closer still at both ends."""
        last = len(self.tally.score)
        if last <= steps:
            return np.arange(last + 1)
        ends = np.geomspace(1e-7, 0.05, steps // 8)
        shares = np.concatenate([np.linspace(0, 1, steps // 4), ends, 1 - ends])
        cuts = np.concatenate([np.searchsorted(total, shares * total[-1]) for total in (self.tp, self.fp)])
        return np.unique(np.clip(np.concatenate([cuts, cuts - 1, [0, last]]), 0, last))

    def stretches(self, smoothed: bool = False) -> Iterator[Stretch]:
        """From the lowest score up. Smoothing adds half a row of each class beyond both ends."""
        unit_p, unit_n = self.units if smoothed else (0.0, 0.0)
        positives, negatives = self.positives + unit_p, self.negatives + unit_n
        if smoothed:
            halves = [Tally(*np.array([[0.5], [unit / 2], [unit**2 / 2]])) for unit in (unit_p, unit_n)]
            yield Stretch(
                halves[0], halves[1], np.array([positives]), np.array([negatives]), positives, negatives
            )
        positive, negative = self.tally.positive[::-1], self.tally.negative[::-1]
        tp, fp = self.tp[:0:-1], self.fp[:0:-1]
        for block in blocks(len(tp)):
            flagged = tp[block] + unit_p / 2, fp[block] + unit_n / 2
            yield Stretch(positive[block], negative[block], *flagged, positives, negatives)
        if smoothed:
            yield Stretch(halves[0], halves[1], halves[0].weight, halves[1].weight, positives, negatives)


def at_prevalence(sweep: Sweep, prevalence: float) -> Sweep:
    """With the classes reweighted so that positives are this share of the same total."""

    def scaled(side: Tally, factor: float) -> Tally:
        return Tally(side.rows, side.weight * factor, side.weight_squared * factor**2)

    tally, total = sweep.tally, sweep.positives + sweep.negatives
    positive = scaled(tally.positive, prevalence * total / sweep.positives)
    negative = scaled(tally.negative, (1 - prevalence) * total / sweep.negatives)
    return Sweep(ScoreTally(tally.score, positive, negative))


def mirrored(tally: ScoreTally) -> ScoreTally:
    """The other class's tally, for ranking only: that reads the scores' order and never their values."""
    return ScoreTally(tally.score[::-1], tally.negative[::-1], tally.positive[::-1])


def condensed(tally: ScoreTally) -> ScoreTally:
    """With the negatives between two positives at one score, which changes no ranking metric."""
    has_positives = tally.positive.rows > 0
    if not 0 < 3 * np.count_nonzero(has_positives) < len(has_positives):
        return tally  # too little would be saved
    is_start = np.concatenate([[True], has_positives[1:] | has_positives[:-1]])
    starts = np.flatnonzero(is_start)
    negative = tally.negative.map(lambda amounts: np.add.reduceat(amounts, starts))
    return ScoreTally(tally.score[starts], tally.positive[starts], negative)
