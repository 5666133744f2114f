"""Fit labels into the room beside a chart, on one or two lines."""

import re
from collections.abc import Sequence

from cmreport.charts.canvas import FONT_SIZE, text_width
from cmreport.text.shorten import shortened
from cmreport.text.spans import Span, Text, directed_as

_BREAK = re.compile(r"(?<=[ _/-])|(?<=\.)(?!\d)")


def fitted(
    labels: Sequence[Text], room: float, *, lines: int = 1, size: float = FONT_SIZE
) -> list[list[Text]]:
    """Each label's lines. Shortened ones stay distinct, and the chart's table has them in full."""
    whole = [str(label) for label in labels]
    short = shortened(whole, room / text_width("n", size) * 1.05)
    wrapped = (
        (lines > 1 and cut != text and _two_lines(text, room, size)) or [cut]
        for text, cut in zip(whole, short, strict=True)
    )
    return [
        [label] if parts == [text] else [Text([Span(directed_as(text, part), "user")]) for part in parts]
        for label, text, parts in zip(labels, whole, wrapped, strict=True)
    ]


def widest(labels: Sequence[Sequence[Text]], size: float = FONT_SIZE) -> float:
    return max(text_width(str(line), size) for label in labels for line in label)


def _two_lines(text: str, room: float, size: float) -> list[str]:
    splits = ([text[: found.start()].rstrip(), text[found.start() :]] for found in _BREAK.finditer(text))
    best = min(splits, key=lambda pair: max(map(len, pair)), default=[])
    return best if best and all(text_width(line, size) <= room for line in best) else []
