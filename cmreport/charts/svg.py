"""A card's charts as small, static SVG."""

import re

from cmreport.card.blocks import Card
from cmreport.charts.engine import to_svg
from cmreport.charts.palette import FONT

_UNSEEN = re.compile(r'<path class="(?:back|fore)ground"[^>]*/>')
_TAG = re.compile(r"<[^>]+>")
_NEEDLESS = re.compile(
    r' (?:class|role|aria-[a-z]+|pointer-events|font-family|version|xmlns:xlink)="[^"]*"'
    r'| opacity="1"| stroke-dasharray="1,0"| text-anchor="start"| rotate\(0\)'
)
_LONG_DECIMAL = re.compile(r"(\.\d\d)\d+(?![\de])")


def card_svgs(card: Card) -> dict[str, str]:
    """Each figure's chart, by the figure's key."""
    from cmreport.charts.draw import specification

    figures = card.figures()
    drawn = to_svg(specification(figure.plot, card.wording.right_to_left) for figure in figures.values())
    return dict(zip(figures, map(_tidy, drawn), strict=True))


def svg_width(svg: str) -> float:
    return float(svg.split(' width="', 1)[1].split('"', 1)[0])


def _tidy(svg: str) -> str:
    """Drop what is never seen. Only tags change: Vega has escaped the text between them."""
    svg = _TAG.sub(lambda tag: _LONG_DECIMAL.sub(r"\1", _NEEDLESS.sub("", tag[0])), _UNSEEN.sub("", svg))
    return svg.replace("<svg ", f'<svg font-family="{FONT}" direction="ltr" ', 1)
