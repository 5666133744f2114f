"""A card as Jenkins serves it."""

from urllib.parse import quote

import pytest

from cmreport.api.report import Report
from tests import serving
from tests.formats import cards

JENKINS_POLICY = "sandbox allow-same-origin; default-src 'none'; img-src 'self'; style-src 'self';"
LOOKS = """() => [...document.querySelectorAll('h1, h2, .cmr-tiles li, .cmr-status, .cmr-chart svg, td')].map(
  element => {
    const style = getComputedStyle(element)
    return [style.fontFamily, style.fontSize, style.color, style.backgroundColor, style.display]
  })"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("artifacts")
    with serving.served(folder, JENKINS_POLICY) as host:
        yield folder, f"{host}/"


@pytest.fixture(scope="module")
def report():
    made = cards.covid(require=("recall>=0.98",))
    return Report(made.results, made.settings)


def looks(browser, address):
    page = browser.new_page()
    page.goto(address)
    found = page.evaluate(LOOKS)
    page.close()
    return found


@pytest.fixture(scope="module")
def intended(browser, served, report):
    path = served[0] / "standalone.html"
    report.save(path)
    return looks(browser, path.as_uri())


def test_the_policy_blocks_a_standalone_cards_styles(browser, served, intended):
    assert looks(browser, served[1] + "standalone.html") != intended


@pytest.mark.parametrize("name", ["card.html", "build #7/my card #2.html", "50% é&a.html"])
def test_with_a_sibling_stylesheet_the_card_looks_as_intended(browser, served, report, intended, name):
    folder, address = served
    report.save(folder / name, separate_css=True)
    assert looks(browser, address + quote(name)) == intended
