"""Dots with their likely ranges, one row each, against a dashed guide."""

import math

import altair as alt

from cmreport.card.plots import IntervalPlot
from cmreport.charts.axes import draw_axes, draw_guides, x_of
from cmreport.charts.canvas import WIDTH, Canvas, own, text_width
from cmreport.charts.labels import fitted, widest
from cmreport.charts.palette import LIGHT, SOFT_TONES, TONES
from cmreport.text.numbers import Notation

LINE = 14


def interval_chart(plot: IntervalPlot, notation: Notation) -> alt.LayerChart:
    labels = fitted([row.label for row in plot.rows], 130, lines=2)
    row_height = 34 if any(len(lines) > 1 for lines in labels) else 28
    left = math.ceil(widest(labels) + 18)
    right = math.ceil(max(text_width(str(row.text)) for row in plot.rows) + 22)
    canvas = Canvas(
        WIDTH - left - right, row_height * len(labels), left, 20, right, 46, notation.right_to_left
    )
    draw_axes(canvas, notation.numbers, plot.axis)

    ranges, dots = [], []
    for position, (row, lines) in enumerate(zip(plot.rows, labels, strict=True)):
        y = (position + 0.5) * row_height
        ranges.append({"py": y, "x": row.low, "high": row.high, "colour": SOFT_TONES[row.tone]})
        dots.append({"py": y, "x": row.value, "colour": TONES[row.tone]})
        stands_out = row.tone == "bad"
        ink = TONES["bad"] if stands_out else LIGHT["ink"]
        for index, line in enumerate(lines):
            canvas.label(line, -14, y + (index - (len(lines) - 1) / 2) * LINE, align="right", ink=ink)
        canvas.label(row.text, canvas.width + right - 1, y, align="right", ink=ink, bold=stands_out)

    x, height = x_of(plot.axis), canvas.pixel_y()
    bar = alt.MarkDef("rule", y=height, stroke=own("colour"), strokeWidth=6, strokeCap="round")
    canvas.draw(ranges, bar, x=x, x2=alt.X2(field="high"))
    draw_guides(canvas, plot.axis, [plot.guide])
    canvas.draw(dots, alt.MarkDef("circle", y=height, fill=own("colour"), size=110, opacity=1), x=x)
    return canvas.finish()
