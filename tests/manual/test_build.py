"""The manual as it is built: complete, linked up, and needing nothing from outside."""

import json
import re
import subprocess
import sys
from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from jsonschema import validate
from markdown_it import MarkdownIt
from msgspec.structs import fields

import cmreport
from cmreport.charts.palette import PALETTE
from cmreport.cli.commands import cmreport as program
from cmreport.config import options
from cmreport.core.metrics import METRICS
from cmreport.settings import About
from tests.manual.pages import PAGES, ROOT, name_of

PHONE = {"width": 390, "height": 800}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.ids, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@cache
def parsed(path):
    return Page(path.read_text("utf-8"))


def pages_in(folder):
    # The page for a wrong address links from the server's root, wherever that is.
    return [path for path in sorted(folder.rglob("*.html")) if path.name != "404.html"]


def link_faults(page):
    for link in parsed(page).links:
        address = urlsplit(link)
        if not address.scheme:
            target = (page.parent / unquote(address.path)).resolve() if address.path else page
            anchor = unquote(address.fragment)
            if not target.is_file() or (anchor and anchor not in parsed(target).ids):
                yield page.name, link


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return folder


def test_every_link_and_anchor_leads_somewhere(built):
    assert len(pages_in(built)) > len(PAGES)
    assert [fault for page in pages_in(built) for fault in link_faults(page)] == []


def test_the_references_cover_what_the_program_has(built):
    keys = {option.key for option in options().values()}
    flags = {name for command in program.commands.values() for flag in command.params for name in flag.opts}
    wanted = {
        "metrics": METRICS,
        "config": keys,
        "command-line": {name for name in flags if name.startswith("--")},
        "api": set(cmreport.__all__) - {"__version__"},
    }
    for name, words in wanted.items():
        found = re.findall(r"[\w-]+", parsed(built / "reference" / f"{name}.html").text)
        assert set(words) - set(found) == set(), name
    published = json.loads((built / "reference" / "results.schema.json").read_text())
    validate(json.loads((built / "cards" / "fraud.json").read_text("utf-8")), published)


def test_pages_fit_a_phone_and_ask_for_nothing_outside(built, browser):
    origin, outside, errors = "http://localhost/manual/", [], []

    def answer(route):
        if route.request.url.startswith(origin):
            route.fulfill(path=built / urlsplit(route.request.url.removeprefix(origin)).path)
        else:
            outside.append(route.request.url)
            route.abort()

    with browser.new_context(viewport=PHONE) as context:
        context.route("**", answer)
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        for page in pages_in(built):
            tab.goto(origin + page.relative_to(built).as_posix())
            assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.name
    assert (outside, errors) == ([], [])


def test_the_readme_links_to_every_page_and_to_nothing_missing():
    links = Page(MarkdownIt().render((ROOT / "README.md").read_text("utf-8"))).links
    assert {name_of(page) for page in PAGES[1:]} - set(links) == set()
    assert [link for link in links if not (ROOT / urlsplit(link).path).exists()] == []


def test_the_guide_to_describing_names_real_keys_and_colours():
    guide = (ROOT / "site" / "describing.md").read_text("utf-8")
    assert [field.name for field in fields(About) if f"`{field.name}`" not in guide] == []
    assert set(re.findall(r"--cmr-([\w-]+)", guide)) - {"sans", "serif"} <= PALETTE.keys()


def test_the_changelog_has_this_version():
    assert f"## {cmreport.__version__}\n" in (ROOT / "site" / "changelog.md").read_text("utf-8")
