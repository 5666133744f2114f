"""What every page knows of its site, and what making a page yields."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cmreport.card.blocks import Link
from cmreport.card.collection.entries import Linker
from cmreport.publish.site.addresses import HOME, RANKINGS, linker, page_path
from cmreport.publish.site.folder import Files
from cmreport.text.spans import Text, user
from cmreport.text.wording import Wording


@dataclass(frozen=True)
class Site:
    name: str
    lang: str
    wording_file: str | None
    templates: str | None
    is_markdown: bool
    has_rankings: bool

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.lang, self.wording_file)

    @property
    def title(self) -> Text:
        return user(self.name) if self.name else self.wording.say("site.title")

    def path(self, folder: str) -> str:
        return page_path(folder, self._suffix)

    def linker(self, origin: str) -> Linker:
        return linker(origin, self._suffix)

    def menu(self, origin: str) -> list[Link]:
        link, say = self.linker(origin), self.wording.say
        rankings = [Link(say("site.ranking.title"), link(RANKINGS))] if self.has_rankings else []
        return [Link(say("site.index.link"), link(HOME)), *rankings]

    @property
    def _suffix(self) -> str:
        return ".md" if self.is_markdown else ".html"


class Page(NamedTuple):
    """An HTML page before the theme is put around it."""

    folder: str
    title: str
    description: str
    body: str


class Made(NamedTuple):
    files: Files
    page: Page | None = None
