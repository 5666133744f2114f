import numpy as np
import pytest

from cmreport.errors import InputError
from cmreport.inputs.spelling import common_names, natural_order, spelling
from cmreport.settings import Settings


@pytest.mark.parametrize(
    ("values", "name"),
    [
        ([1, 1.0, np.float32(1), "1.0", " 1 ", "+1", "1.000000000000000000e+00"], "1"),
        ([0, -0.0, "-0.0"], "0"),
        (["café", "cafe\u0301", "\u00a0café\u200f", "café".encode()], "café"),
        ([None, float("nan"), "", " \t", "\u200b"], None),
    ],
)
def test_spellings_of_one_name(values, name):
    assert {spelling(value) for value in values} == {name}


@pytest.mark.parametrize("code", ["01", "1.10", "1e3", "9007199254740993", "NA"])
def test_codes_keep_their_spelling(code):
    assert spelling(code) == code


def test_natural_order():
    names = ["-2", "1.5", "2", "10", "a2", "A10", "b"]
    assert sorted(names[3:] + names[:3], key=natural_order) == names


def test_truth_values_join_digits():
    assert common_names(["TRUE", "1", "false"], Settings()) == {"TRUE": "1", "1": "1", "false": "0"}
    assert set(common_names(["TRUE", "true", "false"], Settings()).values()) == {"True", "False"}


def test_case_must_be_settled():
    with pytest.raises(InputError, match="--ignore-case"):
        common_names(["Spam", "spam"], Settings())
    assert set(common_names(["Spam", "spam"], Settings(ignore_case=True)).values()) == {"spam"}
    assert set(common_names(["Spam", "spam"], Settings(match_case=True)).values()) == {"Spam", "spam"}
