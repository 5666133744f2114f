import re
from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace

import cmreport
from cmreport.api.details import described
from cmreport.charts.palette import LIGHT
from cmreport.core.gates import judge
from cmreport.examples import example
from cmreport.formats.mail.body import html_body
from cmreport.settings import Settings
from tests.core.builders import evaluation_of

MARGIN = 16
MARKUP = '<script>alert(1)</script><img src=x> {{ 7*7 }} & "q"'
ALLOWED_TAGS = (
    "html head meta title style body div table tbody tr td th p h1 h2 h3 a b br code small span strong wbr"
)


def of_labels(labels, scale=1, **options):
    size, random = len(labels), np.random.default_rng(1)
    errors = random.integers(1, 9, (size, size)) * (random.random((size, size)) < 12 / size)
    return cmreport.from_matrix(scale * (errors + 80 * np.eye(size, dtype=int)), labels=labels, **options)


def with_every_section(labels, groups, **options):
    """Failed gates, warnings, a baseline and weak groups."""
    random = np.random.default_rng(1)
    actual, guess, group = (random.integers(0, size, 6000) for size in (len(labels), len(labels), 20))
    predicted = np.where(random.random(6000) < np.where(group < len(groups), 0.6, 0.1), guess, actual)
    names = np.array(labels)
    group_names = np.array([*groups, *["others"] * 20])[group]
    settings = Settings(**options)
    arrays = names[actual], names[predicted]
    results = evaluation_of(*arrays, groups=group_names, baseline=names[actual], settings=settings)
    results = described(results, settings, [], [])
    return cmreport.Report(replace(results, gates=judge(results, settings)), settings)


def largest():
    """Each of these characters takes five bytes in HTML."""
    labels = [f"א{position}" + "'" * 400 for position in range(10)]
    rules = tuple(f"recall[{label}]>=0.{limit}" for limit in range(90, 99) for label in labels)
    name = "'" * 9000
    return with_every_section(
        labels, labels[:7], name=name, model_version=name, baseline_name=name, require=rules
    )


REPORTS = {
    "two": lambda: example("covid", link="https://example.org/?a=1&b=2"),
    "everything": lambda: with_every_section(
        ["fraud", "fine"], ["north"], require=("accuracy>=0.99",), baseline_name="last_week_production_model"
    ),
    "ten": lambda: of_labels([f"automobile {x}" for x in range(10)], scale=100),
    "ten, in millions": lambda: of_labels([f"automobile {x}" for x in range(10)], scale=100_000),
    "thousand": lambda: of_labels([f"n{x:08}" for x in range(1000)]),
    "long": lambda: of_labels([f"{'Wide_' * 40}{x}" for x in range(4)], name="W" * 99),
    "markup": lambda: of_labels([MARKUP, "b"], name=MARKUP, positive=MARKUP),
    "never flagged": lambda: cmreport.from_matrix([[9, 0], [3, 0]], labels=["a", "b"], positive="b"),
    "weighted": lambda: cmreport.evaluate(list("abcdefgh"), list("abcdefga"), weights=np.arange(1, 9) / 3),
    "largest": largest,
}


def body_of(report):
    return html_body(report.documents.summary, report.results.model.link, "model-card.html")


@cache
def body(name):
    return body_of(REPORTS[name]())


@pytest.fixture(scope="module")
def phone(browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    yield page
    page.close()


def matrix_rows(page):
    return page.eval_on_selector_all(
        "table:has(> * > * > [scope=colgroup]) tr",
        r"rows => rows.map(row => [...row.cells].map(cell => cell.innerText.split('\n')[0]))",
    )


@pytest.mark.parametrize("name", REPORTS)
def test_it_is_small_and_uses_only_what_mail_programs_keep(name):
    html = body(name)
    assert len(html.encode()) < 80_000
    assert set(re.findall(r"<(\w+)", re.sub(r'"[^"<]*<[^"]*"(?=[ >])', "", html))) <= set(
        ALLOWED_TAGS.split()
    )
    assert not re.search(r"data:|var\(|url\(|display: ?(flex|grid)|[\u2066-\u2069]", html)
    assert re.search('<h1 style="[^"]*font-size', html)


@pytest.mark.parametrize("name", [name for name in REPORTS if name != "largest"])
def test_nothing_is_wider_than_a_phone(phone, name):
    phone.set_content(body(name))
    edges = phone.eval_on_selector_all("table table", "all => all.map(x => x.getBoundingClientRect().right)")
    assert max(edges) <= 390 - MARGIN


def test_the_matrix_is_a_coloured_table_with_actual_classes_on_its_rows(phone):
    phone.set_content(body("two"))
    assert matrix_rows(phone)[2:] == [["healthy", "50", "2"], ["sick", "1", "47"]]
    colours = phone.eval_on_selector_all("[scope=row] ~ td", "cells => cells.map(cell => cell.bgColor)")
    tones = [next(name for name in LIGHT if LIGHT[name] == colour).split("-")[0] for colour in colours]
    assert tones == ["good", "bad", "bad", "good"]
    assert phone.get_attribute("a", "href") == "https://example.org/?a=1&b=2"


def test_names_that_do_not_fit_get_letters_and_stay_distinct(phone):
    phone.set_content(body("long"))
    _, head, *rows = matrix_rows(phone)
    assert head[1:] == [row[1] for row in rows] == list("ABCD")
    assert len({row[0] for row in rows}) == 4


@pytest.mark.parametrize(("name", "pattern"), [("ten", r"8,\d00"), ("ten, in millions", r"\d\d\.\d%")])
def test_a_dense_matrix_shows_counts_until_they_are_too_long(phone, name, pattern):
    phone.set_content(body(name))
    assert re.fullmatch(pattern, matrix_rows(phone)[2][2])
    assert ("Percentages are shares" in body(name)) == pattern.endswith("%")


def test_a_part_of_the_matrix_says_what_is_left_out():
    assert re.search(r"Shown are \d of the 1,000 classes", body("thousand"))


def test_failed_gates_come_first_and_the_rest_are_counted():
    html = body_of(example("covid", require=[f"recall>=0.{limit}" for limit in range(80, 100)]))
    assert re.findall("Failed|Passed", html) == ["Failed"] * 2 + ["Passed"] * 6
    assert "12 more gates passed" in html


def test_markup_stays_text(phone):
    phone.set_content(body("markup"))
    assert phone.inner_text("h1") == MARKUP
    assert phone.locator("script, img").count() == 0


def test_right_to_left_survives_without_the_outer_elements_but_spares_the_matrix(phone, tmp_path):
    (tmp_path / "he.toml").write_text('[page]\nkicker = "כרטיס מודל"\n', "utf-8")
    html = body_of(example("covid", lang="he", wording=tmp_path / "he.toml"))
    # Web mail keeps only what is inside the body.
    phone.set_content(html[html.index("<body") :])
    assert phone.eval_on_selector("h1", "title => getComputedStyle(title).direction") == "rtl"
    lefts = phone.eval_on_selector_all(
        "[scope=row] ~ td", "x => x.map(cell => cell.getBoundingClientRect().x)"
    )
    assert lefts[0] < lefts[1]
    assert re.search(r'<span dir="ltr">\d+\.\d–\d+\.\d%</span>', html)
