"""Shorten labels so that no two come out the same."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix

ELLIPSIS = "…"
_NARROW = frozenset("iljtfr.,:;'|!()[]/ -1I")
_WIDE = frozenset("mwMW@%")


def width(text: str) -> float:
    """Roughly how many average letters the text is as wide as. The reader's font is unknown."""
    return sum(map(_letter_width, text))


def shortened(labels: Sequence[str], most: float) -> list[str]:
    """Each label within `most` letter widths, keeping the part that tells it from the others."""
    short = [_cut_middle(label, most) for label in labels]
    clashing: dict[str, list[int]] = {}
    for position, text in enumerate(short):
        clashing.setdefault(text, []).append(position)
    for positions in (found for found in clashing.values() if len(found) > 1):
        shared = len(commonprefix([labels[position] for position in positions]))  # noqa: RUF071
        for position in positions:
            if short[position] != labels[position]:
                short[position] = _cut_end(ELLIPSIS + labels[position][max(0, shared - 3) :], most)
    repeats = Counter(short)
    return [
        text if repeats[text] == 1 else f"{_cut_end(text, most - 4)} #{position}"
        for position, text in enumerate(short, 1)
    ]


def _letter_width(char: str) -> float:
    if char in _NARROW:
        return 0.7
    if char in _WIDE:
        return 1.6
    if char.isascii():
        return 1.25 if char.isupper() else 1.05
    if unicodedata.combining(char):
        return 0
    return 1.9 if unicodedata.east_asian_width(char) in "WF" else 1.15


def _fits(text: str, most: float) -> bool:
    return 2 * len(text) <= most or width(text) <= most


def _head(text: str, most: float) -> str:
    used = 0.0
    for position, char in enumerate(text):
        used += _letter_width(char)
        if used > most:
            return text[:position]
    return text


def _cut_end(text: str, most: float) -> str:
    return text if _fits(text, most) else _head(text, most - 1.5).rstrip() + ELLIPSIS


def _cut_middle(text: str, most: float) -> str:
    if _fits(text, most):
        return text
    tail = _head(text[::-1], (most - 1.5) / 3)[::-1]
    return _head(text, most - 1.5 - width(tail)).rstrip() + ELLIPSIS + tail.lstrip()
