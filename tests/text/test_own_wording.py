"""A user rewords a sentence, or adds a language, with one file."""

import random
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from cmreport.card.build import build_card
from cmreport.cli.commands import cmreport
from cmreport.core.results import Model
from cmreport.errors import InputError
from cmreport.formats.plain import card_text
from cmreport.text.catalogue import FOLDER
from cmreport.text.wording import Wording
from tests.core.builders import covid


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def demo(toml, *options, encoding="utf-8"):
    Path("own.toml").write_text(toml, encoding)
    return CliRunner().invoke(cmreport, ["demo", "covid", "--wording", "own.toml", *options])


def test_one_sentence_is_reworded_and_the_rest_stay():
    toml = '[verdict]\r\nfound = "We caught {tp} <b>of</b> {positives}."\r\n'
    assert demo(toml, "-o", "card.html", encoding="utf-8-sig").exit_code == 0
    page = Path("card.html").read_text("utf-8")
    assert "We caught 47 &lt;b&gt;of&lt;/b&gt; 48." in page
    assert "wrongly flagged 2" in page


def test_hebrew_can_be_reworded_too():
    assert demo('metric.recall.name = "כיסוי (Recall)"', "--lang", "he-IL", "-o", "card.md").exit_code == 0
    summary = Path("card.md").read_text("utf-8")
    assert "כיסוי (Recall)" in summary and "דיוק חיובי (Precision)" in summary


def test_a_new_language_brings_its_numbers_and_falls_back_on_english():
    assert demo('page.kicker = "Fiche du modèle"', "--lang", "fr", "-o", "card.html").exit_code == 0
    page = Path("card.html").read_text("utf-8")
    assert '<html lang="fr" dir="ltr">' in page
    assert "Fiche du modèle" in page and "97,9%" in page and "Key numbers" in page


def test_a_new_language_brings_its_direction():
    assert demo('page.kicker = "بطاقة النموذج"', "--lang", "ar", "-o", "card.html").exit_code == 0
    assert '<html lang="ar" dir="rtl">' in Path("card.html").read_text("utf-8")


def test_a_bad_file_is_refused_before_anything_is_written():
    result = demo('page.kiker = "x"', "-o", "card.html")
    assert result.exit_code == 2
    assert "own.toml" in result.output and "page.kicker" in result.output
    assert not Path("card.html").exists()


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ("page.kicker = Model", r"not valid TOML.*line 1"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="nested without end"),
        ('page.kiker = "x"', r"no message 'page.kiker'. Did you mean 'page.kicker'\?"),
        ("page.kicker = 3", "page.kicker must be a sentence"),
        ('page.kicker = "{name}"', "no placeholder 'name'. It has no placeholders"),
        ('page.cases = "{count} cases"', "no placeholder 'count'. It can use 'rows'"),
        ('page.cases = "{ rows } cases"', "has a brace"),
        ('page.cases = "{rows.__class__}"', "has a brace"),
        ('page.cases = "**{rows} cases"', "does not close it"),
        ('page.kicker = """a\nb"""', "line break"),
        ('page.cases = { by = "rows", one = "x" }', "page.cases needs a form named 'other'"),
        ('page.cases = { by = "rows", other = { one = "x" } }', "needs a form named 'other'"),
        ('page.cases = { by = "rows", single = "x", other = "y" }', "has no form 'single'"),
        ('page.cases = { one = "x", other = "y" }', "needs 'by'"),
        ('page.cases = { by = "count", other = "y" }', "cannot choose its form by 'count'"),
        ('page.cases = { by = [], other = "y" }', "cannot choose its form"),
        ('format.date = "ddddd"', "not a date pattern"),
        ('format.date = "HH:mm"', "not a date pattern"),
    ],
)
def test_a_mistake_is_named(toml, complaint):
    Path("own.toml").write_text(toml, "utf-8")
    with pytest.raises(InputError, match=complaint):
        Wording("en", "own.toml").date("2026-03-05")


def test_an_unreadable_file_is_named():
    with pytest.raises(InputError, match=r"cannot read own\.toml"):
        Wording("en", "own.toml")
    Path("own.toml").write_text('page.kicker = "כרטיס"', "cp1255")
    with pytest.raises(InputError, match="Save it as UTF-8"):
        Wording("en", "own.toml")


def test_a_damaged_catalogue_gives_a_card_or_a_message():
    chance = random.Random(0)
    lines = (FOLDER / "en.toml").read_text("utf-8").split("\n\n")
    pieces = [
        "",
        "{",
        "}",
        "**",
        '"',
        "{label}",
        "{value}",
        "other",
        "by",
        " = ",
        " ÷ ",
        "[",
        "\\n",
        "1",
        "'",
    ]
    evaluation = replace(covid(), model=Model(date="2026-03-05"))
    refused = []
    for _ in range(300):
        toml = chance.choice(lines)
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(toml) + 1)
            toml = toml[:at] + chance.choice(pieces) + toml[at + chance.choice([0, 1, 8]) :]
        Path("own.toml").write_text(toml, "utf-8")
        try:
            assert "97.9%" in card_text(build_card(evaluation, "own.toml"))
        except InputError as error:
            refused.append(str(error))
    assert 50 < len(refused) < 250
    assert all("own.toml" in message or "format.date" in message for message in refused)
