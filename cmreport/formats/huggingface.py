"""A model's README for the Hugging Face Hub. In an existing one, only cmreport's own parts change."""

import re

from cmreport.card.blocks import Card, Link
from cmreport.core.results import Evaluation
from cmreport.errors import InputError
from cmreport.formats.markdown import Markdown
from cmreport.formats.model_index import with_result
from cmreport.formats.textual import stacked
from cmreport.text.spans import joined

START = "<!-- cmreport:start (the next run replaces everything up to cmreport:end) -->"
END = "<!-- cmreport:end -->"
# The other sections lean on charts, and a README is a single file.
SECTIONS = ("verdict", "key-numbers", "matrix", "classes", "groups", "change", "about", "method")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)
_MARKER = re.compile(r"^<!-- cmreport:(start|end)\b.*?-->", re.MULTILINE)


def readme(card: Card, evaluation: Evaluation, existing: str = "") -> str:
    line_end = "\r\n" if "\r\n" in existing else "\n"
    found = _FRONT_MATTER.match(existing)
    metadata, body = (found[1], existing[found.end() :]) if found else ("", existing)
    metadata = with_result(metadata.replace("\r\n", "\n"), evaluation, card.wording)
    ours = _evaluation(card, evaluation.model.link)
    if not body.strip():
        before, after = f"\n# {Markdown(card.wording).text(card.title)}\n\n".replace("\n", line_end), line_end
    else:
        before, after = _around_ours(body, line_end)
    head = f"---\n{metadata}---\n".replace("\n", line_end)
    return head + before + ours.replace("\n", line_end) + after


def _around_ours(body: str, line_end: str) -> tuple[str, str]:
    markers = list(_MARKER.finditer(body))
    if not markers:
        return body + line_end * (1 if body.endswith("\n") else 2), line_end
    if [marker[1] for marker in markers] != ["start", "end"]:
        raise InputError(
            "It must hold one line <!-- cmreport:start --> and, below it, one line <!-- cmreport:end -->, "
            "or neither. Put them around the text that cmreport may replace."
        )
    return body[: markers[0].start()], body[markers[1].end() :]


def _evaluation(card: Card, link: str | None) -> str:
    markdown, say = Markdown(card.wording, level=3), card.wording.say
    opening, *sections = (section for section in card.sections if section.key in SECTIONS)
    parts = [
        f"## {markdown.text(say('huggingface.title'))}",
        markdown.line(joined(card.byline, " · ")),
        markdown.blocks([*opening.blocks, Link(say("summary.full_card"), link or "")]),
        markdown.sections(sections),
        markdown.line(card.footer),
    ]
    return stacked([START, markdown.directed(stacked(parts)), END])
