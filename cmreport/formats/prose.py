"""The authors' Markdown, made safe: no raw HTML, no script links, and nothing fetched."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

TOP_HEADING_LEVEL = 4
_SCHEME = re.compile(r"([^/?#]*):")


def is_web_address(url: str) -> bool:
    return re.fullmatch(r"https?://[^\s\x00-\x1f\x7f]+", url, re.IGNORECASE) is not None


def prose_html(markdown: str) -> Markup:
    parser = _parser()
    tokens = parser.parse(markdown)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(6, int(token.tag[1]) + TOP_HEADING_LEVEL - 1)}"
        if token.nesting == 1 and token.level == 0:
            # Authors may write in another language than the card's.
            token.attrSet("dir", "auto")
        token.children = [
            part for child in token.children or [] for part in _image_as_link(child)
        ] or token.children
    return Markup(parser.renderer.render(tokens, parser.options, {}))


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    class SafeMarkdown(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            scheme = _SCHEME.match(url)
            return scheme is None or scheme[1].lower() in ("http", "https", "mailto")

    return SafeMarkdown("commonmark", {"html": False}).enable(["table", "strikethrough"])


def _image_as_link(token: Token) -> list[Token]:
    if token.type != "image":
        return [token]
    address = token.attrs["src"]
    return [
        token.copy(type="link_open", tag="a", nesting=1, attrs={"href": address}, children=None),
        token.copy(type="text", tag="", content=token.content or str(address), attrs={}, children=None),
        token.copy(type="link_close", tag="a", nesting=-1, attrs={}, children=None),
    ]
