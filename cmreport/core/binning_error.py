"""How far the score metrics can be from exact when neighbouring scores were merged into bins."""

from __future__ import annotations

import numpy as np

from cmreport.core.counts import Floats, ScoreCounts, ScoreTally, inner
from cmreport.core.intervals import divide
from cmreport.core.metrics import LossMetric, metrics_of
from cmreport.core.sweep import Sweep, blocks, mirrored


def _ranking_error(sweep: Sweep, merged: Floats) -> float:
    """Only the order of the rows within each bin is unknown.

    ROC AUC gave each mixed pair in a bin half credit, and it earns 0 or 1. A positive's precision is
    highest with all its bin's positives first, and no lower than with only its negatives before it.
    """
    auc = precision = 0.0
    for s, block in zip(sweep.stretches(), blocks(len(merged)), strict=True):
        p, q = s.positive.weight * merged[::-1][block], s.negative.weight
        auc += inner(p, q) / (2 * s.positives * s.negatives)
        highest = divide(s.tp, s.tp + s.fp - q, 1)
        lowest = divide(s.tp - p, s.tp - p + s.fp, 1)
        precision += inner(p * (s.positive.rows + s.negative.rows > 1), highest - lowest) / s.positives
    return max(auc, precision)


def _loss_error(metric: LossMetric, tally: ScoreTally, merged: Floats) -> float:
    """Bins do not overlap, so each row's own score lies between those of the bins on either side."""
    around = np.concatenate([[1], tally.score, [0]])
    error = total = 0.0
    for side, loss in ((tally.positive, metric.loss(around)), (tally.negative, metric.loss(1 - around))):
        steps = np.abs(np.diff(loss))
        error += inner(side.weight * merged, np.maximum(steps[1:], steps[:-1]))
        total += float(side.weight.sum())
    return error / total if total else 0.0


def max_error(scores: ScoreCounts) -> float:
    if not scores.binned:
        return 0.0
    errors = [0.0]
    for tally in scores.by_class.values():
        sweep = Sweep(tally)
        merged = np.ones(len(tally.score)) if tally.tied is None else np.where(tally.tied, 0.0, 1.0)
        if sweep.has_both_classes:
            errors.append(_ranking_error(sweep, merged))
        if sweep.has_both_classes and len(scores.by_class) == 1:
            errors.append(_ranking_error(Sweep(mirrored(tally)), merged[::-1]))
        if scores.probabilities and len(scores.by_class) == 1:
            unsummed = [metric for metric in metrics_of(LossMetric) if not getattr(scores, metric.key)]
            errors += [_loss_error(metric, tally, merged) for metric in unsummed]
    # Rounded up, and never 0, which would claim that nothing was merged.
    return float(f"{max(errors) * 1.01 + 1e-10:.3g}")
