"""An SVG badge: the number that matters most, and how the gates went."""

import math
from typing import NamedTuple

from cmreport.card.blocks import Card, KeyNumbers
from cmreport.charts.palette import FONT, LIGHT
from cmreport.formats.abridge import clipped
from cmreport.formats.templating import environment
from cmreport.text.shorten import width
from cmreport.text.spans import Text, joined

LETTER_PIXELS = 5.7
PADDING = 7
LONGEST_NAME = 80
COLOURS = {"pass": "#1a7f37", "fail": LIGHT["alert"], "inconclusive": LIGHT["caution"]}


class Segment(NamedTuple):
    text: str
    colour: str
    left: int
    width: int

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


def badge(card: Card, *, no_better_than_guessing: bool) -> str:
    wording = card.wording
    blocks = (block for section in card.sections for block in section.blocks)
    lead = next(block for block in blocks if isinstance(block, KeyNumbers)).items[0]
    parts: list[tuple[Text, str]] = [(lead.name, LIGHT["muted"]), (lead.value, LIGHT["accent"])]
    if no_better_than_guessing:
        parts.append((wording.say("badge.guessing"), COLOURS["inconclusive"]))
    if card.status:
        parts.append((wording.say(f"badge.{card.status}"), COLOURS[card.status]))

    segments, left = [], 0
    for text, colour in reversed(parts) if wording.right_to_left else parts:
        pixels = math.ceil(width(str(text)) * LETTER_PIXELS) + 2 * PADDING
        segments.append(Segment(text.plain(wording.right_to_left), colour, left, pixels))
        left += pixels
    title = joined([clipped(card.title, LONGEST_NAME), card.headline], " · ").plain(wording.right_to_left)
    with environment() as jinja:
        return (
            jinja.get_template("badge.svg").render(title=title, segments=segments, width=left, font=FONT)
            + "\n"
        )
