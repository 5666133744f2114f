"""A card as a standalone page, or as a fragment for a notebook."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from jinja2 import Environment
from markupsafe import Markup

from cmreport.card.blocks import Card, SliderStop
from cmreport.charts.palette import LIGHT, PALETTE, TINTS_UNDER_LIGHT_TEXT
from cmreport.charts.svg import Drawn, drawing, svg_width
from cmreport.formats.templating import environment

WIDEST_BESIDE_CAPTION = 470
_CSS_COMMENT_OR_INDENT = re.compile(r"^ *(/\*.*?\*/\n)?", re.MULTILINE)


class Chart(NamedTuple):
    svg: Markup
    is_wide: bool


def page(
    card: Card, templates: str | None = None, stylesheet_url: str | None = None, drawn: Drawn | None = None
) -> str:
    """With `stylesheet_url`, the page links to `stylesheet()` there. `drawn` gives charts already begun."""
    return _render("html/page.html", card, templates, drawn, standalone=True, stylesheet_url=stylesheet_url)


def fragment(card: Card, templates: str | None = None) -> str:
    return _render("html/fragment.html", card, templates, standalone=False)


def stylesheet(templates: str | None = None) -> str:
    with environment(templates) as jinja:
        return _stylesheet(jinja)


def context(card: Card, svgs: Mapping[str, str]) -> dict[str, Any]:
    """What the macros of `html/blocks.html` need."""
    right_to_left = card.wording.right_to_left

    def slider_data(stops: Sequence[SliderStop]) -> str:
        rows = [
            [str(stop.threshold), stop.sentence.plain(right_to_left), *map(str, stop.cells)] for stop in stops
        ]
        return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))

    return {
        "card": card,
        "say": card.wording.say,
        "direction": "rtl" if right_to_left else "ltr",
        "light": LIGHT,
        "charts": {
            key: Chart(Markup(svg), svg_width(svg) > WIDEST_BESIDE_CAPTION) for key, svg in svgs.items()
        },
        "slider_data": slider_data,
    }


def _render(
    name: str, card: Card, templates: str | None, drawn: Drawn | None = None, **values: object
) -> str:
    with environment(templates) as jinja:
        drawn = drawn or drawing(card)
        # Compiling the templates fills the wait for the charts.
        template, *_ = map(jinja.get_template, (name, "html/card.html", "html/blocks.html"))
        values |= {"stylesheet": Markup(_stylesheet(jinja))}
        return template.render(values | context(card, drawn())) + "\n"


def _stylesheet(jinja: Environment) -> str:
    colours = {"palette": PALETTE, "light": LIGHT, "tints_under_light_text": TINTS_UNDER_LIGHT_TEXT}
    return _CSS_COMMENT_OR_INDENT.sub("", jinja.get_template("html/card.css").render(colours))
