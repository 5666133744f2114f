"""Every kind of block as Markdown that GitHub, GitLab and the documentation engines read alike."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import assert_never

from cmreport.card import blocks as kinds
from cmreport.card.blocks import Block, Card, Cell, Section, Table
from cmreport.formats.markdown.inline import address, code, inline, opening_a_line
from cmreport.formats.prose import is_web_address, prose_html
from cmreport.formats.textual import column_titles, is_numeric, stacked
from cmreport.text.spans import END_ISOLATE, LEFT_TO_RIGHT_ISOLATE, Span, Text, joined
from cmreport.text.wording import Wording

MARKS = {"pass": "✅", "fail": "❌", "inconclusive": "❔"}
_MORE_THAN_TEXT_AND_LISTS = re.compile(r"[<\[{]|```|~~~|^[\s>*+\-\d.)]*(?:#|[=-]+\s*$)", re.MULTILINE)


def document(card: Card, images: Mapping[str, str] | None = None) -> str:
    """The whole card under its title. `images` maps a figure's key to the address of its picture."""
    markdown = Markdown(card.wording, images)
    parts = [
        f"# {markdown.text(card.title)}",
        markdown.line(joined(card.byline, " · ")),
        markdown.sections(card.sections),
        markdown.line(card.footer),
    ]
    return markdown.directed(stacked(parts)) + "\n"


class Markdown:
    """A figure without a picture in `images` is shown as its table. Sections are headed at `level`."""

    def __init__(self, wording: Wording, images: Mapping[str, str] | None = None, level: int = 2) -> None:
        self._wording = wording
        self._images = images or {}
        self._heading = "#" * level

    def text(self, text: Text) -> str:
        return inline(text, self._wording.right_to_left)

    def line(self, text: Text) -> str:
        return opening_a_line(self.text(text))

    def directed(self, markdown: str) -> str:
        """Markdown has no direction of its own, so a right-to-left card is wrapped."""
        if not self._wording.right_to_left:
            return markdown
        return stacked(['<div dir="rtl" markdown="1">', markdown, "</div>"])

    def sections(self, sections: Iterable[Section]) -> str:
        return stacked(
            stacked([f"{self._heading} {self.text(section.title)}", self.blocks(section.blocks)])
            for section in sections
        )

    def blocks(self, blocks: Iterable[Block]) -> str:
        return stacked(map(self.block, blocks))

    def block(self, block: Block) -> str:
        match block:
            case kinds.Paragraph():
                return self.line(block.text)
            case kinds.Heading():
                return f"{self._heading}# {self.text(block.text)}"
            case kinds.Bullets():
                return self._bullets(block.items)
            case kinds.Prose():
                return _prose(block.markdown)
            case kinds.Facts():
                return self._bullets(self._titled(name, text) for name, text in block.pairs)
            case kinds.Link():
                return f"[{self.text(block.text)}]({address(block.url)})" if is_web_address(block.url) else ""
            case kinds.Notice():
                return f"> {'⚠️ ' if block.serious else ''}{self.line(self._titled(block.title, block.text))}"
            case kinds.Checks():
                return self._checks(block)
            case kinds.KeyNumbers():
                return self._key_numbers(block)
            case kinds.Table():
                return stacked([self.line(_bold(block.title)), self.table(block)])
            case kinds.Figure():
                return self._figure(block)
            case kinds.Gallery():
                return self.blocks(block.figures)
            case kinds.Explanation():
                return self._explanation(block)
            case kinds.Slider():
                return ""
            case kinds.Fold():
                # Not <details>: some engines leave the Markdown inside it unread.
                return self.blocks(block.blocks)
            case _:
                assert_never(block)

    def table(self, table: Table) -> str:
        """Without its title."""
        rows = [[self._cell(cell) for cell in row] for row in table.rows]
        to_the_right = [is_numeric(table, column) for column in range(len(table.columns))]
        return self._grid(column_titles(table, self._wording), rows, to_the_right)

    def _grid(self, titles: Sequence[Text], rows: Iterable[Sequence[str]], numeric: Sequence[bool]) -> str:
        rule = ["---:" if is_number else "---" for is_number in numeric]
        return "\n".join(f"| {' | '.join(row)} |" for row in ([*map(self.text, titles)], rule, *rows))

    def _cell(self, cell: Cell) -> str:
        body = self.text(joined([cell.text, _bold(cell.flag or Text())], " · "))
        body = f"[{body}]({address(cell.link)})" if cell.link else body
        return f"{body} <br><sub>{self.text(cell.detail)}</sub>" if cell.detail else body

    def _bullets(self, items: Iterable[Text]) -> str:
        return "\n".join(f"- {self.line(item)}" for item in items)

    def _titled(self, title: Text, text: Text) -> Text:
        return self._wording.say("summary.titled", title=title, text=text)

    def _code(self, text: str) -> str:
        return LEFT_TO_RIGHT_ISOLATE + code(text) + END_ISOLATE if self._wording.right_to_left else code(text)

    def _checks(self, checks: kinds.Checks) -> str:
        rows = (
            [
                f"{MARKS[check.status]}&nbsp;{self.text(check.status_word)}",
                self._code(str(check.rule)),
                self.text(check.finding),
            ]
            for check in checks.items
        )
        titles = [self._wording.say(key) for key in ("column.verdict", "summary.gate", "summary.finding")]
        return stacked([self.line(_bold(checks.summary)), self._grid(titles, rows, [False] * 3)])

    def _key_numbers(self, numbers: kinds.KeyNumbers) -> str:
        rows = (
            [*map(self.text, (number.name, _bold(number.value), number.likely_range, number.meaning))]
            for number in numbers.items
        )
        keys = ("column.metric", "summary.value", "summary.range", "summary.meaning")
        return self._grid([*map(self._wording.say, keys)], rows, [False, True, False, False])

    def _figure(self, figure: kinds.Figure) -> str:
        if figure.key not in self._images:
            return self.block(figure.table)
        described = self.text(Text([Span(str(figure.title))]))
        picture = f"![{described}]({address(self._images[figure.key])})"
        caption = self.line(self._titled(figure.title, figure.caption))
        return stacked([picture, caption, self.block(figure.table) if figure.table_is_open else ""])

    def _explanation(self, explanation: kinds.Explanation) -> str:
        number = explanation.number
        return stacked(
            [
                self.block(kinds.Heading(number.name)),
                self.line(joined([_bold(number.value), number.likely_range, explanation.also_called], " · ")),
                self.line(joined([explanation.question, explanation.answer])),
                self._code(" = ".join(map(str, explanation.formula))),
                self.block(explanation.facts),
            ]
        )


def _bold(text: Text) -> Text:
    return Text(span._replace(strong=True) for span in text)


def _prose(markdown: str) -> str:
    """As written where that is safe in any engine, and otherwise as the card's own HTML on one line."""
    written = "\n".join(markdown.strip().splitlines())
    if not _MORE_THAN_TEXT_AND_LISTS.search(written):
        return written
    return "<div>" + str(prose_html(markdown)).strip().replace("\n", "&#10;") + "</div>"
