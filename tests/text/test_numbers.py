import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cmreport.text.catalogue import FOLDER
from cmreport.text.numbers import Numbers
from cmreport.text.wording import Wording

ENGLISH = Wording("en").numbers


def read(text):
    return float(str(text).replace("−", "-").replace(",", "").rstrip("%"))


@pytest.mark.parametrize(
    ("share", "expected"),
    [(0, "0%"), (1, "100%"), (0.97, "97.0%"), (0.9996, "99.96%"), (1e-6, "0.0001%"), (47 / 48, "97.9%")],
)
def test_percent(share, expected):
    assert str(ENGLISH.percent(share)) == expected


@given(st.integers(1, 10**11), st.integers(1, 10**11))
@example(1, 10**11)
@example(10**11, 1)
def test_some_cases_never_read_as_none_or_all(some, rest):
    share = some / (some + rest)
    assert 0 < read(ENGLISH.percent(share)) < 100
    assert read(ENGLISH.percent(share)) == pytest.approx(100 * share, abs=0.05001)
    assert 0 < read(ENGLISH.decimal(share)) < 1


@given(st.floats(1e-13, 1 - 1e-13))
def test_nor_does_any_share_of_weights(share):
    assert 0 < read(ENGLISH.percent(share)) < 100


@given(st.integers(0, 10**9), st.integers(1, 10**6))
def test_a_value_never_reads_as_the_limit_that_it_misses(billionths, gap):
    value, limit = billionths / 10**9, (billionths + gap) / 10**9
    assert read(ENGLISH.percent(value, [limit])) != read(ENGLISH.exact_percent(limit))


def test_the_ends_of_a_narrow_range_differ():
    assert str(ENGLISH.percent_range(0.99781, 0.99842)) == "99.78–99.84%"
    assert str(ENGLISH.percent_range(0, 0.168)) == "0–16.8%"
    assert str(ENGLISH.decimal_range(0.50001, 0.50004)) == "0.50001–0.50004"


@pytest.mark.parametrize(
    ("value", "expected"), [(1.94, "+1.9"), (-4, "−4.0"), (-0.004, "−0.004"), (-0.0, "0.0"), (1e-15, "0.0")]
)
def test_a_change_shows_its_sign_and_never_reads_as_none(value, expected):
    assert str(ENGLISH.signed(value, 1)) == expected


def test_amounts_and_chosen_numbers():
    amounts = [str(ENGLISH.amount(value)) for value in (1234567, 1234.6, 12.345, 0.00012345)]
    assert amounts == ["1,234,567", "1,235", "12.3", "0.000123"]
    assert str(ENGLISH.exact(0.1987)) == "0.1987"
    assert str(ENGLISH.exact_percent(0.07)) == "7%"


@pytest.mark.parametrize(
    ("p", "expected"), [(1e-9, "p < 0.001"), (0.25, "p = 0.250"), (0.0499, "p = 0.0499")]
)
def test_a_p_value_is_one_unbroken_piece(p, expected):
    (span,) = ENGLISH.probability(p)
    assert span.text == expected.replace(" ", "\N{NO-BREAK SPACE}")


@pytest.mark.parametrize(
    ("lang", "expected"), [("he", "−1,234.5"), ("de", "−1.234,5"), ("fr", "−1\u202f234,5")]
)
def test_symbols_follow_the_language(lang, expected):
    assert str(Wording(lang, own_file=str(FOLDER / "en.toml")).numbers.exact(-1234.5)) == expected


def test_a_limit_a_hair_from_the_end_is_shown_there():
    numbers = Numbers(".", ",")
    assert str(numbers.decimal_range(0.702, 0.999999999)) == "0.702–1.000"
    assert str(numbers.percent_range(0.99999, 0.999999)) == "99.999–99.9999%"
