"""What an evaluation shows of the scores, beyond their metrics."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from cmreport.core.binning_error import max_error
from cmreport.core.counts import Reading, ScoreCounts
from cmreport.core.curves import calibration, class_curves, histogram
from cmreport.core.results import ClassResult, Scores, Use
from cmreport.core.suggestion import suggest
from cmreport.core.sweep import Sweep
from cmreport.core.thresholds import operating_points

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
    curves = [
        class_curves(label, Sweep(scores.by_class[label])) for label in _lowest_auc(scores, classes, positive)
    ]
    described = Scores(probabilities, tuple(curves), max_error=max_error(scores))

    shown = next(iter(scores.by_class.values())) if len(scores.by_class) == 1 else scores.confidence
    if shown is not None and (sweep := Sweep(shown)).positives + sweep.negatives > 0:
        bins, error = calibration(sweep) if probabilities else ((), None)
        described = replace(
            described, histogram=histogram(sweep, probabilities), calibration=bins, calibration_error=error
        )

    own = None if positive is None else scores.by_class.get(positive)
    if own is not None and (sweep := Sweep(own)).has_both_classes:
        threshold = None if reading.threshold is None else float(reading.threshold)
        current = next(result.outcomes for result in classes if result.label == positive)
        best = suggest(sweep, use, probabilities, threshold, current)
        special = ([] if threshold is None else [threshold]) + ([best.point.threshold] if best.point else [])
        described = replace(
            described,
            points=operating_points(sweep, probabilities, special),
            suggestion=replace(best, point=best.point and replace(best.point, in_table=True)),
        )
    return described
