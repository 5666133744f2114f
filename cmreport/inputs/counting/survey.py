"""A census of all the rows, in one pass where the first rows show truly what the columns hold."""

from collections.abc import Sequence
from dataclasses import replace

from cmreport.errors import InputError, listed
from cmreport.inputs.counting.census import Answers, Census, take_census
from cmreport.inputs.counting.rows import BASELINE, SAMPLE, Fault, Rows, shown
from cmreport.inputs.counting.scope import holds_scores, multi_label, refuse_other_tasks, regression
from cmreport.inputs.counting.score_columns import ScoreFinder, Seen, holds_vectors
from cmreport.inputs.counting.scoring import Model
from cmreport.inputs.labels import MAX_CLASSES, label_finder, resolve_labels
from cmreport.inputs.roles import no_column
from cmreport.settings import Settings


def survey(
    rows: Rows, models: Sequence[Model], faults: Sequence[Fault], settings: Settings
) -> tuple[Census, list[Model]]:
    """The census, and the models with their scores found."""
    given = [_without_lists(rows, model) for model in models]
    sample = rows.head(SAMPLE)
    census = take_census(sample, given)
    models, seen = _with_scores(sample, census, given, settings)
    if _is_crowded(census, models):
        _refuse_ids(take_census(rows.head(3 * MAX_CLASSES), models), models, settings)
    census = take_census(rows, models, faults)
    if not census.size:
        raise InputError(f"There are no rows in {rows.table.name}.")
    if _is_crowded(census, models) and not any(_answers_are_scores(census, each) for each in census.answers):
        refuse_other_tasks(census, models, settings)
    guessed, (models, _) = models, _with_scores(sample, census, models, settings, seen)
    if models != guessed:
        census = take_census(rows, models, faults)
    refuse_other_tasks(census, models, settings)
    for model, as_given in zip(models, given, strict=True):
        if not (model.predicted or model.scoring):
            raise _no_predictions(rows, census, model, as_given, str(models[0].actual))
    return census, models


def _without_lists(rows: Rows, model: Model) -> Model:
    schema = rows.frame.collect_schema()
    if model.actual and schema[model.actual].is_nested():
        raise multi_label(model.actual)
    if not (model.predicted and (kind := schema[model.predicted]).is_nested()):
        return model
    if holds_vectors(kind) and not kind.inner.is_integer():  # type: ignore[attr-defined]
        return _scored_by_prediction(model)
    raise multi_label(model.predicted)


def _scored_by_prediction(model: Model) -> Model:
    scores = model.scores if model.scores_named else (str(model.predicted),)
    return replace(model, predicted=None, scores=scores, scores_named=True)


def _answers_are_scores(census: Census, answers: Answers) -> bool:
    return answers.predicted is not None and holds_scores(census.actual, answers.predicted)


def _is_crowded(census: Census, models: Sequence[Model]) -> bool:
    predicted = (
        each.predicted for each, model in zip(census.answers, models, strict=True) if model.predicted
    )
    return any(values and len(values.raw) > 0.9 * SAMPLE for values in (census.actual, *predicted))


def _refuse_ids(start: Census, models: Sequence[Model], settings: Settings) -> None:
    """Spare a pass over a whole file whose first rows are already past the limit."""
    columns = (start.actual, *(answers.predicted for answers in start.answers))
    if any(values and len(values.raw) > MAX_CLASSES for values in columns):
        refuse_other_tasks(start, models, settings)


def _with_scores(
    sample: Rows,
    census: Census,
    models: Sequence[Model],
    settings: Settings,
    before: Sequence[Seen | None] = (),
) -> tuple[list[Model], list[Seen | None]]:
    """The models with their scores, and the classes that those were matched to."""
    found: list[Model] = []
    seen: list[Seen | None] = []
    for at, (model, answers) in enumerate(zip(models, census.answers, strict=True)):
        if _answers_are_scores(census, answers):
            model = _scored_by_prediction(model)
        classes = _seen(census, answers, model, settings) if model.scores or model.others else None
        if classes and not (before and before[at] == classes and model is models[at]):
            model = ScoreFinder(sample, model, classes, settings).found()
        found.append(model)
        seen.append(classes)
    return found, seen


def _seen(census: Census, answers: Answers, model: Model, settings: Settings) -> Seen | None:
    """None if the labels are faulty, which is for the checks on the whole census to explain."""
    predicted = answers.predicted.names if answers.predicted and model.predicted else []
    try:
        labels = resolve_labels([*census.actual.names, *predicted], settings).labels
    except InputError:
        return None
    return Seen(labels, frozenset(filter(None, map(label_finder(labels, settings), census.actual.names))))


def _no_predictions(rows: Rows, census: Census, model: Model, as_given: Model, actual: str) -> InputError:
    quantities = census.actual.numbers or {}
    is_fractional = any(not number.is_integer() for number in quantities.values())
    if model.unused and quantities and (as_given.predicted or is_fractional):
        return regression(actual, model.unused[0])
    if not model.unused:
        is_baseline = any(column.startswith(BASELINE) for column in (*model.others, model.actual or ""))
        names = [name for name in rows.table.frame.columns if name.startswith(BASELINE) == is_baseline]
        error = no_column("predicted", [name.removeprefix(BASELINE) for name in names])
        return InputError(f"In the baseline: {error}") if is_baseline else error
    columns = ", ".join(map(shown, model.unused[:12]))
    return InputError(
        f"There are no predicted labels, and the scores in {columns} cannot be matched to the classes, which "
        f"are {listed(census.actual.names)}. Name the predictions with --predicted, or the scores with "
        "--score: one column for two classes, or else a column named after each class. For vectors, list "
        "the classes in their order with --labels."
    )
