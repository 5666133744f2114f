"""Charts on two numeric axes: curves with marked points, and histograms."""

from collections.abc import Sequence
from itertools import pairwise

import altair as alt

from cmreport.card.plots import Axis, Dot, Guide, HistogramPlot, LinePlot, Series
from cmreport.charts.canvas import DASHES, LINE_HEIGHT, WIDTH, Canvas, colour, data, legend_lines, text_width
from cmreport.charts.labels import fitted
from cmreport.charts.palette import LIGHT, SOFT_TONES, TONES
from cmreport.text.spans import Text

LEFT, RIGHT, BOTTOM, HEIGHT = 62, 20, 46, 250
# Curves of one chart differ in dashes as well as in colour.
SERIES_DASHES = {"good": [1, 0], "bad": [9, 3], "neutral": [2, 3]}


def line_chart(plot: LinePlot, right_to_left: bool) -> alt.LayerChart:
    keys = [(series.name, _ink(series)) for series in plot.series if series.name]
    canvas = _canvas(plot.x, plot.y, keys, plot.guides, right_to_left)
    x, y = canvas.x(plot.x), canvas.y(plot.y)
    for series in sorted(plot.series, key=lambda series: not series.dashed):
        points = [
            {"x": a, "y": b, "step": step} for step, (a, b) in enumerate(zip(series.x, series.y, strict=True))
        ]
        line = data(points).mark_line(
            color=_ink(series),
            strokeWidth=1.5 if series.dashed else 2.5,
            strokeDash=DASHES if series.dashed else SERIES_DASHES[series.tone],
            strokeJoin="round",
        )
        canvas.layers.append(line.encode(x=x, y=y, order=alt.Order("step", type="quantitative")))
    if ranges := [{"x": dot.x, "y": dot.low, "high": dot.high} for dot in plot.dots if dot.low is not None]:
        rules = data(ranges).mark_rule(color=SOFT_TONES["good"], strokeWidth=5, strokeCap="round")
        canvas.layers.append(rules.encode(x=x, y=y, y2=alt.Y2("high")))
    if plot.dots:
        ink = LIGHT["ink"] if plot.dots[0].label else TONES["good"]
        dots = data([{"x": dot.x, "y": dot.y} for dot in plot.dots])
        circles = dots.mark_circle(size=120, opacity=1, color=ink, stroke=LIGHT["paper"], strokeWidth=1.5)
        canvas.layers.append(circles.encode(x=x, y=y))
    for dot in plot.dots:
        _name_dot(canvas, plot, dot)
    if plot.guides:
        canvas.guides(plot.x, plot.guides)
    return canvas.finish()


def histogram_chart(plot: HistogramPlot, right_to_left: bool) -> alt.LayerChart:
    sides = [(plot.up, 1), *([(plot.down, -1)] if plot.down else [])]
    inks = {"good": TONES["good"], "bad": TONES["bad"], "neutral": SOFT_TONES["neutral"]}
    keys = [(bars.name, inks[bars.tone]) for bars, _ in sides if bars.name]
    canvas = _canvas(plot.x, plot.y, keys, plot.guides, right_to_left)
    bars = [
        {"x": low, "end": high, "y": sign * height, "base": 0, "colour": inks[side.tone]}
        for side, sign in sides
        for (low, high), height in zip(pairwise(plot.edges), side.heights, strict=True)
        if height
    ]
    unsigned = (
        "format(abs(datum.value), '.2~%')"
        if plot.y.percent
        else "datum.value % 1 ? '' : format(datum.value, ',')"
    )
    rectangles = data(bars).mark_rect(stroke=LIGHT["paper"], strokeWidth=0.75)
    canvas.layers.append(
        rectangles.encode(
            x=canvas.x(plot.x),
            x2=alt.X2("end"),
            y=canvas.y(plot.y, label_format=unsigned),
            y2=alt.Y2("base"),
            color=colour(),
        )
    )
    if plot.guides:
        canvas.guides(plot.x, plot.guides)
    return canvas.finish()


def _ink(series: Series) -> str:
    return SOFT_TONES["neutral"] if series.dashed else TONES[series.tone]


def _canvas(
    x: Axis, y: Axis, keys: Sequence[tuple[Text, str]], guides: Sequence[Guide], right_to_left: bool
) -> Canvas:
    width = WIDTH - LEFT - RIGHT
    names = [lines[0] for lines in fitted([name for name, _ in keys], width - 30)]
    lines = legend_lines(names, width + RIGHT)
    top = 14 + LINE_HEIGHT * (max(lines, default=-1) + 1 + bool(guides))
    canvas = Canvas(width, HEIGHT, LEFT, top, RIGHT, BOTTOM, right_to_left)
    canvas.title_axes(x, y)
    if keys:
        canvas.legend([(name, ink) for name, (_, ink) in zip(names, keys, strict=True)], lines)
    return canvas


def _name_dot(canvas: Canvas, plot: LinePlot, dot: Dot) -> None:
    """The name goes under the curve, on the side where the curve leaves room."""
    if dot.label is None:
        return
    x, y = canvas.across(plot.x, dot.x), canvas.down(plot.y, dot.y)
    room = text_width(str(dot.label), 12) + 12
    rising = plot.series[0].y[-1:] > plot.series[0].y[:1]
    to_the_right = x + room < canvas.width if rising else x < room
    y += 14 if y < canvas.height - 24 else -14
    canvas.label(
        dot.label, x + (9 if to_the_right else -9), y, align="left" if to_the_right else "right", size=12
    )
