from contextlib import contextmanager
from functools import cache

import pytest
from axe_playwright_python.sync_playwright import Axe

from cmreport.examples import example
from tests.awkward import HOSTILE, awkward

ADDRESS = "http://localhost/card.html"
JENKINS_POLICY = "sandbox allow-same-origin; default-src 'none'; img-src 'self'; style-src 'self';"
OPEN_FOLDS = "document.querySelectorAll('details').forEach(fold => fold.open = true)"


@cache
def html_of(name):
    if name in ("fraud", "covid"):
        return example(name).to_html()
    return example(lang="he").to_html() if name == "hebrew" else awkward(name).to_html()


@contextmanager
def shown(browser, html, *, width=1100, headers=None, **options):
    """The page, served by the test itself. Any other request, or any script error, fails the test."""
    with browser.new_context(viewport={"width": width, "height": 800}, **options) as context:
        page, requests, errors = context.new_page(), [], []

        def serve(route):
            requests.append(route.request.url)
            route.fulfill(body=html, content_type="text/html", headers=headers)

        page.route("**/*", serve)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(ADDRESS)
        yield page
        assert (requests, errors) == ([ADDRESS], [])


@pytest.mark.parametrize("name", ["fraud", "hebrew", "hostile", "forty classes", "extreme imbalance"])
def test_a_phone_never_scrolls_sideways(browser, name):
    with shown(browser, html_of(name), width=390) as page:
        page.evaluate(OPEN_FOLDS)
        assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize(
    ("name", "scheme", "width"),
    [("fraud", "light", 1400), ("fraud", "dark", 390), ("hebrew", "light", 390), ("hostile", "dark", 1100)],
)
def test_axe_finds_nothing_serious(browser, name, scheme, width):
    with shown(browser, html_of(name), width=width, color_scheme=scheme) as page:
        page.evaluate(OPEN_FOLDS)
        violations = Axe().run(page).response["violations"]
        assert [
            (x["id"], x["nodes"][0]["html"]) for x in violations if x["impact"] in ("serious", "critical")
        ] == []


def test_the_card_is_complete_without_javascript(browser):
    with shown(browser, html_of("fraud"), java_script_enabled=False) as page:
        assert page.get_by_text("found 586", exact=True).is_visible()
        assert page.locator(".cmr-chart svg:visible").count() == len(example().documents.card.figures())
        assert page.get_by_text("Errors per 1,000 cases at each threshold").is_visible()
        assert not page.get_by_role("slider").is_visible()
        page.get_by_text("more metrics").click()
        assert page.get_by_role("heading", name="Specificity").first.is_visible()


def test_the_card_is_readable_when_jenkins_blocks_its_styles_and_script(browser):
    with shown(browser, html_of("fraud"), headers={"Content-Security-Policy": JENKINS_POLICY}) as page:
        assert page.locator(".cmr-byline").evaluate("x => getComputedStyle(x).borderBottomWidth") == "0px"
        assert "found 586 and missed 129" in page.inner_text("body")
        assert "(586) / (586 + 129)" in page.inner_text("body")
        matrix = page.locator(".cmr-chart svg").first
        assert 300 < matrix.bounding_box()["width"] < 600
        fills = matrix.locator("path").evaluate_all("xs => xs.map(x => getComputedStyle(x).fill)")
        assert len(set(fills)) >= 3


def test_hostile_labels_stay_text(browser):
    with shown(browser, html_of("hostile")) as page:
        page.evaluate(OPEN_FOLDS)
        assert page.locator("b, [onmouseover]").count() == 0
        assert page.locator("script").count() == 1
        assert page.evaluate("window.hacked") is None
        assert set(HOSTILE) == set(page.locator(".cmr-of-classes tbody th").all_inner_texts())
        assert page.title().startswith(HOSTILE[5])


def test_the_slider_follows_the_keyboard_and_agrees_with_the_results(browser):
    points = example().results.scores.points
    now = [point.threshold for point in points].index(0.5)
    with shown(browser, html_of("fraud")) as page:
        box = page.locator(".cmr-slider")
        assert box.locator("output").inner_text() == "0.5"
        page.get_by_role("slider").focus()
        for _ in range(5):
            page.keyboard.press("ArrowLeft")
        point = points[now - 5]
        misses, false_alarms = f"{point.outcomes.fn / 6:.2g}", round(point.outcomes.fp / 6)
        assert float(box.locator("output").inner_text()) == point.threshold
        assert f"{misses} misses and {false_alarms} false alarms" in box.locator("[aria-live]").inner_text()
        assert box.locator("td", has_text="missed").inner_text().split()[0] == str(misses)


