"""The short card as the two bodies of a message."""

from functools import cache, partial

import css_inline
from jinja2 import Environment, pass_context
from jinja2.runtime import Context
from msgspec.structs import replace

from cmreport.card.blocks import Block, Card, Link, Meter, Paragraph, Section
from cmreport.charts.palette import LIGHT, TINTS_UNDER_LIGHT_TEXT
from cmreport.formats.abridge import abridged
from cmreport.formats.mail.matrix import layout
from cmreport.formats.mail.text import body_text, narrow_text
from cmreport.formats.plain import card_text
from cmreport.formats.templating import environment
from cmreport.text.spans import Text

# Gmail clips a body near 100 kB. The number of classes is limited already, in any short card.
MOST_GATES, LONGEST_NAME = 8, 180


def plain_body(summary: Card, link: str | None, attached_as: str | None) -> str:
    return card_text(_with_way_to_full_card(summary, link, attached_as))


def html_body(summary: Card, link: str | None, attached_as: str | None) -> str:
    right_to_left = summary.wording.right_to_left
    html = (
        _jinja()
        .get_template("mail/message.html")
        .render(
            card=_with_way_to_full_card(abridged(summary, MOST_GATES, LONGEST_NAME), link, attached_as),
            say=summary.wording.say,
            direction="rtl" if right_to_left else "ltr",
            start="right" if right_to_left else "left",
            end="left" if right_to_left else "right",
            light=LIGHT,
            tints_under_light_text=TINTS_UNDER_LIGHT_TEXT,
            layout=layout,
            narrow=partial(narrow_text, right_to_left=right_to_left),
            meter_parts=_meter_parts,
        )
    )
    return css_inline.inline(html, minify_css=True) + "\n"


def _with_way_to_full_card(summary: Card, link: str | None, attached_as: str | None) -> Card:
    say = summary.wording.say
    blocks: list[Block] = [Paragraph(say("mail.attached", file=attached_as))] if attached_as else []
    blocks += [Link(say("summary.full_card"), link)] if link else []
    if not blocks:
        return summary
    return replace(summary, sections=(*summary.sections, Section("more", say("mail.more"), tuple(blocks))))


def _meter_parts(meter: Meter) -> list[tuple[int, str]]:
    """The width in per cent and the colour of each stretch of the bar, with a tick at the value."""
    tick = min(max(round(meter.value * 100) - 1, 0), 98)
    low, high = min(round(meter.low * 100), tick), max(round(meter.high * 100), tick + 2)
    widths = (low, tick - low, 2, high - tick - 2, 100 - high)
    colours = ("line", "accent-soft", "accent", "accent-soft", "line")
    return [(width, colour) for width, colour in zip(widths, colours, strict=True) if width > 0]


@cache
def _jinja() -> Environment:
    with environment() as shared:
        return shared.overlay(finalize=_finalize)


@pass_context
def _finalize(context: Context, value: object) -> object:
    return body_text(value, context["direction"] == "rtl") if isinstance(value, Text) else value
