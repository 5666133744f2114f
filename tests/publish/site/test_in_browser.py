import re
from html import unescape
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cmreport import build_site
from tests.core.builders import IRIS, matrix_evaluation
from tests.publish.site.samples import named, saved, screening
from tests.serving import served, watched_page

NASTY = "</title></script><img src=x onerror=hacked()> ../../{{7*7}} " + "long" * 15
PAGES = ["index.html", "rankings/index.html", "models/triage/index.html", "models/triage/v1.9/index.html"]
PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    iris = matrix_evaluation(IRIS, ["setosa", "versicolor", NASTY])
    return saved(
        tmp_path_factory.mktemp("results"),
        screening("Triage", "1.9", 80, require=["recall>=0.85"]),
        screening("Triage", "1.10", require=["recall>=0.85"], date="2026-03-01"),
        screening(NASTY, NASTY, 20, alarms=150, require=["recall>=0.85"]),
        screening(NASTY, "2", test_set=NASTY),
        named(iris, "אירוס", description="Flowers of *Gaspé*."),
    )


@pytest.fixture(scope="module")
def site(results, tmp_path_factory):
    return build_site(results, tmp_path_factory.mktemp("host") / "team" / "cards", title=NASTY).home.parent


def test_every_link_leads_to_a_file_and_every_page_is_linked(site):
    pages, reached = set(site.rglob("*.html")), set()
    for page in pages:
        for link in re.findall(r'<(?:a|link|script)\b[^>]* (?:href|src)="([^"]*)"', page.read_text("utf-8")):
            address = urlsplit(unescape(link))
            if address.scheme != "data":
                target = (page.parent / address.path).resolve() if address.path else page
                assert not address.netloc and target.is_relative_to(site) and target.is_file(), (page, link)
                assert not address.fragment or f'id="{address.fragment}"' in target.read_text("utf-8")
                reached |= {target} - {page}
    assert pages <= reached


@pytest.mark.parametrize("from_disk", [True, False])
def test_clicking_through_and_searching(browser, site, from_disk):
    with served(site.parents[1]) as host:
        base = site.as_uri() if from_disk else f"{host}/team/cards"
        with watched_page(browser, base) as page:
            page.goto(f"{base}/index.html")
            assert page.title() == NASTY
            page.get_by_role("link", name="Rankings").click()
            page.get_by_role("link", name="Triage").click()
            page.get_by_role("link", name="All versions").click()
            page.get_by_role("link", name="1.9").click()
            expect(page.locator(".cmr-byline")).to_contain_text("Version 1.9")
            assert page.locator("[download]").get_attribute("href") == "triage-v1.9.html"

            search, hits = page.get_by_role("searchbox"), page.locator(".cmr-hits a")
            search.fill("onerror")
            expect(hits).to_have_count(4)
            assert page.locator("img").count() == 0
            search.fill("no such thing")
            expect(page.get_by_role("status")).to_contain_text("Nothing matches")
            search.fill("GASPE setosa")
            expect(hits).to_have_count(1)
            search.press("Enter")
            expect(page.locator("h1")).to_have_text("אירוס")


@pytest.mark.parametrize("options", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}])
def test_pages_are_accessible_and_fit_the_screen(browser, site, options):
    with watched_page(browser, site.as_uri(), **options) as page:
        for path in PAGES:
            page.goto((site / path).as_uri())
            if path == "index.html":
                page.get_by_role("searchbox").fill("sick")
                expect(page.locator(".cmr-hits a").first).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
            found = Axe().run(page)
            assert found.violations_count == 0, found.generate_report()


def test_a_right_to_left_site(browser, results, tmp_path):
    wording = tmp_path / "he.toml"
    wording.write_text('site.title = "כרטיסי מודלים"', "utf-8")
    site = build_site(results, tmp_path / "public", lang="he", wording=wording).home.parent
    with watched_page(browser, site.as_uri(), viewport=PHONE, java_script_enabled=False) as page:
        for path in PAGES:
            page.goto((site / path).as_uri())
            assert "כרטיסי מודלים" in page.title()
            assert page.locator("html[lang=he][dir=rtl]").count() == 1
            assert (
                page.locator(".cmr-brand").bounding_box()["x"]
                > page.locator(".cmr-bar ul").bounding_box()["x"]
            )
            assert page.evaluate("getComputedStyle(document.querySelector('main')).direction") == "rtl"
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
            expect(page.get_by_role("searchbox")).to_be_hidden()
