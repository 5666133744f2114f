from xml.etree import ElementTree

import pytest

from cmreport.formats.badge import COLOURS
from tests.formats import cards

SPARE_PIXELS = """() => [...document.querySelectorAll('text')].map((text, position) => {
  const room = document.querySelectorAll('g rect')[position].getBBox().width
  return room - text.getBBox().width
})"""


def words(made):
    return [text.text for text in ElementTree.fromstring(made.badge()).findall(".//{*}text")]


def test_a_badge_gives_the_leading_number():
    assert words(cards.covid()) == ["F1 score", "96.9%"]


@pytest.mark.parametrize(
    ("rule", "status", "said"),
    [
        ("accuracy>=0.9", "pass", "gates passed"),
        ("recall>=0.5", "fail", "gate failed"),
        ("precision>=0.5", "inconclusive", "gate inconclusive"),
    ],
)
def test_gates_show_in_words_and_colour(rule, status, said):
    made = cards.three_verdicts(require=(rule,))
    assert words(made)[2:] == ["no more accurate than guessing", said]
    assert ElementTree.fromstring(made.badge()).findall(".//{*}rect")[-1].get("fill") == COLOURS[status]


def test_a_name_stays_text():
    badge = ElementTree.fromstring(cards.covid(name='"><script>\x01').badge())
    assert badge.find("{*}title").text.startswith('"><script>\\x01')
    assert badge.find(".//{*}script") is None


def test_a_right_to_left_badge_starts_on_the_right(tmp_path):
    assert "96.9" in words(cards.covid(**cards.right_to_left(tmp_path)))[0]


def test_the_words_fit_their_boxes(browser):
    page = browser.new_page()
    for made in (cards.covid(require=("recall>0",)), cards.three_verdicts()):
        page.set_content(made.badge())
        assert all(4 < spare < 40 for spare in page.evaluate(SPARE_PIXELS))
    page.close()
