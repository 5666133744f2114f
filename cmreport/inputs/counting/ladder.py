"""One class's scores against the rest, tallied in far less room than there are scores.

Amounts are kept at some scores, the rungs, and in the gaps between them. With a rung at each positive's
score only negatives fall in the gaps, where their order changes no ranking metric.
"""

from __future__ import annotations

import numpy as np

from cmreport.core.counts import Floats, ScoreTally, Tally
from cmreport.inputs.counting.census import Mask


class Rungs:
    """Every distinct score that is offered or, should there be more than `room`, one in every `step`."""

    def __init__(self, step: int, room: int) -> None:
        self._step, self._room = max(step, 1), room
        self._picked: list[Floats] = []
        self._distinct: Floats = np.empty(0)
        self.thinned = False

    def add(self, scores: Floats) -> None:
        self._picked.append(scores[:: self._step].copy())
        if self._step > 1 and not self.thinned:
            distinct = np.union1d(self._distinct, scores)
            self.thinned = len(distinct) > self._room
            self._distinct = np.empty(0) if self.thinned else distinct

    def rising(self) -> Floats:
        """The last is infinite, so that every score has a rung at or above it."""
        return np.unique(np.concatenate([*self._picked, self._distinct, [0.0, np.inf]]))


class Ladder:
    def __init__(self, rungs: Rungs, weighted: bool) -> None:
        self._rungs, self.thinned = rungs.rising(), rungs.thinned
        size = 4 * len(self._rungs)
        self._sums = Tally(*np.zeros((3, size))) if weighted else Tally.unweighted(np.zeros(size))

    def add(self, scores: Floats, positive: Mask, tally: Tally) -> None:
        above = np.searchsorted(self._rungs, scores)
        slots = 4 * above + 2 * (self._rungs[above] == scores) + positive
        np.add.at(self._sums.rows, slots, tally.rows)
        if tally.weighted:
            np.add.at(self._sums.weight, slots, tally.weight)
            np.add.at(self._sums.weight_squared, slots, tally.weight_squared)

    def tally(self) -> ScoreTally:
        """A gap takes the score just above the rung below it."""
        rungs = self._rungs
        gaps = np.append(np.nextafter(rungs[0], -np.inf), np.nextafter(rungs[:-1], np.inf))
        negative, positive = self._sums[::2], self._sums[1::2]
        filled = np.flatnonzero(negative.rows + positive.rows)[::-1]
        scores = np.column_stack([gaps, rungs]).ravel()[filled]
        return ScoreTally(scores, positive[filled], negative[filled], tied=filled % 2 == 1)
