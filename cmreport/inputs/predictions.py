"""From a table of predictions to counts."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cmreport.core.counts import Reading
from cmreport.core.results import Notice, Source
from cmreport.errors import InputError
from cmreport.inputs.counting.assembly import assemble
from cmreport.inputs.counting.census import Answers
from cmreport.inputs.counting.classes import find_classes
from cmreport.inputs.counting.factors import find_factors
from cmreport.inputs.counting.faults import (
    amount_faults,
    refuse_count_sum,
    refuse_faults,
    unreadable_score,
    without_missing,
)
from cmreport.inputs.counting.groups import counted_with_the_whole, split_rows
from cmreport.inputs.counting.judging import Judgement, judge
from cmreport.inputs.counting.pairing import pair, refuse_other_truth, refuse_uneven
from cmreport.inputs.counting.rows import Rows
from cmreport.inputs.counting.scope import refuse_totals, refuse_uncounted
from cmreport.inputs.counting.score_rows import ScoreRows
from cmreport.inputs.counting.scoring import Model
from cmreport.inputs.counting.survey import survey
from cmreport.inputs.roles import Roles, find_roles, name_key
from cmreport.inputs.table import Table
from cmreport.settings import Settings

_WEIGHT = re.compile("(sample|sampling|case|survey)?weights?")


def read_predictions(
    table: Table, settings: Settings, baseline: Table | None = None, roles: Roles | None = None
) -> Reading:
    roles = roles or find_roles(table.frame.columns, settings)
    pairing = pair(table, roles, baseline, settings)
    rows, faults = pairing.rows, (*amount_faults(pairing.rows), *pairing.faults)
    groupings = find_factors(pairing.alone[0], settings.by)
    census, models = survey(pairing, faults, counted_with_the_whole(rows, groupings), settings)
    refuse_uneven(pairing, census)
    models = [_with_readable_scores(rows, *pair) for pair in zip(models, census.answers, strict=True)]
    rows, census, dropped = without_missing(rows, census, models, settings)
    refuse_faults(rows, census, faults)
    refuse_uncounted(rows, census, models[0])
    refuse_count_sum(rows, census)

    classes = find_classes(rows, census, models, settings)
    refuse_other_truth(pairing, rows, census, classes)
    judgements = [
        judge(rows, census, answers, model, classes, settings)
        for model, answers in zip(models, census.answers, strict=True)
    ]
    _refuse_two_scales(judgements, settings)
    candidate = judgements[0]
    if roles.count:
        refuse_totals(
            classes.labels, census, classes.of_lines(census.actual), candidate.predicted(census.answers[0])
        )
    splits = split_rows(rows, models, census, groupings, settings)
    for split in splits:
        rows = split.prepared(rows)
    counts = assemble(ScoreRows(rows, roles.actual, census, classes, splits), judgements, pairing.by)

    source = Source(
        "predictions",
        roles.actual,
        models[0].predicted,
        candidate.scores.scoring.columns if candidate.scores else (),
        roles.count,
        roles.weight,
        candidate.decided_by,
        dropped,
    )
    notices = (*classes.notices, *_score_notices(judgements, settings), *_weight_notices(table, roles))
    return Reading(counts, source, classes.positive, candidate.threshold, notices)


def _with_readable_scores(rows: Rows, model: Model, answers: Answers) -> Model:
    """A column that only has the name of a score is set aside if it holds something else."""
    if model.scoring is None or answers.scored.all() or not (error := unreadable_score(rows, model.scoring)):
        return model
    if model.scores_named or model.predicted is None:
        raise error
    return replace(model, scoring=None, unused=model.scoring.columns)


def _refuse_two_scales(judgements: Sequence[Judgement], settings: Settings) -> None:
    scales = {
        each.scores.probabilities for each in judgements if each.scores and each.decided_by == "threshold"
    }
    if settings.threshold is not None and len(scales) > 1:
        raise InputError(
            "--threshold applies to both models, but only one's scores are probabilities. Give the "
            "baseline a column of predicted labels, or put both models' scores on one scale."
        )


def _weight_notices(table: Table, roles: Roles) -> list[Notice]:
    """A column named `weight` may be in kilograms, so it is never taken unasked."""
    named = [
        name for name in table.frame.columns if _WEIGHT.fullmatch(name_key(name)) and name != roles.count
    ]
    return [Notice("weights_unused", columns=(named[0],))] if named and not roles.weight else []


def _score_notices(judgements: Sequence[Judgement], settings: Settings) -> Iterator[Notice]:
    candidate = judgements[0]
    yield from candidate.notices
    if candidate.scores and candidate.scores.missing:
        yield Notice("scores_missing", count=candidate.scores.missing)
    if settings.threshold is not None and all(each.threshold != settings.threshold for each in judgements):
        yield Notice("threshold_unused", value=settings.threshold)
