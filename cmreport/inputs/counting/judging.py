"""What a model's scores turn out to mean, given all their values, and the predictions that follow."""

from __future__ import annotations

from typing import Literal

import narwhals as nw
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cmreport.core.counts import Codes, ScoreCounts, ScoreTally
from cmreport.core.results import Notice
from cmreport.core.round_numbers import shortest_between
from cmreport.errors import InputError, listed, quoted
from cmreport.inputs.counting.census import Answers, Census, Mask
from cmreport.inputs.counting.classes import Classes
from cmreport.inputs.counting.rows import Rows, shown
from cmreport.inputs.counting.scoring import Model, Scoring, adds_up, are_probabilities, complement
from cmreport.inputs.counting.values import coded
from cmreport.settings import Settings


class Scores(Struct, frozen=True):
    scoring: Scoring
    probabilities: bool
    low: float
    high: float
    missing: int
    """Cases that have a prediction but no score."""
    score: nw.Expr
    label: int = -1
    """The code of the class that `score` is of; -1 if that is not known, or if each class has its own."""
    converted: bool = False
    """`score` is worked out from the confidence in the predicted class."""

    @property
    def could_be_confidence(self) -> bool:
        """In whichever class was predicted."""
        return self.probabilities and self.low >= 0.5 and not self.scoring.classes

    def counts(self, classes: Classes, tally: ScoreTally, binned: bool = False) -> ScoreCounts:
        return ScoreCounts({classes.all_labels[self.label]: tally}, self.probabilities, binned=binned)


class Judgement(Struct, frozen=True):
    classes: Classes
    scores: Scores | None = None
    decided_by: Literal["predictions", "threshold", "top_class"] = "predictions"
    threshold: float | None = None
    called: tuple[int, ...] = ()
    """Where the scores decide, the class for each value of `Answers.call`."""
    notices: tuple[Notice, ...] = ()

    def predicted(self, answers: Answers) -> Codes:
        if answers.predicted:
            return self.classes.of_lines(answers.predicted)
        return np.array(self.called, np.intp)[answers.call]


def judge(
    rows: Rows, census: Census, answers: Answers, model: Model, classes: Classes, settings: Settings
) -> Judgement:
    scoring, scored = model.scoring, answers.scored
    if scoring is None:
        return _without_scores(classes, model.unused)
    missing = int(census.tally.rows[~scored].sum())
    if not scored.any():
        return Judgement(classes, notices=(Notice("scores_missing", count=missing),))
    low, high = answers.ranges["low"][scored].min(), answers.ranges["high"][scored].max()
    probabilities = are_probabilities(low, high) and scoring.form != "difference"
    if scoring.form == "per_class":
        probabilities &= adds_up(answers.ranges["excess"][scored].max(), len(scoring.numbers))
    label = -1 if scoring.form == "per_class" else classes.code(scoring.label or classes.positive)
    scores = Scores(scoring, probabilities, float(low), float(high), missing, scoring.score, label)
    if answers.predicted is None:
        if model.predictions_ignored and scores.could_be_confidence:
            raise InputError(
                f"No score in {shown(scoring.columns[0])} is under 0.5, so they may be the confidence in "
                "the predicted class, which means nothing without the predictions. Leave out --predicted "
                "none or, if they are the positive class's scores, remove the column of predictions instead."
            )
        return _deciding(scores, census, classes, settings)
    if scoring.form == "per_class":
        return Judgement(classes, scores)
    return _beside_predictions(rows, answers, model, scores, classes, settings)


def _without_scores(classes: Classes, columns: tuple[str, ...]) -> Judgement:
    return Judgement(classes, notices=(Notice("scores_unused", columns=columns),) if columns else ())


