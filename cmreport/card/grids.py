"""A matrix of classes as a figure: the same cells in the chart and in its table."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

from cmreport.card.blocks import Cell, Figure, Table
from cmreport.card.narrator import Narrator
from cmreport.card.plots import TINT_LEVELS, GridCell, GridPlot, Tint
from cmreport.text.spans import Text, joined


def tint(tone: Literal["good", "bad"], strength: float) -> Tint:
    """`strength` runs from 0 to 1. Anything at all gets at least the palest colour."""
    return Tint(tone, min(TINT_LEVELS, max(1, math.ceil(strength * TINT_LEVELS))))


def classes_involved(pairs: Iterable[tuple[int, int]], most: int) -> list[int]:
    """The classes of as many of the leading pairs as fit, with each pair's two side by side."""
    chosen: dict[int, None] = {}
    for pair in pairs:
        if len(chosen.keys() | pair) > most:
            break
        chosen |= dict.fromkeys(pair)
    return list(chosen)


def grid_figure(
    narrator: Narrator,
    key: str,
    caption: Text,
    labels: Sequence[str],
    cells: Sequence[GridCell],
    *,
    title: Text,
    empty: Text,
) -> Figure:
    names = tuple(narrator.name(label) for label in labels)
    axes = narrator.say("matrix.actual"), narrator.say("matrix.predicted")
    by_place = {
        (cell.row, cell.column): Cell(
            cell.text, joined([cell.detail or Text(), cell.tag or Text()], " · "), cell.tint
        )
        for cell in cells
    }
    rows = tuple(
        (Cell(name), *(by_place.get((row, column), Cell(empty)) for column in range(len(names))))
        for row, name in enumerate(names)
    )
    table = Table(title, (Text(), *names), rows, axes=axes)
    return Figure(key, title, caption, GridPlot(*axes, names, names, tuple(cells)), table)
