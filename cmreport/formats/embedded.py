"""A card as part of someone else's page, whose theme it follows and whose outline it joins."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from cmreport.card.blocks import Card
from cmreport.charts.svg import card_svgs
from cmreport.formats.html import context, stylesheet
from cmreport.formats.templating import environment

_OUTLINE_HEADING = re.compile(r"<h([12])>(.*?)</h\1>", re.DOTALL)
_LESSER_HEADING = re.compile(r"<(/?)h([3-6])\b")
_HEADING_SELECTOR = re.compile(r"(?<![\w.#-])h([1-6])\b")


class Heading(NamedTuple):
    """The card's title or a section's, for the page's table of contents."""

    level: int
    role: str
    """The class that gives it its look, at whatever level it stands."""
    html: str


def embedded(card: Card, level: int, *, whole: bool, headings: bool) -> list[str | Heading]:
    """The card's HTML in order, with its top headings at `level`. Only the parts together are balanced."""
    with environment() as jinja:
        template = jinja.get_template("html/card.html" if whole else "site/sections.html")
        html = template.render(context(card, card_svgs(card)), standalone=False)
    shift = level - (1 if whole else 2) - (0 if headings else 1 + whole)

    def moved(tag: re.Match[str]) -> str:
        name = f"h{min(6, int(tag[2]) + shift)}"
        return f"</{name}" if tag[1] else f'<{name} class="cmr-h{tag[2]}"'

    first, *rest = _OUTLINE_HEADING.split(html.replace("<svg ", '<svg data-search-exclude="" '))
    parts: list[str | Heading] = [first]
    for rank, title, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if headings:
            parts.append(Heading(min(6, int(rank) + shift), f"cmr-h{rank}", title))
        parts.append(_LESSER_HEADING.sub(moved, body))
    return parts


@cache
def assets() -> str:
    """The styles and the script, once a page. As addresses, they stay out of the site's search index."""
    with environment() as jinja:
        by_role = _HEADING_SELECTOR.sub(r":is(h1,h2,h3,h4,h5,h6):where(.cmr-h\1)", stylesheet())
        styles = jinja.get_template("site/embedded.css").render(card_styles=by_role)
        script = jinja.get_template("site/embedded.js").render()
        addresses = {"styles": _address("css", styles), "script": _address("javascript", script)}
        return jinja.get_template("site/assets.html").render(addresses)


def _address(kind: str, text: str) -> str:
    return f"data:text/{kind};charset=utf-8,{quote(text, safe=' !$()*+,/:;=?@[]{}')}"
