"""A matrix's cells as counts."""

import re

import numpy as np

from cmreport.core.counts import Floats
from cmreport.errors import InputError
from cmreport.inputs.matrices.crosstab import Crosstab

ZEROS = frozenset({"", "0", "-", "–", "—", "0.0", "0.000000000000000000e+00"})
MAX_TOTAL = 2**53
_NUMERIC = re.compile(r"[-+−]?[.,]?[0-9][0-9.,'’\s]*([eE][-+]?[0-9]+)?\s?%?")
_SPACED = re.compile(r"[0-9]{1,3}(['’\s][0-9]{3})+([.,]0+)?")
_GROUPED = {
    ",": re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.0+)?"),
    ".": re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{3})+(,0+)?"),
}
_NORMALISED = (
    "A matrix needs whole counts: from shares or percentages, neither the size of each class nor the "
    "uncertainty can be known. Save it without normalising, or give weighted rows with --weight."
)


def is_numeric(cell: str) -> bool:
    return _NUMERIC.fullmatch(cell) is not None


def read_counts(table: Crosstab) -> Floats:
    if table.cells.dtype == object:
        texts = set(table.cells)
        marks = [mark for mark in _GROUPED if _groups_thousands(mark, texts, table)]
        value_of = {text: _number(text, marks) for text in texts}
        counts = np.fromiter(map(value_of.__getitem__, table.cells), np.float64, len(table.cells))
        as_floats = all("." in text for text in texts)
    else:
        counts, as_floats = table.cells.astype(np.float64), table.cells.dtype.kind == "f"
    for faulty, problem in (
        (~np.isfinite(counts), "is not a count. Each cell needs a whole number, or nothing for zero."),
        (counts < 0, "is negative, which a count cannot be. Correct it."),
        (counts != np.floor(counts), f"is not a whole number, so the matrix looks normalised. {_NORMALISED}"),
    ):
        if faulty.any():
            raise InputError(f"{table.describe(int(faulty.argmax()))} {problem}")
    if counts.max(initial=0) >= MAX_TOTAL or counts.sum() >= MAX_TOTAL:
        raise InputError(f"The counts of {table.name} add up to more than the limit of {MAX_TOTAL:,}.")
    for side in (table.rows, table.columns):
        if as_floats and side.size > 1 and (np.bincount(side.at, counts, side.size) == 1).all():
            raise InputError(
                f"Each line of {table.name} adds up to 1.0, so it looks normalised. {_NORMALISED}"
            )
    return counts


def _groups_thousands(mark: str, texts: set[str], table: Crosstab) -> bool:
    """Whether 1,200 or 1.200 is twelve hundred: only where the mark is nowhere a decimal point."""
    other = ",."[mark == ","]
    marked = [
        text for text in texts if mark in text and not (other in text and _GROUPED[other].fullmatch(text))
    ]
    if not marked or not all(map(_GROUPED[mark].fullmatch, marked)):
        return False
    native = mark == "," and not table.decimal_comma
    if native or any(text.count(mark) > 1 for text in marked):
        return True
    if len(marked) < len(texts) and table.decimal_comma:
        return True
    cell = int(np.flatnonzero(table.cells == min(marked))[0])
    raise InputError(
        f"{table.describe(cell)} could be a decimal or a number in the thousands. "
        "Write whole counts, without separators."
    )


def _number(text: str, marks: list[str]) -> float:
    if not is_numeric(text):
        return np.nan
    if text.endswith("%"):
        return 0.5  # refused like any other share
    if _SPACED.fullmatch(text):
        text = re.sub(r"['’\s]", "", text)
    for mark in marks:
        if _GROUPED[mark].fullmatch(text):
            text = text.replace(mark, "")
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return np.nan
