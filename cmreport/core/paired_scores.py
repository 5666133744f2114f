"""Differences in the score metrics of two models on the same rows."""

from __future__ import annotations

import numpy as np

from cmreport.core.counts import Floats, JointScores, PlacedScores, Tally, inner
from cmreport.core.intervals import normal_difference, undefined
from cmreport.core.metrics import LossMetric, RankingMetric
from cmreport.core.results import Estimate
from cmreport.core.score_metrics import mean_credit
from cmreport.core.sweep import Sweep, blocks


def _rows_worth(tally: Tally) -> float:
    """Kish's effective number of rows."""
    squares = float(tally.weight_squared.sum())
    return float(tally.weight.sum()) ** 2 / squares if squares else 0.0


def _influences(
    metrics: list[RankingMetric], joint: JointScores, scores: PlacedScores
) -> dict[str, tuple[float, Floats]]:
    """Each metric's value under one model, and its derivative by each of the joint cells."""
    sweep, size = Sweep(scores.tally), len(scores.tally.score)
    place = 2 * (size - 1 - scores.place) + joint.positive  # a sweep's stretches begin at the lowest score
    found = {}
    for metric in metrics:
        value = mean_credit(metric, sweep.stretches())
        by_score = np.empty((size, 2))
        influences = metric.influences(sweep.stretches(), value)
        for block, (_, by_positive, by_negative) in zip(blocks(size), influences, strict=True):
            by_score[block, 0], by_score[block, 1] = by_negative, by_positive
        found[metric.key] = value, by_score.take(place)
    return found


def ranking_differences(metrics: list[RankingMetric], joint: JointScores) -> dict[str, Estimate]:
    """DeLong's variance, or its like for average precision, with a floor for small samples."""
    sides = [joint.positive, ~joint.positive]
    sizes = [_rows_worth(joint.tally[side]) for side in sides]
    if not all(sizes):
        return {metric.key: undefined("one_class") for metric in metrics}
    before, after = (_influences(metrics, joint, each) for each in (joint.baseline, joint.candidate))
    differences = {}
    for metric in metrics:
        (old, old_influence), (new, new_influence) = before[metric.key], after[metric.key]
        squares = joint.tally.weight_squared * (new_influence - old_influence) ** 2
        variance = sum(
            float(squares[side].sum()) * size / max(size - 1, 1) + metric.paired_floor / size**2
            for side, size in zip(sides, sizes, strict=True)
        )
        differences[metric.key] = normal_difference(round(new - old, 12), variance, 1)
    return differences


def loss_difference(metric: LossMetric, joint: JointScores) -> Estimate:
    """The mean of each row's change in loss, allowing for one more row that changes by a lot."""
    tally, rows = joint.tally, _rows_worth(joint.tally)
    if not rows:
        return undefined("no_scores")
    before, after = (
        metric.loss(np.where(joint.positive, score, 1 - score))
        for score in (joint.baseline.score, joint.candidate.score)
    )
    change, total = after - before, float(tally.weight.sum())
    mean = inner(tally.weight, change) / total
    variance = inner(tally.weight_squared, (change - mean) ** 2) / total**2
    return normal_difference(
        round(mean, 10), variance + (metric.surprise(rows) / rows) ** 2 / 2, metric.highest
    )
