"""A matrix of tinted cells with their numbers."""

import math

import altair as alt

from cmreport.card.plots import MOST_CLASSES_WITH_DETAIL, GridCell, GridPlot
from cmreport.charts.canvas import WIDTH, Canvas, own, text_width
from cmreport.charts.labels import fitted, widest
from cmreport.charts.palette import LIGHT, TINTS_UNDER_LIGHT_TEXT
from cmreport.text.numbers import Notation
from cmreport.text.spans import Text

TITLE_ROOM, GAP, LINE = 26, 8, 15
SLANT = math.sqrt(0.5)


def grid_chart(plot: GridPlot, notation: Notation) -> alt.LayerChart:
    size = len(plot.rows)
    with_detail = size <= MOST_CLASSES_WITH_DETAIL and any(cell.detail for cell in plot.cells)
    label_size = 13 if size <= MOST_CLASSES_WITH_DETAIL else 12
    rows = fitted(plot.rows, 104 if size <= 4 else 140, lines=2, size=label_size)
    left = math.ceil(TITLE_ROOM + widest(rows, label_size) + GAP)
    number_size = 24 if size <= 2 else 18 if size <= 4 else 14 if with_detail else 12
    numbers = [text_width(str(cell.text), number_size) for cell in plot.cells]
    details = [text_width(str(cell.detail), 11) for cell in plot.cells if with_detail and cell.detail]
    cell_width = math.ceil(max((WIDTH - left) // size, max(numbers + details) + 8, 28))
    cell_height = 104 if size <= 2 else 68 if size <= 4 else 46 if with_detail else 30

    columns = fitted(plot.columns, cell_width - 4, lines=2, size=label_size)
    slanted = size > 3 and any(
        len(lines) == 1 and lines[0] != label for lines, label in zip(columns, plot.columns, strict=True)
    )
    if slanted:
        columns = fitted(plot.columns, 140, size=label_size)
        reach = widest(columns, label_size) * SLANT
        top, right = reach + GAP, max(0, reach + GAP - cell_width / 2)
    else:
        top, right = LINE * max(map(len, columns)), 0
    canvas = Canvas(
        cell_width * size,
        cell_height * size,
        left,
        math.ceil(TITLE_ROOM + top + GAP),
        math.ceil(right),
        0,
        notation.right_to_left,
    )

    _draw_tiles(canvas, plot)
    for cell in plot.cells:
        centre = (cell.column + 0.5) * cell_width, (cell.row + 0.5) * cell_height
        _write(canvas, cell, *centre, number_size, with_detail)
    for position, lines in enumerate(rows):
        for offset, line in _stacked(lines):
            canvas.label(line, -GAP, (position + 0.5) * cell_height + offset, align="right", size=label_size)
    for position, lines in enumerate(columns):
        x = (position + 0.5) * cell_width
        for offset, line in _stacked(lines):
            y = -GAP if slanted else offset - GAP - LINE * len(lines) / 2
            canvas.label(
                line, x, y, align="left" if slanted else "center", size=label_size, angle=315 * slanted
            )
    canvas.label(
        plot.column_title, canvas.width / 2, 9 - canvas.top, align="center", ink=LIGHT["muted"], bold=True
    )
    canvas.label(
        plot.row_title, 9 - left, canvas.height / 2, align="center", ink=LIGHT["muted"], bold=True, angle=270
    )
    return canvas.finish()


def _stacked(lines: list[Text]) -> list[tuple[float, Text]]:
    return [((position - (len(lines) - 1) / 2) * LINE, line) for position, line in enumerate(lines)]


def _draw_tiles(canvas: Canvas, plot: GridPlot) -> None:
    tints = {(cell.row, cell.column): cell.tint.name for cell in plot.cells if cell.tint}
    places = range(len(plot.rows))
    tiles = [
        {"actual": row, "predicted": column, "colour": LIGHT[tints.get((row, column), "panel")]}
        for row in places
        for column in places
    ]
    bands = alt.Scale(domain=list(places), paddingInner=0, paddingOuter=0)
    canvas.draw(
        tiles,
        alt.MarkDef(
            "rect", fill=own("colour"), stroke=LIGHT["paper"], strokeWidth=3 if len(places) <= 4 else 2
        ),
        x=alt.X(field="predicted", type="ordinal", axis=None, scale=bands),
        y=alt.Y(field="actual", type="ordinal", axis=None, scale=bands),
    )


def _write(canvas: Canvas, cell: GridCell, x: float, y: float, size: float, with_detail: bool) -> None:
    if cell.tint is None:
        ink = LIGHT["muted"]
    else:
        ink = LIGHT["on-strong" if cell.tint.name in TINTS_UNDER_LIGHT_TEXT else "ink"]
    small = [text for text in (cell.detail, cell.tag) if text and with_detail]
    small_size = 13 if size > 14 else 11
    step = small_size + 4
    y -= len(small) * step / 2
    canvas.label(
        cell.text, x, y, align="center", size=size, ink=ink, bold=cell.tint is not None and size > 12
    )
    for line, text in enumerate(small):
        canvas.label(text, x, y + size / 2 + (line + 0.5) * step, align="center", size=small_size, ink=ink)
