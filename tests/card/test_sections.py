import numpy as np
import pytest
from msgspec.structs import replace

import cmreport
from cmreport.card.blocks import Explanation, Fold, KeyNumbers
from cmreport.examples import example
from cmreport.settings import Settings
from tests.awkward import text_of

COVID = {"matrix": [[50, 2], [1, 47]], "labels": ["healthy", "sick"], "positive": "sick"}


def blocks_of(report, key):
    return next(section.blocks for section in report.documents.card.sections if section.key == key)


def tiles_of(report):
    (tiles,) = (block for block in blocks_of(report, "key-numbers") if isinstance(block, KeyNumbers))
    return [(tile.key, str(tile.value)) for tile in tiles.items]


def test_a_section_appears_only_with_its_data():
    plain = [section.key for section in cmreport.from_matrix(**COVID).documents.card.sections]
    assert plain == ["verdict", "key-numbers", "matrix", "metrics", "advice", "classes", "method"]
    full = [section.key for section in example().documents.card.sections]
    assert full == [*plain[:-1], "scores", "threshold", "prevalence", "groups", "change", "about", "method"]


def test_the_verdict_and_formulas_use_the_models_own_counts():
    text = text_of(cmreport.from_matrix(**COVID))
    assert (
        "Of 48 “sick” cases the model found 47 and missed 1. It wrongly flagged 2 of 52 “healthy” cases."
        in text
    )
    assert "TP / (TP + FN) = 47 / (47 + 1) = 97.9%" in text
    assert "(TP + TN) / (all cases) = (47 + 50) / 100 = 97.0%" in text
    assert "With no skill: 52.0%, by always answering “healthy”." in text


def test_confusions_are_put_in_words():
    assert "1 of the 11 “versicolor” cases (9.1%) was taken for “virginica”." in text_of(example("iris"))


@pytest.mark.parametrize(
    ("use", "first"),
    [
        ({}, ("f1", "96.9%")),
        ({"priority": "recall"}, ("recall", "97.9%")),
        ({"priority": "precision"}, ("precision", "95.9%")),
        ({"cost_fn": 1, "cost_fp": 20}, ("precision", "95.9%")),
        ({"positive": None}, ("accuracy", "97.0%")),
    ],
)
def test_the_number_that_matters_most_comes_first(use, first):
    tiles = tiles_of(cmreport.from_matrix(**COVID | use))
    assert (tiles[0], len(tiles)) == (first, 4)


def test_uneven_classes_are_not_led_by_accuracy():
    assert tiles_of(cmreport.from_matrix([[900, 5, 5], [10, 20, 0], [10, 0, 20]]))[0][0] == "f1_macro"


def test_every_metric_is_explained_once():
    report = example()
    blocks = [*blocks_of(report, "metrics"), *blocks_of(report, "scores")]
    blocks += [inner for block in blocks if isinstance(block, Fold) for inner in block.blocks]
    assert sorted(block.number.key for block in blocks if isinstance(block, Explanation)) == sorted(
        report.metrics
    )


def test_the_verdict_owns_up_to_a_key_number_that_fell():
    # The new model trades finds for fewer false alarms: more accurate, with a lower recall.
    actual = np.repeat([1, 1, 0, 0], [60, 40, 300, 600])
    report = cmreport.evaluate(
        actual,
        np.repeat([1, 0, 0, 0], [60, 40, 300, 600]),
        baseline=np.repeat([1, 1, 1, 0], [60, 40, 300, 600]),
    )
    assert "Recall did get worse, though, from 100% to 60.0%." in text_of(report)


def test_many_classes_show_the_most_confused_and_say_what_is_left_out():
    matrix = np.eye(60, dtype=int) * 50
    matrix[41, 7] = 30
    report = cmreport.from_matrix(matrix)
    figure = report.documents.card.figures()["confusion_matrix"]
    assert [str(label) for label in figure.plot.rows] == ["41", "7"]
    assert "The other 58 are left out" in text_of(report)


def test_display_names_replace_codes_and_stay_distinct():
    report = cmreport.evaluate([0, 1, 2, 2], [0, 1, 2, 1], class_names={0: "cat", "1.0": "dog", 2: "dog"})
    rows = report.documents.card.figures()["confusion_matrix"].plot.rows
    assert list(map(str, rows)) == ["cat", "dog (1)", "dog (2)"]
    assert report.labels == ("0", "1", "2")


def test_empty_parts_about_the_model_are_left_out():
    about = {
        "caveats": "Adults only.",
        "factors": " ",
        "sections": [{"title": "Monitoring", "text": "Weekly."}],
    }
    text = text_of(cmreport.from_matrix(**COVID, about=about))
    assert all(part in text for part in ("Caveats", "Adults only.", "Monitoring", "Weekly."))
    assert "Factors" not in text


def test_groups_are_named_without_the_marks_that_ask_for_them():
    text = text_of(example(by=["channel*amount:20,100"], require=["accuracy>=0.5"]))
    assert "By channel × amount " in text
    assert "amount:" not in text


def test_thresholds_say_which_mix_of_classes_they_are_for(tmp_path):
    note = "These figures do not allow for “fraud” cases making up 5% in real use."
    text = text_of(example())
    assert "are for real use, where “fraud” cases make up 1%" in text
    example().save(tmp_path / "results.json")
    assert note in text_of(cmreport.load(tmp_path / "results.json", prevalence=0.05))
    assert "do not allow for “fraud”" not in text


def test_equal_shares_are_written_alike():
    text = text_of(cmreport.evaluate([0, 0, 1], [0, 0, 0]))
    assert "would be right on 66.7% of cases. The model is right on 66.7%." in text


def test_a_gate_on_scores_says_which_rows_it_could_not_see():
    scores = [0.9, 0.1, None, None]
    report = cmreport.evaluate([1, 0, 1, 0], [1, 0, 0, 1], scores=scores, require="roc_auc>=0.99")
    assert "2 rows have no score" in report.to_markdown()
    assert "That leaves out 2 rows with no score." in report.documents.junit()


def test_mcnemar_never_contradicts_the_verdict_on_accuracy():
    actual, predicted = np.repeat([1, 0], [72, 71]), np.repeat([0, 1, 0], [3, 69, 71])
    report = cmreport.evaluate(actual, predicted, baseline=np.repeat([1, 0], [83, 60]))
    assert report.comparison.changes["accuracy"] == "too_close"
    assert "That split is borderline (McNemar’s p = 0.035)" in text_of(report)


def test_groups_whose_scores_were_merged_say_so():
    results, said = example().results, "by at most 0.002."
    groupings = tuple(replace(each, max_error=0.002) for each in results.groupings)
    assert said not in text_of(example())
    assert said in text_of(cmreport.Report(replace(results, groupings=groupings), Settings()))
