"""What all charts share: a fixed frame, with layers of marks and text placed in it.

Nothing is laid out by measuring text, so a chart is the same bytes whatever fonts are installed.
Users' text only ever stands in data values, under fixed field names.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import altair as alt

from cmreport.charts.palette import FONT, LIGHT
from cmreport.text.shorten import width
from cmreport.text.spans import Text

WIDTH = 420
"""Narrow enough that text stays legible when a phone scales the chart down."""
FONT_SIZE = 13
LINE_HEIGHT = 16
DASHES = [4, 4]

Row = dict[str, Any]
Align = Literal["left", "center", "right"]


def text_width(text: str, size: float = FONT_SIZE) -> float:
    return width(text) * size * 0.53


def own(name: str) -> alt.ExprRef:
    """A mark's property, taken from each row."""
    return alt.ExprRef(f"datum.{name}")


@dataclass
class Canvas:
    """A plotting area with margins. Pixel positions count from the area's top left corner."""

    width: float
    height: float
    left: float
    top: float
    right: float
    bottom: float
    right_to_left: bool
    _layers: list[alt.Chart] = field(default_factory=list)
    _datasets: dict[str, Sequence[Row]] = field(default_factory=dict)
    _labels: list[Row] = field(default_factory=list)

    def draw(self, rows: Sequence[Row], mark: alt.MarkDef, **channels: Any) -> None:
        # Altair's chained methods copy the chart and its data at each step, at ten times the cost.
        name = f"{mark.type}_{len(self._layers)}"
        self._datasets[name] = rows
        self._layers.append(
            alt.Chart(alt.NamedData(name), mark=mark, encoding=alt.FacetedEncoding(**channels))
        )

    def label(
        self,
        text: Text,
        x: float,
        y: float,
        *,
        align: Align = "left",
        size: float = FONT_SIZE,
        ink: str = LIGHT["ink"],
        bold: bool = False,
        angle: float = 0,
    ) -> None:
        place = {"px": round(x, 1), "py": round(y, 1), "align": align, "angle": angle}
        look = {"size": size, "ink": ink, "weight": 600 if bold else None}
        self._labels.append({"text": text.plain(self.right_to_left), **place, **look})

    def pixel_x(self) -> alt.ExprRef:
        return _stretching("px", "width", self.width)

    def pixel_y(self) -> alt.ExprRef:
        return _stretching("py", "height", self.height)

    def finish(self) -> alt.LayerChart:
        """The labels are the last layer."""
        text = alt.MarkDef(
            "text",
            x=self.pixel_x(),
            y=self.pixel_y(),
            text=own("text"),
            align=own("align"),
            angle=own("angle"),
            baseline="alphabetic",
            dy=alt.ExprRef("round(0.33 * datum.size)"),
            fill=own("ink"),
            fontSize=own("size"),
            fontWeight=own("weight"),
        )
        self.draw(self._labels, text)
        chart = alt.LayerChart(
            datasets=self._datasets,
            width=self.width,
            height=self.height,
            padding={"left": self.left, "top": self.top, "right": self.right, "bottom": self.bottom},
            autosize="none",
            background=LIGHT["paper"],
            config={"font": FONT, "aria": False, "view": {"stroke": None}},
        )
        # The constructor would copy every layer twice.
        chart.layer = [*self._layers]
        return chart


def _stretching(name: str, side: str, length: float) -> alt.ExprRef:
    """A position in pixels that keeps its place among the marks if a user resizes the chart."""
    return alt.ExprRef(f"datum.{name} + clamp(datum.{name}, 0, {length}) * ({side} / {length} - 1)")
