"""The order in which Chromium draws characters, measured from their positions."""

import re

import numpy as np
import pytest
from markdown_it import MarkdownIt

import cmreport

SICK, WELL = "מחלה type 2 קשה", "-1"
# Each drawn character of the elements that match, from left to right. Only a line of text makes sense.
DRAWN = """(elements) => elements.map((element) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range(), found = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (let at = 0; at < node.length; at++) {
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      const box = range.getBoundingClientRect();
      if (box.width > 0.5) found.push([box.left, node.data[at]]);
    }
  }
  return found.sort((a, b) => a[0] - b[0]).map((pair) => pair[1]).join("");
})"""
ON_ONE_LINE = "<style>* { white-space: nowrap !important } details > * { display: block }</style>"
SICK_AS_DRAWN = f"{'קשה'[::-1]} type 2 {'מחלה'[::-1]}"


def report(lang):
    cells = [50, 12, 21, 47]
    actual, predicted = np.repeat([WELL, WELL, SICK, SICK], cells), np.repeat([WELL, SICK, WELL, SICK], cells)
    return cmreport.evaluate(
        actual,
        predicted,
        scores=np.where(predicted == SICK, 0.55, 0.05) + np.linspace(0, 0.4, len(actual)),
        baseline=actual,
        labels=[WELL, SICK],
        positive=SICK,
        name="Screen",
        model_version="2.1",
        require=["mcc>=-0.1"],
        max_drop=["accuracy=0.01"],
        lang=lang,
    )


@pytest.fixture(scope="module")
def documents():
    return {lang: report(lang).documents for lang in ("en", "he")}


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1100, "height": 800})
    yield page
    page.close()


def show(page, html):
    page.set_content(html + ON_ONE_LINE)
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")


def drawn(page, selector):
    lines = page.eval_on_selector_all(selector, DRAWN)
    return [re.sub("[\u200e\u200f\u2066-\u2069]", "", line).replace("\xa0", " ") for line in lines]


def as_html(documents, output):
    if output == "markdown":
        return MarkdownIt("commonmark").enable("table").render(documents.markdown())
    if output == "text":
        lines = documents.message.get_body(["plain"]).get_content().splitlines()
        return "".join(f"<p>{line.replace('<', '&lt;')}</p>" for line in lines)
    return documents.html() if output == "page" else documents.message.get_body(["html"]).get_content()


@pytest.mark.parametrize("output", ["page", "markdown", "mail", "text"])
def test_numbers_rules_and_labels_keep_their_order_in_hebrew(page, documents, output):
    show(page, as_html(documents["he"], output))
    lines = "\n".join(drawn(page, "p, td, th, li span, code"))
    for piece in ("56.7–79.8%", "−25.4", "−0.1", "p < 0.001", "mcc>=-0.1", "״-1״", SICK_AS_DRAWN):
        assert piece in lines
    # The first word of the verdict is the rightmost.
    assert re.search(f" 68 {'מתוך'[::-1]}$", lines, re.MULTILINE)


def test_unmarked_text_would_fail_those_checks(page):
    show(page, '<p dir="rtl">בין 56.7–79.8% לבין −25.4</p>')
    (line,) = drawn(page, "p")
    assert "79.8%–56.7" in line and "25.4−" in line


def test_formulas_and_names_run_from_left_to_right(page, documents):
    show(page, documents["he"].html())
    terms = drawn(page, ".cmr-fraction > span")
    assert "47 × 50 − 12 × 21" in terms
    assert f"Σ ({'הסתברות'[::-1]} − {'תוצאה'[::-1]})²" in terms
    general, *_, result = (x.bounding_box() for x in page.locator(".cmr-formula").first.locator("> *").all())
    assert general["x"] < result["x"]
    assert "Screen 2.1" in drawn(page, "thead th")
    assert f"{SICK_AS_DRAWN} {'לא'[::-1]}" in drawn(page, ".cmr-slider th")


def test_a_hebrew_label_keeps_its_order_in_an_english_card(page, documents):
    show(page, documents["en"].html())
    assert f"Of 68 “{SICK_AS_DRAWN}” cases" in drawn(page, ".cmr-lead")[0]
    assert SICK_AS_DRAWN in drawn(page, ".cmr-of-matrix svg text")


@pytest.mark.parametrize("lang", ["en", "he"])
def test_the_matrix_has_the_same_cells_in_the_same_places_as_its_table(page, documents, lang):
    show(page, documents[lang].html())
    for cells in (".cmr-of-matrix svg text", ".cmr-of-matrix tbody td"):
        tn, fp, fn, tp = (
            page.locator(cells).filter(has_text=re.compile(rf"^\W*{count}\b(?!\.)")).bounding_box()
            for count in (50, 12, 21, 47)
        )
        assert max(tn["x"], fn["x"]) < min(fp["x"], tp["x"])
        assert max(tn["y"], fp["y"]) < min(fn["y"], tp["y"])


def test_a_hebrew_card_and_its_chart_labels_fit_a_phone(page, documents):
    page.set_viewport_size({"width": 390, "height": 800})
    page.set_content(documents["he"].html())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    sticking_out = """(labels) => labels.filter((label) => {
      const [text, chart] = [label, label.ownerSVGElement].map((element) => element.getBoundingClientRect());
      return text.left < chart.left - 2 || text.right > chart.right + 2;
    }).map((label) => label.textContent)"""
    assert page.locator("svg text").count() > 50
    assert page.eval_on_selector_all("svg text", sticking_out) == []
