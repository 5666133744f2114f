"""A brief card cut down further, for places with a hard limit on size."""

from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

from cmreport.card.blocks import Block, Card, Checks, Paragraph
from cmreport.formats.checks import worst_first
from cmreport.text.shorten import ELLIPSIS
from cmreport.text.spans import Span, Text
from cmreport.text.wording import Wording

Part = TypeVar("Part")


def abridged(card: Card, most_gates: int, longest_name: int) -> Card:
    """With only the worst gates, worst first, and none of the user's words past `longest_name`."""
    sections = tuple(
        replace(
            section,
            blocks=tuple(
                kept for block in section.blocks for kept in _worst(block, most_gates, card.wording)
            ),
        )
        for section in card.sections
    )
    return clipped(replace(card, sections=sections), longest_name)


def clipped(part: Part, longest: int) -> Part:
    """Any part of a card, with the middle cut from each of the user's longer words."""
    return cast(Part, _clipped(part, longest))


def _worst(block: Block, most: int, wording: Wording) -> list[Block]:
    if not isinstance(block, Checks):
        return [block]
    ordered = worst_first(block)
    shown, rest = replace(block, items=tuple(ordered[:most])), ordered[most:]
    if not rest:
        return [shown]
    key = "summary.more_passed" if rest[0].status == "pass" else "summary.more_gates"
    return [shown, Paragraph(wording.say(key, count=len(rest)), "note")]


def _clipped(part: Any, longest: int) -> Any:
    if isinstance(part, Span):
        if part.kind != "user" or len(part.text) <= longest:
            return part
        return part._replace(text=part.text[: longest * 2 // 3] + ELLIPSIS + part.text[-(longest // 4) :])
    if type(part) in (tuple, Text):
        return type(part)(_clipped(item, longest) for item in part)
    if isinstance(part, Struct):
        return replace(part, **{name: _clipped(value, longest) for name, value in asdict(part).items()})
    return part
