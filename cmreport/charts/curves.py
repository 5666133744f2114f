"""Charts on two numeric axes: curves with marked points, and histograms."""

from collections.abc import Sequence
from itertools import pairwise

import altair as alt

from cmreport.card.plots import Dot, HistogramPlot, LinePlot, Series
from cmreport.charts.axes import TICK_SIZE, across, down, draw_axes, draw_guides, x_of, y_of
from cmreport.charts.canvas import DASHES, LINE_HEIGHT, WIDTH, Canvas, Row, own, text_width
from cmreport.charts.labels import fitted
from cmreport.charts.palette import LIGHT, SOFT_TONES, TONES
from cmreport.text.numbers import Notation
from cmreport.text.spans import Text

LEFT, RIGHT, BOTTOM, HEIGHT = 62, 20, 46, 250
SAMPLE = 20
# Curves of one chart differ in dashes as well as in colour.
SERIES_DASHES = {"good": [1, 0], "bad": [8, 4], "neutral": [2, 3]}


def line_chart(plot: LinePlot, notation: Notation) -> alt.LayerChart:
    canvas = _canvas(
        plot, [(series.name, _stroke(series)) for series in plot.series if series.name], notation
    )
    x, y = x_of(plot.x), y_of(plot.y)
    for series in sorted(plot.series, key=lambda series: not series.dashed):
        line = alt.MarkDef("line", strokeJoin="round", order=False, **_stroke(series))
        canvas.draw([{"x": a, "y": b} for a, b in zip(series.x, series.y, strict=True)], line, x=x, y=y)
    if ranges := [{"x": dot.x, "y": dot.low, "high": dot.high} for dot in plot.dots if dot.low is not None]:
        rule = alt.MarkDef("rule", color=SOFT_TONES["good"], strokeWidth=5, strokeCap="round")
        canvas.draw(ranges, rule, x=x, y=y, y2=alt.Y2(field="high"))
    if plot.dots:
        ink = LIGHT["ink"] if plot.dots[0].label else TONES["good"]
        circle = alt.MarkDef("circle", size=120, opacity=1, color=ink, stroke=LIGHT["paper"], strokeWidth=1.5)
        canvas.draw([{"x": dot.x, "y": dot.y} for dot in plot.dots], circle, x=x, y=y)
    for dot in plot.dots:
        _name_dot(canvas, plot, dot)
    draw_guides(canvas, plot.x, plot.guides)
    return canvas.finish()


def histogram_chart(plot: HistogramPlot, notation: Notation) -> alt.LayerChart:
    sides = [(plot.up, 1), *([(plot.down, -1)] if plot.down else [])]
    inks = {**TONES, "neutral": SOFT_TONES["neutral"]}
    keys = [
        (side.name, {"stroke": inks[side.tone], "strokeWidth": 10, "strokeDash": SERIES_DASHES["good"]})
        for side, _ in sides
        if side.name
    ]
    canvas = _canvas(plot, keys, notation)
    bars = [
        {"x": low, "end": high, "y": sign * height, "base": 0, "colour": inks[side.tone]}
        for side, sign in sides
        for (low, high), height in zip(pairwise(plot.edges), side.heights, strict=True)
        if height
    ]
    rectangle = alt.MarkDef("rect", fill=own("colour"), stroke=LIGHT["paper"], strokeWidth=0.75)
    canvas.draw(
        bars, rectangle, x=x_of(plot.x), x2=alt.X2(field="end"), y=y_of(plot.y), y2=alt.Y2(field="base")
    )
    draw_guides(canvas, plot.x, plot.guides)
    return canvas.finish()


def _stroke(series: Series) -> Row:
    if series.dashed:
        return {"stroke": SOFT_TONES["neutral"], "strokeWidth": 1.5, "strokeDash": DASHES}
    return {"stroke": TONES[series.tone], "strokeWidth": 2.5, "strokeDash": SERIES_DASHES[series.tone]}


def _canvas(plot: LinePlot | HistogramPlot, keys: Sequence[tuple[Text, Row]], notation: Notation) -> Canvas:
    """With its axes, and above it a legend of as many lines as the keys need."""
    width = WIDTH - LEFT - RIGHT
    names = [lines[0] for lines in fitted([name for name, _ in keys], width - 30)]
    places = _flowed(names, width + RIGHT)
    top = 14 + LINE_HEIGHT * ((places[-1][1] + 1 if places else 0) + bool(plot.guides))
    canvas = Canvas(width, HEIGHT, LEFT, top, RIGHT, BOTTOM, notation.right_to_left)
    draw_axes(canvas, notation.numbers, plot.x, plot.y)
    samples = []
    for name, (_, stroke), (x, line) in zip(names, keys, places, strict=True):
        y = 9 - top + line * LINE_HEIGHT
        sample_x, name_x = x + SAMPLE / 2, x + SAMPLE + 5
        if notation.right_to_left:
            # A reader pairs each name with the sample that comes before it.
            sample_x, name_x = width - sample_x, width - name_x
        samples.append({"px": round(sample_x, 1), "py": y, **stroke})
        canvas.label(name, name_x, y, align="right" if notation.right_to_left else "left")
    if samples:
        sample = alt.MarkDef(
            "point",
            shape="stroke",
            size=SAMPLE**2,
            opacity=1,
            x=canvas.pixel_x(),
            y=canvas.pixel_y(),
            stroke=own("stroke"),
            strokeWidth=own("strokeWidth"),
            strokeDash=own("strokeDash"),
        )
        canvas.draw(samples, sample)
    return canvas


def _flowed(names: Sequence[Text], room: float) -> list[tuple[float, int]]:
    """Where each legend entry starts, and on which line."""
    places, line, used = [], 0, 0.0
    for name in names:
        needed = text_width(str(name)) + SAMPLE + 20
        if used and used + needed > room:
            line, used = line + 1, 0
        places.append((used, line))
        used += needed
    return places


def _name_dot(canvas: Canvas, plot: LinePlot, dot: Dot) -> None:
    """The name goes under the curve, on the side where the curve leaves room."""
    if dot.label is None:
        return
    x, y = across(canvas, plot.x, dot.x), down(canvas, plot.y, dot.y)
    room = text_width(str(dot.label), TICK_SIZE) + 12
    rising = plot.series[0].y[-1:] > plot.series[0].y[:1]
    to_the_right = x + room < canvas.width if rising else x < room
    y += 14 if y < canvas.height - 24 else -14
    x += 9 if to_the_right else -9
    canvas.label(dot.label, x, y, align="left" if to_the_right else "right", size=TICK_SIZE)
