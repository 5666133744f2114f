"""What a card says of a baseline must agree with the rest of the card."""

import re

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import cmreport
from tests.awkward import text_of
from tests.core.builders import scored_sample


def answers(found, flagged, positives=200, negatives=300):
    return np.repeat([1, 0, 1, 0], [found, positives - found, flagged, negatives - flagged])


ACTUAL, EAGER, CAUTIOUS = answers(200, 0), answers(180, 150), answers(100, 0)


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize(
    ("use", "verdict", "sentence"),
    [
        ({}, "better", "Accuracy went from 66.0% to 80.0%"),
        ({"cost_fn": 50, "cost_fp": 1}, "worse", "per 1,000 cases went from 2,300 to 10,000"),
        ({"cost_fn": 1.1, "cost_fp": 1}, "better", "per 1,000 cases went from 344 to 220"),
        ({"cost_fn": 50, "cost_fp": 1, "prevalence": 0.001}, "better", "went from 504 to 25"),
        ({"cost_fn": 50, "cost_fp": 1, "priority": "precision"}, "better", "Precision went from"),
        ({"target_recall": 0.85}, "worse", "Recall went from 90.0% to 50.0%"),
    ],
)
def test_the_stated_use_decides(use, verdict, sentence, paired, tmp_path):
    baseline = EAGER if paired else cmreport.evaluate(ACTUAL, EAGER)
    report = cmreport.evaluate(ACTUAL, CAUTIOUS, baseline=baseline, **use)
    assert report.comparison.verdict == verdict
    assert sentence in text_of(report)
    report.save(tmp_path / "results.json")
    assert cmreport.load(tmp_path / "results.json").comparison == report.comparison


def test_equally_costly_models_are_seldom_told_apart():
    random, verdicts = np.random.default_rng(0), []
    for _ in range(60):
        old, new = (np.where(random.random(len(ACTUAL)) < 0.8, ACTUAL, 1 - ACTUAL) for _ in range(2))
        verdicts.append(cmreport.evaluate(ACTUAL, new, baseline=old, cost_fn=5, cost_fp=1).comparison.verdict)
    assert verdicts.count("too_close") >= 54


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("blanked", ["scores", "baseline_scores"])
def test_scores_that_one_model_lacks_make_it_no_better_or_worse(blanked, classes):
    random = np.random.default_rng(0)
    actual = random.integers(classes, size=400)
    scores = np.exp(random.normal(size=(400, classes)) + np.eye(classes)[actual])
    scores /= scores.sum(axis=1, keepdims=True)
    is_hard = scores[np.arange(400), actual] < 0.2
    both = {"scores": scores, "baseline_scores": scores, blanked: np.where(is_hard[:, None], np.nan, scores)}
    predicted = scores.argmax(axis=1)
    report = cmreport.evaluate(actual, predicted, baseline=predicted, max_drop="roc_auc=0.005", **both)
    assert (report.passed, report.comparison.changes["roc_auc"]) == (True, "identical")
    easy = scores[~is_hard] if classes > 2 else scores[~is_hard, 1]
    wanted = roc_auc_score(actual[~is_hard], easy, multi_class="ovr")
    assert report.comparison.baseline_metrics["roc_auc"].value == pytest.approx(wanted)
    assert f"compared on the {(~is_hard).sum()} cases that have a score from both" in text_of(report)
    assert "ROC AUC is unchanged." in text_of(report)


def test_models_that_score_no_case_in_common():
    scores = {"scores": [0.1, 0.9, None, None], "baseline_scores": [None, None, 0.2, 0.8]}
    report = cmreport.evaluate([0, 1, 0, 1], [0, 1, 0, 1], baseline=[0, 1, 0, 1], **scores)
    assert "roc_auc" not in report.comparison.differences
    assert "No case has a score from both models" in text_of(report)


@pytest.mark.parametrize(
    ("rows", "options", "unlike"),
    [
        (slice(None, None, 2), {}, None),
        (slice(150, None), {}, "classes"),
        (slice(None), {"weights": ACTUAL + 1.0}, "weights"),
    ],
)
def test_unlike_tests_are_pointed_out(rows, options, unlike):
    baseline = cmreport.evaluate(ACTUAL, EAGER)
    report = cmreport.evaluate(ACTUAL[rows], EAGER[rows], baseline=baseline, **options)
    assert report.comparison.unlike == unlike
    assert ("The two tests differ" in text_of(report)) == bool(unlike)


def test_a_weighted_test_does_not_speak_of_the_split_in_cases():
    old, new = np.repeat([0, 1, 1], 30), np.repeat([1, 0, 1], 30)
    report = cmreport.evaluate([1] * 90, new, baseline=old, weights=np.repeat([9.0, 1, 1], 30))
    assert "Counting those cases by their weights, the balance tips further" in text_of(report)


@pytest.mark.parametrize(("margin", "said"), [(0.01, "worse, by more than"), (0.38, "and may be worse by")])
def test_a_failed_gate_is_as_sure_as_its_range(margin, said):
    report = cmreport.evaluate(ACTUAL, CAUTIOUS, baseline=EAGER, max_drop=f"recall={margin}")
    assert said in text_of(report)


def test_the_positive_class_has_one_range_for_its_change_in_recall():
    comparison = cmreport.evaluate(ACTUAL, CAUTIOUS, baseline=EAGER).comparison
    (shift,) = (each for each in comparison.classes if each.label == "1")
    assert shift.difference == comparison.differences["recall"]


