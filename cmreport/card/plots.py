"""What a figure shows, with its words already chosen. `charts` turns these into Altair charts."""

from typing import Literal

from msgspec import Struct

from cmreport.text.spans import Text

Tone = Literal["good", "bad", "neutral"]
TINT_LEVELS = 5
MOST_CLASSES_WITH_DETAIL = 12
"""A larger grid has room for only one number in a cell."""


class Tint(Struct, frozen=True):
    """Right answers and errors each have a colour scale of their own, from level 1 to 5."""

    tone: Literal["good", "bad"]
    level: int

    @property
    def name(self) -> str:
        return f"{self.tone}-{self.level}"


class GridCell(Struct, frozen=True):
    row: int
    column: int
    text: Text
    tint: Tint | None
    detail: Text | None = None
    tag: Text | None = None


class GridPlot(Struct, frozen=True):
    """Actual classes down, predicted classes across. Cells that are not listed are empty."""

    row_title: Text
    column_title: Text
    rows: tuple[Text, ...]
    columns: tuple[Text, ...]
    cells: tuple[GridCell, ...]


class Axis(Struct, frozen=True):
    title: Text
    low: float = 0
    high: float = 1
    style: Literal["percent", "points", "number", "count", "mirrored"] = "percent"
    """Shares read as percentages or percentage points; mirrored ones as positive on both sides of 0."""
    names: tuple[Text, ...] = ()
    """Shown at 0, 1, 2 and so on, in place of numbers."""


class Guide(Struct, frozen=True):
    """A dashed line across the chart at one value."""

    at: float
    label: Text


class IntervalRow(Struct, frozen=True):
    label: Text
    value: float
    low: float
    high: float
    text: Text
    tone: Tone = "good"


class IntervalPlot(Struct, frozen=True):
    rows: tuple[IntervalRow, ...]
    axis: Axis
    guide: Guide


class Series(Struct, frozen=True):
    name: Text
    x: tuple[float, ...]
    y: tuple[float, ...]
    tone: Tone = "good"
    dashed: bool = False


class Dot(Struct, frozen=True):
    x: float
    y: float
    low: float | None = None
    high: float | None = None
    label: Text | None = None


class LinePlot(Struct, frozen=True):
    """Series with a name appear in the legend."""

    x: Axis
    y: Axis
    series: tuple[Series, ...]
    dots: tuple[Dot, ...] = ()
    guides: tuple[Guide, ...] = ()


class Bars(Struct, frozen=True):
    name: Text
    heights: tuple[float, ...]
    tone: Tone = "good"


class HistogramPlot(Struct, frozen=True):
    """`down`, if there is one, hangs below the axis."""

    x: Axis
    y: Axis
    edges: tuple[float, ...]
    up: Bars
    down: Bars | None = None
    guides: tuple[Guide, ...] = ()


Plot = GridPlot | IntervalPlot | LinePlot | HistogramPlot
