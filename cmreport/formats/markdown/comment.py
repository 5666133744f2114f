"""The summary for a pull request."""

from hashlib import sha256

from cmreport.card.blocks import Card, Link
from cmreport.formats.abridge import abridged
from cmreport.formats.markdown.blocks import MARKS, Markdown
from cmreport.formats.templating import environment
from cmreport.text.spans import joined

# GitHub takes 65,536 characters. The rest is left for a job to add its own lines.
MOST_BYTES = 60_000
LONGEST_LINK = 2_000
GATES_AND_NAME_LENGTHS = ((40, 200), (15, 120), (10, 40), (5, 16))


def summary(card: Card, link: str | None = None, name: str | None = None) -> str:
    """From the brief card. `link` leads to the whole one, and the model's `name` chooses the marker."""
    link = link if link and len(link) <= LONGEST_LINK else None
    for most_gates, longest_name in GATES_AND_NAME_LENGTHS:
        comment = _comment(abridged(card, most_gates, longest_name), link, name)
        if len(comment.encode()) <= MOST_BYTES:
            break
    return comment


def marker(name: str | None) -> str:
    """The hidden first line, by which a job finds its own comment. A digest cannot end the comment."""
    return f"<!-- cmreport:{sha256((name or '').encode(errors='replace')).hexdigest()[:12]} -->"


def _comment(card: Card, link: str | None, name: str | None) -> str:
    markdown = Markdown(card.wording, level=4)
    with environment() as jinja:
        body = jinja.get_template("markdown/summary.md").render(
            card=card,
            markdown=markdown,
            mark=MARKS[card.status] if card.status else None,
            byline=joined(card.byline, " · "),
            link=markdown.block(Link(card.wording.say("summary.full_card"), link or "")),
        )
    return f"{marker(name)}\n\n{markdown.directed(body)}\n"
