"""The few kinds of block that every section is built from and every format renders."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from cmreport.card.plots import Plot, Tint
from cmreport.text.spans import Text
from cmreport.text.wording import Wording

Status = Literal["pass", "fail", "inconclusive"]


@dataclass(frozen=True)
class Paragraph:
    text: Text
    role: Literal["body", "lead", "note"] = "body"


@dataclass(frozen=True)
class Heading:
    """A heading inside a section."""

    text: Text


@dataclass(frozen=True)
class Bullets:
    items: tuple[Text, ...]


@dataclass(frozen=True)
class Prose:
    """The authors' Markdown, not yet made safe."""

    markdown: str


@dataclass(frozen=True)
class Facts:
    pairs: tuple[tuple[Text, Text], ...]


@dataclass(frozen=True)
class Link:
    text: Text
    url: str


@dataclass(frozen=True)
class Notice:
    title: Text
    text: Text
    serious: bool = False


@dataclass(frozen=True)
class Check:
    status: Status
    status_word: Text
    rule: Text
    finding: Text


@dataclass(frozen=True)
class Checks:
    status: Status
    summary: Text
    items: tuple[Check, ...]


@dataclass(frozen=True)
class Meter:
    """An interval and its value, as shares of the metric's whole range."""

    low: float
    value: float
    high: float


@dataclass(frozen=True)
class KeyNumber:
    key: str
    name: Text
    value: Text
    likely_range: Text
    meaning: Text
    meter: Meter | None


@dataclass(frozen=True)
class KeyNumbers:
    """The first matters most."""

    items: tuple[KeyNumber, ...]


@dataclass(frozen=True)
class Cell:
    text: Text
    detail: Text | None = None
    tint: Tint | None = None
    flag: Text | None = None
    order: float | None = None
    link: str | None = None
    """The address of another page of the same site."""


@dataclass(frozen=True)
class Table:
    """Each row's first cell is its header. In a matrix, `axes` names the rows and the columns."""

    title: Text
    columns: tuple[Text, ...]
    rows: tuple[tuple[Cell, ...], ...]
    axes: tuple[Text, Text] | None = None
    sortable: bool = False


@dataclass(frozen=True)
class Figure:
    """The caption gives the chart's message in words, and the table its numbers."""

    key: str
    title: Text
    caption: Text
    plot: Plot
    table: Table
    table_is_open: bool = False
    """The table says more than the chart, so it is not folded away."""


@dataclass(frozen=True)
class Gallery:
    """Figures that may stand side by side."""

    figures: tuple[Figure, ...]


@dataclass(frozen=True)
class Fraction:
    top: str
    bottom: str | None = None

    def __str__(self) -> str:
        if self.bottom is None:
            return self.top
        return " / ".join(f"({part})" if " " in part else part for part in (self.top, self.bottom))


@dataclass(frozen=True)
class SketchCell:
    role: Literal["counted", "compared", "unused"]
    text: Text
    tag: Text
    is_error: bool


@dataclass(frozen=True)
class Sketch:
    """A small matrix that highlights the cells that a metric uses."""

    rows: tuple[tuple[SketchCell, ...], ...]
    caption: Text


@dataclass(frozen=True)
class Explanation:
    number: KeyNumber
    also_called: Text
    question: Text
    answer: Text
    formula: tuple[Fraction, ...]
    """Equal terms, from the general to the result."""
    sketch: Sketch | None
    facts: Facts


@dataclass(frozen=True)
class SliderStop:
    threshold: Text
    cells: tuple[Text, ...]
    """Row by row, as in the slider's table."""
    sentence: Text


@dataclass(frozen=True)
class Slider:
    """Needs a script, so other formats leave it out; the table beside it holds the same."""

    label: Text
    table: Table
    stops: tuple[SliderStop, ...]
    start: int


@dataclass(frozen=True)
class Fold:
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


@dataclass(frozen=True)
class Section:
    key: str
    title: Text
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Card:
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
