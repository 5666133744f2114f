"""Text as inline Markdown in which the user's words stay words.

GitHub and GitLab find mentions, references, emoji and addresses after they have undone every
escape, and look everywhere but in code. So a label that is more than plain words is set as code.
"""

import re
import unicodedata
from itertools import groupby
from urllib.parse import quote

from cmreport.text.spans import Span, Text, isolated

_WORD = r"[^\W_]+"
_BETWEEN_WORDS = r"[-–_/'’…]|[,:;)%+]? \(?| [-–/&+] |(?<=\d)[.,](?=\d)"
_PLAIN_WORDS = re.compile(rf"[-(]?{_WORD}(?:(?:{_BETWEEN_WORDS}){_WORD})*[)%+]?")
# Commits, tickets, and what a full stop would make into an address.
_LINKED_UNASKED = re.compile(
    r"www$|\b(?:[0-9a-f]{7,}|gh-\d+|cve-\d+|ghsa)\b|(?-i:\b[A-Z]{2,}-\d)", re.IGNORECASE
)
# Engines disagree on a pipe within code, and some look for HTML before they look for code.
_KEPT_OUT_OF_CODE = re.compile(r"(\||<(?=[A-Za-z/!?]))")
_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "\\`*_[]#{"}
    | {char: f"&#{ord(char)};" for char in "|~$"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": " "}
)
_OPENS_A_LIST = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+](?:\s|$)))")


def inline(text: Text, right_to_left: bool = False) -> str:
    runs = [
        (strong, "".join(_span(span, right_to_left) for span in spans))
        for strong, spans in groupby(text, key=lambda span: span.strong)
    ]
    around = ["", *(body for _, body in runs), ""]
    return "".join(
        _strong(around[position], body, around[position + 2]) if strong else body
        for position, (strong, body) in enumerate(runs)
    )


def opening_a_line(markdown: str) -> str:
    """A sentence may begin with a label such as 1, and a full stop."""
    return _OPENS_A_LIST.sub(r"\1\\", markdown.strip())


def code(text: str) -> str:
    parts = _KEPT_OUT_OF_CODE.split(text)
    return "".join(
        part.translate(_ESCAPES) if position % 2 else _code_span(part) for position, part in enumerate(parts)
    )


def address(url: str) -> str:
    return quote(url, safe="%/:?#=&@+,;~")


def _span(span: Span, right_to_left: bool) -> str:
    is_risky = span.kind == "user" and not _is_plain(span.text)
    if span.kind == "user" and not is_risky:
        return isolated(span, right_to_left)
    body = code(span.text) if is_risky else span.text.translate(_ESCAPES)
    return isolated(span._replace(text=body), right_to_left)


def _is_plain(text: str) -> bool:
    letters = "".join(char for char in text if not unicodedata.category(char).startswith("M"))
    opens_a_list = _OPENS_A_LIST.match(text)
    return bool(_PLAIN_WORDS.fullmatch(letters)) and not opens_a_list and not _LINKED_UNASKED.search(text)


def _code_span(text: str) -> str:
    if not text.strip():
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if {text[0], text[-1]} & {"`", " ", "\\"} else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _strong(before: str, body: str, after: str) -> str:
    """Asterisks count only at the edges of words, and some languages put no space there."""
    at_edges = before[-1:] in " (" and after[:1] in " .,:;)" and body and body == body.strip()
    return f"**{body}**" if at_edges else f"<strong>{body}</strong>"
