"""A census of all the rows, in one pass where the first rows show truly what the columns hold."""

from collections.abc import Sequence

from msgspec.structs import replace

from cmreport.errors import InputError, listed
from cmreport.inputs.counting.census import Answers, Census, take_census
from cmreport.inputs.counting.pairing import Pairing
from cmreport.inputs.counting.rows import BASELINE, SAMPLE, Exprs, Fault, Rows, shown
from cmreport.inputs.counting.scope import (
    holds_scores,
    holds_text_vectors,
    is_binary,
    multi_label,
    refuse_other_tasks,
    regression,
)
from cmreport.inputs.counting.score_columns import ScoreFinder, Seen, holds_vectors
from cmreport.inputs.counting.scoring import Model
from cmreport.inputs.counting.values import Values
from cmreport.inputs.labels import MAX_CLASSES, MISSING_LIKE, label_finder, resolve_labels
from cmreport.inputs.roles import no_column, no_scores
from cmreport.settings import Settings

_MOST_PASSES = 3


def survey(
    pairing: Pairing, faults: Sequence[Fault], groups: Exprs, settings: Settings
) -> tuple[Census, list[Model]]:
    """The census, and the models with their scores found."""
    rows, actual = pairing.rows, str(pairing.models[0].actual)
    guesses = [_Guess(*each, settings) for each in zip(pairing.alone, pairing.models, strict=True)]
    revised: list[Model] = []
    for guess in guesses:
        revised.append(guess.from_first_rows(actual, _vector_order(revised)))
    for _ in range(_MOST_PASSES):
        models = revised
        census = take_census(rows, models, faults, groups)
        if not census.size:
            raise InputError(f"There are no rows in {rows.table.name}.")
        revised = []
        for guess, answers in zip(guesses, census.answers, strict=True):
            revised.append(guess.revised(census.actual, answers, _vector_order(revised)))
        if list(map(Model.as_read, revised)) == list(map(Model.as_read, models)):
            models = revised
            break
    refuse_other_tasks(census, models, settings)
    for model in models:
        if not (model.predicted or model.scoring):
            raise _no_predictions(rows, census, model, actual)
    return census, models


def _vector_order(earlier: Sequence[Model]) -> tuple[str, ...]:
    scoring = earlier[0].scoring if earlier else None
    return scoring.classes if scoring and scoring.numbers[0].place is not None else ()


class _Guess:
    """What a model's columns hold, going by the labels seen so far."""

    def __init__(self, rows: Rows, model: Model, settings: Settings) -> None:
        self._rows, self._settings = rows, settings
        self._model = self._given = _without_lists(rows, model)
        self._seen: Seen | None = None

    def from_first_rows(self, actual: str, order: tuple[str, ...]) -> Model:
        actual = self._model.actual or actual
        census = take_census(self._rows.head(SAMPLE), [replace(self._model, actual=actual)])
        model = self.revised(census.actual, census.answers[0], order)
        if _most_values(census, model) > 0.9 * SAMPLE:
            # Spare a pass over a whole file whose first rows are already past the limit.
            labelled = replace(model, actual=actual, scoring=None)
            start = take_census(self._rows.head(3 * MAX_CLASSES), [labelled])
            if _most_values(start, model) > MAX_CLASSES:
                refuse_other_tasks(start, [labelled], self._settings)
        return model

    def revised(self, actual: Values, answers: Answers, order: tuple[str, ...]) -> Model:
        whole = ~actual.missing & (~answers.predicted.missing if answers.predicted else answers.scored)
        if whole.any() and not whole.all():
            actual, answers = actual[whole], answers[whole]
        predicted = answers.predicted
        if predicted and holds_text_vectors(actual, predicted):
            self._model = self._given = _scored_by_prediction(self._model)
            self._seen, predicted = None, None
        elif predicted and holds_scores(actual, predicted, self._settings):
            self._model, self._seen, predicted = _scored_by_prediction(self._model), None, None
        elif self._given.predicted and not self._model.predicted and not is_binary(actual):
            self._model, self._seen = self._given, None
            return self._model
        if self._model.scores or self._model.others:
            seen = self._classes(actual, predicted, order)
            if seen and seen != self._seen:
                self._model = ScoreFinder(self._rows, self._model, seen, self._settings).found()
                self._seen = seen
        return self._model

    def _classes(self, actual: Values, predicted: Values | None, order: tuple[str, ...]) -> Seen | None:
        """None if the labels are faulty, which is for the checks on the whole census to explain."""
        try:
            labels = resolve_labels(
                actual.names + (predicted.names if predicted else []), self._settings
            ).labels
        except InputError:
            return None
        return Seen(
            labels, frozenset(filter(None, map(label_finder(labels, self._settings), actual.names))), order
        )


def _most_values(census: Census, model: Model) -> int:
    predicted = census.answers[0].predicted
    return max(len(census.actual.raw), len(predicted.raw) if predicted and model.predicted else 0)


def _without_lists(rows: Rows, model: Model) -> Model:
    schema = rows.frame.collect_schema()
    if model.actual and schema[model.actual].is_nested():
        raise multi_label(model.actual)
    if not (model.predicted and (kind := schema[model.predicted]).is_nested()):
        return model
    if holds_vectors(kind, fractions=True):
        return _scored_by_prediction(model)
    raise multi_label(model.predicted)


def _scored_by_prediction(model: Model) -> Model:
    scores = model.scores if model.scores_named else (str(model.predicted),)
    return replace(model, predicted=None, scores=scores, scores_named=True)


def _no_predictions(rows: Rows, census: Census, model: Model, actual: str) -> InputError:
    if model.unused and (
        suspect := [name for name in census.actual.names if name.casefold() in MISSING_LIKE]
    ):
        return InputError(
            f"In {shown(actual)}, {listed(suspect)} counts as a class, and the scores in "
            f"{shown(model.unused[0])} do not cover it. If the label is missing, leave those cells empty "
            "and use --missing drop."
        )
    is_lone = len(model.unused) == 1 and not rows.frame.collect_schema()[model.unused[0]].is_nested()
    if is_lone and census.actual.has_fractions:
        return regression(actual, model.unused[0])
    if not model.unused:
        is_baseline = any(column.startswith(BASELINE) for column in (*model.others, model.actual or BASELINE))
        names = [name for name in rows.frame.columns if name.startswith(BASELINE) == is_baseline]
        names = [name.removeprefix(BASELINE) for name in names]
        names = [name for name in names if not name.startswith("__")]
        error = no_scores(names) if model.predictions_ignored else no_column("predicted", names)
        return InputError(f"In the baseline: {error}") if is_baseline else error
    columns = ", ".join(map(shown, model.unused[:12]))
    return InputError(
        f"There are no predicted labels, and the scores in {columns} cannot be matched to the classes, which "
        f"are {listed(census.actual.names)}. Name the predictions with --predicted, or the scores with "
        "--score: one column for two classes, or else a column named after each class. For vectors, list "
        "the classes in their order with --labels. If the columns call the classes by other names, give "
        "those under [class_names] in cmreport.toml."
    )
