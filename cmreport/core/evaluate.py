"""From counts to an evaluation."""

from __future__ import annotations

import numpy as np
from msgspec.structs import replace

from cmreport.core.count_metrics import class_metrics, no_skill, table_metrics
from cmreport.core.counts import Counts, Reading
from cmreport.core.intervals import steady
from cmreport.core.metrics import in_order
from cmreport.core.notices import notices
from cmreport.core.paired import compare_paired
from cmreport.core.pooling import describable
from cmreport.core.results import FORMAT_VERSION, ClassResult, Evaluation, Matrix, Outcomes
from cmreport.core.score_metrics import metrics_by_label, score_metrics
from cmreport.core.scores import describe_scores
from cmreport.core.slices import Whole, slices_of
from cmreport.core.tables import Tables
from cmreport.core.use import for_its_use, stated_use
from cmreport.errors import InputError
from cmreport.settings import Settings
from cmreport.version import __version__


def evaluate(reading: Reading, settings: Settings) -> Evaluation:
    """Every figure that the counts support. The model's details, the run and gates are left unset."""
    counts = reading.counts
    use = stated_use(settings, reading.positive, counts.labels)
    if not counts.cells.tally.weight.any():
        raise InputError("There is nothing to evaluate: the input has no cases, or they all weigh 0.")
    positive = None if reading.positive is None else counts.labels.index(reading.positive)
    table = Tables([counts.cells])
    metrics, guessed = table_metrics(table, positive)[0], no_skill(table, positive)
    classes, scores = _classes(table, counts.labels), None
    if counts.scores:
        scored = score_metrics(counts.scores, reading.positive)
        metrics, guessed = metrics | scored.overall, guessed | scored.no_skill
        by_label = metrics_by_label(counts.scores, scored, counts.labels)
        classes = tuple(replace(each, metrics=each.metrics | by_label[each.label]) for each in classes)
        scores = describe_scores(counts.scores, reading, classes, use)
    metrics = in_order(metrics)

    groupings = [describable(each, settings.min_group) for each in counts.groupings if each.groups]
    slices, grouping_results = slices_of(
        groupings, Whole(table, reading.positive, positive, metrics, settings.min_group)
    )
    comparison = None
    if counts.pairs:
        comparison = compare_paired(counts.pairs, metrics, reading.positive, groupings)
        comparison = replace(comparison, baseline_name=settings.baseline_name)

    evaluation = Evaluation(
        format_version=FORMAT_VERSION,
        tool_version=__version__,
        n=int(table.total.rows[0]),
        weighted=counts.weighted,
        labels=counts.labels,
        positive=reading.positive,
        threshold=None if reading.threshold is None else float(reading.threshold),
        metrics=metrics,
        no_skill=in_order(guessed),
        classes=classes,
        matrix=_matrix(counts),
        slices=slices,
        comparison=comparison,
        gates=(),
        notices=(),
        source=reading.source,
        scores=scores,
        groupings=grouping_results,
        use=use,
    )
    return for_its_use(replace(evaluation, notices=notices(evaluation, reading.notices)))


def _classes(table: Tables, labels: tuple[str, ...]) -> tuple[ClassResult, ...]:
    fourfold = table.fourfold(0, np.arange(len(labels)))
    supports = (fourfold.tp.rows + fourfold.fn.rows).astype(np.int64).tolist()
    outcomes = map(Outcomes, *steady(fourfold.amounts).tolist())
    return tuple(map(ClassResult, labels, supports, outcomes, class_metrics(fourfold)))


def _matrix(counts: Counts) -> Matrix:
    cells, tally = counts.cells, counts.cells.tally
    return Matrix(
        actual=tuple(cells.actual.tolist()),
        predicted=tuple(cells.predicted.tolist()),
        rows=tuple(tally.rows.astype(np.int64).tolist()),
        weight=tuple(steady(tally.weight).tolist()) if counts.weighted else None,
        weight_squared=tuple(steady(tally.weight_squared).tolist()) if counts.weighted else None,
    )
