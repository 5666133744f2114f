"""What paired and unpaired comparisons share: judging a difference, and picking what moved most."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from cmreport.core.counts import Codes, Floats
from cmreport.core.intervals import steady
from cmreport.core.metrics import METRICS, WITHOUT_DIRECTION
from cmreport.core.results import Change, Estimate, MovedCell, Shift
from cmreport.core.significance import holm

MOST_SHIFTS = 20
MOST_MOVED_CELLS = 25


def direction(difference: Estimate, higher_is_better: bool) -> Change:
    if difference.low is None or difference.high is None or difference.low <= 0 <= difference.high:
        return "too_close"
    return "better" if (difference.low > 0) == higher_is_better else "worse"


def _change(key: str, difference: Estimate) -> Change:
    return "too_close" if key in WITHOUT_DIRECTION else direction(difference, METRICS[key].higher_is_better)


def changes_of(
    differences: Mapping[str, Estimate], same_predictions: bool, same_scores: bool
) -> dict[str, Change]:
    return {
        key: "identical"
        if (same_scores if METRICS[key].scope == "scores" else same_predictions)
        else _change(key, difference)
        for key, difference in differences.items()
    }


def largest_shifts(tested: Iterable[tuple[Shift, float]]) -> tuple[Shift, ...]:
    """The clearest of the shifts with their p-values, judged with an allowance for how many there are."""
    shifts = list(tested)
    significant = holm(np.array([p for _, p in shifts])).tolist()
    moved = [
        (not clear, -abs(size) if clear else p, -abs(size), index)
        for index, ((shift, p), clear) in enumerate(zip(shifts, significant, strict=True))
        if (size := shift.difference.value)
    ]
    largest = [(shifts[index][0], unclear) for unclear, *_, index in sorted(moved)[:MOST_SHIFTS]]
    return tuple(
        shift if unclear else replace(shift, change=_change("accuracy", shift.difference))
        for shift, unclear in largest
    )


def moved_cells(
    labels: Sequence[str], baseline: tuple[Codes, Codes, Floats], candidate: tuple[Codes, Codes, Floats]
) -> tuple[MovedCell, ...]:
    """The cells that changed most, from each model's (actual, predicted, amount)."""
    keys = [actual << 32 | predicted for actual, predicted, _ in (baseline, candidate)]
    cells, positions = np.unique(np.concatenate(keys), return_inverse=True)
    before, after = (
        steady(np.bincount(own, model[2], len(cells)))
        for own, model in zip(np.split(positions, [len(keys[0])]), (baseline, candidate), strict=True)
    )
    largest = np.argsort(-steady(abs(after - before)), kind="stable")[:MOST_MOVED_CELLS]
    return tuple(
        MovedCell(
            labels[cells[cell] >> 32],
            labels[cells[cell] & 0xFFFFFFFF],
            float(before[cell]),
            float(after[cell]),
        )
        for cell in largest
        if before[cell] != after[cell]
    )
