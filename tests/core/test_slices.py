import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

import cmreport
from cmreport.core.comparison import compare_unpaired
from cmreport.core.evaluate import evaluate
from cmreport.core.results import POOLED_GROUP
from cmreport.core.significance import fisher_greater, holm
from cmreport.core.storage import encode
from cmreport.settings import Settings
from tests.core.builders import grouped_evaluation, reading_of, scored_sample


@pytest.mark.parametrize("most", [4, 60, 10**4, 10**6])
def test_fisher_agrees_with_scipy(most):
    random = np.random.default_rng(most)
    for _ in range(20):
        size, other_size = random.integers(1, most, 2).tolist()
        hits, other_hits = random.binomial([size, other_size], random.random()).tolist()
        table = [[hits, size - hits], [other_hits, other_size - other_hits]]
        wanted = stats.fisher_exact(table, alternative="greater").pvalue
        assert fisher_greater(hits, size, other_hits, other_size) == approx(wanted, rel=1e-5)


def test_fisher_on_huge_samples_agrees_with_the_z_test():
    z = 2e-5 / np.sqrt(0.10001 * 0.89999 * 2 / 10**9)
    assert fisher_greater(100_020_000, 10**9, 10**8, 10**9) == approx(stats.norm.sf(z), rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_holm_agrees_with_statsmodels(seed):
    p = np.random.default_rng(seed).random(12) ** 6
    assert holm(p).tolist() == multipletests(p, method="holm")[0].tolist()


def with_errors(**groups):
    return grouped_evaluation({name: [[n - errors, errors], [0, 0]] for name, (errors, n) in groups.items()})


def weak(evaluation):
    return [group.label for group in evaluation.slices if group.weak]


def test_a_weak_group_errs_clearly_and_noticeably_more_than_the_rest():
    evaluation = with_errors(a=(20, 500), b=(30, 100))
    assert weak(evaluation) == ["b"]
    assert [group.rest_accuracy for group in evaluation.slices] == [0.7, 0.96]
    assert weak(with_errors(a=(20, 500), b=(2, 10))) == []
    assert weak(with_errors(a=(100_000, 10**6), b=(119_000, 10**6))) == []
    assert weak(with_errors(a=(100_000, 10**6), b=(120_000, 10**6))) == ["b"]
    assert weak(with_errors(a=(50, 100))) == []


def test_gaps_are_between_the_highest_and_the_lowest_group():
    groups = {"a": [[90, 10], [10, 90]], "b": [[88, 12], [50, 50]], "c": [[85, 15], [0, 0]]}
    gaps = grouped_evaluation(groups).groupings[0].gaps
    assert {gap.metric: (gap.highest, gap.lowest, gap.difference.value, gap.clear) for gap in gaps} == {
        "accuracy": ("a", "b", 0.21, True),
        "recall": ("a", "b", 0.4, True),
        "fpr": ("c", "a", 0.05, False),
        "selection_rate": ("a", "c", 0.35, True),
    }


def test_small_groups_at_the_extremes_do_not_hide_a_clear_gap():
    gap = with_errors(a=(100, 1000), b=(200, 1000), lucky=(0, 5), unlucky=(2, 5)).groupings[0].gaps[0]
    assert (gap.highest, gap.lowest, gap.difference.value, gap.clear) == ("a", "b", 0.1, True)


def with_secret_groups(sizes, min_group=5):
    """Counted as users' rows are. The secret groups are all newly wrong, and so the worst at everything."""
    names = np.repeat([f"secret{index}" for index in range(len(sizes))], sizes)
    groups = np.concatenate([names, np.repeat(["north", "south"], 100)])
    actual, score = scored_sample(0, len(groups), separation=4)
    score[: len(names)] = 1 - actual[: len(names)]
    columns = {"y_true": actual, "y_pred": 1 * (score > 0.5), "score": score, "group": groups, "old": actual}
    rules = ["accuracy>=0.5 by group", "recall>=0.5 by group"]
    return cmreport.from_table(
        pd.DataFrame(columns), baseline_column="old", min_group=min_group, require=rules
    ).results


@pytest.mark.parametrize("sizes", [[1], [4], [1, 3], [4, 1], [4, 4, 4], [1] * 50])
def test_small_groups_are_never_named(sizes):
    evaluation, named = with_secret_groups(sizes), with_secret_groups(sizes, min_group=1)
    assert b"secret" in encode(named)
    assert b"secret" not in encode(evaluation)
    assert b"secret" not in encode(replace(evaluation, comparison=compare_unpaired(evaluation, named)))
    assert [(group.label, group.n) for group in evaluation.slices] == [
        ("north", 100),
        ("south", 100),
        (POOLED_GROUP, sum(sizes)),
    ]
    assert evaluation.groupings[0].pooled_groups == len(sizes)
    assert all(POOLED_GROUP not in (gap.highest, gap.lowest) for gap in evaluation.groupings[0].gaps)


@pytest.mark.parametrize("sizes", [[1], [4], [1, 3]])
def test_a_pool_that_is_itself_small_shows_no_figure_and_settles_no_gate(sizes):
    evaluation = with_secret_groups(sizes)
    pool = evaluation.slices[-1]
    assert {(e.value, e.reason) for e in pool.metrics.values()} == {(None, "too_few_rows")}
    assert (pool.rest_accuracy, pool.weak) == (None, False)
    assert POOLED_GROUP not in [shift.label for shift in evaluation.comparison.groups]
    for gate in evaluation.gates:
        assert (gate.verdict, gate.label, gate.estimate.reason) == (
            "inconclusive",
            POOLED_GROUP,
            "too_few_rows",
        )
        assert (gate.checked, gate.not_passed) == (3, 1)


def test_a_pool_of_enough_rows_is_judged_like_a_group():
    evaluation = with_secret_groups([4, 4, 4])
    assert weak(evaluation) == [POOLED_GROUP]
    assert (evaluation.gates[0].verdict, evaluation.gates[0].label) == ("fail", POOLED_GROUP)
    assert (evaluation.comparison.groups[0].label, evaluation.comparison.groups[0].change) == (
        POOLED_GROUP,
        "worse",
    )


def test_the_rest_is_not_described_when_it_is_a_small_group():
    assert with_errors(a=(5, 100), b=(3, 3)).slices[0].rest_accuracy is None


def test_a_group_of_exactly_the_least_size_is_named():
    assert [group.label for group in with_errors(a=(1, 5), b=(1, 4)).slices] == ["a", POOLED_GROUP]


def test_a_small_group_that_reaches_the_core_by_name_is_still_withheld():
    reading = reading_of([0] * 6, [0] * 6, groups=["a"] * 5 + ["secret"], min_group=1)
    assert b"secret" not in encode(evaluate(reading, Settings()))
