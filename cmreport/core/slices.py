"""Each group's metrics, which groups are weak, and the gaps between them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cmreport.core.binning_error import max_error
from cmreport.core.count_metrics import class_shares, table_metrics
from cmreport.core.counts import Floats, Tally
from cmreport.core.intervals import ALPHA, Shares, divide, estimate, independent_difference, undefined
from cmreport.core.metrics import ClassMetric, metrics_of
from cmreport.core.pooling import Pooled
from cmreport.core.results import POOLED_GROUP, Gap, GroupingResult, Slice
from cmreport.core.score_metrics import score_metrics
from cmreport.core.significance import fisher_greater, holm
from cmreport.core.tables import Tables, remainder

LEAST_WEAK_GAP = 0.02
GAP_METRICS = ("recall", "fpr", "selection_rate")


class Whole(Struct, frozen=True):
    """What the groups are parts of."""

    table: Tables
    positive: str | None
    positive_code: int | None
    metric_keys: Collection[str]
    min_group: int


def _error_rates(errors: Tally, hits: Tally) -> Shares:
    """With sampling weights, sized by the more cautious of the delta method and Kish's formula."""
    rates, whole = Shares.of(errors, hits), errors + hits
    kish = divide(whole.weight**2, whole.weight_squared, 0)
    return Shares(rates.value, np.minimum(rates.size, kish)) if whole.weighted else rates


def _against_rest(tables: Tables, whole: Whole) -> Iterator[tuple[float | None, float]]:
    """For each group: the rest's accuracy, and the p that the group errs more than the rest."""
    everywhere = np.zeros(tables.count, np.intp)
    other_errors = remainder(whole.table.errors[everywhere], tables.errors)
    other_hits = remainder(whole.table.hits[everywhere], tables.hits)
    own, rest = _error_rates(tables.errors, tables.hits), _error_rates(other_errors, other_hits)
    has_enough = (other_errors.rows + other_hits.rows >= whole.min_group) & ~np.isnan(rest.value)
    for rate, size, rest_rate, rest_size, shown in zip(
        own.value, own.size, rest.value, rest.size, has_enough, strict=True
    ):
        counts = (rate * size, size, rest_rate * rest_size, rest_size)
        p = fisher_greater(*(round(float(count)) for count in counts)) if shown and rate > rest_rate else 1.0
        yield round(1 - float(rest_rate), 12) if shown else None, p


def _gap(key: str, names: Sequence[str], shares: Shares) -> Iterator[Gap]:
    """The widest gap, unless chance could explain it and not a narrower one between larger groups."""
    usable = np.flatnonzero(~np.isnan(shares.value) & [name != POOLED_GROUP for name in names])
    if len(usable) < 2:
        return
    # Of groups that tie, the largest says most.
    usable = usable[np.argsort(-shares.size[usable], kind="stable")]
    value, pairs = shares.value[usable], len(usable) * (len(usable) - 1) / 2
    low, high = Shares(value, shares.size[usable]).limits(ALPHA / pairs)  # every pair was in the running

    def between(as_highest: Floats, as_lowest: Floats) -> Gap:
        highest = as_highest.argmax()
        lowest = np.where(np.arange(len(usable)) == highest, np.inf, as_lowest).argmin()
        difference = independent_difference(*(estimate(value[i], low[i], high[i]) for i in (highest, lowest)))
        return Gap(key, names[usable[highest]], names[usable[lowest]], difference, (difference.low or 0) > 0)

    widest, surest = between(value, value), between(low, high)
    yield surest if surest.clear and not widest.clear else widest


def _gaps(names: Sequence[str], tables: Tables, positive: int | None) -> Iterator[Gap]:
    yield from _gap("accuracy", names, Shares.of(tables.hits, tables.errors))
    if positive is not None:
        fourfold = tables.fourfold(np.arange(tables.count), positive)
        for metric in metrics_of(ClassMetric):
            if metric.key in GAP_METRICS:
                yield from _gap(metric.key, names, class_shares(metric, fourfold))


def _tested_slices(grouping: Pooled, tables: Tables, whole: Whole) -> Iterator[tuple[Slice, float]]:
    counted, unscored = table_metrics(tables, whole.positive_code), undefined("no_scores")
    for (name, counts), metrics, rows, (rest_accuracy, p) in zip(
        grouping.groups.items(), counted, tables.total.rows, _against_rest(tables, whole), strict=True
    ):
        if counts.scores and counts.scores.by_class:
            metrics |= score_metrics(counts.scores, whole.positive).overall
        kept = {key: metrics.get(key, unscored) for key in whole.metric_keys}
        yield Slice(grouping.column, name, int(rows), False, kept, rest_accuracy), p


def _falls_short(group: Slice) -> bool:
    return round((group.rest_accuracy or 0) - (group.metrics["accuracy"].value or 0), 10) >= LEAST_WEAK_GAP


def slices_of(
    groupings: Sequence[Pooled], whole: Whole
) -> tuple[tuple[Slice, ...], tuple[GroupingResult, ...]]:
    tested: list[tuple[Slice, float]] = []
    results = []
    for grouping in groupings:
        gaps: tuple[Gap, ...] = ()
        if grouping.groups:
            tables = Tables([counts.cells for counts in grouping.groups.values()])
            tested += _tested_slices(grouping, tables, whole)
            gaps = tuple(_gaps(list(grouping.groups), tables, whole.positive_code))
        if grouping.withheld_rows:
            withheld = dict.fromkeys(whole.metric_keys, undefined("too_few_rows"))
            tested.append(
                (Slice(grouping.column, POOLED_GROUP, grouping.withheld_rows, False, withheld), 1.0)
            )
        result = GroupingResult(
            grouping.column, whole.min_group, grouping.pooled_groups, grouping.ordered, gaps
        )
        errors = [max_error(counts.scores) for counts in grouping.groups.values() if counts.scores]
        results.append(replace(result, max_error=max(errors)) if any(errors) else result)
    significant = holm(np.array([p for _, p in tested])).tolist()
    slices = (
        replace(group, weak=flagged and _falls_short(group))
        for (group, _), flagged in zip(tested, significant, strict=True)
    )
    return tuple(slices), tuple(results)
