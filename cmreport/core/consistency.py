"""What must hold of saved results beyond their types, before anything is drawn from them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

import numpy as np
from msgspec.structs import astuple

from cmreport.core.metrics import METRICS
from cmreport.core.results import Comparison, Estimate, Evaluation, Outcomes, Scores
from cmreport.errors import quoted

MOST_ROWS = 2**63 - 1
LARGEST = 1e300
OVERALL_KEYS = frozenset(key for key, metric in METRICS.items() if metric.scope == "overall")
CLASS_KEYS = frozenset(key for key, metric in METRICS.items() if metric.scope == "class")

# Whether something holds, and what is wrong if it does not. Each may rely on those before it.
Checks = Iterator[tuple[bool, str]]


def first_fault(evaluation: Evaluation) -> str | None:
    return next((fault for holds, fault in _checks(evaluation) if not holds), None)


def _within(values: Iterable[float | None], lowest: float = 0, highest: float = LARGEST) -> bool:
    return all(value is None or lowest <= value <= highest for value in values)


def _sound(estimate: Estimate, lowest: float = 0, highest: float = 1) -> bool:
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None:
        return low is None and high is None and estimate.reason is not None
    return low is not None and high is not None and lowest <= low <= value <= high <= min(highest, LARGEST)


def _sound_metrics(metrics: Mapping[str, Estimate], required: Iterable[str]) -> bool:
    return all(key in metrics for key in required) and all(
        key in METRICS and _sound(estimate, METRICS[key].lowest, METRICS[key].highest)
        for key, estimate in metrics.items()
    )


def _sound_outcomes(outcomes: Outcomes | None) -> bool:
    return outcomes is None or (_within(astuple(outcomes)) and any(astuple(outcomes)))


def _checks(e: Evaluation) -> Checks:
    labels = set(e.labels)
    yield e.format_version >= 1, "format_version is below 1"
    yield 0 < e.n <= MOST_ROWS, "n is not a possible number of rows"
    yield 0 < len(labels) == len(e.labels), "labels is empty or repeats a label"
    yield e.positive is None or e.positive in labels, "positive is not one of the labels"
    yield tuple(result.label for result in e.classes) == e.labels, "classes does not match labels"
    yield from _matrix_checks(e)
    yield from _metric_checks(e)
    yield from _group_checks(e)
    for gate in e.gates:
        metric = METRICS.get(gate.metric)
        in_range = metric is not None and abs(gate.limit) <= metric.highest - metric.lowest
        sound = in_range and _sound(gate.estimate, -LARGEST, LARGEST)
        counts = _within([gate.checked, gate.not_passed, gate.rows_needed], 0, MOST_ROWS)
        yield sound and counts, f"gate {quoted(gate.rule)} is not possible"
    yield (
        _within([e.source.rows_dropped, *(n.count for n in e.notices)], 0, MOST_ROWS),
        "a count is not possible",
    )
    yield _within(notice.value for notice in e.notices), "a notice's value is not possible"
    yield from _use_checks(e)
    if e.scores:
        yield from _score_checks(e.scores, labels)
        if (mix := e.scores.prevalence) is not None:
            own = [result.outcomes for result in e.classes if result.label == e.positive]
            both_occur = any(four.has_both_classes for four in own)
            yield 0 < mix < 1 and both_occur, "the scores' prevalence is not possible"
    if e.comparison:
        yield from _comparison_checks(e.comparison, e)


def _metric_checks(e: Evaluation) -> Checks:
    required = OVERALL_KEYS if e.positive is None else OVERALL_KEYS | CLASS_KEYS
    required |= {"roc_auc"} if e.scores else set()
    yield _sound_metrics(e.metrics, required), "a metric is missing, unknown or out of range"
    yield e.positive is not None or CLASS_KEYS.isdisjoint(e.metrics), "positive is missing"
    yield e.metrics["accuracy"].value is not None, "accuracy has no value"
    tp = sum(result.outcomes.tp for result in e.classes)
    total = sum(e.matrix.weight or e.matrix.rows)
    yield abs((e.metrics["accuracy"].value or 0) - tp / total) < 1e-6, "accuracy does not match the matrix"
    yield {"accuracy"} <= e.no_skill.keys() <= e.metrics.keys(), "no_skill does not match metrics"
    yield _within(e.no_skill.values(), -1, 1e3), "no_skill is out of range"
    keys = CLASS_KEYS | e.classes[0].metrics.keys()
    yield (
        all(_sound_metrics(c.metrics, keys) for c in e.classes),
        "a class's metric is missing or out of range",
    )


def _group_checks(e: Evaluation) -> Checks:
    columns = {grouping.column for grouping in e.groupings}
    groups = {(group.column, group.label) for group in e.slices}
    yield {column for column, _ in groups} == columns, "slices does not match groupings"
    for group in e.slices:
        sound = _sound_metrics(group.metrics, e.metrics) and _within([group.rest_accuracy], 0, 1)
        yield sound and 0 < group.n <= e.n, f"the figures of group {quoted(group.label)} are not possible"
    for grouping in e.groupings:
        yield grouping.min_group >= 1 and grouping.pooled_groups >= 0, "a grouping's sizes are not possible"
        yield _within([grouping.max_error]), "an error is not possible"
        for gap in grouping.gaps:
            named = {(grouping.column, gap.highest), (grouping.column, gap.lowest)} <= groups
            yield named and gap.metric in e.metrics and _sound(gap.difference, -1), "a gap is not possible"


def _use_checks(e: Evaluation) -> Checks:
    use = e.use
    shares = _within([use.target_recall, use.target_precision, use.prevalence], math.ulp(0), 1)
    costs = _within([use.cost_fn, use.cost_fp], math.ulp(0)) and (use.cost_fn is None) == (
        use.cost_fp is None
    )
    yield shares and costs and use.prevalence != 1, "use is not possible"
    if field := e.at_prevalence:
        sound = _sound(field.precision) and _sound(field.npv) and _sound_outcomes(field.shares)
        yield sound and use.prevalence is not None and e.positive is not None, "at_prevalence is not possible"


def _matrix_checks(e: Evaluation) -> Checks:
    matrix, size = e.matrix, len(e.labels)
    weights = [part for part in (matrix.weight, matrix.weight_squared) if part is not None]
    yield len(weights) == 2 * e.weighted, "the matrix's weights do not match `weighted`"
    parts = [matrix.actual, matrix.predicted, matrix.rows, *weights]
    yield {len(part) for part in parts} == {len(matrix.rows)} != {0}, "the matrix's lists differ in length"
    yield all(min(part) >= 0 for part in parts), "the matrix holds a negative number"
    yield max(matrix.actual + matrix.predicted) < size, "the matrix names a class that is not in labels"
    yield sum(matrix.rows) == e.n, "the matrix does not add up to n"
    yield all(0 < sum(part) < LARGEST for part in weights), "the matrix's weights are not possible"
    actual, predicted = np.array(matrix.actual), np.array(matrix.predicted)
    yield bool(np.diff(np.sort(actual * size + predicted)).all()), "the matrix repeats a cell"

    yield (
        all(0 <= c.support <= e.n and _sound_outcomes(c.outcomes) for c in e.classes),
        "a count is not possible",
    )
    amounts = np.array(matrix.weight or matrix.rows, np.float64)
    tp = np.bincount(actual, amounts * (actual == predicted), size)
    fn, fp = (np.bincount(side, amounts, size) - tp for side in (actual, predicted))
    total = amounts.sum()
    stored = np.array([astuple(result.outcomes) for result in e.classes]).T
    agree = np.allclose(stored, [tp, fn, fp, total - tp - fn - fp], rtol=0, atol=total * 1e-9)
    supports = np.bincount(actual, np.array(matrix.rows, np.float64), size)
    yield agree and np.allclose(supports, [c.support for c in e.classes]), "classes does not match the matrix"


def _score_checks(scores: Scores, labels: set[str]) -> Checks:
    for curves in scores.curves:
        yield curves.label in labels, "a curve is not of one of the labels"
        for curve in (curves.roc, curves.precision_recall):
            yield (
                len(curve.x) == len(curve.y) > 0 and _within(curve.x + curve.y, 0, 1),
                "a curve is not possible",
            )
    if histogram := scores.histogram:
        sizes = len(histogram.edges) - 1 == len(histogram.positive) == len(histogram.negative) > 0
        rising = all(low < high for low, high in pairwise(histogram.edges))
        yield (
            sizes and rising and _within(histogram.positive + histogram.negative),
            "the histogram is not possible",
        )
    for part in scores.calibration:
        sound = _within([part.low, part.high, part.predicted], 0, 1) and _sound(part.observed)
        yield sound and 0 < part.rows <= MOST_ROWS, "a calibration bin is not possible"
    yield (
        _within([scores.calibration_error], 0, 1) and _within([scores.max_error]),
        "an error is not possible",
    )
    yield scores.label is None or scores.label in labels, "the score is not of one of the labels"
    if four := scores.scored_outcomes:
        yield four.has_both_classes, "the scored rows lack a class"
    yield _sound_outcomes(scores.scored_outcomes), "a count is not possible"
    points = list(scores.points)
    if best := scores.suggestion:
        sound = _within([best.value, best.current, best.cross_fitted])
        yield sound and _sound_outcomes(best.cross_fitted_outcomes), "the suggestion is not possible"
        points += [best.point] if best.point else []
    for point in points:
        sound = _sound_outcomes(point.outcomes) and _within([point.recall, point.precision], 0, 1)
        yield sound, "an operating point is not possible"


def _comparison_checks(comparison: Comparison, e: Evaluation) -> Checks:
    keys = comparison.differences.keys()
    matching = keys == comparison.changes.keys() and keys <= e.metrics.keys()
    yield matching and {"accuracy", comparison.deciding_metric} <= keys, "the comparison lacks a metric"
    yield _sound_metrics(comparison.baseline_metrics, keys), "a baseline metric is missing or out of range"
    yield _sound_metrics(comparison.candidate_metrics, ()), "a compared metric is unknown or out of range"
    yield _within([comparison.scored_rows], 0, e.n), "a count is not possible"
    if cost := comparison.cost:
        sound = _within([cost.baseline, cost.candidate]) and _sound(cost.difference, -LARGEST, LARGEST)
        yield sound and e.positive is not None, "the change in cost is not possible"
    shifts = comparison.classes + comparison.groups
    differences = [*comparison.differences.values(), *(shift.difference for shift in shifts)]
    yield all(_sound(each, -LARGEST, LARGEST) for each in differences), "a difference is not possible"
    yield all(_within([s.baseline, s.candidate], 0, 1) for s in shifts), "a shift is not possible"
    yield (
        all(_within([c.baseline, c.candidate]) for c in comparison.moved_cells),
        "a moved cell is not possible",
    )
    paired = [comparison.fixed, comparison.broken, comparison.mcnemar_p]
    given = {part is not None for part in (*paired, comparison.paired_by)}
    yield given == {comparison.paired}, "the comparison is partly paired"
    counts = _within(paired, 0, e.n) and 0 < comparison.baseline_n <= MOST_ROWS
    yield counts and _within([comparison.mcnemar_p], 0, 1), "the comparison's counts are not possible"
