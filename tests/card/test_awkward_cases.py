import re
from email import message_from_bytes, policy
from xml.etree import ElementTree

import pytest

import cmreport
from tests.awkward import CASES, awkward, text_of

# What a sentence shows when its numbers did not fit it.
SLIPS = re.compile(
    r"\{\w+\}|\bnan\b|\binf\b|\bNone\b(?!:)|(?<!c)\*\*(?!c)|  \.|“”|\b[Aa]ll [01] "
    r"|(?<![\d,.])1 (cases|classes|groups|rows|misses)\b"
    r"|\b0 (cases|classes|groups|rows)\b|undefined of |−0\.0+\b(?!\.?\d)"
)


@pytest.mark.parametrize("lang", ["en", "he"])
@pytest.mark.parametrize("case", CASES)
def test_every_format_is_written_and_is_the_same_from_saved_results(case, lang, tmp_path):
    report = awkward(case, lang)
    names = ["card.html", "summary.md", "results.json", "junit.xml", "badge.svg", "summary.eml"]
    report.save(*(tmp_path / name for name in names))
    again = cmreport.load(tmp_path / "results.json")
    assert again.to_json() == report.to_json()
    assert again.documents.card.sections == report.documents.card.sections
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().tag == "testsuites"
    assert ElementTree.parse(tmp_path / "badge.svg").getroot().tag.endswith("svg")
    assert message_from_bytes((tmp_path / "summary.eml").read_bytes(), policy=policy.default)["Subject"]
    assert "NaN" not in (tmp_path / "card.html").read_text().partition("<script>")[0]


@pytest.mark.parametrize("case", CASES)
def test_no_sentence_slips(case):
    text = text_of(awkward(case))
    assert [text[max(0, slip.start() - 40) : slip.end() + 40] for slip in SLIPS.finditer(text)] == []


@pytest.mark.parametrize(
    ("case", "sentence"),
    [
        ("one row", "The model found the only “sick” case. The test data holds no other kind of case"),
        ("one wrong row", "It wrongly flagged the only “well” case."),
        (
            "two rows",
            "The model missed the only “sick” case. It rightly left the only “well” case unflagged.",
        ),
        ("one class", "Every test case is “cat”"),
        (
            "no positives",
            "The test data holds no “sick” case, so it cannot show whether the model finds them.",
        ),
        (
            "all right",
            "The model found all 20 “sick” cases. It raised no false alarm on the 30 “well” cases.",
        ),
        ("all wrong", "The model missed all 20 “sick” cases. It wrongly flagged 30 of 30 “well” cases."),
        ("all wrong", "Always answering “well” would be right on 60.0% of cases. The model is right on 0%."),
        ("never predicted", "The model never predicted this class, so there is nothing to measure."),
        ("never predicted", "It is undefined for “sick”, which counts as 0 in this average."),
        ("never predicted", "It is 90.0% wherever it is defined."),
        ("no positives", "Accuracy is 95.0% for both."),
        ("all right", "That is the threshold in use, so this test gives no reason to move it."),
        ("weights", "Counting by weight, the model found"),
        ("extreme imbalance", "Accuracy: 99.996%"),
        ("no positive class", "It recognised 18 of 27 “a” cases. It recognised 18 of 18 “b” cases."),
    ],
)
def test_the_card_says_what_is_true(case, sentence):
    assert sentence in text_of(awkward(case))


def test_weights_are_never_called_cases():
    report = awkward("weights")
    found = report.results.classes[1].outcomes.tp
    assert found != 30
    assert not re.search(rf"\b{found:g} (of \S+ )?(“sick” )?cases", text_of(report))
