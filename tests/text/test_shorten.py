import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cmreport.text.shorten import shortened, width
from cmreport.text.spans import reads_right_to_left

PIECES = ["a", "b", "W", " ", "…", " #2", "1", "猫", "א", "שָׁ", "e\u0301", "é", "x" * 30, "ב" * 30]
labels = st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join)


@given(st.lists(labels, min_size=2, max_size=12, unique=True), st.integers(8, 40))
@example(["a", "a ", "a #2"], 20)
@example(["é", "e\u0301"], 20)
def test_labels_fit_and_no_two_look_the_same(labels, most):
    short = shortened(labels, most)
    assert len({" ".join(unicodedata.normalize("NFC", text).split()) for text in short}) == len(labels)
    assert all(width(text) <= most for text in short)


def test_labels_that_fit_are_unchanged():
    labels = ["cat", "Cat", "כחול ירוק", "ירוק כחול", "סוכרת type 2"]
    assert shortened(labels, 20) == labels


def test_the_part_that_differs_is_kept():
    labels = [f"a long shared beginning {middle} and a long shared ending" for middle in ("north", "south")]
    north, south = shortened(labels, 20)
    assert "north" in north and "south" in south


def test_two_scripts_in_either_order_are_drawn_alike_and_so_are_numbered():
    assert shortened(["type א", "א type"], 20) == ["type א #1", "א type #2"]


@pytest.mark.parametrize(
    ("shape", "right_to_left"),
    [("דלקת ריאות חיידקית type {} of the lower lobe", True), ("Bacterial pneumonia מסוג {} של האונה", False)],
)
def test_a_shortened_label_runs_the_way_that_the_whole_does(shape, right_to_left):
    short = shortened([shape.format(kind) for kind in (1, 2)], 16)
    assert "1" in short[0] and "2" in short[1]
    assert [*map(reads_right_to_left, short)] == [right_to_left] * 2


@pytest.mark.parametrize("most", range(8, 16))
def test_vowel_points_stay_with_their_letters(most):
    (short,) = shortened(["שָׁלוֹם" * 9], most)
    assert not unicodedata.combining(short.split("…")[1][0])
