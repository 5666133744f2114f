"""The metrics of confusion matrices, with their intervals."""

from __future__ import annotations

from functools import reduce
from operator import add

import numpy as np
from msgspec.structs import replace

from cmreport.core.delta import class_gradient, overall_gradient
from cmreport.core.intervals import Shares, estimates
from cmreport.core.metrics import ClassMetric, OverallMetric, metrics_of
from cmreport.core.results import Estimate
from cmreport.core.tables import Four, Fourfold, Tables


def class_shares(metric: ClassMetric, fourfold: Fourfold) -> Shares:
    if metric.proportion:
        hits, misses = (reduce(add, (getattr(fourfold, name) for name in side)) for side in metric.proportion)
        units = fourfold.units
        by_side = [np.mean([getattr(units, name) for name in side], axis=0) for side in metric.proportion]
        return Shares.of(hits, misses, by_side)
    gradient = class_gradient(metric, fourfold)
    return Shares.matching(
        metric.formula(fourfold.amounts), gradient.value, gradient.variance, gradient.shrink
    )


def _overall_estimates(metric: OverallMetric, tables: Tables) -> list[Estimate]:
    margins, gradient = tables.margins(), overall_gradient(metric, tables)
    lowest, span = metric.lowest, metric.highest - metric.lowest
    value = np.clip(metric.formula(margins)[tables.first_entry], lowest, metric.highest)
    shares = Shares.matching(
        (value - lowest) / span,
        (gradient.value - lowest) / span,
        gradient.variance / span**2,
        gradient.shrink,
    )
    bias = metric.bias(margins, tables.unit)[tables.first_entry] if metric.bias else 0.0
    low, high = shares.limits(bias=bias)
    return estimates(value, lowest + span * low, lowest + span * high, metric.reason)


def _by_position(columns: dict[str, list[Estimate]]) -> list[dict[str, Estimate]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _class_columns(fourfold: Fourfold) -> dict[str, list[Estimate]]:
    return {m.key: class_shares(m, fourfold).estimates(m.reason) for m in metrics_of(ClassMetric)}


def class_metrics(fourfold: Fourfold) -> list[dict[str, Estimate]]:
    return _by_position(_class_columns(fourfold))


def table_metrics(tables: Tables, positive: int | None) -> list[dict[str, Estimate]]:
    """Each table's overall metrics, and those of the class whose code is `positive`."""
    columns = {metric.key: _overall_estimates(metric, tables) for metric in metrics_of(OverallMetric)}
    if positive is not None:
        columns |= _class_columns(tables.fourfold(np.arange(tables.count), positive))
    return _by_position(columns)


def no_skill(table: Tables, positive: int | None) -> dict[str, float]:
    """What guessing scores on one table: at random, naming each class as often as the model does."""
    margins, total = table.margins(), table.total.weight[0]
    at_random = replace(margins, tp=margins.actual * margins.predicted / total)
    always = total * (np.arange(len(margins.actual)) == margins.actual.argmax())
    commonest = replace(margins, tp=np.minimum(margins.actual, always), predicted=always)
    values = {
        metric.key: metric.formula(commonest if metric.guess == "commonest" else at_random)[0]
        for metric in metrics_of(OverallMetric)
    }
    if positive is not None:
        tp, fn, fp, tn = table.fourfold(0, positive).amounts
        four = Four(
            *(actual * named / total for actual in (tp + fn, fp + tn) for named in (tp + fp, fn + tn))
        )
        values |= {metric.key: metric.formula(four)[0] for metric in metrics_of(ClassMetric)}
    return {key: round(float(value), 12) + 0.0 for key, value in values.items() if not np.isnan(value)}
