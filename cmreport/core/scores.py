"""What an evaluation shows of the scores, beyond their metrics."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from cmreport.core.binning_error import max_error
from cmreport.core.counts import Reading, ScoreCounts
from cmreport.core.curves import calibration, class_curves, histogram
from cmreport.core.intervals import steady
from cmreport.core.results import ClassResult, Outcomes, Scores, Use
from cmreport.core.suggestion import suggest
from cmreport.core.sweep import Sweep, at_prevalence
from cmreport.core.tables import Tables
from cmreport.core.thresholds import operating_points, outcomes_at_prevalence

MOST_CURVES = 5


def _lowest_auc(scores: ScoreCounts, classes: Sequence[ClassResult], positive: str | None) -> list[str]:
    auc = {
        result.label: value
        for result in classes
        if result.label in scores.by_class and (value := result.metrics["roc_auc"].value) is not None
    }
    return sorted(auc, key=lambda label: (label != positive, auc[label]))[:MOST_CURVES]


def describe_scores(
    scores: ScoreCounts, reading: Reading, classes: Sequence[ClassResult], use: Use
) -> Scores:
    positive, probabilities = reading.positive, scores.probabilities
    sweep_of = lru_cache(1)(lambda label: Sweep(scores.by_class[label]))
    curves = [class_curves(label, sweep_of(label)) for label in _lowest_auc(scores, classes, positive)]
    lone = next(iter(scores.by_class)) if len(scores.by_class) == 1 else None
    described = Scores(probabilities, tuple(curves), max_error=max_error(scores), label=lone)
    if scores.cells and curves:
        fourfold = Tables([scores.cells]).fourfold(0, reading.counts.labels.index(curves[0].label))
        described = replace(described, scored_outcomes=Outcomes(*steady(fourfold.amounts)[:, 0].tolist()))

    sweep = scores.confidence and Sweep(scores.confidence) if lone is None else sweep_of(lone)
    if sweep and sweep.positives + sweep.negatives > 0:
        bins, error = calibration(sweep) if probabilities else ((), None)
        described = replace(
            described, histogram=histogram(sweep, probabilities), calibration=bins, calibration_error=error
        )

    if positive in scores.by_class and (sweep := sweep_of(positive)).has_both_classes:
        threshold = None if reading.threshold is None else float(reading.threshold)
        current = described.scored_outcomes or next(
            each.outcomes for each in classes if each.label == positive
        )
        sweep = at_prevalence(sweep, use.prevalence) if use.prevalence else sweep
        best = suggest(sweep, use, probabilities, threshold, outcomes_at_prevalence(current, use.prevalence))
        special = ([] if threshold is None else [threshold]) + ([best.point.threshold] if best.point else [])
        described = replace(
            described,
            prevalence=use.prevalence,
            points=operating_points(sweep, probabilities, special),
            suggestion=replace(best, point=best.point and replace(best.point, in_table=True)),
        )
    return described
