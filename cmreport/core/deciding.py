"""What gives a comparison its overall verdict: the stated costs, or else the metric that matters most."""

from __future__ import annotations

import math

from msgspec.structs import replace

from cmreport.core.changes import direction
from cmreport.core.intervals import figures_of, undefined
from cmreport.core.results import Comparison, CostChange, Estimate, Evaluation, Use
from cmreport.settings import Priority

OF_POSITIVE_CLASS = {"recall": "recall", "precision": "precision", "balanced": "f1"}
OF_ALL_CLASSES = {"recall": "recall_macro", "precision": "precision_macro", "balanced": "f1_macro"}


def stated_priority(use: Use) -> Priority | None:
    """The priority as given, or as the costs or the target imply it."""
    if use.priority:
        return use.priority
    if use.cost_fn and use.cost_fp:
        if use.cost_fn == use.cost_fp:
            return "balanced"
        return "recall" if use.cost_fn > use.cost_fp else "precision"
    if use.target_recall:
        return "recall"
    return "precision" if use.target_precision else None


def priority_of(evaluation: Evaluation) -> Priority | None:
    """None where accuracy will do. If one class dominates, a model gains it by giving up on the others."""
    return stated_priority(evaluation.use) or ("balanced" if evaluation.notice("imbalance") else None)


def decided(comparison: Comparison, candidate: Evaluation) -> Comparison:
    priority = priority_of(candidate)
    preferred = (OF_POSITIVE_CLASS[priority], OF_ALL_CLASSES[priority]) if priority else ()
    key = next((key for key in preferred if key in comparison.differences), "accuracy")
    if comparison.differences[key].value is None:
        key = "accuracy"
    cost = None
    if _cost_is_error_rate(candidate):
        key = "accuracy"
    elif not candidate.use.priority and comparison.changes[key] != "identical":
        cost = _cost_change(comparison, candidate)
    verdict = direction(cost.difference, higher_is_better=False) if cost else comparison.changes[key]
    return replace(comparison, deciding_metric=key, verdict=verdict, cost=cost)


def _cost_is_error_rate(candidate: Evaluation) -> bool:
    use = candidate.use
    are_equal = use.cost_fn is not None and use.cost_fn == use.cost_fp
    return are_equal and not (use.priority or use.prevalence) and len(candidate.labels) == 2


def _cost_change(comparison: Comparison, candidate: Evaluation) -> CostChange | None:
    """Misses and false alarms happen on different rows, so their changes are independent."""
    use = candidate.use
    misses, alarms = (figures_of(comparison.differences.get(key, undefined(None))) for key in ("fnr", "fpr"))
    if not (use.cost_fn and use.cost_fp and misses and alarms):
        return None
    four = next(result.outcomes for result in candidate.classes if result.label == candidate.positive)
    share = use.prevalence or four.positives / four.total
    prices = {"fnr": use.cost_fn * share, "fpr": use.cost_fp * (1 - share)}
    before, after = (
        sum(price * (metrics[key].value or 0.0) for key, price in prices.items())
        for metrics in (comparison.baseline_metrics, candidate.metrics)
    )
    below, above = (
        math.hypot(prices["fnr"] * (misses[side] - misses[0]), prices["fpr"] * (alarms[side] - alarms[0]))
        for side in (1, 2)
    )
    before, after, change, low, high = (
        float(f"{cost:.9g}")
        for cost in (before, after, after - before, after - before - below, after - before + above)
    )
    return CostChange(before, after, Estimate(change, low, high))
