import re

import click
import markdown
import pytest
from msgspec.structs import replace

from cmreport.core.results import Model
from cmreport.core.storage import encode
from cmreport.settings import Settings
from tests.core.builders import COVID, covid, matrix_evaluation


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results.json").write_bytes(encode(replace(covid(), model=Model("Screening"))))
    return tmp_path


def convert(text, *others):
    converter = markdown.Markdown(extensions=["cmreport", "toc", *others])
    return converter.convert(text), converter.toc_tokens


def outline(tokens):
    return [
        item for token in tokens for item in [(token["level"], token["name"]), *outline(token["children"])]
    ]


def test_a_card_alone_gives_the_page_its_title():
    html, contents = convert("!cmreport results.json")
    assert outline(contents)[:2] == [(1, "Screening"), (2, "Verdict")]
    assert "<svg" in html and "97.9%" in html


def test_cards_nest_under_the_heading_before_them_and_share_no_id():
    html, contents = convert("# Page\n\n## Part\n\n!cmreport results.json\n\n!cmreport results.json")
    assert [level for level, name in outline(contents) if name == "Screening"] == [3, 3]
    assert '<h5 class="cmr-h3"' in html
    ids = re.findall(r' id="([^"]*)"', html)
    assert len(ids) == len(set(ids)) > 10
    assert html.count("<link") == html.count("<script") == 1


def test_sections_come_in_the_order_asked_for():
    html, contents = convert("# Page\nbefore\n!cmreport example:iris method, key-numbers\nafter")
    assert re.findall(r"cmr-section cmr-of-([\w-]+)", html) == ["method", "key-numbers"]
    assert [level for level, _ in outline(contents)] == [1, 2, 2]
    assert "<p>before</p>" in html and html.endswith("<p>after</p>")


def test_headings_can_be_moved_or_left_out():
    assert outline(convert("!cmreport results.json key-numbers level=4")[1]) == [(4, "Key numbers")]
    assert convert("!cmreport results.json key-numbers headings=no")[1] == []


def test_a_path_may_hold_spaces(folder):
    (folder / "results.json").rename(folder / "my results.json")
    assert "97.9%" in convert('!cmreport "my results.json" key-numbers')[0]


@pytest.mark.parametrize("text", ["    !cmreport a.json", "```\n!cmreport a.json\n```", "Use `!cmreport a`."])
def test_the_line_can_be_shown_as_code(text):
    assert "!cmreport a" in convert(text, "fenced_code")[0]


def test_names_and_labels_stay_text(folder):
    nasty = "<img src=x> *a* [b](c) {: onclick=d }"
    evaluation = matrix_evaluation(COVID, ("<h2>x</h2>", nasty), nasty, Settings())
    (folder / "results.json").write_bytes(encode(replace(evaluation, model=Model(nasty))))
    html, contents = convert("!cmreport results.json", "attr_list", "smarty")
    assert not re.search(r'<img|<em>|href="c"|onclick="|<h2>', html)
    assert contents[0]["name"] == "&lt;img src=x&gt; *a* [b](c) {: onclick=d }"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Name a results file"),
        ("gone.json", "There is no file at .*gone.json"),
        ("results.json matrx", "Did you mean 'matrix'"),
        ("results.json groups", "no section 'groups'.*It has 'verdict'"),
        ("results.json level=9", "from 1 to 6"),
        ("results.json colour=red", "no option 'colour'"),
        ("example:mnist", "Choose from 'fraud'"),
        ('"results.json', "No closing quotation"),
    ],
)
def test_mistakes_stop_the_build(line, message):
    with pytest.raises(click.ClickException, match=message):
        convert(f"!cmreport {line}")
