"""The metrics of scores, with their intervals."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from cmreport.core.counts import Floats, LossSums, ScoreCounts, ScoreTally, Tally, inner
from cmreport.core.intervals import ALPHA, Shares, divide, estimate, undefined
from cmreport.core.metrics import LossMetric, RankingMetric, TopMetric, metrics_of
from cmreport.core.results import Estimate
from cmreport.core.sweep import Stretch, Sweep, blocks, condensed, mirrored


class Ranked(NamedTuple):
    """A ranking metric of one class, and the parts of its variance on the smoothed tally."""

    value: float
    smoothed: float
    from_positives: float
    from_negatives: float
    shrink: float


class ScoreMetrics(Struct, frozen=True):
    overall: dict[str, Estimate]
    by_class: dict[str, dict[str, Ranked | Estimate]]
    no_skill: dict[str, float]


def mean_credit(metric: RankingMetric, stretches: Iterable[Stretch]) -> float:
    return sum(inner(s.positive.weight, metric.credit(s)) / s.positives for s in stretches)


def _ranked(metric: RankingMetric, sweep: Sweep) -> Ranked:
    smoothed = mean_credit(metric, sweep.stretches(smoothed=True))
    from_positives = from_negatives = 0.0
    for stretch, by_positive, by_negative in metric.influences(sweep.stretches(smoothed=True), smoothed):
        from_positives += inner(stretch.positive.weight_squared, by_positive**2)
        from_negatives += inner(stretch.negative.weight_squared, by_negative**2)
    total = sweep.positives + sweep.negatives
    shrink = total / (total + sum(sweep.units))
    return Ranked(mean_credit(metric, sweep.stretches()), smoothed, from_positives, from_negatives, shrink)


def _mean_estimate(classes: Sequence[Ranked]) -> Estimate:
    value, smoothed, positives, negatives, shrink = np.mean(classes, axis=0)
    if len(classes) == 1:
        variance = positives + negatives
    else:
        # A row is a positive of one class and a negative of the rest: take the two parts to move together.
        variance = (math.sqrt(positives) + math.sqrt(negatives)) ** 2 / len(classes)
    shares = Shares.matching(np.array([round(value, 12)]), smoothed, np.array([variance]), shrink)
    return shares.estimates("one_class")[0]


def _loss_sums(metric: LossMetric, tally: ScoreTally) -> LossSums:
    sums = LossSums()
    for block in blocks(len(tally.score)):
        score = tally.score[block]
        sums = sums.plus(tally.positive[block], metric.loss(score))
        sums = sums.plus(tally.negative[block], metric.loss(1 - score))
    return sums


def _loss_estimate(metric: LossMetric, sums: LossSums, highest: float) -> Estimate:
    """Fay and Feuer's gamma interval: losses are skewed, and the worst rows may not be in the sample."""
    from scipy.special import gammaincinv

    if not sums.w:
        return undefined("no_scores")
    mean, rows = sums.w_l / sums.w, sums.w**2 / sums.w2
    unseen = metric.surprise(rows) / rows
    variance = max(sums.w2_l2 - 2 * mean * sums.w2_l + mean**2 * sums.w2, 0) / sums.w**2

    def limit(centre: float, spread: float, level: float) -> float:
        shape = centre**2 / spread if spread else 0
        return float(gammaincinv(shape, level)) * spread / centre if shape else 0.0

    low = limit(mean, variance + (mean / rows) ** 2, ALPHA / 2)
    high = limit(mean + unseen, variance + unseen**2, 1 - ALPHA / 2)
    return estimate(min(round(mean, 10), highest), round(low, 10), min(round(high, 10), highest))


def _top_estimate(metric: TopMetric, rank: Tally) -> Estimate:
    is_beyond = (np.arange(len(rank.rows)) >= metric.k).astype(np.intp)
    sides = rank.summed_by(is_beyond, 2)
    shares = Shares.of(sides[:1], sides[1:])
    return Shares(shares.value.round(12), shares.size).estimates("no_scores")[0]


def _class_rankings(sweep: Sweep, metrics: Iterable[RankingMetric]) -> dict[str, Ranked | Estimate]:
    if sweep.has_both_classes:
        return {metric.key: _ranked(metric, sweep) for metric in metrics}
    absent = undefined("no_other_cases" if sweep.positives else "no_actual_cases")
    return {metric.key: absent for metric in metrics}


def _class_estimates(rankings: dict[str, Ranked | Estimate]) -> dict[str, Estimate]:
    return {
        key: _mean_estimate([each]) if isinstance(each, Ranked) else each for key, each in rankings.items()
    }


def score_metrics(scores: ScoreCounts, positive: str | None) -> ScoreMetrics:
    rankings, amounts = {}, []
    for label, tally in scores.by_class.items():
        sweep = Sweep(condensed(tally))
        rankings[label] = _class_rankings(sweep, metrics_of(RankingMetric))
        amounts.append((sweep.positives, sweep.negatives))
    lone = len(rankings) == 1
    shares: Floats = divide(amounts[0] if lone else [own for own, _ in amounts], sum(amounts[0]), 0)

    overall, no_skill = {}, {}
    for ranking in metrics_of(RankingMetric):
        if lone and not ranking.symmetric and positive not in rankings:
            continue
        defined = [each for by_key in rankings.values() if isinstance(each := by_key[ranking.key], Ranked)]
        if defined:
            overall[ranking.key] = _mean_estimate(defined)
            no_skill[ranking.key] = ranking.no_skill(shares[0] if lone else shares[shares > 0].mean())
        else:
            overall[ranking.key] = undefined("one_class" if shares.any() else "no_scores")
    for loss in metrics_of(LossMetric) if scores.probabilities else ():
        sums = getattr(scores, loss.key) or (_loss_sums(loss, tally) if lone else None)
        if sums:
            worst = float(loss.loss(np.zeros(1))[0])
            overall[loss.key] = _loss_estimate(loss, sums, worst if lone else loss.highest)
            no_skill[loss.key] = loss.no_skill(shares)
    for top in metrics_of(TopMetric):
        if scores.rank is not None and top.k < len(rankings):
            overall[top.key] = _top_estimate(top, scores.rank)
            no_skill[top.key] = np.sort(shares)[-top.k :].sum()

    return ScoreMetrics(overall, rankings, {key: round(float(value), 12) for key, value in no_skill.items()})


def metrics_by_label(
    scores: ScoreCounts, found: ScoreMetrics, labels: Sequence[str]
) -> dict[str, dict[str, Estimate]]:
    """Each class's ranking metrics. Of two classes, the one with no score has the other's, reversed."""
    rankings = metrics_of(RankingMetric)
    unscored = {metric.key: undefined("no_scores") for metric in rankings}
    scored = {label: _class_estimates(by_key) for label, by_key in found.by_class.items()}
    if len(labels) == 2 and len(scores.by_class) == 1:
        ((label, tally),) = scores.by_class.items()
        sweep = Sweep(condensed(mirrored(tally)))
        own = [metric for metric in rankings if not (metric.symmetric and sweep.has_both_classes)]
        unscored = scored[label] | _class_estimates(_class_rankings(sweep, own))
    return {label: scored.get(label, unscored) for label in labels}
