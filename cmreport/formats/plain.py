"""Every kind of block as plain text, for a message's text part and for the terminal."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import assert_never

from msgspec.structs import replace

from cmreport.card import blocks as kinds
from cmreport.card.blocks import Block, Card, Cell, Table
from cmreport.formats.checks import checks_of, unpassed
from cmreport.formats.prose import is_web_address
from cmreport.formats.textual import column_titles, is_numeric, stacked
from cmreport.text.spans import RIGHT_TO_LEFT_MARK, Text, joined, number, visible
from cmreport.text.wording import Wording

WIDTH = 76
WIDEST_TABLE = 110
GUTTER = "  "
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def card_text(card: Card, link: str | None = None) -> str:
    """`link` leads to the whole card."""
    plain = Plain(card.wording)
    parts = [
        plain.underlined(card.title, "=") + "\n" + plain.paragraph(joined(card.byline, " · ")),
        *(
            stacked([plain.underlined(section.title, "-"), plain.blocks(section.blocks)])
            for section in card.sections
        ),
        plain.block(kinds.Link(card.wording.say("summary.full_card"), link or "")),
        plain.paragraph(card.footer),
    ]
    return stacked(parts) + "\n"


def gate_failures(card: Card) -> str:
    """The gates that did not pass, and why."""
    checks = checks_of(card)
    assert checks is not None
    return Plain(card.wording, width=None).block(replace(checks, items=unpassed(checks)))


def columns_taken(text: str) -> int:
    """In a font of fixed width."""
    text = _COLOUR.sub("", text)
    return len(text) if text.isascii() else sum(map(_columns_of, text))


def aligned(rows: Sequence[Sequence[str]], to_the_right: Sequence[bool]) -> list[str]:
    widths = [max(map(columns_taken, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, right: bool) -> str:
        padding = " " * (width - columns_taken(cell))
        return padding + cell if right else cell + padding

    return [GUTTER.join(map(padded, row, widths, to_the_right)).rstrip() for row in rows]


def wrapped(text: str, width: int | None, first: str = "") -> list[str]:
    """Lines that hang under the end of `first`. Unlike textwrap, this knows wide letters and colours."""
    indent = " " * columns_taken(first)
    head, *words = text.split(" ")
    lines = [first + head]
    for word in words:
        if width and word and columns_taken(f"{lines[-1]} {word}") > width:
            lines.append(indent + word)
        else:
            lines[-1] += f" {word}"
    return lines


class Plain:
    def __init__(self, wording: Wording, width: int | None = WIDTH) -> None:
        self._wording = wording
        # A direction mark lasts only to the end of its line, so such text is left for the reader to wrap.
        self._width = None if wording.right_to_left else width
        # This sets a line's direction, which puts its bullet or its underline on the right.
        self._mark = RIGHT_TO_LEFT_MARK if wording.right_to_left else ""

    def text(self, text: Text) -> str:
        return text.plain(self._wording.right_to_left)

    def paragraph(self, text: Text, first: str = "") -> str:
        return "\n".join(wrapped(self.text(text), self._width, (self._mark if text else "") + first))

    def underlined(self, title: Text, rule: str) -> str:
        line = self.text(title)
        return f"{self._mark}{line}\n{self._mark}{rule * min(columns_taken(line), WIDTH)}"

    def blocks(self, blocks: Iterable[Block]) -> str:
        return stacked(map(self.block, blocks))

    def block(self, block: Block) -> str:
        match block:
            case kinds.Paragraph() | kinds.Heading():
                return self.paragraph(block.text)
            case kinds.Bullets():
                return self._bullets(block.items)
            case kinds.Prose():
                return "\n".join(visible(line.expandtabs(4)) for line in block.markdown.strip().splitlines())
            case kinds.Facts():
                return self._bullets(self._titled(name, text) for name, text in block.pairs)
            case kinds.Link():
                return f"{self.text(block.text)}\n{block.url}" if is_web_address(block.url) else ""
            case kinds.Notice():
                return self.paragraph(self._titled(block.title, block.text), "! ")
            case kinds.Checks():
                return "\n".join([self.paragraph(block.summary), *map(self._check, block.items)])
            case kinds.KeyNumbers():
                return "\n".join(map(self._key_number, block.items))
            case kinds.Table():
                return stacked([self.paragraph(block.title), self._table(block)])
            case kinds.Figure():
                return self.block(block.table)
            case kinds.Gallery():
                return self.blocks(block.figures)
            case kinds.Explanation():
                return self._explanation(block)
            case kinds.Slider():
                return ""
            case kinds.Fold():
                return self.blocks(block.blocks)
            case _:
                assert_never(block)

    def _titled(self, title: Text, text: Text) -> Text:
        return self._wording.say("summary.titled", title=title, text=text)

    def _with_detail(self, text: Text, detail: Text | None) -> Text:
        return self._wording.say("summary.with_detail", text=text, detail=detail) if detail else text

    def _bullets(self, items: Iterable[Text], first: str = "- ") -> str:
        return "\n".join(self.paragraph(item, first) for item in items)

    def _item(self, title: Text, text: Text) -> str:
        return self.paragraph(title, "- ") + "\n" + self.paragraph(text, "  ")

    def _check(self, check: kinds.Check) -> str:
        # A rule reads left to right in any language, as a number does.
        return self._item(self._titled(check.status_word, number(str(check.rule))), check.finding)

    def _key_number(self, key: kinds.KeyNumber) -> str:
        return self._item(self._titled(key.name, self._with_detail(key.value, key.likely_range)), key.meaning)

    def _explanation(self, explanation: kinds.Explanation) -> str:
        key = explanation.number
        lines = [
            self.paragraph(self._titled(key.name, self._with_detail(key.value, key.likely_range))),
            self.paragraph(joined([explanation.question, explanation.answer]), "  "),
            self.paragraph(number(" = ".join(map(str, explanation.formula))), "  "),
            self._bullets((self._titled(*pair) for pair in explanation.facts.pairs), "  - "),
        ]
        return "\n".join(filter(None, lines))

    def _cell(self, cell: Cell) -> Text:
        return self._with_detail(self._with_detail(cell.text, cell.detail), cell.flag)

    def _table(self, table: Table) -> str:
        titles = column_titles(table, self._wording)
        rows = [[*map(self._cell, row)] for row in table.rows]
        numeric = [is_numeric(table, column) for column in range(len(titles))]
        head, *body = aligned([[*map(self.text, row)] for row in (titles, *rows)], numeric)
        widest = max(map(columns_taken, [head, *body]))
        if widest <= WIDEST_TABLE and not self._wording.right_to_left:
            return "\n".join([head, "-" * widest, *body])
        # Columns that wrap or change sides mislead, so each row becomes a list.
        if table.axes:
            titles = (table.axes[0], *(joined([table.axes[1], title]) for title in titles[1:]))
        return "\n".join(
            self.paragraph(self._titled(title, cell), "  - " if column else "")
            for row in rows
            for column, (title, cell) in enumerate(zip(titles, row, strict=True))
            if cell
        )


def _columns_of(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1
