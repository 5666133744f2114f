"""Two models whose rows cannot be paired, compared from their results alone."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import numpy as np

from cmreport.core.changes import changes_of, largest_shifts, moved_cells
from cmreport.core.counts import Codes, Floats
from cmreport.core.deciding import decided
from cmreport.core.intervals import NORMAL, Z, divide, figures_of, independent_difference, undefined
from cmreport.core.metrics import METRICS, RankingMetric, in_order
from cmreport.core.results import POOLED_GROUP, Comparison, Estimate, Evaluation, Shift
from cmreport.errors import InputError, listed

Parts = Mapping[tuple[str | None, str], Estimate]
LEAST_UNLIKE = 0.02
"""The share of one test that would have to change class to give the other's mix."""


def _baseline_metrics(baseline: Evaluation, positive: str | None) -> dict[str, Estimate]:
    """The baseline's metrics as they would be with the candidate's positive class."""
    if baseline.positive == positive:
        return baseline.metrics
    own = next((result.metrics for result in baseline.classes if result.label == positive), {})

    has_one_score = baseline.scored_label is not None

    def depends_on_positive(key: str) -> bool:
        metric = METRICS[key]
        one_sided = isinstance(metric, RankingMetric) and not metric.symmetric and has_one_score
        return metric.scope == "class" or one_sided

    kept = {key: value for key, value in baseline.metrics.items() if not depends_on_positive(key)}
    return in_order(kept | {key: value for key, value in own.items() if depends_on_positive(key)})


def _cells(evaluation: Evaluation, codes: Mapping[str, int]) -> tuple[Codes, Codes, Floats]:
    matrix, recoded = evaluation.matrix, np.array([codes[label] for label in evaluation.labels])
    amounts = np.array(matrix.weight or matrix.rows, np.float64)
    return recoded[list(matrix.actual)], recoded[list(matrix.predicted)], amounts


def _shifts(before: Parts, after: Parts) -> Iterator[tuple[Shift, float]]:
    for (column, label), new in after.items():
        old = before.get((column, label))
        if old is None or old.value is None or new.value is None:
            continue
        difference = independent_difference(new, old)
        change, low, high = figures_of(difference) or (0.0, 0.0, 0.0)
        margin = change - low if change > 0 else high - change
        p = 2 * NORMAL.cdf(-Z * abs(change) / margin) if margin else 1.0
        yield Shift(label, old.value, new.value, difference, "too_close", column), p


def _recalls(evaluation: Evaluation) -> Parts:
    return {(None, result.label): result.metrics["recall"] for result in evaluation.classes}


def _accuracies(evaluation: Evaluation) -> Parts:
    # Two pools need not hold the same groups.
    named = (group for group in evaluation.slices if group.label != POOLED_GROUP)
    return {(group.column, group.label): group.metrics["accuracy"] for group in named}


def _unlike(
    candidate: Evaluation, baseline: Evaluation, mixes: Sequence[Floats]
) -> Literal["weights", "classes"] | None:
    if candidate.weighted != baseline.weighted:
        return "weights"
    ours, theirs = mixes
    return "classes" if _mixes_differ(ours, candidate.n, theirs, baseline.n) else None


def _mixes_differ(ours: Floats, our_rows: int, theirs: Floats, their_rows: int) -> bool:
    pooled = (ours * our_rows + theirs * their_rows) / (our_rows + their_rows)
    chi_squared = divide((ours - theirs) ** 2, pooled, 0).sum() / (1 / our_rows + 1 / their_rows)
    freedom = np.count_nonzero(pooled) - 1
    is_clear = chi_squared > freedom + 4 * math.sqrt(2 * freedom) + 4  # by chance, about once in 1,000
    return bool(is_clear and np.abs(ours - theirs).sum() / 2 >= LEAST_UNLIKE)


def _scored_and_not(evaluation: Evaluation) -> Floats:
    notice = evaluation.notice("scores_missing")
    missing = (notice.count or 0) if notice else 0
    return divide([evaluation.n - missing, missing], evaluation.n)


def compare_unpaired(candidate: Evaluation, baseline: Evaluation) -> Comparison:
    """Equal matrices count as identical, so that an unchanged model passes against its saved results."""
    if not set(candidate.labels) & set(baseline.labels):
        raise InputError(
            f"The baseline's classes ({listed(baseline.labels)}) share none with this model's "
            f"({listed(candidate.labels)}). Give --baseline a model of the same task, with the same labels."
        )
    before, after = _baseline_metrics(baseline, candidate.positive), candidate.metrics
    if (candidate.scored_label is None) != (
        baseline.scored_label is None
    ):  # they would be different quantities
        before = {key: value for key, value in before.items() if METRICS[key].scope != "scores"}
    differences = {key: independent_difference(after[key], before[key]) for key in after if key in before}
    is_scored_alike = not _mixes_differ(
        _scored_and_not(candidate), candidate.n, _scored_and_not(baseline), baseline.n
    )
    if not is_scored_alike:
        differences |= {
            key: undefined("other_rows_scored") for key in differences if METRICS[key].scope == "scores"
        }

    labels = list(dict.fromkeys(candidate.labels + baseline.labels))
    codes = {label: code for code, label in enumerate(labels)}
    (actual, predicted, amounts), cells = _cells(baseline, codes), _cells(candidate, codes)
    moved = moved_cells(labels, (actual, predicted, amounts * (cells[2].sum() / amounts.sum())), cells)
    mixes = [
        np.bincount(side, sizes, len(labels)) / sizes.sum()
        for side, sizes in ((cells[0], cells[2]), (actual, amounts))
    ]
    same_matrix = not moved and candidate.n == baseline.n
    same_scores = (
        same_matrix
        and is_scored_alike
        and not any(
            difference.value for key, difference in differences.items() if METRICS[key].scope == "scores"
        )
    )
    changes = changes_of(differences, same_matrix, same_scores)
    comparison = Comparison(
        paired=False,
        fixed=None,
        broken=None,
        mcnemar_p=None,
        differences=differences,
        changes=changes,
        verdict=changes["accuracy"],
        deciding_metric="accuracy",
        baseline_metrics=before,
        baseline_n=baseline.n,
        baseline_name=baseline.model.name,
        baseline_version=baseline.model.version,
        moved_cells=moved,
        classes=largest_shifts(_shifts(_recalls(baseline), _recalls(candidate))),
        groups=largest_shifts(_shifts(_accuracies(baseline), _accuracies(candidate))),
        unlike=_unlike(candidate, baseline, mixes),
    )
    return decided(comparison, candidate)
