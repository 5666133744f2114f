import pytest

from cmreport.card.blocks import Notice
from cmreport.card.collection.history import history
from cmreport.card.collection.index import listing, overview
from cmreport.card.collection.rankings import fields, rankings
from cmreport.publish.site.lineages import lineages
from cmreport.text.spans import Text
from cmreport.text.wording import Wording
from tests.publish.site.samples import screening

WORDING = Wording()


def models(*evaluations):
    return lineages(("results", evaluation) for evaluation in evaluations)


def ranking(*evaluations):
    _, section = rankings(fields(models(*evaluations)), WORDING, str).sections
    last = section.blocks[-1]
    rows = [[str(cell.text) for cell in row[:3]] for row in getattr(last, "table", last).rows]
    return section, str(section.blocks[1].text), rows


@pytest.mark.parametrize(
    ("found", "finding", "places"),
    [
        ((90, 88, 86), "no model is clearly ahead", ["1–3", "1–3", "1–3"]),
        ((90, 88, 40), "too close to call between “a” and “b”", ["1–2", "1–2", "3"]),
        ((99, 50, 45), "“a” is clearly ahead", ["1", "2–3", "2–3"]),
    ],
)
def test_a_ranking_calls_no_noise_a_lead(found, finding, places):
    _, said, rows = ranking(*(screening(name, found=each) for name, each in zip("abc", found, strict=True)))
    assert finding in said
    assert [row[1] for row in rows] == places


def test_only_each_models_latest_version_on_the_same_data_is_ranked():
    section, _, rows = ranking(
        screening("a", "1", 60, test_set="Clinic"),
        screening("a", "2", 70, test_set="Clinic"),
        screening("a", "3", 99, test_set="Ward"),
        screening("b", "1", 80, test_set="Clinic"),
        screening("c", "1", 95, sick=101, test_set="Clinic"),
    )
    assert [(row[0], row[2]) for row in rows] == [("b", "80.0%"), ("a", "70.0%")]
    assert not any(isinstance(block, Notice) for block in section.blocks)


def test_unnamed_test_data_is_ranked_with_a_warning():
    section, _, _ = ranking(screening("a"), screening("b"))
    assert "Possibly not the same data" in [str(b.title) for b in section.blocks if isinstance(b, Notice)]


def test_models_that_look_for_different_classes_are_ranked_on_what_they_share():
    _, said, rows = ranking(screening("a", found=70), screening("b", found=100, positive="healthy"))
    assert said.startswith("Accuracy") and rows[0] == ["b", "1", "96.7%"]


@pytest.mark.parametrize(
    ("latest", "sentence"),
    [
        ({"found": 99}, "is 99.0% in version 10, and was 80.0% in 9. That is clearly better."),
        ({"found": 82}, "too close to tell"),
        ({"found": 30}, "clearly worse"),
        ({"found": 99, "test_set": "Ward"}, "tested on different data"),
        ({"positive": "healthy"}, "“healthy” is 95.0% in version 10, and was 95.0% in 9."),
    ],
)
def test_a_history_opens_with_the_last_step(latest, sentence):
    (lineage,) = models(screening("a", "10", **latest), screening("a", "9", 80))
    assert sentence in str(history(lineage, WORDING, str).headline)


def test_a_line_joins_only_versions_on_the_same_data():
    (lineage,) = models(*(screening("a", str(at), 80 + at, test_set=name) for at, name in enumerate("xxyzz")))
    plot = history(lineage, WORDING, str).figures()["recall"].plot
    assert [series.x for series in plot.series] == [(0, 1), (3, 4)]
    assert [dot.y for dot in plot.dots] == [0.8, 0.81, 0.82, 0.83, 0.84]
    assert all(plot.y.low <= dot.low < dot.y < dot.high <= plot.y.high for dot in plot.dots)


@pytest.mark.parametrize(
    ("rules", "lead"),
    [
        ([[], []], ""),
        ([["recall>=0.5"], []], "Every model that has gates passed them."),
        ([["recall>=0.5"], ["recall>=0.99"]], "One model failed a gate: “b”."),
    ],
)
def test_the_index_opens_with_the_gates(rules, lead):
    found = models(*(screening(name, require=each) for name, each in zip("ab", rules, strict=True)))
    listings = [listing(lineage, WORDING, str) for lineage in found]
    assert str(overview(Text(), listings, 2, WORDING).headline) == lead
