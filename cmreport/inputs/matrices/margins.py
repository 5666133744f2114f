"""The lines of a matrix that are not classes: totals, and figures worked out from the counts."""

import re
from itertools import compress

import numpy as np

from cmreport.core.counts import Floats
from cmreport.errors import InputError, quoted
from cmreport.inputs.matrices.axes import keys_of, label_key
from cmreport.inputs.matrices.crosstab import Crosstab, Side
from cmreport.inputs.matrices.numbers import is_numeric
from cmreport.settings import Settings

_TOTAL = re.compile(r"(.*[\W_])?(totals?|totale?|sum|sums|summe|gesamt|σ)([\W_].*)?|_*all_*|support|n|", re.I)
_FIGURES = {"accuracy", "precision", "recall", "sensitivity", "specificity", "f1", "kappa", "ppv", "npv", "%"}
_FIGURES_OR_CLASSES = {"error", "errors", "rate", "oa", "pa", "ua"}
_TOO_MANY_FOR_CHANCE = 30
"""In a smaller matrix, a class can equal the sum of the others by accident."""


def without_figures(table: Crosstab, settings: Settings) -> Crosstab:
    """Drop notes, and lines such as `Recall` or `class.error`, which are on one side only."""

    def figures(side: Side, other: Side) -> list[int]:
        if not (side.labels and other.labels):
            return []
        classes = keys_of(other.labels) | keys_of(settings.labels)
        known = [label_key(label) in classes for label in side.labels]
        last_class = max(compress(range(side.size), known), default=side.size)
        cells = np.bincount(side.at, minlength=side.size)
        return [
            index
            for index, label in enumerate(side.labels)
            if not known[index]
            and (not cells[index] or _is_figure(label, index, side, table, index > last_class, settings))
        ]

    return table.without(figures(table.rows, table.columns), figures(table.columns, table.rows))


def _is_figure(label: str, index: int, side: Side, table: Crosstab, at_end: bool, settings: Settings) -> bool:
    cells = [str(cell) for cell in table.cells[side.at == index]]
    if at_end and not any(re.search("[0-9]", cell) for cell in cells):  # remarks
        return True
    words = set(re.findall(r"[^\W_]+|%", label.casefold()))
    if not words & (_FIGURES | _FIGURES_OR_CLASSES):
        return False
    if not all(re.fullmatch(r"[0-9]+([.,]0+)?", cell) for cell in cells):
        return True
    if not (at_end and words & _FIGURES):
        return False
    if settings.labels:
        return True
    raise InputError(
        f"It is unclear whether {quoted(label)} in {table.name} is a class or a figure worked out from the "
        "counts. Remove it, or list the classes with --labels."
    )


def without_totals(table: Crosstab, counts: Floats, settings: Settings) -> tuple[Crosstab, Floats]:
    """Totals are known by their sums, whatever they are called."""
    row = _summing_line(counts, table.rows, table.columns, settings)
    column = _summing_line(counts, table.columns, table.rows, settings)
    both = row is not None and column is not None
    rows = _totals(table, counts, table.rows, table.columns, row, both, settings)
    columns = _totals(table, counts, table.columns, table.rows, column, both, settings)
    return table.without(rows, columns), counts[table.cells_outside(rows, columns)]


def _line(counts: Floats, side: Side, other: Side, index: int) -> tuple[Floats, Floats]:
    """A line's counts, and the sums of all the other lines."""
    own = side.at == index
    line = np.bincount(other.at[own], counts[own], other.size).astype(np.float64)
    return line, np.bincount(other.at, counts, other.size) - line


def _named_total(side: Side, index: int) -> bool:
    return bool(side.labels and _TOTAL.fullmatch(side.labels[index][:100]))


def _candidates(side: Side, settings: Settings) -> list[int]:
    if side.size < 2 or (side.labels is None and len(settings.labels) == side.size):
        return []
    classes = keys_of(settings.labels)
    ends = [side.size - 1, 0] if side.labels else [side.size - 1]
    # Sorting puts a total among the classes.
    named = [index for index in range(side.size) if _named_total(side, index)][:5]
    return [
        index
        for index in dict.fromkeys(named + ends)
        if not (side.labels and (label_key(side.labels[index]) in classes or is_numeric(side.labels[index])))
    ]


def _summing_line(counts: Floats, side: Side, other: Side, settings: Settings) -> int | None:
    for index in _candidates(side, settings):
        line, rest = _line(counts, side, other, index)
        agree = line == rest
        for crossing in np.flatnonzero(~agree & (line == 0))[:1]:  # the grand total is often left blank
            agree[crossing] = _named_total(side, index) and _named_total(other, int(crossing))
        # With two lines, equal ones are no accident worth noting: think of Y and N.
        plainly_named = _named_total(side, index) and len(side.label(index)) != 1
        if agree.all() and line.any() and (side.size > 2 or plainly_named):
            return index
    return None


def _totals(
    table: Crosstab,
    counts: Floats,
    side: Side,
    other: Side,
    index: int | None,
    both: bool,
    settings: Settings,
) -> list[int]:
    unit = "row" if side is table.rows else "column"
    across = keys_of(other.labels)
    if index is None:
        for suspect in _candidates(side, settings):
            if _named_total(side, suspect) and _is_wrong_total(counts, side, other, suspect, across):
                raise InputError(
                    f"The totals at {side.place(suspect, unit)} of {table.name} are not the sums of the "
                    f"other {unit}s. Correct or remove them; if this is a class, list it in --labels."
                )
        return []
    on_both_sides = label_key(side.labels[index]) in across if side.labels else side.size == other.size
    if on_both_sides and not both:
        return []
    large = counts[side.at == index].sum() >= _TOO_MANY_FOR_CHANCE * (1 + both)
    if _named_total(side, index) or large or (side.labels is None and settings.labels):
        return [index]
    raise InputError(
        f"It is unclear whether {side.place(index, unit)} of {table.name} is a class or holds totals, as it "
        f"equals the sum of the other {unit}s. List the classes with --labels."
        + (" If it holds totals, call it Total." if side.labels else "")
    )


def _is_wrong_total(counts: Floats, side: Side, other: Side, index: int, across: set[str]) -> bool:
    """A class called `All` has its errors, but they do not rival every other class's cases."""
    label = side.label(index)
    if label_key(label) not in across:
        return label.casefold() not in ("n", "support") or side.size > other.size == len(across) > 1
    line, rest = _line(counts, side, other, index)
    return side.size > 2 and len(label) > 1 and bool((4 * line >= 3 * rest).all() and rest.any())