def _deciding(scores: Scores, census: Census, classes: Classes, settings: Settings) -> Judgement:
    scoring, labels = scores.scoring, classes.labels
    column = shown(scoring.columns[0])
    if scoring.form == "per_class":
        if settings.threshold is not None:
            raise InputError(
                f"--threshold divides two classes, and there are {len(scoring.classes):,}. "
                "Leave it out: each case gets the class with the highest score."
            )
        return Judgement(classes, scores, "top_class", called=tuple(classes.codes(scoring.classes).tolist()))
    two = classes.codes(scoring.classes if len(scoring.classes) == 2 else labels).tolist()
    if len(two) > 2:  # the other model may answer "unsure" as well
        two = sorted({*classes.of_lines(census.actual).tolist(), scores.label})
    if len(two) != 2 or -1 in two:
        raise InputError(
            f"The scores in {column} choose between two classes, but the labels are {listed(labels)}. "
            "List the two with --labels, or name the predictions with --predicted."
        )
    if classes.positive is None and (scores.label < 0 or settings.threshold is not None):
        raise InputError(
            f"There are no predicted labels, so the scores in {column} must decide between {listed(labels)}. "
            "Name the class that a high score stands for with --positive."
        )
    if scoring.form == "complement" and not scores.probabilities:
        raise InputError(
            f"The scores in {column} are of {quoted(scoring.classes[0])} and are not probabilities, so they "
            "do not give the other class's. Name that class with --positive, or add a column for the other."
        )
    if not scores.probabilities and settings.threshold is None and len(scoring.classes) < 2:
        raise InputError(
            f"The scores in {column} run from {scores.low:.6g} to {scores.high:.6g}, so they are not "
            "probabilities. Give the score from which a case is predicted positive with --threshold."
        )
    called = (sum(two) - scores.label, scores.label)
    if classes.positive is None:
        return Judgement(classes, scores, "top_class", called=called)
    decided_by: Literal["threshold", "top_class"] = (
        "top_class" if not scores.probabilities and settings.threshold is None else "threshold"
    )
    return Judgement(classes, scores, decided_by, scoring.cut, called)


def _beside_predictions(
    rows: Rows, answers: Answers, model: Model, scores: Scores, classes: Classes, settings: Settings
) -> Judgement:
    assert answers.predicted is not None
    scoring, predicted = scores.scoring, classes.of_lines(answers.predicted)
    # With no positive class, a score is of the class that is predicted when it is high, if there is one.
    options = [scores.label] if scores.label >= 0 else range(len(classes.labels))[::-1]
    gaps = {label: _gap(answers, predicted == label) for label in options}
    divided = [label for label, (below, above) in gaps.items() if -np.inf < below < above < np.inf]
    label = divided[0] if divided else options[0]
    below, above = gaps[label]
    is_told = settings.threshold is not None and below < settings.threshold <= above
    if scores.could_be_confidence and (model.weka or not (divided or is_told)):
        if len(classes.labels) > 2:  # confidence in a third answer says nothing of the two classes
            return _without_scores(classes, scoring.columns)
        chosen = classes.codes(answers.predicted.spelled) == label
        is_chosen = coded(rows.frame, rows.key(str(model.predicted)), answers.predicted, chosen * 1) == 1
        score = nw.when(is_chosen).then(scores.score).otherwise(complement(scores.score))
        scores = replace(scores, score=score, low=1 - scores.high, label=label, converted=True)
        least_against = answers.ranges["low"][answers.scored & (predicted != label)].min(initial=np.inf)
        converted = (Notice("confidence_converted", columns=scoring.columns),) * bool(below > -np.inf)
        threshold = _threshold(round(1 - least_against, 15), above, scores, settings)
        return Judgement(
            classes, scores, threshold=threshold if classes.positive else None, notices=converted
        )
    if scores.label < 0 and not divided:
        if model.scores_named:
            raise InputError(
                f"Nothing shows which of {listed(classes.labels)} a high score in "
                f"{shown(scoring.columns[0])} stands for. Name that class with --positive."
            )
        return _without_scores(classes, scoring.columns)
    threshold = _threshold(below, above, scores, settings) if classes.positive else None
    return Judgement(classes, replace(scores, label=label), threshold=threshold)


def _gap(answers: Answers, chosen: Mask) -> tuple[float, float]:
    """The highest score of the cases that were not given a class, and the lowest of those that were."""
    below = answers.ranges["high"][answers.scored & ~chosen].max(initial=-np.inf)
    return float(below), float(answers.ranges["low"][answers.scored & chosen].min(initial=np.inf))


def _threshold(below: float, above: float, scores: Scores, settings: Settings) -> float | None:
    """A cut that reproduces the predictions: the stated one, the usual one, or else the roundest."""
    for cut in (settings.threshold, 0.5 if scores.probabilities else 0.0):
        if cut is not None and below < cut <= above:
            return cut
    return shortest_between(below, above) if -np.inf < below < above < np.inf else None
