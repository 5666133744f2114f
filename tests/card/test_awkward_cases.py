import re
from email import message_from_bytes, policy
from xml.etree import ElementTree

import numpy as np
import pytest

import cmreport
from cmreport.formats.plain import card_text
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
        ("never predicted", "The model never predicted “sick”, so there is nothing to measure."),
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


def test_the_sections_on_scores_speak_only_of_rows_that_have_one():
    actual, predicted = [1] * 40 + [0] * 20, [1] * 20 + [0] * 40
    scores = [0.9] * 20 + [None] * 20 + [0.1] * 20
    report = cmreport.evaluate(actual, predicted, scores=scores, cost_fn=5, cost_fp=1)
    text = text_of(report)
    assert report.metrics["recall"].value == 0.5
    assert report.results.scores.suggestion.current == 0
    assert text.count("leave out the 20 rows that have no score") == 2
    assert "the model makes 0 misses and 0 false alarms" in text
    assert "Guessing would keep precision at 50.0%" in text


@pytest.mark.parametrize(
    ("positive", "sentence"),
    [
        (1, "finds clearly fewer of the “1” cases where site is “b”: 0%, against 100% for “a”."),
        (0, "more false alarms where site is “b”, flagging 100% of the cases that are not “0”"),
    ],
)
def test_the_verdict_names_an_accurate_group_that_has_a_rare_class_all_wrong(positive, sentence):
    sizes = [50, 1000, 25, 1450]
    actual, predicted, site = (np.repeat(each, sizes) for each in ([1, 0, 1, 0], [1, 0, 0, 0], list("aabb")))
    report = cmreport.evaluate(actual, predicted, groups={"site": site}, positive=positive)
    assert not any(group.weak for group in report.results.slices)
    assert sentence in " ".join(card_text(report.documents.summary).split())


@pytest.mark.parametrize("low", [0.999999, 0.45])
def test_crowded_probabilities_are_spread_out(low):
    random = np.random.default_rng(0)
    actual = random.random(200) < 0.3
    scores = low + (actual + random.random(200) * 2) * 3e-7
    report = cmreport.evaluate(actual, scores=scores)
    assert np.count_nonzero(report.results.scores.histogram.negative) > 5
    axis = report.documents.card.figures()["threshold"].plot.x
    assert axis.high - axis.low < 1e-5


@pytest.mark.parametrize(("matrix", "is_sure"), [([[990, 10], [1, 99]], True), ([[30, 0], [0, 20]], False)])
def test_precision_in_use_comes_with_its_range(matrix, is_sure):
    text = text_of(cmreport.from_matrix(matrix, labels=["no", "yes"], prevalence=0.001))
    assert re.search(r"will really be “yes” \(likely [\d.]+–[\d.]+%\)", text)
    assert ("most alarms will be false" in text) == is_sure


def test_scores_that_are_not_probabilities_say_what_is_left_out():
    said = "not every score is a probability"
    assert said in text_of(cmreport.evaluate([0, 1, 1], [0, 1, 1], scores=[0.1, 0.8, 1.5]))
    assert said not in text_of(cmreport.evaluate([0, 1, 1], [0, 1, 1], scores=[0.1, 0.8, 1.0]))
