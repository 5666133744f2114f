import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec.structs import astuple
from pytest import approx

from cmreport.core.round_numbers import round_grid, shortest_between
from cmreport.settings import Settings
from tests.core.builders import evaluation_of, scored_sample

GOALS = {
    "f1": {},
    "cost": {"cost_fn": 7.0, "cost_fp": 2.0},
    "target_recall": {"target_recall": 0.8},
    "target_precision": {"target_precision": 0.75},
}


def outcomes_at(threshold, actual, score, w):
    return [w[(actual == a) & ((score >= threshold) == flagged)].sum() for a in (1, 0) for flagged in (1, 0)]


def merit(goal, tp, fn, fp, tn):
    if goal == "cost":
        return -(7 * fn + 2 * fp) / (tp + fn + fp + tn)
    if goal == "f1":
        return 2 * tp / (2 * tp + fp + fn)
    recall, precision = tp / (tp + fn), tp / (tp + fp) if tp else 0
    if goal == "target_recall":
        return precision if recall >= 0.8 - 1e-12 else -np.inf
    return recall if precision >= 0.75 - 1e-12 else -np.inf


def scores_of(actual, score, weights=None, threshold=0.5, **use):
    options = {"positive": 1, "threshold": threshold, "settings": Settings(**use)}
    return evaluation_of(actual, 1 * (np.asarray(score) >= threshold), score, weights, **options).scores


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("seed", range(18))
def test_no_threshold_beats_the_suggested_one(goal, seed):
    actual, score = scored_sample(seed, n=60, separation=(0.3, 1.5)[seed % 2])
    score = (score, score.round(1), 1000 * np.log(score))[seed % 3]
    weights = np.random.default_rng(seed).random(60) if seed >= 12 else None
    w = np.ones(60) if weights is None else weights
    best = max(merit(goal, *outcomes_at(cut, actual, score, w)) for cut in [*score, np.inf])
    scores = scores_of(actual, score, weights, **GOALS[goal])
    suggestion = scores.suggestion
    assert suggestion.goal == goal
    if best == -np.inf:
        assert suggestion.point is None
        return
    assert suggestion.value == approx(abs(best))
    assert merit(goal, *outcomes_at(suggestion.point.threshold, actual, score, w)) == approx(best)
    assert suggestion.point in scores.points
    for point in scores.points:
        assert astuple(point.outcomes) == approx(outcomes_at(point.threshold, actual, score, w))


def test_the_current_threshold_is_kept_when_none_does_better():
    assert scores_of([0, 0, 1, 1], [0.1, 0.2, 0.7, 0.9], threshold=0.65).suggestion.point.threshold == 0.65


def test_a_suggested_threshold_is_round_and_no_rows_own_score():
    assert scores_of([0, 0, 1, 1], [0.1, 0.21234, 0.24321, 0.9]).suggestion.point.threshold == 0.23


def test_points_include_the_current_threshold_and_stay_few():
    points = scores_of(*scored_sample(0, n=5000), threshold=0.4321).points
    thresholds = [point.threshold for point in points]
    assert thresholds == sorted(set(thresholds)) and len(points) <= 110
    assert points[thresholds.index(0.4321)].in_table
    assert 9 <= sum(point.in_table for point in points) <= 15


def test_points_follow_scores_that_crowd_together():
    actual, score = scored_sample(0, n=5000)
    recalls = [point.recall for point in scores_of(actual, score**12).points]
    assert np.abs(np.diff([1, *recalls, 0])).max() < 0.15


def test_cross_fitting_removes_most_of_the_flattery():
    unseen = *scored_sample(999, n=50_000, prevalence=0.2), np.ones(50_000)
    flattery = []
    for seed in range(100):
        suggestion = scores_of(*scored_sample(seed, n=200, prevalence=0.2)).suggestion
        truth = merit("f1", *outcomes_at(suggestion.point.threshold, *unseen))
        flattery.append((suggestion.value - truth, suggestion.cross_fitted - truth))
        assert sum(astuple(suggestion.cross_fitted_outcomes)) == 200
    plain, cross_fitted = np.mean(flattery, axis=0)
    assert plain > 0.03 and abs(cross_fitted) < 0.015


def test_too_few_positives_are_not_cross_fitted():
    assert scores_of([0] * 20 + [1] * 4, np.linspace(0, 1, 24)).suggestion.cross_fitted is None


FLOATS = st.floats(-1e300, 1e300)


@given(FLOATS, FLOATS)
def test_round_numbers_keep_to_their_bounds(low, high):
    assume(low < high)
    between, grid = shortest_between(low, high), round_grid(low, high, 20)
    assert low < between <= high
    assert grid[0] <= low and high <= grid[-1] and 2 <= len(grid) <= 23


@pytest.mark.parametrize("goal", GOALS)
def test_the_suggestion_is_the_best_at_the_stated_prevalence(goal):
    actual, score = scored_sample(3, n=600, separation=2.5)
    w = np.where(actual == 1, 0.02 / actual.mean(), 0.98 / (1 - actual.mean()))
    scores = scores_of(actual, score, prevalence=0.02, **GOALS[goal])
    best = max(merit(goal, *outcomes_at(cut, actual, score, w)) for cut in score)
    assert merit(goal, *outcomes_at(scores.suggestion.point.threshold, actual, score, w)) == approx(best)
    assert scores.suggestion.cross_fitted_outcomes.tp + scores.suggestion.cross_fitted_outcomes.fn == approx(
        12
    )
    for point in scores.points:
        assert astuple(point.outcomes) == approx(outcomes_at(point.threshold, actual, score, w))
    if goal in ("cost", "f1"):
        assert scores.suggestion.current == approx(abs(merit(goal, *outcomes_at(0.5, actual, score, w))))
