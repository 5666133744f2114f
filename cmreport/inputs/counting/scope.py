"""Inputs that hold no single class for each case, or more classes than can be meant."""

import re
from collections.abc import Sequence

import numpy as np

from cmreport.core.counts import Codes
from cmreport.errors import InputError, listed, quoted
from cmreport.inputs.counting.census import MAX_CELLS, Census
from cmreport.inputs.counting.numbers import TEXT_VECTOR
from cmreport.inputs.counting.rows import Rows, shown
from cmreport.inputs.counting.scoring import Model
from cmreport.inputs.counting.values import Values
from cmreport.inputs.labels import MAX_CLASSES, MISSING_LIKE
from cmreport.inputs.roles import name_key
from cmreport.inputs.spelling import identity, natural_order
from cmreport.settings import Settings

_EXCLUSIVE = "A confusion matrix applies only to mutually exclusive classes"
_IF_CLASSES = "If these are classes after all, list them with --labels."
_FREQUENCY_NAMES = frozenset({"freq", "frequency", "count", "counts", "n", "cases", "value"})
_MANY_VALUES = 30
_LIST = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}|\([^()]*\)")


def multi_label(column: str, example: str = "lists") -> InputError:
    return InputError(
        f"The column {shown(column)} holds {example}, which looks like multi-label data. {_EXCLUSIVE}, "
        "not where one case can belong to several. Evaluate each label as a yes/no column of its own. "
        "If the rows are one-hot, give each row's class instead."
    )


def regression(actual: str, predicted: str) -> InputError:
    return InputError(
        f"{shown(actual)} and {shown(predicted)} hold quantities, so this looks like regression. "
        f"{_EXCLUSIVE}: a prediction that is only close would count as plain wrong. Use a measure such as "
        f"the mean absolute error, or cut both columns into ranges first. {_IF_CLASSES}"
    )


def is_binary(actual: Values) -> bool:
    classes = {identity(name, ignore_case=True) for name in actual.names} - MISSING_LIKE
    return len(classes) <= 2 and not actual.has_fractions


def holds_scores(actual: Values, predicted: Values, settings: Settings) -> bool:
    """Whether predictions are fractions that are no class, beside true labels of two classes at most."""
    return is_binary(actual) and predicted.has_fractions and not set(predicted.names) <= set(settings.labels)


def holds_text_vectors(actual: Values, predicted: Values) -> bool:
    """Whether predictions are vectors of fractions written as text, beside true labels that are not."""
    names = [name for name in predicted.names if name.casefold() not in MISSING_LIKE]
    return (
        all(re.match(TEXT_VECTOR, name) for name in names)
        and any(re.search(r"[0-9]\.0*[1-9]", name) for name in names)
        and not any(map(_LIST.fullmatch, actual.names))
    )


def refuse_other_tasks(census: Census, models: Sequence[Model], settings: Settings) -> None:
    actual = str(models[0].actual)
    columns = {actual: census.actual}
    for model, answers in zip(models, census.answers, strict=True):
        if model.predicted and answers.predicted:
            columns[model.predicted] = answers.predicted
            if not settings.labels and _are_quantities(census, answers.predicted):
                raise regression(actual, model.predicted)
    for column, values in columns.items():
        if len(values.names) > MAX_CLASSES:
            raise InputError(
                f"The column {shown(column)} has more than {MAX_CLASSES:,} different values, which is the "
                "limit for classes. If it holds ids or text, name the labels with --actual and --predicted."
            )
        if not settings.labels and (example := _several_labels(values.names)):
            raise InputError(f"{multi_label(column, f'values such as {quoted(example)}')} {_IF_CLASSES}")
    if census.is_cut_off:
        raise InputError(
            f"The labels and groups come in more than {MAX_CELLS:,} combinations, which is the limit. "
            "Check that --actual, --predicted and --by name the right columns."
        )


def _are_quantities(census: Census, predicted: Values) -> bool:
    true, guessed = census.actual.numbers, predicted.numbers
    if not true or not guessed:
        return False
    known = set(true.values())
    strays = [x for x in guessed.values() if not x.is_integer() and x not in known]
    if len(strays) > max(len(guessed) / 2, 1):
        return True
    if len(known) < _MANY_VALUES:
        return False
    # Rounded quantities seldom agree exactly, but rise and fall together as numbered classes do not.
    x, y = (
        np.array([numbers.get(name or "", np.nan) for name in values.spelled])[values.index]
        for values, numbers in ((census.actual, true), (predicted, guessed))
    )
    both = np.isfinite(x + y)
    x, y, lines = x[both], y[both], census.lines[both]
    if len(x) < _MANY_VALUES or lines[x == y].sum() > lines.sum() / 5:
        return False
    spread = np.cov(x, y, fweights=lines)
    return bool(spread[0, 1] > 0.7 * np.sqrt(spread[0, 0] * spread[1, 1]))


def _several_labels(names: Sequence[str]) -> str | None:
    """An example, if the names are lists written as text: `['a', 'b']`, or `a;b` beside `a` and `b`."""
    if all(map(_LIST.fullmatch, names)):
        lengths = {name: len(re.findall(r"[^\s,]+", name[1:-1])) for name in names}
        is_ranges = all(re.fullmatch(r".\s*\S*[0-9f]\s*,\s*\S*[0-9f]\s*.", name) for name in names)
        if not is_ranges and any("," in name or re.fullmatch(r".[01. ]{3,}.", name) for name in names):
            return max(names, key=lengths.__getitem__)
    known = set(names)
    for mark in ",;|":
        joined = [name for name in names if mark in name and not re.fullmatch(r"[0-9]+,[0-9]+", name)]
        of_known = [name for name in joined if {part.strip() for part in name.split(mark)} <= known]
        if len(of_known) > 1:
            return of_known[0]
    return None


def refuse_disjoint(actual: Sequence[str], predicted: Sequence[str], model: Model, true_column: str) -> None:
    if set(actual).isdisjoint(predicted):
        true, guessed = (listed(sorted(names, key=natural_order), 8) for names in (actual, predicted))
        raise InputError(
            f"The true and predicted labels have none in common: {shown(true_column)} holds {true}, and "
            f"{shown(str(model.predicted))} holds {guessed}. Write both the same way, or name other columns "
            "with --actual and --predicted. If every prediction is wrong, list the classes with --labels."
        )


def refuse_uncounted(rows: Rows, census: Census, model: Model) -> None:
    """A matrix in long form, read without its counts, would have one case in each cell."""
    if rows.amounts.numbers or model.scoring or census.size < 3 or (census.lines > 1).any():
        return
    for column in model.others:
        if name_key(column) in _FREQUENCY_NAMES:
            raise InputError(
                f"Each pair of labels is on just one row, beside the column {shown(column)}, so this looks "
                f"like a table of counts. Add --count {shown(column)}. "
                "If each row is one case, remove that column."
            )


def refuse_totals(labels: Sequence[str], census: Census, actual: Codes, predicted: Codes) -> None:
    """A matrix unrolled with its margins has a class such as `Total`, whose cells add up all the others."""
    for code, label in enumerate(labels):
        if name_key(label) not in ("all", "total", "sum", "grandtotal"):
            continue
        for side, other in ((actual, predicted), (predicted, actual)):
            signed = np.where(side == code, -census.tally.rows, census.tally.rows)
            if len(np.unique(side)) > 2 and not np.bincount(other, signed).any():
                raise InputError(
                    f"The counts of {quoted(label)} are the sums of the other classes', so they are totals "
                    "and would count each case again. Remove those rows."
                )
