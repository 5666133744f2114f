from hypothesis import given
from hypothesis import strategies as st

from cmreport.text.spans import Span, Text, directed_as, in_formula, joined, number, user, visible

DIRECTION_CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def sentence(label):
    return joined([Text([Span("of")]), user(label), number("−3")])


def test_english_text_gets_marks_only_around_a_right_to_left_label():
    assert sentence("cat").plain() == "of cat −3"
    assert sentence("חתול").plain() == "of \u2068חתול\u2069 −3"


def test_right_to_left_text_isolates_every_label_and_number():
    assert sentence("cat").plain(True) == "\u2067of \u2068cat\u2069 \u2066−3\u2069\u2069"
    assert Text().plain(True) == ""


@given(st.text(st.sampled_from([*DIRECTION_CONTROLS, *"aא \n\r\x1b\u2028"])))
def test_a_label_cannot_turn_or_break_the_text_around_it(label):
    assert str(user(label)).isprintable()


def test_what_is_invisible_is_spelt_out_except_joiners():
    assert visible("a\u202eb\n") == "a\\u202eb\\n"
    assert visible("می\u200cخواهم") == "می\u200cخواهم"


def test_joining_skips_what_is_empty():
    assert str(joined([Text(), user("a"), Text(), user("b")], " · ")) == "a · b"


def test_each_right_to_left_phrase_of_a_formula_is_isolated():
    assert in_formula("TP + FN") == "TP + FN"
    assert in_formula("(אב גד − הו)²") == "(\u2067אב גד\u2069 − \u2067הו\u2069)²"


def test_a_line_of_a_label_is_marked_only_where_it_would_turn():
    assert directed_as("מחלה type 2 קשה", "type 2 קשה") == "\u200ftype 2 קשה"
    assert directed_as("type 2 מחלה B", "מחלה B") == "\u200eמחלה B"
    assert directed_as("מחלה קשה", "קשה") == "קשה"