def test_long_tables_sort_and_filter(browser):
    with shown(browser, html_of("forty classes")) as page:
        fold = page.locator(".cmr-of-classes .cmr-fold")
        fold.locator("summary").click()
        fold.get_by_role("button", name="Cases").click()
        sizes = [int(text) for text in fold.locator("tbody td:nth-child(2)").all_inner_texts()]
        assert sizes == sorted(sizes) != sorted(sizes, reverse=True)
        fold.get_by_role("searchbox").fill("NUMBER 39")
        assert fold.locator("tbody tr:visible").count() == 1


def test_charts_follow_the_dark_theme(browser):
    with shown(browser, html_of("covid"), color_scheme="dark") as page:
        label = page.locator(".cmr-chart text", has_text="healthy").first
        assert label.evaluate("x => getComputedStyle(x).fill") == page.locator("h1").evaluate(
            "x => getComputedStyle(x).color"
        )
        assert page.locator("h1").evaluate("x => getComputedStyle(x).color") == "rgb(233, 236, 241)"


@pytest.mark.parametrize("name", ["fraud", "hostile", "forty classes", "extreme imbalance", "hebrew"])
def test_chart_text_stays_inside_its_chart(browser, name):
    outside = """[...document.querySelectorAll('.cmr-chart text')].filter(text => {
        const own = text.getBoundingClientRect(), frame = text.ownerSVGElement.getBoundingClientRect();
        const sideways = Math.max(frame.left - own.left, own.right - frame.right);
        return Math.max(sideways, frame.top - own.top, own.bottom - frame.bottom) > 8;
    }).map(text => text.textContent)"""
    with shown(browser, html_of(name)) as page:
        page.add_style_tag(content=".cmr { --cmr-sans: Arial; }")  # the system's own font may be any width
        assert page.evaluate(outside) == []


def test_print_opens_the_folds_even_without_javascript(browser):
    with shown(browser, html_of("covid"), java_script_enabled=False) as page:
        folded = page.locator(".cmr-fold").bounding_box()["height"]
        page.emulate_media(media="print")
        assert page.locator(".cmr-fold").bounding_box()["height"] > 20 * folded


def test_a_notebook_keeps_its_own_styles(browser):
    host = "<h1 id=own>Notebook</h1><p>Text</p><table><tr><td>1</td></tr></table><a href=#own>link</a>"
    styles = """['body', '#host h1', '#host p', '#host td', '#host a'].map(selector => {
        const style = getComputedStyle(document.querySelector(selector));
        return ['color', 'background', 'font', 'margin', 'padding', 'border', 'boxSizing'].map(x => style[x]);
    })"""
    page_of = "<!doctype html><meta charset=utf-8><link rel=icon href=data:,><div id=host>{}</div>{}".format
    with shown(browser, page_of(host, "")) as page:
        alone = page.evaluate(styles)
    with shown(browser, page_of(host, example("covid")._repr_html_() * 2)) as page:
        assert page.evaluate(styles) == alone
        assert page.locator(".cmr").count() == 2
        assert page.locator(".cmr [id]").count() == 0


def test_a_notebooks_styles_do_not_reach_the_card(browser):
    jupyter = """.area dt { float: left; width: 20%; } .area dd { float: left; width: 80%; }
        .area.rendered ul:not(.inline) { padding-left: 2em; } .area.rendered td { padding: 2em; }"""
    boxes = "[...document.querySelectorAll('.cmr :is(dt, li, td)')].map(x => [x.offsetLeft, x.offsetWidth])"
    card = example("covid")._repr_html_()
    layouts = []
    for styles in ("", jupyter):
        head = f"<!doctype html><meta charset=utf-8><link rel=icon href=data:,><style>{styles}</style>"
        with shown(browser, f"{head}<div class='area rendered'>{card}</div>") as page:
            assert page.locator(".cmr-tiles").evaluate("x => getComputedStyle(x).display") == "grid"
            layouts.append(page.evaluate(boxes))
    assert layouts[0] == layouts[1]
