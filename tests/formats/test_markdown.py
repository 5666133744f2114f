import re
from html.parser import HTMLParser

import cmarkgfm
import comrak
import markdown as python_markdown
import numpy as np
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st

from cmreport.card import blocks
from cmreport.formats.markdown import Markdown, document
from cmreport.settings import About
from cmreport.text.spans import Span, Text, user, visible
from cmreport.text.wording import Wording
from tests.core.builders import evaluation_of, matrix_evaluation
from tests.formats import cards

# What GitHub and GitLab act on in any text outside code and links.
ACTED_ON = re.compile(r"[@$]|[#!~%&]\w|:\w+:|\bGH-\d|\b[0-9a-f]{7,40}\b|\{[+-]|\[\[|www\.|://")
MARKDOWN = Markdown(Wording())


def github(text):
    return cmarkgfm.github_flavored_markdown_to_html(
        text, Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    )


def gitlab(text):
    extensions, rendering = comrak.ExtensionOptions(), comrak.RenderOptions()
    for name in ("alerts", "autolink", "footnotes", "math_code", "math_dollars", "shortcodes", "table"):
        setattr(extensions, name, True)
    extensions.strikethrough = extensions.tasklist = extensions.wikilinks_title_before_pipe = True
    rendering.unsafe_ = True
    return comrak.render_markdown(text, extension_options=extensions, render_options=rendering)


def mkdocs(text):
    return python_markdown.markdown(text, extensions=["tables", "fenced_code", "attr_list", "md_in_html"])


engines = pytest.mark.parametrize("engine", [github, gitlab, mkdocs])


