"""Shorten labels so that no two come out the same."""

import unicodedata
from collections.abc import Sequence
from itertools import dropwhile
from os.path import commonprefix

from cmreport.text.spans import first_letter, has_right_to_left, reads_right_to_left

ELLIPSIS = "…"
CONTEXT = 3
"""Characters kept ahead of the first that differs."""
_NARROW = frozenset("iljtfr.,:;'|!()[]/ -1I")
_WIDE = frozenset("mwMW@%")


def width(text: str) -> float:
    """Roughly how many average letters the text is as wide as. The reader's font is unknown."""
    return sum(map(_letter_width, text))


def shortened(labels: Sequence[str], most: float) -> list[str]:
    """Each label within `most` letter widths, keeping the part that tells it from the others."""
    short = [_cut_middle(label, most) for label in labels]
    for positions in _alike(short):
        shared = len(commonprefix([labels[position] for position in positions]))  # noqa: RUF071
        for position in positions:
            if short[position] != labels[position] and shared > CONTEXT:
                short[position] = _cut_end(_from(labels[position], shared - CONTEXT), most)
    numbered: set[int] = set()
    # A number can itself make a label look like another.
    while clashing := {position for positions in _alike(short) for position in positions} - numbered:
        numbered |= clashing
        for position in clashing:
            suffix = f" #{position + 1}"
            short[position] = _cut_end(short[position], most - width(suffix)) + suffix
    return short


def _alike(texts: Sequence[str]) -> list[list[int]]:
    by_look: dict[str, list[int]] = {}
    for position, text in enumerate(texts):
        by_look.setdefault(_look(text), []).append(position)
    return [positions for positions in by_look.values() if len(positions) > 1]


def _look(text: str) -> str:
    """Equal for texts that a reader may be unable to tell apart."""
    words = unicodedata.normalize("NFC", text).split()
    # A Hebrew word and then a Latin one is drawn just as the Latin one and then the Hebrew.
    runs_both_ways = has_right_to_left(text) and "L" in map(unicodedata.bidirectional, text)
    return " ".join(sorted(words) if runs_both_ways else words)


def _from(label: str, start: int) -> str:
    """The end of a label. Its first letter sets its direction, so that stays where it must."""
    rest = ELLIPSIS + _without_loose_marks(label[start:])
    return rest if reads_right_to_left(rest) == reads_right_to_left(label) else first_letter(label) + rest


def _without_loose_marks(text: str) -> str:
    """Accents and vowel points whose letter was cut off would land on the ellipsis."""
    return "".join(dropwhile(unicodedata.combining, text))


def _letter_width(char: str) -> float:
    if char in _NARROW:
        return 0.7
    if char in _WIDE:
        return 1.6
    if char.isascii():
        return 1.25 if char.isupper() else 1.05
    if unicodedata.category(char) in ("Mn", "Cf"):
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
    tail = _without_loose_marks(_head(text[::-1], (most - 1.5) / 3)[::-1])
    return _head(text, most - 1.5 - width(tail)).rstrip() + ELLIPSIS + tail.lstrip()
