"""What all charts share: a fixed frame, the look of axes, and text placed in pixels.

Nothing is laid out by measuring text, so a chart is the same bytes whatever fonts are installed.
Users' text only ever stands in data values, under fixed field names.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import altair as alt

from cmreport.card.plots import Axis, Guide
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


def data(rows: Sequence[Row]) -> alt.Chart:
    return alt.Chart(alt.InlineData(list(rows)))


def colour(name: str = "colour") -> alt.Color:
    return alt.Color(name, type="nominal", scale=None)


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
    layers: list[alt.Chart] = field(default_factory=list)
    _labels: dict[tuple[Align, bool], list[Row]] = field(default_factory=dict)

    def plain(self, text: Text) -> str:
        return text.plain(self.right_to_left)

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
        row = {
            "text": self.plain(text),
            "px": round(x, 1),
            "py": round(y, 1),
            "size": size,
            "ink": ink,
            "angle": angle,
        }
        self._labels.setdefault((align, bold), []).append(row)

    def x(self, axis: Axis, name: str = "x", label_format: str | None = None) -> alt.X:
        ticks = _ticks(axis, label_format, labelPadding=7, grid=True)
        return alt.X(name, type="quantitative", scale=_scale(axis), axis=ticks)

    def y(self, axis: Axis, name: str = "y", label_format: str | None = None) -> alt.Y:
        ticks = _ticks(axis, label_format, labelPadding=6, grid=True)
        return alt.Y(name, type="quantitative", scale=_scale(axis), axis=ticks)

    def pixel_x(self, name: str = "px") -> Any:
        return alt.value(alt.ExprRef(f"datum.{name}"))

    def pixel_y(self, name: str = "py") -> Any:
        return alt.value(alt.ExprRef(f"datum.{name}"))

    def across(self, axis: Axis, value: float) -> float:
        low, high = _domain(axis)
        return (value - low) / (high - low) * self.width

    def down(self, axis: Axis, value: float) -> float:
        low, high = _domain(axis)
        return (high - value) / (high - low) * self.height

    def title_axes(self, x: Axis, y: Axis | None = None) -> None:
        self.label(x.title, self.width / 2, self.height + 36, align="center", ink=LIGHT["muted"])
        if y:
            self.label(y.title, 9 - self.left, self.height / 2, align="center", ink=LIGHT["muted"], angle=270)

    def legend(self, entries: Sequence[tuple[Text, str]], lines: Sequence[int]) -> None:
        """Coloured keys above the chart, each on the line that `legend_lines` gave it."""
        keys, x, last_line = [], 0.0, 0
        for (name, ink), line in zip(entries, lines, strict=True):
            x, last_line = (x if line == last_line else 0), line
            y = 9 - self.top + line * LINE_HEIGHT
            keys.append({"px": round(x + 5, 1), "py": y, "colour": ink})
            self.label(name, x + 15, y)
            x += _legend_entry_width(name)
        squares = data(keys).mark_square(size=110, opacity=1)
        self.layers.append(squares.encode(x=self.pixel_x(), y=self.pixel_y(), color=colour()))

    def guides(self, axis: Axis, guides: Sequence[Guide]) -> None:
        """Dashed upright lines, named above the chart. Two names lean away from each other."""
        rules = data([{"x": guide.at} for guide in guides])
        self.layers.append(rules.mark_rule(color=LIGHT["ink"], strokeDash=DASHES).encode(x=self.x(axis)))
        widths = [text_width(str(guide.label), 12) + 8 for guide in guides]
        centres = [self.across(axis, guide.at) for guide in guides]
        if len(guides) == 2 and (overlap := sum(widths) / 2 - (centres[1] - centres[0])) > 0:
            centres = [centres[0] - overlap / 2, centres[1] + overlap / 2]
        shift = min(0, self.width + self.right - centres[-1] - widths[-1] / 2)
        shift = max(shift, widths[0] / 2 - self.left - centres[0])
        for guide, centre in zip(guides, centres, strict=True):
            self.label(guide.label, centre + shift, -9, align="center", size=12)

    def finish(self) -> alt.LayerChart:
        texts = [
            data(rows)
            .mark_text(
                align=align,
                baseline="middle",
                fontWeight=600 if bold else alt.Undefined,
                fontSize=alt.ExprRef("datum.size"),
                angle=alt.ExprRef("datum.angle"),
            )
            .encode(
                x=self.pixel_x(), y=self.pixel_y(), text=alt.Text("text", type="nominal"), color=colour("ink")
            )
            for (align, bold), rows in self._labels.items()
        ]
        return alt.LayerChart(
            layer=[*self.layers, *texts],
            width=self.width,
            height=self.height,
            padding={"left": self.left, "top": self.top, "right": self.right, "bottom": self.bottom},
            autosize="none",
            background=LIGHT["paper"],
            config={"font": FONT, "aria": False, "view": {"stroke": None}, "axis": _AXIS_STYLE},
        )


def legend_lines(names: Sequence[Text], room: float) -> list[int]:
    """The line that each legend entry falls on."""
    lines, line, used = [], 0, 0.0
    for name in names:
        if used and used + _legend_entry_width(name) > room:
            line, used = line + 1, 0
        lines.append(line)
        used += _legend_entry_width(name)
    return lines


def _legend_entry_width(name: Text) -> float:
    return text_width(str(name)) + 30


_AXIS_STYLE = {
    "domain": False,
    "ticks": False,
    "gridColor": LIGHT["line"],
    "labelColor": LIGHT["muted"],
    "labelFontSize": 12,
    "labelLimit": 0,
    "labelOverlap": False,
    "labelFlush": False,
    "tickCount": 4,
}


def _domain(axis: Axis) -> tuple[float, float]:
    return axis.low, (axis.high if axis.high > axis.low else axis.low + max(1, abs(axis.low)))


def _scale(axis: Axis) -> alt.Scale:
    return alt.Scale(domain=list(_domain(axis)), nice=False, zero=False)


def _ticks(axis: Axis, label_format: str | None, **style: Any) -> alt.Axis:
    default = "format(datum.value, '.4~%')" if axis.percent else "format(datum.value, ',~g')"
    return alt.Axis(title=None, labelExpr=label_format or default, **style)
