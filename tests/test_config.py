import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cmreport
from cmreport.config import checked, options, read_config
from cmreport.errors import InputError
from cmreport.settings import About
from tests.caps import capped, result_or_message


def config_of(tmp_path, text):
    (tmp_path / "cmreport.toml").write_bytes(text.encode() if isinstance(text, str) else text)
    return read_config(tmp_path / "cmreport.toml")


def test_values_may_be_typed_as_people_type_them(tmp_path):
    text = """\ufeffmodel-version = 1.10\r\npositive = 1\r\nby = "site"\r\nlabels = "a, b"\r
        date = 2026-03-31\ncost_fn = 5\nfrom = "ml@example.org"
        max_drop = { accuracy = 0.01 }\n[about.details]\nTrees = 300"""
    assert config_of(tmp_path, text) == {
        "model_version": "1.10",
        "positive": "1",
        "by": ("site",),
        "labels": ("a", "b"),
        "date": "2026-03-31",
        "cost_fn": 5.0,
        "sender": "ml@example.org",
        "max_drop": ("accuracy=0.01",),
        "about": About(details={"Trees": "300"}),
    }


def test_paths_are_relative_to_the_file(tmp_path):
    found = config_of(tmp_path, 'baseline = "old.json"\noutput = "card.html"')
    assert found == {"baseline": str(tmp_path / "old.json"), "output": (str(tmp_path / "card.html"),)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("postive = 1", "Did you mean 'positive'"),
        ('caveats = "x"', r"belongs under \[about\]"),
        ('[about]\npositive = "x"', "above the first"),
        ('[about]\nmax-drop = "f1=0.01"', "above the first"),
        ('[about]\ncaveat = "x"', "Did you mean 'caveats'"),
        ('[class_names]\n0 = "no"\npositive = "1"\nrequire = ["recall>=0.9"]', "above the first"),
        ('[about.details]\nrequire = "recall>=0.9"', "above the first"),
        ('priority = "recal"', "Choose from"),
        ("min_group = 0", "min_group cannot be"),
        ("name = Fraud", "double quotes"),
        (b'name = "caf\xe9"', "UTF-8"),
    ],
)
def test_a_mistake_names_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        config_of(tmp_path, text)


TOO_LARGE = {
    "tables": "[about" + ".details" * 2000 + "]",
    "lists": "name = " + "[" * 2000 + "]" * 2000,
    "exponent": "threshold = 1e" + "9" * 30,
    "float": "cost_fn = " + "9" * 400,
    "digits": "rows = 0x" + "f" * 5000,
    "label": f'labels = "{"x" * 2_100_000}"',
}


@pytest.mark.parametrize("text", TOO_LARGE.values(), ids=TOO_LARGE)
def test_an_enormous_value_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"cmreport\.toml"), capped():
        config_of(tmp_path, text)


def test_a_key_with_a_line_break_is_named_on_one_line(tmp_path):
    with pytest.raises(InputError, match=r"unknown field a\\nb"):
        config_of(tmp_path, '[[about.sections]]\n"a\\nb" = 1')


def jumbled_config(chance):
    text = (Path(__file__).parent / "manual/releases/0.1.0/cmreport.toml").read_text("utf-8")
    pieces = [
        *"[]{}\"'=.,#\\\n\0 1-_",
        "",
        "inf",
        "1e999",
        "true",
        "2026-02-30",
        "\\u0000",
        "[about]\n",
        '"""',
    ]
    for _ in range(chance.randint(1, 3)):
        at = chance.randint(0, len(text))
        text = text[:at] + chance.choice(pieces) + text[at + chance.choice([0, 1, 8]) :]
    return text


def test_any_file_gives_options_or_a_clear_error(tmp_path):
    chance, read = random.Random(0), 0
    for _ in range(500):
        with result_or_message():
            read += bool(config_of(tmp_path, jumbled_config(chance)))
    assert read > 20


SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.dates(),
    st.text(st.characters(), max_size=8),
    st.sampled_from(["0", "1", "recall", "he", "f1>=0.5", ""]),
)
KEYS = st.sampled_from([*About.__struct_fields__, "title", "text", "0", "1", "accuracy"])
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=600)
@given(
    st.dictionaries(
        st.sampled_from(sorted(options().keys() - {"baseline", "wording", "templates"})), VALUES, max_size=2
    )
)
def test_any_options_give_a_report_or_a_clear_error(chosen):
    with result_or_message():
        checked(chosen)
        report = cmreport.from_matrix([[5, 1], [2, 7]], **chosen)
        assert report.results.n == 15
        assert report.to_json()
        assert report.to_markdown().encode()
