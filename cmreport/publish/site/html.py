"""The site's pages and assets as HTML."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from cmreport.card.blocks import Card, Link
from cmreport.card.collection.index import Listing
from cmreport.charts.svg import card_svgs
from cmreport.formats import html
from cmreport.formats.templating import environment
from cmreport.publish.site.addresses import HOME
from cmreport.publish.site.folder import Files
from cmreport.publish.site.pages import Made, Page, Site
from cmreport.text.spans import Text, joined

_BODY = re.compile(r"<body[^>]*>(.*)</body>", re.DOTALL)


def card_page(site: Site, folder: str, card: Card, links: Sequence[Link], download: str) -> Made:
    """The page shows the very markup of the download, so each chart is drawn once."""
    standalone = html.page(card, site.templates)
    body = Markup(_BODY.findall(standalone)[0])
    title = joined([card.title, *card.byline[:1]], " · ")
    page = _page(site, folder, "card", title, card.headline, body=body, links=links, download=download)
    return Made({f"{folder}/{download}": standalone.encode()}, page)


def other_page(site: Site, folder: str, card: Card, kicker: Text) -> Made:
    title, values = joined([card.title, kicker], " · "), html.context(card, card_svgs(card))
    return Made({}, _page(site, folder, "page", title, card.headline, kicker=kicker, **values))


def index_page(site: Site, card: Card, listings: Sequence[Listing]) -> Made:
    values = html.context(card, {}) | {"listings": listings, "kicker": None}
    return Made(_assets(site), _page(site, HOME, "index", Text(), card.headline, **values))


def _page(site: Site, folder: str, template: str, title: Text, description: Text, **values: object) -> Page:
    right_to_left = site.wording.right_to_left
    with environment(site.templates) as jinja:
        shared = {"say": site.wording.say, "direction": "rtl" if right_to_left else "ltr"}
        body = jinja.get_template(f"site/{template}.html").render(
            shared | values, site=site, menu=site.menu(folder)
        )
    title = joined([title, site.title], " · ")
    return Page(folder, title.plain(right_to_left), description.plain(right_to_left), body)


def _assets(site: Site) -> Files:
    with environment(site.templates) as jinja:
        styles = jinja.get_template("site/site.css").render(card_styles=html.stylesheet(site.templates))
        script = jinja.get_template("site/search.js").render()
    return {"assets/site.css": styles.encode(), "assets/search.js": script.encode()}
