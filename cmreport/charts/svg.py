"""A card's charts as small, static SVG."""

import re
from collections.abc import Callable

from cmreport.card.blocks import Card
from cmreport.charts.engine import Specification, converting
from cmreport.charts.palette import FONT

_UNSEEN = re.compile(r'<path class="(?:back|fore)ground"[^>]*/>')
_TAG = re.compile(r"<[^>]+>")
_NEEDLESS = re.compile(
    r' (?:class|role|aria-[a-z]+|pointer-events|font-family|version|xmlns:xlink)="[^"]*"'
    r'| opacity="1"| stroke-dasharray="1,0"| text-anchor="start"| rotate\(0\)|(?<= font-size=")-'
)
_LONG_DECIMAL = re.compile(r"(\.\d\d)\d+(?![\de])")


def card_svgs(card: Card) -> dict[str, str]:
    """Each figure's chart, by the figure's key."""
    return drawing(card)()


def drawing(card: Card) -> Callable[[], dict[str, str]]:
    """Start on `card_svgs`, and return a function that waits for them."""
    from cmreport.charts.draw import specification

    figures = card.figures()
    drawn = converting(_unmeasured(specification(figure.plot, card.wording)) for figure in figures.values())
    return lambda: dict(zip(figures, map(_tidy, drawn()), strict=True))


def svg_width(svg: str) -> float:
    return float(svg.split(' width="', 1)[1].split('"', 1)[0])


def _unmeasured(specification: Specification) -> Specification:
    """Measuring text is half of the engine's work, and no chart needs it.

    The engine does not measure text of negative size. `_tidy` takes the sign off again.
    """
    specification["layer"][-1]["mark"]["fontSize"] = {"expr": "-datum.size"}
    return specification


def _tidy(svg: str) -> str:
    """Drop what is never seen. Only tags change: Vega has escaped the text between them."""
    svg = _TAG.sub(lambda tag: _LONG_DECIMAL.sub(r"\1", _NEEDLESS.sub("", tag[0])), _UNSEEN.sub("", svg))
    return svg.replace("<svg ", f'<svg font-family="{FONT}" direction="ltr" ', 1)
