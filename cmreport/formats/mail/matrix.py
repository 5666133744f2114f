"""Fit a matrix to a phone's width, where a mail program can neither turn nor scale its labels."""

import re
from string import ascii_uppercase
from typing import Literal, NamedTuple

from cmreport.card.plots import GridCell, GridPlot
from cmreport.text.shorten import shortened, width
from cmreport.text.spans import Text, user

# In letter widths.
ROOM_FOR_COLUMNS, SHORT_ROW_NAME, LONGEST_ROW_NAME = 40, 11, 30
MOST_ROOMY, MOST_SNUG, LONGEST_DENSE_COUNT = 3, 6, len("9,999")


class Row(NamedTuple):
    letter: str
    name: Text
    cells: tuple[GridCell | None, ...]


class Layout(NamedTuple):
    size: Literal["roomy", "snug", "dense"]
    shows: Literal["both", "counts", "shares"]
    """A dense matrix has room for one number in a cell: its count, unless the counts are too long."""
    is_lettered: bool
    """The names do not fit over the columns, so each class has a letter."""
    rows: tuple[Row, ...]
    full_names: tuple[tuple[str, Text], ...]
    """By letter, those that had to be shortened."""
    column_share: float
    """Of the table's width, in per cent."""


def layout(plot: GridPlot) -> Layout:
    names, classes = [str(name) for name in plot.rows], len(plot.rows)
    short = shortened(names, LONGEST_ROW_NAME)
    cells = {(cell.row, cell.column): cell for cell in plot.cells}
    rows = tuple(
        Row(ascii_uppercase[row], user(name), tuple(cells.get((row, column)) for column in range(classes)))
        for row, name in enumerate(short)
    )
    counts_fit = all(len(str(cell.text)) <= LONGEST_DENSE_COUNT for cell in plot.cells)
    return Layout(
        "roomy" if classes <= MOST_ROOMY else "snug" if classes <= MOST_SNUG else "dense",
        "both" if classes <= MOST_SNUG else "counts" if counts_fit else "shares",
        short != names or not all(_fits(name, ROOM_FOR_COLUMNS / classes) for name in names),
        rows,
        tuple((row.letter, name) for row, name in zip(rows, plot.rows, strict=True) if row.name != name),
        round((76 if max(map(width, short)) <= SHORT_ROW_NAME else 66) / classes, 1),
    )


def _fits(name: str, room: float) -> bool:
    """On about two lines, without breaking a word."""
    return width(name) <= 2 * room and all(width(word) <= room for word in re.split("[ -]", name))
