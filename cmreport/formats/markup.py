"""Text as escaped HTML."""

from collections.abc import Callable

from markupsafe import Markup, escape

from cmreport.text.spans import Span, Text

Isolator = Callable[[str, Span, bool], str]
"""Wraps a span's HTML so that it keeps its own direction, on a page that may run right to left."""


def in_bdi(html: str, span: Span, right_to_left: bool) -> str:
    if span.kind == "user":
        return f"<bdi>{html}</bdi>"
    return f'<bdi dir="ltr">{html}</bdi>' if span.kind == "number" and right_to_left else html


def text_html(text: Text, right_to_left: bool, isolate: Isolator = in_bdi) -> Markup:
    parts = []
    for span in text:
        html = isolate(str(escape(span.text)), span, right_to_left)
        parts.append(f"<strong>{html}</strong>" if span.strong else html)
    return Markup("".join(parts).replace("</strong><strong>", ""))
