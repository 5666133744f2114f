"""Two models judged on the same rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from cmreport.core.changes import changes_of, largest_shifts, moved_cells
from cmreport.core.count_metrics import table_metrics
from cmreport.core.counts import Cells, Codes, Floats, Pairs, Tally, inner
from cmreport.core.delta import Gradient, class_gradient, overall_gradient
from cmreport.core.intervals import (
    ALPHA,
    divide,
    independent_difference,
    normal_difference,
    undefined,
    unit_weight,
)
from cmreport.core.metrics import (
    METRICS,
    ClassMetric,
    LossMetric,
    OverallMetric,
    RankingMetric,
    in_order,
    metrics_of,
)
from cmreport.core.paired_scores import loss_difference, ranking_differences
from cmreport.core.pooling import Pooled
from cmreport.core.results import Comparison, Estimate, Shift
from cmreport.core.score_metrics import score_metrics
from cmreport.core.significance import mcnemar
from cmreport.core.tables import Tables, joined


def _slopes(gradient: Gradient, by_cell: Floats) -> tuple[Floats, float]:
    """The derivative by each joint cell, and the variance of one flipped prediction, without smoothing."""
    shrink = float(gradient.shrink[0])
    return by_cell / shrink, float(gradient.one_flip[0]) / shrink**2


def _model_slopes(
    table: Tables, actual: Codes, predicted: Codes, positive: int | None
) -> dict[str, tuple[Floats, float]]:
    slopes = {}
    for overall in metrics_of(OverallMetric):
        gradient = overall_gradient(overall, table)
        slopes[overall.key] = _slopes(gradient, gradient.by_cell)
    if positive is not None:
        fourfold, outcome = table.fourfold(0, positive), 2 * (actual != positive) + (predicted != positive)
        for metric in metrics_of(ClassMetric):
            gradient = class_gradient(metric, fourfold)
            slopes[metric.key] = _slopes(gradient, gradient.by_cell[outcome, 0])
    return slopes


def _count_differences(pairs: Pairs, positive: int | None) -> tuple[dict[str, Estimate], dict[str, Estimate]]:
    """The baseline's count metrics, and the candidate's differences from them."""
    models = pairs.baseline, pairs.candidate
    tables = [Tables([Cells(pairs.actual, predicted, pairs.tally)]) for predicted in models]
    before, after = (table_metrics(table, positive)[0] for table in tables)
    old_slopes, new_slopes = (
        _model_slopes(table, pairs.actual, predicted, positive)
        for table, predicted in zip(tables, models, strict=True)
    )
    tally, differences = tables[0].cells, {}
    for key, old in before.items():
        new = after[key]
        if old.value is None or new.value is None:
            differences[key] = undefined(new.reason or old.reason)
            continue
        (old_slope, old_flip), (new_slope, new_flip) = old_slopes[key], new_slopes[key]
        change = new_slope - old_slope
        centred = change - inner(tally.weight, change) / tally.weight.sum()
        variance = inner(tally.weight_squared, centred**2) + 2 * (old_flip + new_flip)
        differences[key] = normal_difference(
            new.value - old.value, variance, METRICS[key].highest - METRICS[key].lowest
        )
    return before, differences


def _score_differences(
    pairs: Pairs, before: dict[str, Estimate], after: dict[str, Estimate]
) -> dict[str, Estimate]:
    shared = [key for key in before if key in after]
    # Without both scores of each row, the wider interval of separate samples is the safe one.
    differences = {key: independent_difference(after[key], before[key]) for key in shared}
    if joint := pairs.joint_scores:
        differences |= ranking_differences([m for m in metrics_of(RankingMetric) if m.key in shared], joint)
        differences |= {m.key: loss_difference(m, joint) for m in metrics_of(LossMetric) if m.key in shared}
    return differences


def _by_outcome(parts: Sequence[Pairs], part_of_cell: Codes, size: int) -> list[Tally]:
    """For each part: the rows that both got wrong, that were fixed, broken, and that both got right."""
    outcome = np.concatenate([2 * (p.baseline == p.actual) + (p.candidate == p.actual) for p in parts])
    summed = joined([part.tally for part in parts]).summed_by(4 * part_of_cell + outcome, 4 * size)
    return [summed[index::4] for index in range(4)]


def _shifts(names: Sequence[str], outcomes: list[Tally], column: str | None) -> Iterator[tuple[Shift, float]]:
    """The change in the share of each part's rows that is right."""
    wrong, fixed, broken, right = outcomes
    whole = wrong + fixed + broken + right
    before, after = (divide(right.weight + side.weight, whole.weight).round(12) for side in (broken, fixed))
    change = divide(fixed.weight - broken.weight, whole.weight).round(12)
    spread = fixed.weight_squared * (1 - change) ** 2 + broken.weight_squared * (1 + change) ** 2
    spread += (wrong.weight_squared + right.weight_squared) * change**2 + 2 * unit_weight(whole) ** 2
    variance, p = divide(spread, whole.weight**2), mcnemar(fixed, broken)
    for index in np.flatnonzero(whole.weight).tolist():
        difference = normal_difference(float(change[index]), float(variance[index]), 1)
        shift = Shift(
            names[index], float(before[index]), float(after[index]), difference, "too_close", column
        )
        yield shift, float(p[index])


