"""Numeric axes, with their grid lines, titles and guides.

They are drawn as marks, because Vega's own axes take longer than all the rest of a chart.
"""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal

import altair as alt

from cmreport.card.plots import Axis, Guide
from cmreport.charts.canvas import DASHES, Canvas, text_width
from cmreport.charts.labels import fitted, widest
from cmreport.charts.palette import LIGHT
from cmreport.text.numbers import Numbers
from cmreport.text.spans import Text

TICK_SIZE = 12
MOST_STEPS = 7


def x_of(axis: Axis, name: str = "x") -> alt.X:
    return alt.X(field=name, type="quantitative", scale=_scale(axis), axis=None)


def y_of(axis: Axis, name: str = "y") -> alt.Y:
    return alt.Y(field=name, type="quantitative", scale=_scale(axis), axis=None)


def across(canvas: Canvas, axis: Axis, value: float) -> float:
    low, high = _domain(axis)
    return (value - low) / (high - low) * canvas.width


def down(canvas: Canvas, axis: Axis, value: float) -> float:
    low, high = _domain(axis)
    return (high - value) / (high - low) * canvas.height


def draw_axes(canvas: Canvas, numbers: Numbers, x: Axis, y: Axis | None = None) -> None:
    muted, rule = LIGHT["muted"], alt.MarkDef("rule", color=LIGHT["line"])
    ticks = _ticks(x, numbers, canvas.width)
    canvas.draw([{"x": value} for value, _ in ticks], rule, x=x_of(x))
    for value, text in ticks:
        canvas.label(
            text, across(canvas, x, value), canvas.height + 14, align="center", size=TICK_SIZE, ink=muted
        )
    canvas.label(x.title, canvas.width / 2, canvas.height + 36, align="center", ink=muted)
    if y is None:
        return
    ticks = _ticks(y, numbers, math.inf)
    canvas.draw([{"y": value} for value, _ in ticks], rule, y=y_of(y))
    for value, text in ticks:
        canvas.label(text, -6, down(canvas, y, value), align="right", size=TICK_SIZE, ink=muted)
    canvas.label(y.title, 9 - canvas.left, canvas.height / 2, align="center", ink=muted, angle=270)


def draw_guides(canvas: Canvas, axis: Axis, guides: Sequence[Guide]) -> None:
    """Dashed upright lines, named above the chart. Two names lean away from each other."""
    if not guides:
        return
    rule = alt.MarkDef("rule", color=LIGHT["ink"], strokeDash=DASHES)
    canvas.draw([{"x": guide.at} for guide in guides], rule, x=x_of(axis))
    widths = [text_width(str(guide.label), TICK_SIZE) + 8 for guide in guides]
    centres = [across(canvas, axis, guide.at) for guide in guides]
    if len(guides) == 2 and (overlap := sum(widths) / 2 - (centres[1] - centres[0])) > 0:
        centres = [centres[0] - overlap / 2, centres[1] + overlap / 2]
    shift = min(0, canvas.width + canvas.right - centres[-1] - widths[-1] / 2)
    shift = max(shift, widths[0] / 2 - canvas.left - centres[0])
    for guide, centre in zip(guides, centres, strict=True):
        canvas.label(guide.label, centre + shift, -9, align="center", size=TICK_SIZE)


def _domain(axis: Axis) -> tuple[float, float]:
    return axis.low, (axis.high if axis.high > axis.low else axis.low + max(1, abs(axis.low)))


def _scale(axis: Axis) -> alt.Scale:
    return alt.Scale(domain=list(_domain(axis)), nice=False, zero=False)


def _named_ticks(names: Sequence[Text], room: float) -> list[tuple[float, Text]]:
    """As many as fit, counting back from the last."""
    short = fitted(names, min(room / len(names) + 44, 130), size=TICK_SIZE)
    step = math.ceil((widest(short, TICK_SIZE) + 8) * len(names) / room)
    return [(at, short[at][0]) for at in range(len(names) - 1, -1, -step)]


def _ticks(axis: Axis, numbers: Numbers, room: float) -> list[tuple[float, Text]]:
    """The finest round steps that are few, and whose labels fit in `room` pixels."""
    if axis.names:
        return _named_ticks(axis.names, room)
    low, high = (Decimal(f"{limit:.15g}") for limit in _domain(axis))
    span = high - low or Decimal(1)
    writers: dict[str, Callable[[float], Text]] = {
        "percent": numbers.exact_percent,
        "mirrored": lambda share: numbers.exact_percent(abs(share)),
        "points": numbers.exact_points,
    }
    write = writers.get(axis.style, numbers.exact)
    for digits in (1, 2, 5, 10, 20, 50, 100):
        step = Decimal(digits).scaleb(span.adjusted() - 1)
        step = max(step, Decimal(1)) if axis.style == "count" else step
        values = [float(n * step) for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
        ticks = [(value, write(value)) for value in values]
        longest = max((text_width(str(text), TICK_SIZE) for _, text in ticks), default=0)
        if span / step <= MOST_STEPS and longest + 8 <= room * float(step / span):
            break
    return ticks
