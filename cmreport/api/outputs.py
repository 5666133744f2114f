"""The documents that an evaluation can be written as, chosen by a file's extension.

Each format is imported when it is asked for, so that no output pays for another's libraries.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from cmreport.charts.svg import drawing
from cmreport.errors import InputError, listed
from cmreport.publish.files import check_not_inputs
from cmreport.settings import Settings

if TYPE_CHECKING:
    from email.message import EmailMessage

    from cmreport.card.blocks import Card
    from cmreport.core.results import Evaluation

DEFAULT_OUTPUT = "model-card.html"
FORMATS = {
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".json": "json",
    ".xml": "junit",
    ".svg": "badge",
    ".eml": "mail",
}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        hint = " For a PDF, print the HTML card from a browser." if path.suffix.lower() == ".pdf" else ""
        raise InputError(
            f"Cannot tell what to write to {path}. End its name in one of {listed(list(FORMATS))}.{hint}"
        )
    return FORMATS[path.suffix.lower()]


def output_paths(settings: Settings) -> list[Path]:
    """Those asked for, or the default card if nothing at all was."""
    return [Path(path) for path in settings.output or ([] if settings.huggingface else [DEFAULT_OUTPUT])]


def all_written(paths: Iterable[Path], settings: Settings) -> list[Path]:
    return [*paths, *([Path(settings.huggingface)] if settings.huggingface else [])]


def needs_charts(paths: Iterable[Path], settings: Settings) -> bool:
    formats = set(map(format_of, paths))
    return "html" in formats or ("mail" in formats and not settings.no_attachment)


def check_outputs(paths: Sequence[Path], settings: Settings, inputs: Iterable[Path]) -> None:
    if "mail" in map(format_of, paths):
        from cmreport.formats.mail.addresses import Parties

        Parties.of(settings)
    pages = [path for path in paths if format_of(path) == "html"]
    stylesheets = [_stylesheet_path(path) for path in pages if settings.separate_css]
    own_files = [Path(path) for path in (settings.baseline, settings.wording, settings.templates) if path]
    if settings.huggingface and Path(settings.huggingface).resolve() in [path.resolve() for path in paths]:
        raise InputError(
            f"-o would replace {settings.huggingface}, which --huggingface updates. Drop that -o."
        )
    check_not_inputs([*all_written(paths, settings), *stylesheets], [*inputs, *own_files])


def _stylesheet_path(page: Path) -> Path:
    return page.with_name(f"{page.stem}.cmreport.css")


class Documents:
    def __init__(self, results: Evaluation, settings: Settings) -> None:
        self.results = results
        self.settings = settings

    @cached_property
    def card(self) -> Card:
        from cmreport.card.build import build_card

        return build_card(self.results, self.settings.wording)

    @cached_property
    def summary(self) -> Card:
        """The short card, for a comment, a message or a terminal."""
        from cmreport.card.build import build_card

        return build_card(self.results, self.settings.wording, brief=True)

    def files(self, paths: Iterable[Path]) -> dict[Path, bytes]:
        files: dict[Path, bytes] = {}
        for path in paths:
            name = format_of(path)
            if name == "html" and self.settings.separate_css:
                files |= self._page_and_stylesheet(path)
            else:
                content: str | bytes = getattr(self, name)()
                files[path] = content.encode() if isinstance(content, str) else content
        if readme := self.settings.huggingface:
            files[Path(readme)] = self._huggingface(Path(readme)).encode()
        return files

    def html(self) -> str:
        return self._page

    @cached_property
    def _page(self) -> str:
        drawn = drawing(self.card)  # first, so that Jinja loads while the charts are drawn

        from cmreport.formats.html import page

        return page(self.card, self.settings.templates, drawn=drawn)

    def fragment(self) -> str:
        from cmreport.formats.html import fragment

        return fragment(self.card, self.settings.templates)

    def markdown(self) -> str:
        from cmreport.formats.markdown import summary

        return summary(self.summary, self.results.model.link, self.results.model.name)

    @cached_property
    def message(self) -> EmailMessage:
        from cmreport.formats.mail.addresses import Parties
        from cmreport.formats.mail.message import compose

        parties = Parties.of(self.settings)
        return compose(
            self.summary, self.results, parties, None if self.settings.no_attachment else self.html()
        )

    def mail(self) -> bytes:
        from cmreport.formats.mail.message import as_draft

        return as_draft(self.message)

    def junit(self) -> str:
        from cmreport.formats.junit import report

        results = self.results
        return report(self.summary, results.model.name, allow_inconclusive=results.allow_inconclusive)

    def badge(self) -> str:
        from cmreport.formats.badge import badge

        return badge(
            self.summary, no_better_than_guessing=bool(self.results.notice("no_better_than_guessing"))
        )

    def gate_failures(self) -> str:
        from cmreport.formats.plain import gate_failures

        return gate_failures(self.summary)

    def json(self) -> bytes:
        from cmreport.core.storage import encode

        return encode(self.results)

    def _huggingface(self, path: Path) -> str:
        from cmreport.formats.huggingface import readme

        card = self.card
        try:
            return readme(card, self.results, path.read_bytes().decode("utf-8-sig") if path.is_file() else "")
        except (InputError, OSError, UnicodeError) as error:
            raise InputError(f"Cannot add the results to {path}. {error}") from None

    def _page_and_stylesheet(self, path: Path) -> dict[Path, bytes]:
        from cmreport.formats.html import page, stylesheet

        sibling, templates = _stylesheet_path(path), self.settings.templates
        linked = page(self.card, templates, quote(sibling.name, errors="surrogateescape"))
        return {sibling: stylesheet(templates).encode(), path: linked.encode()}
