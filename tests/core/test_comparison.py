import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import confint_proportions_2indep

from cmreport.core.comparison import compare_unpaired
from cmreport.core.results import MovedCell
from cmreport.errors import InputError
from cmreport.settings import Settings
from tests.core import reference
from tests.core.builders import (
    COVID,
    covid,
    evaluation_of,
    joint_evaluation,
    matrix_evaluation,
    scored_sample,
)
from tests.core.cases import noisy_copy, random_case, random_scores


def by_outcome(fixed, broken, right=500, wrong=50):
    return joint_evaluation([[[right, broken], [fixed, wrong]], [[0, 0], [0, 0]]]).comparison


@pytest.mark.parametrize(("fixed", "broken"), [(2, 0), (0, 1), (5, 5), (3, 12), (184, 113), (50300, 50000)])
def test_mcnemar_is_the_exact_test_less_the_observed_outcome(fixed, broken):
    comparison = by_outcome(fixed, broken)
    exact = mcnemar([[0, fixed], [broken, 0]], exact=True).pvalue
    wanted = 1 if fixed == broken else exact - stats.binom.pmf(fixed, fixed + broken, 0.5)
    assert (comparison.fixed, comparison.broken) == (fixed, broken)
    assert comparison.mcnemar_p == approx(wanted, rel=1e-7)


@pytest.mark.parametrize(
    ("fixed", "broken", "verdict"),
    [
        (184, 113, "better"),
        (113, 184, "worse"),
        (30, 22, "too_close"),
        (4, 0, "too_close"),
        (0, 0, "identical"),
    ],
)
def test_verdict(fixed, broken, verdict):
    assert by_outcome(fixed, broken).verdict == verdict


@pytest.mark.parametrize("seed", range(9))
def test_count_differences_follow_the_dense_recipe(seed):
    random, k = np.random.default_rng(seed), (2, 3, 4)[seed % 3]
    joint = random.poisson(1.5, (k, k, k))
    joint[(np.arange(k),) * 3] += random.integers(5, 60, k)
    differences = joint_evaluation(joint).comparison.differences
    for key in reference.count_metrics(joint.sum(axis=1)):
        found = differences[key]
        assert (found.low, found.high) == approx(reference.paired_interval(key, joint), abs=1e-6), key


@pytest.mark.parametrize("digits", [1, 9])
def test_auc_difference_has_delongs_variance(digits):
    actual, old = scored_sample(0, n=150)
    new = (0.7 * old + 0.3 * np.random.default_rng(1).beta(1 + actual, 2 - actual)).round(digits)
    old = old.round(digits)
    evaluation = evaluation_of(actual, actual, new, baseline=actual, baseline_scores=old, positive=1)
    difference, variance = reference.delong(actual, old, new)
    margin = reference.Z * np.sqrt(variance + (1 / actual.sum() ** 2 + 1 / (1 - actual).sum() ** 2) / 8)
    found = evaluation.comparison.differences["roc_auc"]
    assert (found.low, found.value, found.high) == approx(
        difference + np.array([-margin, 0, margin]), abs=1e-8
    )
    wanted = sk.average_precision_score(actual, new) - sk.average_precision_score(actual, old)
    assert evaluation.comparison.differences["average_precision"].value == approx(wanted)


@pytest.mark.parametrize("seed", range(30))
def test_differences_are_those_of_the_models_evaluated_alone(seed):
    case, random = random_case(seed, sizes=(3, 30, 200)), np.random.default_rng(seed + 1000)
    old, old_scores = (
        noisy_copy(random, case.actual, case.classes, 0.6),
        random_scores(random, case.actual, case.classes),
    )
    candidate = case.evaluation(baseline=old, baseline_scores=old_scores)
    case.predicted, case.scores = old, old_scores
    baseline = case.evaluation()
    for comparison in (candidate.comparison, compare_unpaired(candidate, baseline)):
        assert list(comparison.differences) == list(candidate.metrics)
        for key, difference in comparison.differences.items():
            new, before = candidate.metrics[key].value, baseline.metrics[key].value
            assert comparison.baseline_metrics[key].value == approx(before)
            assert difference.value == (None if None in (new, before) else approx(new - before, abs=1e-9)), (
                key
            )