class Rendered(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.comments, self.text, self.outside_code = [], [], [], "", ""
        self._in_code = False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self._in_code |= tag == "code"
        self.tags += [] if tag == "code" else [tag]
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_endtag(self, tag):
        self._in_code &= tag != "code"

    def handle_comment(self, data):
        self.comments.append(data)

    def handle_data(self, data):
        self.text += data
        self.outside_code += " " if self._in_code else data


def without_spaces(text):
    return re.sub(r"[\s\u2066-\u2069]", "", text)


def test_the_summary_gives_verdict_gates_numbers_and_matrix():
    page = Rendered(github(cards.covid(name="Screen", require=("recall>=0.98",)).markdown()))
    for expected in ("❌ Screen", "found 47", "The gate failed", "recall>=0.98", "97.9%", "88.9–99.9%"):
        assert expected in page.text
    assert page.tags.count("table") == 3


def test_the_summary_gives_the_change_and_weak_groups():
    text = Rendered(github(cards.everything().markdown())).text
    assert "max-drop accuracy=0.01" in text
    assert "west" in text
    assert " points" in text


def test_the_summary_holds_only_what_sanitisers_keep():
    html = github(cards.everything(link="https://example.com/a_(b)|c").markdown())
    kept = {"h3", "h4", "h5", "p", "strong", "blockquote", "a", "br", "sub", "details", "summary", "ul", "li"}
    assert set(Rendered(html).tags) <= kept | {"table", "thead", "tbody", "tr", "th", "td"}
    assert Rendered(html).links == ["https://example.com/a_%28b%29%7Cc"]


@pytest.mark.parametrize("label", cards.AWKWARD)
def test_labels_stay_text(label):
    plain, awkward = (cards.named_everywhere(text).markdown() for text in ("cat", label))
    assert not re.search(r"^\s*/", awkward, re.MULTILINE), "a line could be a quick action"
    for engine in (github, gitlab, mkdocs):
        expected, page = Rendered(engine(plain)), Rendered(engine(awkward))
        assert page.tags == expected.tags
        assert len(page.comments) == 1
        assert not ACTED_ON.search(page.outside_code)
        shown = without_spaces(visible(label.rstrip("\0")))
        assert without_spaces(page.text).count(shown) >= len(re.findall(r"\bcat\b", expected.text))


@engines
@settings(max_examples=150)
@given(
    label=st.lists(st.sampled_from([*"\\`*_[]()<>|#@:&;!~$/.-+1 a{}=", "www.", "http://", "é"]), min_size=1)
    .map("".join)
    .filter(str.strip),
    strong=st.booleans(),
)
def test_any_label_reads_back_from_a_sentence_and_a_table(engine, label, strong):
    text = Text([Span(label, "user", strong), Span(". So")])
    table = blocks.Table(user("t"), (text, text), ((blocks.Cell(text), blocks.Cell(text)),))
    page = Rendered(engine(MARKDOWN.blocks([blocks.Paragraph(text), table])))
    assert without_spaces(page.text) == without_spaces(f"{text}t{str(text) * 4}")
    assert " ".join(tag for tag in page.tags if tag != "strong") == "p p table thead tr th th tbody tr td td"
    assert not ACTED_ON.search(page.outside_code)


@pytest.mark.parametrize(
    "label", ["sick", "y_true", "Q1: cats & dogs", "Iris-setosa", "v2.1", "-1", "65+", "New York, NY", "नमस्ते"]
)
def test_plain_words_are_not_set_as_code(label):
    assert MARKDOWN.text(user(label)) == label


@engines
def test_bold_needs_no_spaces_around_it(engine):
    text = Text([Span("模型"), Span("“猫”", strong=True), Span("好")])
    assert "<strong>“猫”</strong>" in engine(MARKDOWN.text(text))


def test_the_marker_follows_the_name_alone():
    def marker(made):
        return made.markdown().splitlines()[0]

    first = marker(cards.covid(name="a", model_version="1"))
    assert re.fullmatch(r"<!-- cmreport:[0-9a-f]{12} -->", first)
    assert first == marker(cards.everything(name="a", model_version="2", date="2026-01-01"))
    assert len({first, marker(cards.covid(name="b")), marker(cards.covid())}) == 3


@pytest.mark.parametrize("filler", ["x", "a|", "🐈|", "\u0301"])
def test_a_comment_fits_whatever_the_classes_groups_and_gates(filler):
    labels = np.array([f"{number}{filler * 200}" for number in range(60)])
    random = np.random.default_rng(0)
    actual, guess = labels[random.integers(60, size=(2, 3000))]
    groups = labels[np.arange(3000) % 40]
    predicted = np.where(np.arange(3000) % 40 < 10, guess, actual)
    evaluation = evaluation_of(actual, predicted, groups={filler * 3000: groups}, baseline=guess)
    rules = [f"recall[{label}]>={limit}" for limit in (0, 0.01, 1) for label in labels]
    made = cards.documents(
        evaluation, require=tuple(rules), name=filler * 70_000, link="https://example.com/" + "a" * 70_000
    )
    comment = made.markdown()
    assert len(comment.encode()) < 65_536
    assert "Failed" in comment
    assert "Passed" not in comment
    assert re.search(r"The full card lists \d+ more gates", comment)


def test_a_thousand_classes_give_a_short_comment():
    matrix = np.eye(1000) * 9 + np.eye(1000, k=1)
    assert len(cards.documents(matrix_evaluation(matrix)).markdown()) < 6000


def test_gates_left_out_are_said_to_have_passed_only_if_they_did():
    rules = (*(f"recall>=0.{number:02}" for number in range(45)), "recall>=1")
    comment = cards.covid(require=rules).markdown()
    assert comment.index("Failed") < comment.index("Passed")
    assert "6 more gates passed." in comment


@engines
def test_a_right_to_left_summary_is_wrapped_and_keeps_its_tables(engine, tmp_path):
    comment = cards.covid(require=("recall>=0.98",), **cards.right_to_left(tmp_path)).markdown()
    html = engine(comment)
    assert comment.startswith("<!-- cmreport:")
    assert '<div dir="rtl"' in html
    assert "\u2066<code>recall&gt;=0.98</code>\u2069" in html
    assert Rendered(html).tags.count("table") == 3


@engines
def test_the_whole_card_renders_with_pictures_or_tables(engine):
    about = About(description="Plain *prose*.", details={"Owner": "Risk"})
    card = cards.everything(about=about).card
    as_tables = Rendered(engine(document(card)))
    pictured = Rendered(engine(document(card, {key: f"img/{key} 1.svg" for key in card.figures()})))
    assert as_tables.tags.count("h2") == len(card.sections)
    assert "em" in as_tables.tags
    assert not re.search(r"\*\*|\| ---", as_tables.text)
    assert not as_tables.links
    assert pictured.links == [f"img/{key}%201.svg" for key in card.figures()]
    assert pictured.tags.count("table") < as_tables.tags.count("table")


@engines
@pytest.mark.parametrize(
    "prose",
    [
        "<script>alert(1)</script>",
        "[x](javascript:alert(1))",
        "![x](https://example.com/pixel.png)",
        "```\nnever closed\n\n<b>",
        "# Big\n\nTitle\n===",
        "Title\r===",
        "text\n{: onclick=x }",
        '--8<-- "secret.txt"',
    ],
)
def test_prose_cannot_run_fetch_or_swallow_what_follows(engine, prose):
    html = engine(MARKDOWN.blocks([blocks.Prose(prose), blocks.Heading(user("Next"))]))
    assert not {"script", "img", "b", "h1", "h2"} & set(Rendered(html).tags)
    assert 'href="javascript' not in html
    assert 'onclick="' not in html
    assert "<h3>Next</h3>" in html
