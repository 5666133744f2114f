"""Dots with their likely ranges, one row each, against a dashed guide."""

import math

import altair as alt

from cmreport.card.plots import IntervalPlot
from cmreport.charts.canvas import WIDTH, Canvas, colour, data, text_width
from cmreport.charts.labels import fitted, widest
from cmreport.charts.palette import LIGHT, SOFT_TONES, TONES

LINE = 14


def interval_chart(plot: IntervalPlot, right_to_left: bool) -> alt.LayerChart:
    labels = fitted([row.label for row in plot.rows], 130, lines=2)
    row_height = 34 if any(len(lines) > 1 for lines in labels) else 28
    left = math.ceil(widest(labels) + 18)
    right = math.ceil(max(text_width(str(row.text)) for row in plot.rows) + 22)
    canvas = Canvas(WIDTH - left - right, row_height * len(labels), left, 20, right, 46, right_to_left)

    marks = []
    for position, (row, lines) in enumerate(zip(plot.rows, labels, strict=True)):
        y = (position + 0.5) * row_height
        marks.append(
            {
                "py": y,
                "x": row.value,
                "low": row.low,
                "high": row.high,
                "colour": TONES[row.tone],
                "soft": SOFT_TONES[row.tone],
            }
        )
        stands_out = row.tone == "bad"
        ink = TONES["bad"] if stands_out else LIGHT["ink"]
        for index, line in enumerate(lines):
            canvas.label(line, -14, y + (index - (len(lines) - 1) / 2) * LINE, align="right", ink=ink)
        canvas.label(row.text, canvas.width + right - 1, y, align="right", ink=ink, bold=stands_out)

    rows = data(marks).encode(y=canvas.pixel_y())
    ranges = rows.mark_rule(strokeWidth=6, strokeCap="round")
    canvas.layers.append(ranges.encode(x=canvas.x(plot.axis, "low"), x2=alt.X2("high"), color=colour("soft")))
    canvas.guides(plot.axis, [plot.guide])
    canvas.layers.append(rows.mark_circle(size=110, opacity=1).encode(x=canvas.x(plot.axis), color=colour()))
    canvas.title_axes(plot.axis)
    return canvas.finish()
