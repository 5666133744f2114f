import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.proportion import proportion_confint

from tests.core import reference
from tests.core.builders import covid, evaluation_of, matrix_evaluation, scored_sample


def limits(estimate):
    return estimate.low, estimate.high


def test_the_manuals_examples():
    assert limits(covid().metrics["recall"]) == approx((0.8893, 0.9995), abs=5e-5)
    metrics = matrix_evaluation([[80, 5], [3, 12]], positive=1).metrics
    assert limits(metrics["f1"]) == approx((0.5443, 0.8967), abs=5e-5)
    assert limits(metrics["mcc"]) == approx((0.4602, 0.8675), abs=5e-5)


@pytest.mark.parametrize("most", [3, 40, 10**4, 10**7, 10**11])
@pytest.mark.parametrize("seed", range(4))
def test_proportions_get_clopper_pearson(seed, most):
    random = np.random.default_rng(seed)
    matrix = random.integers(0, most, (3, 3)) + np.roll(np.eye(3, dtype=int), seed, axis=0)
    evaluation = matrix_evaluation(matrix)
    shares = [(evaluation.metrics["accuracy"], np.trace(matrix), matrix.sum() - np.trace(matrix))]
    for result in evaluation.classes:
        o, m = result.outcomes, result.metrics
        shares += [(m["recall"], o.tp, o.fn), (m["precision"], o.tp, o.fp), (m["npv"], o.tn, o.fn)]
        shares += [(m["specificity"], o.tn, o.fp), (m["fpr"], o.fp, o.tn), (m["fnr"], o.fn, o.tp)]
    for estimate, hits, misses in shares:
        assert limits(estimate) == approx(proportion_confint(hits, hits + misses, method="beta"), abs=5e-9)


@pytest.mark.parametrize("seed", range(12))
def test_count_metrics_follow_the_dense_recipe(seed):
    random = np.random.default_rng(seed)
    k = (2, 3, 4)[seed % 3]
    matrix = random.poisson(random.choice([0.3, 4]), (k, k)) + np.diag(random.integers(1, 40, k))
    metrics = matrix_evaluation(matrix, positive=1).metrics
    for key in reference.count_metrics(matrix).keys() - {"precision", "recall"}:
        assert limits(metrics[key]) == approx(reference.count_interval(key, matrix), abs=1e-6), key


@pytest.mark.parametrize("k", [2, 3])
def test_weighted_count_metrics_follow_the_dense_recipe(k):
    random = np.random.default_rng(k)
    actual = random.integers(0, k, 80)
    predicted = np.where(random.random(80) < 0.6, actual, random.integers(0, k, 80))
    w = random.lognormal(actual, 0.7)
    matrix, squares = (np.bincount(actual * k + predicted, part).reshape(k, k) for part in (w, w**2))
    metrics = evaluation_of(actual, predicted, weights=w, positive=1).metrics
    for key in reference.count_metrics(matrix).keys() - {
        "precision",
        "recall",
        "f1_macro",
        "precision_weighted",
    }:
        assert limits(metrics[key]) == approx(reference.count_interval(key, matrix, squares), abs=1e-6), key


@pytest.mark.parametrize(("digits", "separation"), [(1, 1.5), (9, 1.5), (9, 0.1), (9, 9)])
@pytest.mark.parametrize("key", ["roc_auc", "average_precision"])
def test_ranking_metrics_follow_the_dense_recipe(key, digits, separation):
    actual, score = scored_sample(0, n=60, separation=separation)
    score = score.round(digits)
    estimate = evaluation_of(actual, 1 * (score > 0.5), score, positive=1).metrics[key]
    assert limits(estimate) == approx(reference.ranking_interval(key, actual, score), abs=1e-6)


@pytest.mark.parametrize("weight", [1e-12, 0.1, 1, 250, 1e12])
def test_equal_weights_of_any_size_change_no_interval(weight):
    actual, score = scored_sample(0, n=80)
    other = np.roll(score, 1) / 2 + score / 2
    columns = actual, 1 * (score > 0.5), score
    options = {"baseline": 1 * (other > 0.5), "baseline_scores": other, "positive": 1}
    plain, weighted = (evaluation_of(*columns, w, **options) for w in (None, np.full(80, weight)))
    for key, estimate in plain.metrics.items():
        assert limits(weighted.metrics[key]) == approx(limits(estimate), abs=1e-8), key
        wanted = limits(plain.comparison.differences[key])
        assert limits(weighted.comparison.differences[key]) == approx(wanted, abs=1e-8), key
    assert weighted.comparison.mcnemar_p == approx(plain.comparison.mcnemar_p)


def test_a_perfect_model_is_not_certain():
    actual = np.arange(20) % 2
    for key, estimate in evaluation_of(actual, actual, actual, positive=1).metrics.items():
        assert estimate.high - estimate.low > 0.05, key


def test_precision_allows_for_false_alarms_that_a_thin_sample_of_negatives_missed():
    actual = np.repeat([0, 1], 50)
    precision = evaluation_of(actual, actual, weights=np.where(actual, 1, 100), positive=1).metrics[
        "precision"
    ]
    most_false_alarms = 5000 * proportion_confint(0, 50, method="beta")[1]
    assert precision.low < 50 / (50 + most_false_alarms)
