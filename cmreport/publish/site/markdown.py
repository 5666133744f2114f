"""The site's pages as plain Markdown, with each chart in an SVG file beside its page."""

import json
from collections.abc import Iterable, Mapping, Sequence

from cmreport.card.blocks import Card, Cell, Link, Table
from cmreport.card.collection.index import Listing
from cmreport.charts.svg import card_svgs
from cmreport.formats import html
from cmreport.formats.markdown import Markdown, document
from cmreport.formats.markdown.blocks import MARKS
from cmreport.formats.textual import stacked
from cmreport.publish.site.addresses import HOME
from cmreport.publish.site.pages import Made, Site
from cmreport.text.spans import Span, Text, joined

# Generators put a title into their menus unescaped, so it holds look-alikes of what HTML would read.
_HARMLESS = str.maketrans('<>&"{}', "‹›＆”｛｝")


def card_page(site: Site, folder: str, card: Card, links: Sequence[Link], download: str) -> Made:
    svgs = card_svgs(card)
    made = _page(site, folder, card, joined([card.title, *card.byline[:1]], " · "), links, svgs)
    return Made(
        made.files | {f"{folder}/{download}": html.page(card, site.templates, drawn=svgs.copy).encode()}
    )


def other_page(site: Site, folder: str, card: Card) -> Made:
    return _page(site, folder, card, card.title, [], card_svgs(card))


def index_page(site: Site, card: Card, listings: Sequence[Listing]) -> Made:
    markdown, say = Markdown(site.wording), site.wording.say
    columns = (
        say("site.column.model"),
        say("site.column.lead"),
        say("site.column.others"),
        say("gates.title"),
        say("site.history.kicker"),
    )
    body = stacked(
        [
            f"# {markdown.text(card.title)}",
            markdown.line(joined(card.byline, " · ")),
            *(markdown.blocks(section.blocks) for section in card.sections),
            _links(markdown, site.menu(HOME)[1:]),
            markdown.table(Table(card.title, columns, tuple(_row(site, each) for each in listings))),
            markdown.line(card.footer),
        ]
    )
    return Made({site.path(HOME): _with_front_matter(card.title, markdown.directed(body) + "\n")})


def _page(
    site: Site, folder: str, card: Card, title: Text, links: Sequence[Link], svgs: Mapping[str, str]
) -> Made:
    markdown = Markdown(site.wording)
    menu = markdown.directed(_links(markdown, [*site.menu(folder), *links]))
    body = f"{document(card, {key: f'{key}.svg' for key in svgs})}\n{menu}\n"
    pictures = {f"{folder}/{key}.svg": svg.encode() for key, svg in svgs.items()}
    return Made({site.path(folder): _with_front_matter(title, body), **pictures})


def _row(site: Site, listing: Listing) -> tuple[Cell, ...]:
    (lead, *others), gates, history = listing.numbers, listing.gates, listing.history
    status = (
        joined([Text([Span(MARKS[gates.status])]), gates.summary])
        if gates
        else site.wording.say("site.no_gates")
    )
    return (
        Cell(listing.card.text, joined(listing.byline, " · "), link=listing.card.url),
        Cell(joined([lead.name, lead.value]), lead.likely_range, flag=joined(listing.warnings, " · ")),
        Cell(joined((joined([number.name, number.value]) for number in others), " · ")),
        Cell(status),
        Cell(history.text, link=history.url) if history else Cell(Text()),
    )


def _links(markdown: Markdown, links: Iterable[Link]) -> str:
    return " · ".join(f"[{markdown.text(link.text)}]({link.url})" for link in links)


def _with_front_matter(title: Text, body: str) -> bytes:
    """A JSON string is YAML. Without the second key, Jekyll would run a label as a template."""
    quoted = json.dumps(str(title).translate(_HARMLESS), ensure_ascii=False)
    return f"---\ntitle: {quoted}\nrender_with_liquid: false\n---\n\n{body}".encode()