def test_a_score_for_the_first_class_is_described_as_its_own():
    is_cat, score = scored_sample(0, 500)
    actual, predicted = (np.where(each, "cat", "dog") for each in (is_cat, score >= 0.5))
    figures = cmreport.evaluate(actual, predicted, scores=score).documents.card.figures()
    assert str(figures["score_distribution"].plot.up.name) == "“cat” cases"
    assert str(figures["calibration"].plot.y.title) == "Share that were “cat”"


def test_one_score_beside_a_third_answer_is_not_taken_for_one_of_many():
    actual, score = scored_sample(0, 500)
    predicted = np.select([score > 0.6, score < 0.4], ["yes", "no"], "unsure")
    text = text_of(cmreport.evaluate(np.where(actual, "yes", "no"), predicted, scores=score, positive="yes"))
    assert "the more the model leans to “yes”" in text
    assert "top class" not in text


def test_answers_that_do_not_follow_the_highest_score_are_pointed_out():
    actual, scores, said = [0, 1, 2] * 4, np.eye(3)[[0, 1, 2] * 3 + [1, 2, 0]] * 0.7 + 0.1, "do not always"
    assert "names the right class in 75.0% of cases" in text_of(
        cmreport.evaluate(actual, actual, scores=scores)
    )
    assert said not in text_of(cmreport.evaluate(actual, scores=scores))


@pytest.mark.parametrize("gaps", [0, 30])
@pytest.mark.parametrize("positive", [None, 0, 1])
@pytest.mark.parametrize("classes", [2, 4])
def test_pairing_changes_neither_models_own_figures(classes, positive, gaps):
    random = np.random.default_rng(classes)
    actual, labels = random.integers(classes, size=300), [f"c{at}" for at in range(classes)]
    old, new = (np.exp(random.normal(size=(300, classes)) + k * np.eye(classes)[actual]) for k in (0.5, 2))
    names, options = np.array(labels), {"positive": None if positive is None else labels[positive]}
    answers = [names[each.argmax(axis=1)] for each in (old, new)]
    old, new = (each / each.sum(axis=1, keepdims=True) for each in (old, new))
    old[:gaps] = new[:gaps] = np.nan
    before, after = (
        cmreport.evaluate(names[actual], predicted, scores=scores, **options).results
        for predicted, scores in zip(answers, (old, new), strict=True)
    )
    paired = cmreport.evaluate(
        names[actual], answers[1], scores=new, baseline=answers[0], baseline_scores=old, **options
    ).results
    assert (paired.metrics, paired.classes, paired.scores) == (after.metrics, after.classes, after.scores)
    assert paired.comparison.baseline_metrics == before.metrics
    for key, difference in paired.comparison.differences.items():
        assert difference.value == pytest.approx(
            after.metrics[key].value - before.metrics[key].value, abs=1e-9
        )


def test_saved_results_that_lack_many_scores_cannot_fail_a_gate_on_them():
    actual, score = scored_sample(0, 1000)
    easy = np.where(abs(actual - score) > 0.6, np.nan, score)
    baseline = cmreport.evaluate(actual, score >= 0.5, scores=easy)
    report = cmreport.evaluate(actual, score >= 0.5, scores=score, baseline=baseline, max_drop="roc_auc=0.01")
    assert report.gates[0].verdict == "inconclusive"
    assert "cannot be compared with the baseline’s (one test lacks more scores)" in text_of(report)


def test_a_cost_comes_with_its_basis_and_its_range():
    text = text_of(cmreport.evaluate(ACTUAL, CAUTIOUS, baseline=EAGER, cost_fn=9, cost_fp=1, prevalence=0.01))
    assert "9 for a miss and 1 for a false alarm, with “1” cases making up 1%, as in real use." in text
    assert re.search(r"504 45 −459 \(−5\d\d to −\d\d\d\) better", text)


def test_equal_costs_come_to_accuracy():
    comparison = cmreport.evaluate(ACTUAL, CAUTIOUS, baseline=EAGER, cost_fn=2, cost_fp=2).comparison
    assert (comparison.deciding_metric, comparison.cost) == ("accuracy", None)


def test_a_priority_is_not_explained_by_costs_that_say_otherwise():
    said, costs = "put the cost of a miss", {"cost_fn": 9, "cost_fp": 1}
    assert said in text_of(cmreport.evaluate(ACTUAL, EAGER, priority="recall", **costs))
    assert said not in text_of(cmreport.evaluate(ACTUAL, EAGER, priority="precision", **costs))


def test_saved_gates_are_judged_again_against_a_new_baseline(tmp_path):
    weak, perfect = (cmreport.evaluate(ACTUAL, each) for each in (EAGER, ACTUAL))
    rules = {"max_drop": "accuracy=0.01", "require": "precision>=0.9"}
    cmreport.evaluate(ACTUAL, CAUTIOUS, baseline=weak, **rules).save(tmp_path / "saved.json")
    assert cmreport.load(tmp_path / "saved.json").passed
    again = cmreport.load(tmp_path / "saved.json", baseline=perfect)
    assert [gate.verdict for gate in again.gates] == ["pass", "fail"]


def test_saved_results_may_spell_the_classes_otherwise():
    baseline = cmreport.evaluate(ACTUAL, EAGER)
    comparison = cmreport.evaluate(ACTUAL == 1, EAGER == 1, baseline=baseline).comparison
    assert (comparison.verdict, comparison.baseline_metrics) == ("identical", baseline.metrics)
