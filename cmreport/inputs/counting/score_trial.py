"""What some columns turn out to hold, when tried as a score for each class."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from cmreport.inputs.counting.numbers import Number
from cmreport.inputs.counting.rows import SAMPLE, Rows
from cmreport.inputs.counting.scoring import NO_SCORE, Model, Scoring, adds_up, are_probabilities
from cmreport.inputs.counting.values import Values

Finder = Callable[[object], str | None]


class Trial(Struct, frozen=True):
    in_range: bool = False
    excess: float = np.inf
    """How far a row's sum can be from 1."""
    adds_up: bool = False
    one_hot: bool = False
    two_percentages: bool = False
    top_and_predicted: tuple[tuple[int, str | None, int], ...] = ()
    """Each pair of the top score's place and the predicted label, with its number of rows."""


def tried(rows: Rows, numbers: tuple[Number, ...], model: Model, find: Finder) -> Trial:
    """On the first rows, unless those have no scores or only certain ones."""
    trial = _tried_on(rows.head(SAMPLE), numbers, model, find)
    return _tried_on(rows, numbers, model, find) if trial.one_hot or trial == Trial() else trial


def _tried_on(rows: Rows, numbers: tuple[Number, ...], model: Model, find: Finder) -> Trial:
    scoring = Scoring(numbers, "per_class")
    rows = scoring.prepared(rows, deciding=True)
    keys = {"top": scoring.call(deciding=True)}
    keys |= {"predicted": rows.key(model.predicted)} if model.predicted else {}
    found, _ = rows.count(keys, scoring.least() | {"weakest": scoring.score}, scoring.greatest())
    found = {name: values[found["top"] != NO_SCORE] for name, values in found.items()}
    if not len(found["top"]):
        return Trial()
    low, weakest, excess = found["low"].min(), found["weakest"].min(), found["excess"].max()
    pairs = []
    if model.predicted:
        predicted = Values.of(found["predicted"], model.weka, rows.table.decimal_comma)
        names = list(map(find, predicted.spelled))
        lines = zip(found["top"], predicted.index, found["lines"], strict=True)
        pairs = [(int(top), names[at], int(size)) for top, at, size in lines]
    in_range = are_probabilities(low, found["high"].max())
    whole = in_range and adds_up(excess, len(numbers))
    two_percentages = bool(low >= 0 and weakest >= 49 and abs(excess - 99) <= 1)
    return Trial(in_range, excess, whole, whole and weakest == 1, two_percentages, tuple(pairs))