def test_lower_is_better_for_error_rates_and_losses():
    actual, good = scored_sample(0, n=2000, separation=2.5)
    bad = np.roll(good, 1)
    evaluation = evaluation_of(
        actual, 1 * (good > 0.5), good, baseline=1 * (bad > 0.5), baseline_scores=bad, positive=1
    )
    changes, differences = evaluation.comparison.changes, evaluation.comparison.differences
    assert all(differences[key].high < 0 for key in ("fpr", "fnr", "log_loss", "brier"))
    assert {change for key, change in changes.items() if key != "selection_rate"} == {"better"}


def test_the_same_predictions_with_other_scores_are_identical_only_in_the_matrix():
    actual, score = scored_sample(0)
    predicted = 1 * (score > 0.5)
    changes = evaluation_of(
        actual, predicted, score, baseline=predicted, baseline_scores=np.roll(score, 1), positive=1
    ).comparison.changes
    assert (changes["accuracy"], changes["roc_auc"]) == ("identical", "better")


def test_priority_picks_the_deciding_metric():
    joint = [[[300, 100], [0, 0]], [[0, 50], [0, 150]]]
    verdicts = {
        priority: joint_evaluation(joint, Settings(priority=priority)).comparison.verdict
        for priority in (None, "recall", "precision")
    }
    assert verdicts == {None: "worse", "recall": "better", "precision": "worse"}


def test_accuracy_does_not_decide_where_one_class_dominates():
    rows = [9500, 400, 80, 10, 10]
    actual, old, new = [0, 0, 1, 1, 1], [0, 1, 1, 1, 0], [0, 0, 0, 1, 0]
    for positive, key in ((1, "f1"), (None, "f1_macro")):
        comparison = evaluation_of(actual, new, baseline=old, frequencies=rows, positive=positive).comparison
        assert (comparison.changes["accuracy"], comparison.deciding_metric) == ("better", key)
        assert comparison.verdict != "better"


def test_what_moved_most():
    actual = np.repeat([0, 1, 2], 200)
    new = actual.copy()
    new[:60], new[200:202] = 1, 2
    groups = np.where(np.arange(600) < 100, "north", "south")
    comparison = evaluation_of(actual, new, groups=groups, baseline=actual).comparison
    assert comparison.moved_cells[:2] == (MovedCell("0", "0", 200, 140), MovedCell("0", "1", 0, 60))
    classes, groups = (
        [(s.label, s.baseline, s.candidate, s.change) for s in shifts]
        for shifts in (comparison.classes, comparison.groups)
    )
    assert classes == [("0", 1, 0.7, "worse"), ("1", 1, 0.99, "too_close")]
    assert groups == [("north", 1, 0.4, "worse"), ("south", 1, 0.996, "too_close")]


def test_unpaired_difference_is_near_newcombes():
    comparison = compare_unpaired(
        matrix_evaluation([[450, 50], [40, 460]]), matrix_evaluation([[400, 90], [70, 440]])
    )
    found = comparison.differences["accuracy"]
    wanted = confint_proportions_2indep(910, 1000, 840, 1000, method="newcomb")
    assert (found.low, found.high) == approx(wanted, abs=0.001)
    assert (comparison.paired, comparison.fixed, comparison.verdict) == (False, None, "better")


def test_unpaired_models_may_differ_in_class_order_and_positive_class():
    flipped = matrix_evaluation(np.flip(COVID), ("sick", "healthy"), "healthy")
    comparison = compare_unpaired(covid(), flipped)
    assert comparison.baseline_metrics["recall"].value == 47 / 48
    assert (comparison.verdict, comparison.moved_cells) == ("identical", ())


def test_the_same_shares_of_another_test_set_are_not_identical():
    assert (
        compare_unpaired(matrix_evaluation(COVID), matrix_evaluation(np.multiply(COVID, 2))).verdict
        == "too_close"
    )


def test_a_baseline_of_another_task_is_refused():
    with pytest.raises(InputError, match="share none"):
        compare_unpaired(covid(), matrix_evaluation(COVID, ("cat", "dog")))
