"""What a figure shows, with its words already chosen. `charts` turns these into Altair charts."""

from dataclasses import dataclass
from typing import Literal

from cmreport.text.spans import Text

Tone = Literal["good", "bad", "neutral"]
TINT_LEVELS = 5
MOST_CLASSES_WITH_DETAIL = 12
"""A larger grid has room for only one number in a cell."""


@dataclass(frozen=True)
class Tint:
    """Right answers and errors each have a colour scale of their own, from level 1 to 5."""

    tone: Literal["good", "bad"]
    level: int

    @property
    def name(self) -> str:
        return f"{self.tone}-{self.level}"


@dataclass(frozen=True)
class GridCell:
    row: int
    column: int
    text: Text
    tint: Tint | None
    detail: Text | None = None
    tag: Text | None = None


@dataclass(frozen=True)
class GridPlot:
    """Actual classes down, predicted classes across. Cells that are not listed are empty."""

    row_title: Text
    column_title: Text
    rows: tuple[Text, ...]
    columns: tuple[Text, ...]
    cells: tuple[GridCell, ...]


@dataclass(frozen=True)
class Axis:
    title: Text
    low: float = 0
    high: float = 1
    style: Literal["percent", "points", "number", "count", "mirrored"] = "percent"
    """Shares read as percentages or percentage points; mirrored ones as positive on both sides of 0."""
    names: tuple[Text, ...] = ()
    """Shown at 0, 1, 2 and so on, in place of numbers."""


@dataclass(frozen=True)
class Guide:
    """A dashed line across the chart at one value."""

    at: float
    label: Text


@dataclass(frozen=True)
class IntervalRow:
    label: Text
    value: float
    low: float
    high: float
    text: Text
    tone: Tone = "good"


@dataclass(frozen=True)
class IntervalPlot:
    rows: tuple[IntervalRow, ...]
    axis: Axis
    guide: Guide


@dataclass(frozen=True)
class Series:
    name: Text
    x: tuple[float, ...]
    y: tuple[float, ...]
    tone: Tone = "good"
    dashed: bool = False


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    low: float | None = None
    high: float | None = None
    label: Text | None = None


@dataclass(frozen=True)
class LinePlot:
    """Series with a name appear in the legend."""

    x: Axis
    y: Axis
    series: tuple[Series, ...]
    dots: tuple[Dot, ...] = ()
    guides: tuple[Guide, ...] = ()


@dataclass(frozen=True)
class Bars:
    name: Text
    heights: tuple[float, ...]
    tone: Tone = "good"


@dataclass(frozen=True)
class HistogramPlot:
    """`down`, if there is one, hangs below the axis."""

    x: Axis
    y: Axis
    edges: tuple[float, ...]
    up: Bars
    down: Bars | None = None
    guides: tuple[Guide, ...] = ()


Plot = GridPlot | IntervalPlot | LinePlot | HistogramPlot
