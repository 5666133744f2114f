"""Many sparse confusion matrices as flat arrays, so that all classes and groups are computed at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from cmreport.core.counts import Cells, Codes, Floats, Tally
from cmreport.core.intervals import divide, steady, unit_weight
from cmreport.errors import InputError

# Real, or complex while a formula is being differentiated.
Numbers = NDArray[Any]
PADDING_CODE = 0xFFFFFFFF
# The MCC multiplies four amounts, and the product must fit in a float.
LEAST_WEIGHT, MOST_WEIGHT = 1e-50, 1e50


class Four(NamedTuple):
    """The amounts of one class against the rest."""

    tp: Numbers
    fn: Numbers
    fp: Numbers
    tn: Numbers


class Fourfold(NamedTuple):
    """The tallies of one class against the rest, for several classes or tables."""

    tp: Tally
    fn: Tally
    fp: Tally
    tn: Tally

    @property
    def amounts(self) -> Four:
        return Four(*(tally.weight for tally in self))

    @property
    def units(self) -> Four:
        """What one more row would weigh: as those of its actual class do, which may be sampled apart."""
        positives, negatives = self.tp + self.fn, self.fp + self.tn
        anyone = unit_weight(positives + negatives)
        positive, negative = unit_weight(positives, anyone), unit_weight(negatives, anyone)
        return Four(positive, positive, negative, negative)


class Margins(Struct, frozen=True):
    """What an overall metric's formula sees: arrays with an entry for each class of each table."""

    tp: Numbers
    actual: Numbers
    predicted: Numbers
    observed: NDArray[np.bool_]
    occurs: NDArray[np.bool_]
    table: Codes

    def sum(self, terms: Numbers) -> Numbers:
        """Each table's total, at each of its entries. Do not nest sums.

        An entry keeps only its own imaginary part, so that one complex step on every entry
        at once gives every partial derivative.
        """
        totals: Numbers = np.bincount(self.table, terms.real)[self.table]
        return totals + 1j * terms.imag if np.iscomplexobj(terms) else totals

    def mean(self, terms: Numbers, weights: Numbers) -> Numbers:
        return divide(self.sum(terms * weights), self.sum(weights))


def joined(tallies: Sequence[Tally]) -> Tally:
    return Tally.combine(tallies, lambda *parts: np.concatenate(parts))


def _steadied(cells: Tally) -> Tally:
    if not cells.weighted:
        return cells
    weights = cells.weight[cells.weight > 0]
    if len(extreme := weights[(weights < LEAST_WEIGHT) | (weights > MOST_WEIGHT)]):
        raise InputError(
            f"The weights of some rows add up to {extreme[0]:.3g}, too far from 1 to compute with. "
            f"Rescale the --weight column to lie between {LEAST_WEIGHT:g} and {MOST_WEIGHT:g}, "
            "or round tiny weights to 0."
        )
    return Tally(cells.rows, steady(cells.weight), steady(cells.weight_squared))


class Tables:
    """Non-empty matrices. An entry is one class seen in one table; cells may repeat."""

    def __init__(self, matrices: Sequence[Cells]) -> None:
        self.count = len(matrices)
        self.cells = _steadied(joined([matrix.tally for matrix in matrices]))
        self.cell_table = np.repeat(np.arange(self.count), [len(matrix.actual) for matrix in matrices])
        actual = self.cell_table << 32 | np.concatenate([matrix.actual for matrix in matrices])
        predicted = self.cell_table << 32 | np.concatenate([matrix.predicted for matrix in matrices])
        seen, among_seen = np.unique(np.concatenate([actual, predicted]), return_inverse=True)
        # A table of one class gets an empty second one, so that smoothing has somewhere to put errors.
        lonely = np.flatnonzero(np.bincount(seen >> 32) == 1)
        self.keys = np.sort(np.concatenate([seen, lonely << 32 | PADDING_CODE]))
        self.table = self.keys >> 32
        self.first_entry = np.searchsorted(self.table, np.arange(self.count))
        self.classes = np.bincount(self.table)
        self.cell_actual, self.cell_predicted = np.searchsorted(self.keys, seen)[among_seen].reshape(2, -1)

        size = len(self.keys)
        self.correct = actual == predicted
        right, wrong = self.cells[self.correct], self.cells[~self.correct]
        self.tp = right.summed_by(self.cell_actual[self.correct], size)
        self.fn = wrong.summed_by(self.cell_actual[~self.correct], size)
        self.fp = wrong.summed_by(self.cell_predicted[~self.correct], size)
        self.hits = self.tp.summed_by(self.table, self.count)
        self.errors = self.fn.summed_by(self.table, self.count)
        self.total = self.hits + self.errors
        self.unit = unit_weight(self.tp + self.fn, unit_weight(self.total)[self.table])

    def per_table(self, terms: ArrayLike) -> Floats:
        return np.bincount(self.table, np.asarray(terms)).astype(np.float64, copy=False)

    def margins(self) -> Margins:
        tp = self.tp.weight
        actual, observed = tp + self.fn.weight, self.keys & PADDING_CODE != PADDING_CODE
        return Margins(tp, actual, tp + self.fp.weight, observed, actual > 0, self.table)

    def fourfold(self, tables: ArrayLike, codes: ArrayLike) -> Fourfold:
        """Each of the classes against the rest in each of the tables; either may be one number."""
        wanted = np.atleast_1d(np.asarray(tables, np.int64) << 32 | np.asarray(codes, np.int64))
        entry = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        found = self.keys[entry] == wanted
        tp, fn, fp = (
            part.map(lambda amounts: amounts[entry] * found) for part in (self.tp, self.fn, self.fp)
        )
        return Fourfold(tp, fn, fp, remainder(self.total[wanted >> 32], tp + fn + fp))


def remainder(whole: Tally, part: Tally) -> Tally:
    """`whole` less `part`, exactly zero where subtracting weights leaves only rounding error."""
    rest = Tally.combine([whole, part], lambda total, taken: np.maximum(total - taken, 0))
    if not rest.weighted:
        return rest
    filled = (rest.rows > 0) & (rest.weight > whole.weight * 1e-14)
    return Tally(rest.rows, rest.weight * filled, rest.weight_squared * filled)
