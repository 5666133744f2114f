"""Which column holds what, from the options or from the names that common tools write."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from cmreport.errors import InputError, listed, quoted, suggestion
from cmreport.settings import Settings

Role = Literal["actual", "predicted", "score"]

# For each role: the usual names, then names that a feature could have too, which count only alone.
_NAMES: dict[Role, tuple[str, str]] = {
    "actual": (
        """y_true y_test y_actual y_val y_valid true true_y true_label true_labels true_class true_value
        label_true actual actuals actual_label actual_labels actual_class actual_value truth ground_truth
        ground_truth_label gt gt_label gold gold_label label labels label_ids target targets""",
        "obs observed reference references expected y class outcome",
    ),
    "predicted": (
        """y_pred y_preds y_predicted y_predict y_hat pred preds pred_y pred_label pred_labels pred_class
        label_pred predict predicted predicted_label predicted_labels predicted_class predicted_value
        prediction predictions prediction_label scored_labels""",
        "estimate output outputs model_output",
    ),
    "score": (
        """score scores y_score y_scores y_prob y_probs y_proba y_pred_prob y_pred_proba y_pred_score prob
        probs proba probas probability probabilities pred_prob pred_probs pred_proba pred_score predict_proba
        predicted_prob predicted_proba predicted_probability predicted_score prediction_score
        prediction_probability scored_probabilities model_score""",
        "confidence logit logits decision_function decision_score",
    ),
}
NO_PREDICTIONS = "none"
"""As `--predicted`, it lets the scores decide, unless a column has that name."""
_HOLDS = {"actual": "the true labels", "predicted": "the predicted labels"}


def name_key(name: str) -> str:
    """A column's name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", name).casefold())


_KEYS = {role: [frozenset(map(name_key, tier.split())) for tier in tiers] for role, tiers in _NAMES.items()}
_ROLES = {key: role for role, tiers in _KEYS.items() for tier in tiers for key in tier}


class Roles(Struct, frozen=True):
    actual: str
    predicted: str | None
    scores: tuple[str, ...]
    """Those named by `--score`, or else every column with a usual name for a score."""
    count: str | None = None
    weight: str | None = None
    others: tuple[str, ...] = ()
    """Columns with no role yet, among which may be one probability per class."""
    weka: bool = False
    """Labels are written `1:yes`, and the score is the confidence in the predicted class."""
    predictions_ignored: bool = False


def role_of(column_name: str) -> Role | None:
    return _ROLES.get(name_key(column_name))


def candidates(role: Role, column_names: Sequence[str]) -> list[str]:
    for tier in _KEYS[role]:
        if found := [name for name in column_names if name_key(name) in tier]:
            return found
    return []


def matching_column(wanted: str, column_names: Sequence[str]) -> str | None:
    """The column of that name, or the only one that differs from it just by case or spacing."""
    if exact := [name for name in column_names if name.rstrip() == wanted.rstrip()]:
        return exact[0]
    near = [name for name in column_names if name_key(name) == name_key(wanted) != ""]
    return near[0] if len(near) == 1 else None


def find_column(wanted: str, column_names: Sequence[str], flag: str) -> str:
    column = matching_column(wanted, column_names)
    if column is None:
        raise InputError(
            f"{flag} names {quoted(wanted)}, but there is no such column. "
            f"The columns are {listed(column_names, 30)}.{suggestion(wanted, column_names)}"
        )
    return column


def find_roles(column_names: Sequence[str], settings: Settings) -> Roles:
    """Only the actual column must exist: scores can stand in for predictions."""

    def named(wanted: str | None, flag: str) -> str | None:
        return None if wanted is None else find_column(wanted, column_names, flag)

    ignored = name_key(settings.predicted or "") == NO_PREDICTIONS and not matching_column(
        str(settings.predicted), column_names
    )
    actual = named(settings.actual, "--actual")
    predicted = None if ignored else named(settings.predicted, "--predicted")
    count, weight = named(settings.count, "--count"), named(settings.weight, "--weight")
    scores = [find_column(name, column_names, "--score") for name in settings.score]
    given = [name for name in (actual, predicted, count, weight, *scores) if name is not None]
    if twice := [name for name in given if given.count(name) > 1]:
        raise InputError(f"The column {quoted(twice[0])} is given two roles. Name a different one for each.")
    given += filter(None, [named(settings.baseline_column, "--baseline-column")])
    given += filter(None, [settings.id and matching_column(settings.id, column_names)])
    free = [name for name in column_names if name not in given]

    by_key = {name_key(name): name for name in column_names}
    weka = {"actual", "predicted", "prediction"} <= by_key.keys() and bool({"inst", "error"} & by_key.keys())
    if weka and by_key["prediction"] in free:
        free.remove(by_key["prediction"])
        scores = scores or [by_key["prediction"]]
    if predicted is None and {"Label", "Score"} <= {*free, *scores} and not candidates("predicted", free):
        rest = [name for name in free if name != "Label"]
        if actual or candidates("actual", rest):  # PyCaret 2 calls its prediction Label
            predicted, free = "Label", rest

    actual = actual or _only("actual", free, column_names)
    if actual is None:
        raise no_column("actual", column_names)
    free = [name for name in free if name != actual]
    if ignored:
        predicted, free = None, [name for name in free if role_of(name) != "predicted"]
    else:
        predicted = predicted or _only("predicted", free, column_names)
    scores = scores or candidates("score", [name for name in free if name not in settings.by])
    others = tuple(name for name in free if name != predicted and name not in scores)
    return Roles(actual, predicted, tuple(scores), count, weight, others, weka, ignored)


def no_column(role: Role, column_names: Sequence[str]) -> InputError:
    instead = ", or a column of scores with --score" if role == "predicted" else ""
    return InputError(
        f"No column has a usual name for {_HOLDS[role]}. The columns are {listed(column_names, 30)}. "
        f"Name it with --{role}{instead}. If this is a confusion matrix, say what its rows are with --rows."
    )


def no_scores(column_names: Sequence[str]) -> InputError:
    return InputError(
        "With --predicted none the scores decide, but no column has a usual name for a score. "
        f"The columns are {listed(column_names, 30)}. Name it with --score."
    )


def _only(role: Role, free: Sequence[str], column_names: Sequence[str]) -> str | None:
    found = candidates(role, free)
    if len(found) > 1:
        raise InputError(
            f"Several columns could hold {_HOLDS[role]}: {listed(found)}. Choose one with --{role}. "
            f"The columns are {listed(column_names, 30)}."
        )
    return found[0] if found else None
