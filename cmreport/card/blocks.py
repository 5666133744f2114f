"""The few kinds of block that every section is built from and every format renders."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from cmreport.card.plots import Plot, Tint
from cmreport.text.spans import Text
from cmreport.text.wording import Wording

Status = Literal["pass", "fail", "inconclusive"]


class Paragraph(Struct, frozen=True):
    text: Text
    role: Literal["body", "lead", "note"] = "body"


class Heading(Struct, frozen=True):
    """A heading inside a section."""

    text: Text


class Bullets(Struct, frozen=True):
    items: tuple[Text, ...]


class Prose(Struct, frozen=True):
    """The authors' Markdown, not yet made safe."""

    markdown: str


class Facts(Struct, frozen=True):
    pairs: tuple[tuple[Text, Text], ...]


class Link(Struct, frozen=True):
    text: Text
    url: str


class Notice(Struct, frozen=True):
    title: Text
    text: Text
    serious: bool = False


class Check(Struct, frozen=True):
    status: Status
    status_word: Text
    rule: Text
    finding: Text


class Checks(Struct, frozen=True):
    status: Status
    summary: Text
    items: tuple[Check, ...]


class Meter(Struct, frozen=True):
    """An interval and its value, as shares of the metric's whole range."""

    low: float
    value: float
    high: float


class KeyNumber(Struct, frozen=True):
    key: str
    name: Text
    value: Text
    likely_range: Text
    meaning: Text
    meter: Meter | None


class KeyNumbers(Struct, frozen=True):
    """The first matters most."""

    items: tuple[KeyNumber, ...]


class Cell(Struct, frozen=True):
    text: Text
    detail: Text | None = None
    tint: Tint | None = None
    flag: Text | None = None
    order: float | None = None
    link: str | None = None
    """The address of another page of the same site."""


class Table(Struct, frozen=True):
    """Each row's first cell is its header. In a matrix, `axes` names the rows and the columns."""

    title: Text
    columns: tuple[Text, ...]
    rows: tuple[tuple[Cell, ...], ...]
    axes: tuple[Text, Text] | None = None
    sortable: bool = False


class Figure(Struct, frozen=True):
    """The caption gives the chart's message in words, and the table its numbers."""

    key: str
    title: Text
    caption: Text
    plot: Plot
    table: Table
    table_is_open: bool = False
    """The table says more than the chart, so it is not folded away."""


class Gallery(Struct, frozen=True):
    """Figures that may stand side by side."""

    figures: tuple[Figure, ...]


class Fraction(Struct, frozen=True):
    top: str
    bottom: str | None = None

    def __str__(self) -> str:
        if self.bottom is None:
            return self.top
        return " / ".join(f"({part})" if " " in part else part for part in (self.top, self.bottom))


class SketchCell(Struct, frozen=True):
    role: Literal["counted", "compared", "unused"]
    text: Text
    tag: Text
    is_error: bool


class Sketch(Struct, frozen=True):
    """A small matrix that highlights the cells that a metric uses."""

    rows: tuple[tuple[SketchCell, ...], ...]
    caption: Text


class Explanation(Struct, frozen=True):
    number: KeyNumber
    also_called: Text
    question: Text
    answer: Text
    formula: tuple[Fraction, ...]
    """Equal terms, from the general to the result."""
    sketch: Sketch | None
    facts: Facts


class SliderStop(Struct, frozen=True):
    threshold: Text
    cells: tuple[Text, ...]
    """Row by row, as in the slider's table."""
    sentence: Text


class Slider(Struct, frozen=True):
    """Needs a script, so other formats leave it out; the table beside it holds the same."""

    label: Text
    table: Table
    stops: tuple[SliderStop, ...]
    start: int


class Fold(Struct, frozen=True):
    summary: Text
    blocks: tuple[Block, ...]


Block = (
    Paragraph
    | Heading
    | Bullets
    | Prose
    | Facts
    | Link
    | Notice
    | Checks
    | KeyNumbers
    | Table
    | Figure
    | Gallery
    | Explanation
    | Slider
    | Fold
)


class Section(Struct, frozen=True):
    key: str
    title: Text
    blocks: tuple[Block, ...]


class Card(Struct, frozen=True):
    title: Text
    byline: tuple[Text, ...]
    """Version, test data and date."""
    headline: Text
    """The verdict in a few words, for a subject line."""
    status: Status | None
    """Of the gates, if there are any."""
    sections: tuple[Section, ...]
    footer: Text
    wording: Wording

    def figures(self) -> dict[str, Figure]:
        blocks = (block for section in self.sections for block in section.blocks)
        return {figure.key: figure for figure in _figures(blocks)}


def _figures(blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in blocks:
        if isinstance(block, Figure):
            yield block
        elif isinstance(block, Gallery):
            yield from block.figures
        elif isinstance(block, Fold):
            yield from _figures(block.blocks)
