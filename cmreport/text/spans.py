"""Text that remembers which parts are ours, which are the user's, and which are numbers.

Each format escapes and isolates the parts in its own way, so nothing upstream writes markup.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

FIRST_STRONG_ISOLATE = "\u2068"
LEFT_TO_RIGHT_ISOLATE = "\u2066"
RIGHT_TO_LEFT_ISOLATE = "\u2067"
END_ISOLATE = "\u2069"
LEFT_TO_RIGHT_MARK = "\u200e"
RIGHT_TO_LEFT_MARK = "\u200f"
# Joiners shape Persian words and emoji; every other invisible character is spelt out.
_JOINERS = "\u200c\u200d"
_INVISIBLE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_NONCHARACTERS = "\ufffe\uffff"
_LETTER = "[\u200f\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT_LETTER = re.compile(_LETTER)
_RIGHT_TO_LEFT_PHRASE = re.compile(rf"{_LETTER}(?:[\w ]*{_LETTER})?")


class Span(NamedTuple):
    text: str
    kind: Literal["ours", "user", "number"] = "ours"
    strong: bool = False


class Text(tuple[Span, ...]):
    __slots__ = ()

    def __str__(self) -> str:
        return "".join(span.text for span in self)

    def plain(self, right_to_left: bool = False) -> str:
        """The text for places without markup, with direction marks only where the order needs them."""
        body = "".join(isolated(span, right_to_left) for span in self)
        return RIGHT_TO_LEFT_ISOLATE + body + END_ISOLATE if right_to_left and body else body


def isolated(span: Span, right_to_left: bool) -> str:
    if span.kind == "user" and (right_to_left or has_right_to_left(span.text)):
        return FIRST_STRONG_ISOLATE + span.text + END_ISOLATE
    if span.kind == "number" and right_to_left:
        return LEFT_TO_RIGHT_ISOLATE + span.text + END_ISOLATE
    return span.text


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and _RIGHT_TO_LEFT_LETTER.search(text) is not None


def first_letter(text: str) -> str:
    """The first character that has a direction of its own, if any does."""
    return next((char for char in text if unicodedata.bidirectional(char) in ("L", "R", "AL")), "")


def reads_right_to_left(text: str) -> bool:
    """As a browser decides for an isolated text."""
    return has_right_to_left(text) and unicodedata.bidirectional(first_letter(text) or "a") != "L"


def directed_as(whole: str, part: str) -> str:
    """One line of a longer text, marked where it would not run the way that the whole does."""
    if not has_right_to_left(whole) or reads_right_to_left(part) == reads_right_to_left(whole):
        return part
    return (RIGHT_TO_LEFT_MARK if reads_right_to_left(whole) else LEFT_TO_RIGHT_MARK) + part


def in_formula(text: str) -> str:
    """Each right-to-left phrase isolated, or the two sides of a minus sign would change places."""
    return _RIGHT_TO_LEFT_PHRASE.sub(rf"{RIGHT_TO_LEFT_ISOLATE}\g<0>{END_ISOLATE}", text)


def visible(text: str) -> str:
    """The text on one line, with control and direction characters shown as escapes."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_invisible(char) else char for char in text)


def _is_invisible(char: str) -> bool:
    hidden = unicodedata.category(char) in _INVISIBLE_CATEGORIES or char in _NONCHARACTERS
    return hidden and char not in _JOINERS


def user(text: str) -> Text:
    return Text([Span(visible(text), "user")])


def number(text: str) -> Text:
    return Text([Span(text, "number")])


def joined(texts: Iterable[Text], separator: str = " ") -> Text:
    spans: list[Span] = []
    for text in filter(None, texts):
        spans += [Span(separator), *text] if spans else text
    return Text(spans)
