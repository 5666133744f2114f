import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from tests.core.builders import evaluation_of, scored_sample


def scores_of(actual, score, weights=None):
    return evaluation_of(actual, 1 * (score > 0.5), score, weights, positive=1).scores


@pytest.mark.parametrize("n", [30, 50_000])
def test_thinned_curves_are_few_points_of_the_full_ones(n):
    actual, score = scored_sample(0, n)
    (curves,) = scores_of(actual, score).curves
    fpr, recall, _ = sk.roc_curve(actual, score, drop_intermediate=False)
    precision, found, _ = sk.precision_recall_curve(actual, score)
    for curve, x, y, start in ((curves.roc, fpr, recall, 0), (curves.precision_recall, found, precision, 1)):
        assert len(curve.x) <= 100 and (curve.x[0], curve.x[-1]) == (0, 1)
        for point in list(zip(curve.x, curve.y, strict=True))[start:]:
            assert np.hypot(x - point[0], y - point[1]).min() < 1e-4
    assert np.trapezoid(curves.roc.y, curves.roc.x) == approx(sk.roc_auc_score(actual, score), abs=0.002)


def test_histogram_agrees_with_numpy():
    actual, score = scored_sample(0)
    score, w = score.round(2), np.random.default_rng(0).random(400)
    histogram = scores_of(actual, score, w).histogram
    for amounts, label in ((histogram.positive, 1), (histogram.negative, 0)):
        assert amounts == approx(np.histogram(score, histogram.edges, weights=w * (actual == label))[0])


def test_calibration_agrees_with_scikit_learn():
    actual, score = scored_sample(0, 3000)
    scores, (observed, predicted) = scores_of(actual, score), calibration_curve(actual, score, n_bins=10)
    assert [part.observed.value for part in scores.calibration] == approx(observed)
    assert [part.predicted for part in scores.calibration] == approx(predicted, abs=1e-6)
    rows = [part.rows for part in scores.calibration]
    assert scores.calibration_error == approx(np.average(abs(observed - predicted), weights=rows))


def test_sparse_calibration_bins_are_joined():
    rows = [part.rows for part in scores_of(*scored_sample(0, 30)).calibration]
    assert sum(rows) == 30 and min(rows) >= 5 and len(rows) > 1


def test_many_classes_get_the_curves_of_the_hardest():
    random = np.random.default_rng(0)
    actual = random.integers(0, 8, 4000)
    odds = np.exp(random.normal((actual[:, None] == np.arange(8)) * np.arange(8, 0, -1) / 2))
    scores = evaluation_of(actual, odds.argmax(axis=1), odds / odds.sum(axis=1, keepdims=True)).scores
    assert [curves.label for curves in scores.curves] == list("76543")
    assert sum(scores.histogram.positive) == (odds.argmax(axis=1) == actual).sum()
