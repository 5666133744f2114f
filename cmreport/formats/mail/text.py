"""Text for mail programs, which know neither `<bdi>` nor, in classic Outlook, Unicode's isolates."""

import re

from markupsafe import Markup

from cmreport.formats.markup import text_html
from cmreport.text.shorten import width
from cmreport.text.spans import (
    LEFT_TO_RIGHT_MARK,
    RIGHT_TO_LEFT_MARK,
    Span,
    Text,
    has_right_to_left,
    reads_right_to_left,
)

LONGEST_UNBROKEN_WORD = 11


def body_text(text: Text, right_to_left: bool) -> Markup:
    return text_html(text, right_to_left, _in_spans)


def narrow_text(text: Text, right_to_left: bool) -> Markup:
    """For a title or a narrow column, where snake_case may break at its underscores."""
    return Markup(re.sub(r"(?<=\w)_(?=[^\W_])", "_<wbr>", body_text(text, right_to_left)))


def header_text(text: Text, right_to_left: bool) -> str:
    """One line, with marks that keep a name in another direction from pulling its neighbours along."""
    mark = RIGHT_TO_LEFT_MARK if right_to_left else LEFT_TO_RIGHT_MARK
    parts = (mark + span.text + mark if _needs_direction(span, right_to_left) else span.text for span in text)
    return " ".join("".join(parts).split())


def _needs_direction(span: Span, right_to_left: bool) -> bool:
    return span.kind != "ours" and (right_to_left or has_right_to_left(span.text))


def _in_spans(html: str, span: Span, right_to_left: bool) -> str:
    if span.kind == "user" and any(width(word) > LONGEST_UNBROKEN_WORD for word in span.text.split()):
        html = f'<span class="breakable">{html}</span>'
    if _needs_direction(span, right_to_left):
        direction = "rtl" if span.kind == "user" and reads_right_to_left(span.text) else "ltr"
        html = f'<span dir="{direction}">{html}</span>'
    return html
