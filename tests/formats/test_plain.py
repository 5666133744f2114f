import pytest

from cmreport.api.report import Report
from cmreport.card.blocks import Cell, Table
from cmreport.formats.plain import Plain, card_text, columns_taken, wrapped
from cmreport.settings import About
from cmreport.text.spans import number, user
from cmreport.text.wording import Wording
from tests.formats import cards


def table(*labels):
    rows = tuple((Cell(user(label)), Cell(number(str(10**power)))) for power, label in enumerate(labels))
    return Table(user("Title"), (user("Class"), user("Cases")), rows)


def test_columns_align_whatever_the_script():
    lines = Plain(Wording()).block(table("猫猫猫", "e\u0301", "cat")).splitlines()
    assert lines[2:] == [
        "Class   Cases",
        "-------------",
        "猫猫猫      1",
        "e\u0301          10",
        "cat       100",
    ]


def test_a_table_too_wide_to_read_becomes_a_list():
    assert Plain(Wording()).block(table("x" * 110)).endswith("\n  - Cases: 1")


def test_lines_wrap_at_spaces_under_their_first_word():
    assert wrapped("one 猫猫 three", 9, "- ") == ["- one", "  猫猫", "  three"]


def test_the_whole_card_has_every_section_and_the_link():
    card = cards.everything(about=About(description="Bell \x07\nand more")).card
    text = card_text(card, "https://example.com/card")
    assert all(f"\n{section.title}\n-" in text for section in card.sections)
    assert "TP / (TP + FN)" in text
    assert "Bell \\x07\nand more" in text
    assert "\nhttps://example.com/card\n" in text
    assert max(map(columns_taken, text.splitlines())) <= 110


@pytest.mark.parametrize("label", ["two\nlines", "\x1b[31mred", "\u202eevil"])
def test_control_characters_are_spelt_out(label):
    text = card_text(cards.named_everywhere(label).summary)
    assert label not in text
    assert ascii(label)[1:-1] in text


def test_direction_marks_close_on_their_own_line(tmp_path):
    text = card_text(cards.everything(**cards.right_to_left(tmp_path)).summary)
    assert "\u2067" in text
    for line in text.splitlines():
        assert sum(map(line.count, "\u2066\u2067\u2068")) == line.count("\u2069")


def test_an_assertion_names_the_gates_that_did_not_pass():
    made = cards.three_verdicts()
    with pytest.raises(AssertionError) as failure:
        Report(made.results, made.settings).assert_passed()
    lines = str(failure.value).splitlines()
    assert lines[:2] == ["1 of 3 gates failed", "- Failed: recall>=0.5"]
    assert "at least 50%" in lines[2]
    assert lines[3] == "- Inconclusive: precision>=0.5"
    assert len(lines) == 5
