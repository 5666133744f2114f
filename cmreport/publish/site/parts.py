"""The parts of a site that draw charts. Each is made from its own fields alone, so it can be reused."""

from __future__ import annotations

from dataclasses import dataclass

from cmreport.card.blocks import Card, Link
from cmreport.card.build import build_card
from cmreport.card.collection.entries import Entry, Lineage
from cmreport.card.collection.history import history
from cmreport.card.collection.rankings import rankings
from cmreport.publish.site import html, markdown
from cmreport.publish.site.addresses import RANKINGS
from cmreport.publish.site.pages import Made, Site
from cmreport.text.spans import Text


@dataclass(frozen=True)
class CardPart:
    entry: Entry
    history_folder: str | None
    is_superseded: bool

    @property
    def folder(self) -> str:
        return self.entry.folder

    def make(self, site: Site) -> Made:
        say = site.wording.say
        download = "-".join(self.folder.split("/")[1:]) + ".html"
        links = [Link(say("site.download"), download)]
        if self.history_folder:
            text = say("site.history.superseded" if self.is_superseded else "site.history.all")
            links.insert(0, Link(text, site.linker(self.folder)(self.history_folder)))
        card = build_card(self.entry.evaluation, site.wording_file)
        write = markdown.card_page if site.is_markdown else html.card_page
        return write(site, self.folder, card, links, download)


@dataclass(frozen=True)
class HistoryPart:
    lineage: Lineage

    @property
    def folder(self) -> str:
        return self.lineage.folder

    def make(self, site: Site) -> Made:
        card = history(self.lineage, site.wording, site.linker(self.folder))
        kicker = site.wording.say("site.history.kicker")
        return _other_page(site, self.folder, card, kicker)


@dataclass(frozen=True)
class RankingsPart:
    rivals: list[list[Entry]]
    folder: str = RANKINGS

    def make(self, site: Site) -> Made:
        card = rankings(self.rivals, site.wording, site.linker(self.folder))
        kicker = site.wording.say("site.ranking.kicker")
        return _other_page(site, self.folder, card, kicker)


def _other_page(site: Site, folder: str, card: Card, kicker: Text) -> Made:
    return (
        markdown.other_page(site, folder, card)
        if site.is_markdown
        else html.other_page(site, folder, card, kicker)
    )


Part = CardPart | HistoryPart | RankingsPart