def _group_shifts(groupings: Sequence[Pooled]) -> Iterator[tuple[Shift, float]]:
    for grouping in groupings:
        paired = {name: counts.pairs for name, counts in grouping.groups.items() if counts.pairs}
        if parts := list(paired.values()):
            group = np.repeat(np.arange(len(parts)), [len(part.actual) for part in parts])
            yield from _shifts(list(paired), _by_outcome(parts, group, len(parts)), grouping.column)


def compare_paired(
    pairs: Pairs, metrics: dict[str, Estimate], positive: str | None, groupings: Sequence[Pooled]
) -> Comparison:
    """`metrics` are the candidate's. The verdict is accuracy's until a stated use picks another."""
    before, differences = _count_differences(
        pairs, None if positive is None else pairs.labels.index(positive)
    )
    same_predictions = not pairs.tally.rows[pairs.baseline != pairs.candidate].any()
    same_scores = False
    own = score_metrics(pairs.candidate_scores, positive).overall if pairs.candidate_scores else {}
    metrics = metrics | own
    if pairs.baseline_scores:
        scored = score_metrics(pairs.baseline_scores, positive).overall
        before |= scored
        differences |= _score_differences(pairs, scored, metrics)
        joint = pairs.joint_scores
        same_figures = all(metrics.get(key) == old for key, old in scored.items())
        same_scores = (
            np.array_equal(joint.baseline.score, joint.candidate.score)
            if joint
            else same_predictions and same_figures
        )

    _, fixed, broken, _ = _by_outcome([pairs], np.zeros_like(pairs.actual), 1)
    p = float(f"{mcnemar(fixed, broken)[0]:.9g}")
    changes = changes_of(in_order(differences), same_predictions, same_scores)
    if p > ALPHA and not same_predictions:
        changes["accuracy"] = "too_close"  # on a handful of rows the exact test is stricter than the interval
    by_class = _by_outcome([pairs], pairs.actual, len(pairs.labels))
    amounts = pairs.tally.weight
    return Comparison(
        paired=True,
        fixed=int(fixed.rows[0]),
        broken=int(broken.rows[0]),
        mcnemar_p=p,
        differences=in_order(differences),
        changes=changes,
        verdict=changes["accuracy"],
        deciding_metric="accuracy",
        baseline_metrics=in_order(before),
        baseline_n=int(pairs.tally.rows.sum()),
        paired_by=pairs.by,
        moved_cells=moved_cells(
            pairs.labels, (pairs.actual, pairs.baseline, amounts), (pairs.actual, pairs.candidate, amounts)
        ),
        classes=largest_shifts(
            # The positive class's recall is among the metrics too, and must not have two intervals.
            (replace(shift, difference=differences["recall"]) if shift.label == positive else shift, p)
            for shift, p in _shifts(pairs.labels, by_class, None)
        ),
        groups=largest_shifts(_group_shifts(groupings)),
        scored_rows=pairs.scored_rows,
        candidate_metrics=in_order(own),
    )
