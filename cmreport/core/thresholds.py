"""What the model would do at round thresholds."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from cmreport.core.intervals import steady
from cmreport.core.results import OperatingPoint, Outcomes
from cmreport.core.round_numbers import round_grid, shortest_between
from cmreport.core.sweep import Sweep

TABLE_RECALLS = (0.9, 0.7, 0.5, 0.3)


def outcomes_of(tp: float, fp: float, positives: float, negatives: float) -> Outcomes:
    return Outcomes(*steady(np.maximum([tp, positives - tp, fp, negatives - fp], 0)).tolist())


def outcomes_at_prevalence(four: Outcomes, prevalence: float | None) -> Outcomes:
    """The same rates and total, with positives this share of it. Both classes must occur."""
    if prevalence is None:
        return four
    positives, negatives = prevalence * four.total, (1 - prevalence) * four.total
    recall, fpr = four.tp / four.positives, four.fp / four.negatives
    return outcomes_of(recall * positives, fpr * negatives, positives, negatives)


def point_at(sweep: Sweep, threshold: float) -> OperatingPoint:
    (cut,) = sweep.cuts(threshold)
    four = outcomes_of(sweep.tp[cut], sweep.fp[cut], sweep.positives, sweep.negatives)
    precision = four.tp / (four.tp + four.fp) if four.tp + four.fp else None
    return OperatingPoint(threshold, four, four.tp / four.positives, precision)


def _grid(sweep: Sweep, probabilities: bool, steps: int) -> list[float]:
    grid = round_grid(*sweep.shown_range(probabilities), steps)
    return [threshold for threshold in grid if 0 < threshold < 1] if probabilities else grid


def _where_scores_crowd(sweep: Sweep, grid: list[float]) -> list[float]:
    """More thresholds, wherever over a twentieth of a class lies between two of the grid's."""
    found = list(grid)
    for total in (sweep.tp, sweep.fp):
        cuts = np.searchsorted(total, np.linspace(0, 1, 21) * total[-1])
        marks = [sweep.bounded_score(max(cut, 1) - 1) for cut in cuts.tolist()]
        for high, low in pairwise(marks):
            position = bisect_right(found, low)
            if low < high and position == bisect_right(found, high):
                found.insert(position, shortest_between(low, high))
    return sorted(set(found) - set(grid))


def operating_points(
    sweep: Sweep, probabilities: bool, special: Iterable[float]
) -> tuple[OperatingPoint, ...]:
    """`special` thresholds, such as the current one, are always among the points and in the table."""
    grid = _grid(sweep, probabilities, 100)
    extra = _where_scores_crowd(sweep, grid)
    if len(grid) + len(extra) > 105:
        grid = _grid(sweep, probabilities, 50)
        extra = _where_scores_crowd(sweep, grid)
    table = {*_grid(sweep, probabilities, 10), *special}
    points = [point_at(sweep, threshold) for threshold in sorted({*grid, *extra, *table})]
    for recall in TABLE_RECALLS:
        # Where scores crowd together, even steps can jump over most of the trade-off.
        distance = {point.threshold: abs((point.recall or 0) - recall) for point in points}
        nearest = min(distance, key=distance.__getitem__)
        if min(distance[threshold] for threshold in table) > distance[nearest] + 0.15:
            table.add(nearest)
    return tuple(replace(point, in_table=point.threshold in table) for point in points)
