"""The few lines that a terminal or a CI log shows of a card."""

from collections.abc import Iterator
from itertools import chain

import click

from cmreport.card.blocks import Block, Card, Checks, KeyNumbers, Notice, Paragraph
from cmreport.card.narrator import Narrator
from cmreport.card.sections.method import facts
from cmreport.core.results import Evaluation
from cmreport.formats.abridge import abridged, clipped
from cmreport.formats.plain import aligned, columns_taken, wrapped
from cmreport.formats.textual import stacked
from cmreport.text.spans import Text, joined, number

MOST_GATES, LONGEST_NAME = 12, 120
COLOURS = {"pass": "green", "fail": "red", "inconclusive": "yellow"}
HOW_IT_WAS_READ = ("actual", "predicted", "scores", "count", "weight", "decided", "positive", "dropped")
INDENT = "  "


def summary(card: Card, evaluation: Evaluation, width: int | None = None) -> str:
    """From the brief card, in colour. Lines are wrapped to `width`, if there is one."""
    card = abridged(card, MOST_GATES, LONGEST_NAME)
    lines = _Lines(card, width)
    by_key = {section.key: section.blocks for section in card.sections}
    verdict = by_key["verdict"]
    leads = [block for block in verdict if isinstance(block, Paragraph) and block.role == "lead"]
    notices = [block for block in verdict if isinstance(block, Notice)]
    gates = [block for block in verdict if block not in leads and block not in notices]
    wanted = [name for name in HOW_IT_WAS_READ if name != "positive" or evaluation.positive is not None]
    read = clipped(tuple(facts(Narrator(evaluation, card.wording), wanted)), LONGEST_NAME)
    groups = [
        lines.heading(),
        chain(*map(lines.block, leads)),
        lines.block(by_key["key-numbers"][0]),
        chain(*map(lines.block, gates)),
        chain(*map(lines.block, notices)),
        lines.facts(read),
    ]
    return stacked("\n".join(group) for group in groups)


class _Lines:
    def __init__(self, card: Card, width: int | None) -> None:
        self._card = card
        self._right_to_left = card.wording.right_to_left
        self._width = None if self._right_to_left else width

    def heading(self) -> list[str]:
        title, byline = self._plain(self._card.title), self._plain(joined(self._card.byline, " · "))
        styled = click.style(title, bold=True), click.style(byline, dim=True)
        return [line for text in styled for line in wrapped(text, self._width)]

    def block(self, block: Block) -> Iterator[str]:
        match block:
            case Paragraph():
                yield from wrapped(self._styled(block.text), self._width)
            case KeyNumbers():
                yield from self._key_numbers(block)
            case Checks():
                yield from self._checks(block)
            case Notice():
                text = self._titled(block.title, block.text) if block.serious else self._plain(block.title)
                mark = click.style("!", fg="red" if block.serious else "yellow", bold=True)
                yield from wrapped(text, self._width, f"{mark} ")

    def facts(self, pairs: tuple[tuple[Text, Text], ...]) -> Iterator[str]:
        """As many on a line as fit."""
        say, line = self._card.wording.say, ""
        for name, text in pairs:
            fact = self._plain(say("summary.titled", title=name, text=text))
            if line and self._width and columns_taken(f"{line} · {fact}") > self._width:
                yield click.style(line, dim=True)
                line = ""
            line = f"{line} · {fact}" if line else fact
        if line:
            yield click.style(line, dim=True)

    def _key_numbers(self, numbers: KeyNumbers) -> Iterator[str]:
        rows = [
            [
                self._plain(key.name),
                click.style(self._plain(key.value), bold=True),
                click.style(self._plain(key.likely_range), dim=True),
            ]
            for key in numbers.items
        ]
        return (INDENT + line for line in aligned(rows, [False, True, False]))

    def _checks(self, checks: Checks) -> Iterator[str]:
        yield click.style(self._plain(checks.summary), fg=COLOURS[checks.status], bold=True)
        words = [click.style(self._plain(x.status_word), fg=COLOURS[x.status]) for x in checks.items]
        margin = max(map(columns_taken, words)) + len(INDENT)
        for word, check in zip(words, checks.items, strict=True):
            yield INDENT + word + " " * (margin - columns_taken(word)) + self._plain(number(str(check.rule)))
            if check.status != "pass":
                yield from wrapped(self._styled(check.finding), self._width, INDENT + " " * margin)

    def _plain(self, text: Text) -> str:
        return text.plain(self._right_to_left)

    def _titled(self, title: Text, text: Text) -> str:
        return self._styled(self._card.wording.say("summary.titled", title=title, text=text))

    def _styled(self, text: Text) -> str:
        bold = (
            span._replace(text=click.style(span.text, bold=True)) if span.strong else span for span in text
        )
        return self._plain(Text(bold))
