"""A plot as small, static SVG."""

import re

import vl_convert

from cmreport.card.plots import Plot
from cmreport.charts.draw import specification
from cmreport.charts.palette import FONT
from cmreport.text.numbers import Notation

_UNSEEN = re.compile(r'<path class="(?:back|fore)ground"[^>]*/>')
_TAG = re.compile(r"<[^>]+>")
_NEEDLESS = re.compile(
    r' (?:class|role|aria-[a-z]+|pointer-events|font-family|stroke-miterlimit|version|xmlns:xlink)="[^"]*"'
    r'| opacity="1"| stroke-dasharray="1,0"| text-anchor="start"| rotate\(0\)|(?<= font-size=")-'
)
_LONG_DECIMAL = re.compile(r"(\.\d\d)\d+(?![\de])")


def plot_svg(plot: Plot, notation: Notation) -> str:
    chart = specification(plot, notation)
    # Measuring text is half of the engine's work, and no chart needs it. The engine does not
    # measure text of negative size, and `_tidy` takes the sign off again.
    chart["layer"][-1]["mark"]["fontSize"] = {"expr": "-datum.size"}
    return _tidy(vl_convert.vegalite_to_svg(chart))


def _tidy(svg: str) -> str:
    """Drop what is never seen. Only tags change: Vega has escaped the text between them."""
    svg = _TAG.sub(lambda tag: _LONG_DECIMAL.sub(r"\1", _NEEDLESS.sub("", tag[0])), _UNSEEN.sub("", svg))
    return svg.replace("<svg ", f'<svg font-family="{FONT}" direction="ltr" ', 1)
