import numpy as np
import pytest
from msgspec.structs import replace

from cmreport.core.binning_error import max_error
from cmreport.core.evaluate import evaluate
from cmreport.settings import Settings
from tests.core.builders import evaluation_of, reading_of, scored_sample


def binned_evaluation(actual, score, weights, size):
    """Each run of `size` neighbouring scores becomes its mean."""
    bins = np.argsort(np.argsort(score)) // size
    reading = reading_of(
        actual, actual, (np.bincount(bins, score) / np.bincount(bins))[bins], weights, positive=1
    )
    counts = replace(reading.counts, scores=replace(reading.counts.scores, binned=True))
    return evaluate(replace(reading, counts=counts), Settings())


@pytest.mark.parametrize("probabilities", [False, True])
@pytest.mark.parametrize("order", ["random", "positives_first", "negatives_first"])
@pytest.mark.parametrize("seed", range(6))
def test_the_recorded_error_bounds_the_real_one(seed, order, probabilities):
    (actual, score), size = scored_sample(seed, 600), (2, 10, 100)[seed % 3]
    actual, score = actual[np.argsort(score)], np.sort(score) * (1 if probabilities else -9)
    if order != "random":
        actual = np.sort(actual.reshape(-1, size))[:, :: 1 if order == "positives_first" else -1].ravel()
    weights = np.random.default_rng(seed).lognormal(0, 1, 600) if seed >= 3 else None
    exact, binned = (
        evaluation_of(actual, actual, score, weights, positive=1),
        binned_evaluation(actual, score, weights, size),
    )
    errors = [
        abs(estimate.value - near.metrics[key].value)
        for true, near in zip([exact, *exact.classes], [binned, *binned.classes], strict=True)
        for key, estimate in true.metrics.items()
    ]
    assert exact.scores.max_error == 0 < max(errors) <= binned.scores.max_error
    assert [n.value for n in binned.notices if n.code == "scores_binned"] == [binned.scores.max_error]


def test_fine_bins_give_a_small_bound():
    assert binned_evaluation(*scored_sample(0, 400_000), None, 4).scores.max_error < 1e-4


def test_bins_known_to_hold_one_score_add_no_error():
    actual, score = scored_sample(0)
    scores = reading_of(actual, actual, score.round(1), positive=1).counts.scores
    tally = replace(scores.by_class["1"], tied=np.ones(len(scores.by_class["1"].score), bool))
    assert max_error(replace(scores, binned=True, by_class={"1": tally})) < 1e-9
    assert max_error(replace(scores, binned=True)) > 0.01


def test_groups_record_their_own_bound():
    actual, score = scored_sample(0)
    reading = reading_of(actual, actual, score, groups=np.arange(400) % 2, positive=1)
    coarse = reading_of(actual, actual, score.round(1), groups=np.arange(400) % 2, positive=1)
    (grouping,) = coarse.counts.groupings
    groups = {name: replace(c, scores=replace(c.scores, binned=True)) for name, c in grouping.groups.items()}
    counts = replace(reading.counts, groupings=(replace(grouping, groups=groups),))
    exact, binned = (evaluate(each, Settings()) for each in (reading, replace(reading, counts=counts)))
    error = abs(exact.slices[0].metrics["roc_auc"].value - binned.slices[0].metrics["roc_auc"].value)
    assert (
        exact.groupings[0].max_error == binned.scores.max_error == 0 < error <= binned.groupings[0].max_error
    )
