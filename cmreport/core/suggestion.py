"""The best threshold for a stated use, and how well it does on rows that did not choose it."""

from __future__ import annotations

from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cmreport.core.counts import Codes, Floats, Tally
from cmreport.core.intervals import divide
from cmreport.core.results import Outcomes, Suggestion, Use
from cmreport.core.round_numbers import shortest_between
from cmreport.core.sweep import Sweep, blocks
from cmreport.core.thresholds import outcomes_of, point_at

FOLDS = 5
CROSS_FITTING_CUTS = 8000
TOLERANCE = 1e-12


class Goal(Struct, frozen=True):
    use: Use

    @property
    def name(self) -> Literal["cost", "target_recall", "target_precision", "f1"]:
        if self.use.cost_fn:
            return "cost"
        if self.use.target_recall:
            return "target_recall"
        return "target_precision" if self.use.target_precision else "f1"

    def figure(self, tp: Floats, fp: Floats, positives: float, negatives: float) -> Floats:
        use = self.use
        if use.cost_fn and use.cost_fp:
            return (use.cost_fn * (positives - tp) + use.cost_fp * fp) / (positives + negatives)
        if use.target_recall:
            return divide(tp, tp + fp)
        return divide(tp, positives) if use.target_precision else divide(2 * tp, tp + fp + positives)

    def figure_of(self, four: Outcomes) -> float | None:
        (value,) = self.figure(np.array([four.tp]), np.array([four.fp]), four.positives, four.negatives)
        return None if np.isnan(value) else float(f"{value:.12g}")

    def reached(self, tp: Floats, fp: Floats, positives: float) -> NDArray[np.bool_]:
        if self.use.target_recall:
            return (tp > 0) & (tp >= (self.use.target_recall - TOLERANCE) * positives)
        if self.use.target_precision:
            return (tp > 0) & (tp >= (self.use.target_precision - TOLERANCE) * (tp + fp))
        return np.ones(len(tp), np.bool_)

    def best_cuts(self, tp: Floats, fp: Floats) -> Codes:
        """All the cuts that serve the goal equally well; none if its target is out of reach."""
        merit = np.empty(len(tp))
        for block in blocks(len(tp)):
            figure = self.figure(tp[block], fp[block], tp[-1], fp[-1])
            usable = self.reached(tp[block], fp[block], tp[-1]) & ~np.isnan(figure)
            merit[block] = np.where(usable, -figure if self.name == "cost" else figure, -np.inf)
        best = merit.max()
        cuts = np.flatnonzero((merit >= best - abs(best) * TOLERANCE) & (merit > -np.inf))
        if len(cuts) and self.name == "target_precision":
            cuts = cuts[fp[cuts] == fp[cuts[0]]]  # the same recall with more false alarms is not as good
        if len(cuts) and self.name == "target_recall":
            cuts = cuts[tp[cuts] == tp[cuts[-1]]]  # nor is the same precision with more misses
        return cuts


def _threshold_for(sweep: Sweep, cut: int, probabilities: bool) -> float:
    last = len(sweep.tally.score)
    top, bottom = sweep.bounded_score(0), sweep.bounded_score(-1)
    room = max(top - bottom, abs(top), abs(bottom)) or 1.0
    if cut == 0:
        return shortest_between(top, 1.0 if probabilities and top < 1 else top + room)
    if cut == last:
        return 0.0 if probabilities and bottom >= 0 else shortest_between(bottom - room, bottom)
    low, high = sweep.bounded_score(cut), sweep.bounded_score(cut - 1)
    return shortest_between(low, high) if low < high else high


def _folds(tally: Tally, cuts: Codes, random: np.random.RandomState) -> Floats:
    """Deal the rows between neighbouring cuts at random: each fold's amounts flagged by each cut."""
    rows, weight = (np.add.reduceat(amounts, cuts[:-1]) for amounts in (tally.rows, tally.weight))
    left, dealt = rows.astype(np.int64), []
    for remaining in range(FOLDS, 0, -1):
        dealt.append(random.binomial(left, 1 / remaining))
        left = left - dealt[-1]
    return np.pad(np.cumsum(np.array(dealt) * divide(weight, rows, 0), axis=1), ((0, 0), (1, 0)))


def _cross_fitted(goal: Goal, sweep: Sweep) -> Outcomes | None:
    sides = sweep.tally.positive, sweep.tally.negative
    if min(side.rows.sum() for side in sides) < FOLDS:
        return None
    random = np.random.RandomState(0)  # unlike Generator's, its stream is the same in every NumPy
    cuts = sweep.spread_cuts(CROSS_FITTING_CUTS)
    tp, fp = (_folds(side, cuts, random) for side in sides)
    chosen = []
    for fold in range(FOLDS):
        other_tp, other_fp = (np.delete(side, fold, axis=0).sum(axis=0) for side in (tp, fp))
        best = goal.best_cuts(other_tp, other_fp)
        # Where the other folds cannot reach a target, they come as near as they can.
        chosen.append(
            best[len(best) // 2] if len(best) else divide(other_tp, other_tp + other_fp, 0).argmax()
        )
    held_out_tp, held_out_fp = (float(side[np.arange(FOLDS), chosen].sum()) for side in (tp, fp))
    return outcomes_of(held_out_tp, held_out_fp, sweep.positives, sweep.negatives)


def suggest(
    sweep: Sweep, use: Use, probabilities: bool, threshold: float | None, current: Outcomes
) -> Suggestion:
    """`current` is what the predictions do now; their `threshold` is kept if no other does better."""
    goal = Goal(use)
    best = goal.best_cuts(sweep.tp, sweep.fp)
    if not len(best):
        return Suggestion(goal.name, None, current=goal.figure_of(current))
    if threshold is None or sweep.cuts(threshold)[0] not in best:
        threshold = _threshold_for(sweep, int(best[len(best) // 2]), probabilities)
    point, held_out = point_at(sweep, threshold), _cross_fitted(goal, sweep)
    return Suggestion(
        goal.name,
        point,
        value=goal.figure_of(point.outcomes),
        current=goal.figure_of(current),
        cross_fitted=goal.figure_of(held_out) if held_out else None,
        cross_fitted_outcomes=held_out,
    )
