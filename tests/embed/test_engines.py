"""Real builds by each docs engine."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from io import BytesIO
from urllib.request import ProxyHandler, build_opener

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image

from cmreport.charts.palette import PALETTE
from tests.publish.site.samples import named, saved, screening, spam_filter
from tests.serving import served, watched_page

MATERIAL = {"name": "material", "font": False}
ENGINES = {
    "material": ("mkdocs", MATERIAL),
    "built-in": ("mkdocs", {"name": "mkdocs", "highlightjs": False}),
    "properdocs": ("properdocs", MATERIAL),
    "zensical": ("zensical", {"font": False}),
}
PAGE = """\
# Models

<h3 class="theirs">The theme's own</h3>

!cmreport results/0.json

!!! note
    !cmreport beside/0.json key-numbers matrix
"""
TO_DARK = """() => {
  if (document.documentElement.dataset.bsTheme) document.documentElement.dataset.bsTheme = "dark";
  else document.body.dataset.mdColorScheme = "slate";
}"""
RECOLOUR = """([scheme, colour]) => {
  document.body.dataset.mdColorScheme = scheme;
  document.body.style.background = colour;
}"""


def project(folder, theme, page=PAGE, **config):
    saved(folder / "results", named(spam_filter(0, 2, with_scores=True), "Zebrafilter"))
    saved(folder / "docs" / "beside", screening("Triage"))
    (folder / "docs" / "index.md").write_text(page)
    config |= {"site_name": "x", "theme": theme, "markdown_extensions": ["cmreport", "admonition", "toc"]}
    (folder / "mkdocs.yml").write_text(json.dumps(config))
    return str(folder / "mkdocs.yml")


def build(engine, config):
    command = [sys.executable, "-m", engine, "build", "--strict", "-f", config]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("name", ENGINES)
def test_a_card_is_real_page_content(name, tmp_path, browser):
    engine, theme = ENGINES[name]
    built = build(engine, project(tmp_path, theme, watch=["results", "docs/beside"]))
    assert built.returncode == 0, built.stderr
    (index,) = (tmp_path / "site").glob("**/search*.json")
    searchable = index.read_text("utf-8")
    assert "Zebrafilter" in searchable and "wrongly flagged" in searchable and "cmr-" not in searchable

    with served(tmp_path / "site") as host, watched_page(browser, host) as page:
        page.goto(host)

        def style(selector, name):
            return page.locator(selector).first.evaluate(f"each => getComputedStyle(each).{name}")

        ids = page.evaluate("[...document.querySelectorAll('.cmr-embed [id]')].map(each => each.id)")
        assert len(ids) == len(set(ids)) > 10
        assert page.locator("a[href$='#zebrafilter']:not(.headerlink)").count() > 0
        assert page.locator(".cmr-slider").is_visible()
        assert "serif" in style(".cmr-h1", "fontFamily").split(", ")
        assert style(".theirs", "fontWeight") != style(".cmr-h3", "fontWeight") == "650"
        assert style(".cmr details", "borderTopWidth") == "0px"
        found = Axe().run(page, ".cmr-embed")
        assert found.violations_count == 0, found.generate_report()
        on_light = style(".cmr", "color"), style(".cmr-chart text:last-child", "fill")
        page.evaluate(TO_DARK)
        assert (
            style(".cmr", "color") != on_light[0]
            and style(".cmr-chart text:last-child", "fill") != on_light[1]
        )


def test_panels_stand_out_on_any_background(tmp_path, browser):
    theme = MATERIAL | {"palette": {"scheme": "slate"}}
    build("mkdocs", project(tmp_path, theme, "!cmreport results/0.json key-numbers"))
    # Each theme's own background, then one in the colour of a standalone card's panels.
    on_light, on_dark = PALETTE["panel"]
    backgrounds = [("default", ""), ("default", on_light), ("slate", ""), ("slate", on_dark)]
    with served(tmp_path / "site") as host, watched_page(browser, host) as page:
        page.goto(host)
        for scheme, colour in backgrounds:
            page.evaluate(RECOLOUR, [scheme, colour])
            tile = page.locator(".cmr-tiles > li").last.bounding_box()
            edge = {"x": tile["x"] - 4, "y": tile["y"] + 20, "width": 8, "height": 1}
            greys = Image.open(BytesIO(page.screenshot(clip=edge))).convert("L")
            assert abs(greys.getpixel((0, 0)) - greys.getpixel((7, 0))) >= 8, (scheme, colour)


@pytest.mark.parametrize("engine", ["mkdocs", "properdocs", "zensical"])
def test_a_missing_file_fails_the_build(engine, tmp_path):
    built = build(engine, project(tmp_path, MATERIAL, "!cmreport gone.json"))
    assert built.returncode != 0 and "There is no file at" in built.stderr


def test_zensical_never_shows_stale_numbers(tmp_path):
    page = "!cmreport results/0.json verdict"
    built = build("zensical", project(tmp_path, MATERIAL, page))
    assert built.returncode != 0 and "watch: [results]" in built.stderr
    config = project(tmp_path, MATERIAL, page, watch=["results"])
    for found in (71, 72):
        saved(tmp_path / "results", screening("Triage", found=found))
        # Zensical goes by whole seconds, and both saves can fall in one.
        os.utime(tmp_path / "results" / "0.json", (found, found))
        build("zensical", config)
        assert f"found {found}" in (tmp_path / "site" / "index.html").read_text("utf-8")


def test_the_preview_server_picks_up_changed_results(tmp_path):
    config = project(tmp_path, ENGINES["built-in"][1], "!cmreport results/0.json verdict")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"

    def comes_to_show(text):
        for _ in range(600):
            assert server.poll() is None
            with suppress(OSError), build_opener(ProxyHandler({})).open(f"http://{address}/") as answer:
                if text in answer.read().decode():
                    return True
            time.sleep(0.1)
        return False

    command = [sys.executable, "-m", "mkdocs", "serve", "-q", "--livereload", "-f", config, "-a", address]
    with subprocess.Popen(command) as server:
        try:
            assert comes_to_show("“<bdi>spam")
            saved(tmp_path / "results", screening("Triage", found=71))
            assert comes_to_show("found 71")
        finally:
            server.terminate()
