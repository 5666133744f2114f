"""The four outcomes of one class against the rest, laid out as the card's matrix is."""

from typing import Literal

from cmreport.core.results import Evaluation

Outcome = Literal["tp", "fn", "fp", "tn"]
ERRORS: tuple[Outcome, ...] = ("fn", "fp")


def outcome_of(actual_is_positive: bool, predicted_is_positive: bool) -> Outcome:
    if actual_is_positive:
        return "tp" if predicted_is_positive else "fn"
    return "fp" if predicted_is_positive else "tn"


def outcome_grid(evaluation: Evaluation) -> list[list[Outcome]]:
    """Two rows of two, with the positive class first only where it is the first label."""
    sides = [True, False] if evaluation.labels[0] == evaluation.positive else [False, True]
    return [[outcome_of(actual, predicted) for predicted in sides] for actual in sides]
