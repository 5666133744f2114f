import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from cmreport.core.results import Estimate, Model
from cmreport.core.standings import change_since, estimate_of, fingerprint, places
from cmreport.core.versions import is_order_known, oldest_first
from tests.core.builders import evaluation_of
from tests.publish.site.samples import screening


def share(hits, n):
    return Estimate(hits / n, *proportion_confint(hits, n, method="beta"))


def test_places_span_what_the_data_cannot_separate():
    estimates = [share(500, 1000), share(905, 1000), Estimate(None, reason="one_class"), share(900, 1000)]
    assert places(estimates) == [(3, 3), (1, 2), None, (1, 2)]
    assert places([share(10, 10)] * 2) == [(1, 2)] * 2
    assert places([Estimate(None, reason="one_class")]) == [None]


@pytest.mark.parametrize(("models", "n", "rate"), [(2, 2000, 0.7), (20, 2000, 0.9), (20, 60, 0.95)])
def test_equally_good_models_are_seldom_told_apart(models, n, rate):
    trials = np.random.default_rng(0).binomial(n, rate, (400, models))
    known = {hits: share(hits, n) for hits in np.unique(trials)}
    split = [set(places([known[hits] for hits in trial])) != {(1, models)} for trial in trials]
    assert np.mean(split) < 0.07


def test_test_data_is_told_apart_by_name_counts_and_weights():
    first = fingerprint(screening("a", found=90, test_set="Clinic"))
    assert first == fingerprint(screening("b", found=10, test_set=" Clinic", positive="healthy"))
    assert first != fingerprint(screening("b", test_set="Ward"))
    assert first != fingerprint(screening("b"))
    assert first != fingerprint(screening("b", sick=101, test_set="Clinic"))

    actual, weights = [0, 1, 1, 0, 1], np.array([0.1, 0.2, 0.3, 0.7, 1.1])
    weighted = fingerprint(evaluation_of(actual, [0, 1, 0, 1, 1], None, weights))
    assert weighted == fingerprint(evaluation_of(actual, [2, 0, 1, 0, 0], None, weights))
    assert weighted != fingerprint(evaluation_of(actual, actual, None, weights[::-1]))
    assert weighted != fingerprint(evaluation_of(actual, actual))


def test_a_metric_is_taken_for_the_class_asked_for():
    evaluation = screening("a", found=80, alarms=10, positive="healthy")
    assert estimate_of(evaluation, "recall", "sick").value == 0.8
    assert estimate_of(evaluation, "recall", "dead").value is None


def test_a_paired_verdict_is_used_only_against_its_own_baseline():
    actual, old = np.arange(400) % 2, np.arange(400) % 2
    old[:80] ^= 1
    new = old.copy()
    new[:12] ^= 1
    earlier, paired = evaluation_of(actual, old), evaluation_of(actual, new, baseline=old)
    assert change_since(earlier, evaluation_of(actual, new), "accuracy") == "too_close"
    assert change_since(earlier, paired, "accuracy") == "better"
    assert change_since(evaluation_of(actual, actual), paired, "accuracy") == "worse"


@pytest.mark.parametrize(
    "versions",
    [
        ["1.2", "v1.9", "1.10", "2.0.0-alpha.1", "2.0rc1", "2.0", "10"],
        ["run 2", "Run 9", "run 10", "run " + "9" * 5000],
        ["2025-12-01", "2026-01-09", "2026-01-10"],
        [None, "0.1"],
    ],
)
def test_versions_sort_naturally(versions):
    backwards = [Model("m", version) for version in reversed(versions)]
    assert [backwards[at].version for at in oldest_first(backwards)] == versions


def test_commit_ids_are_ordered_by_date_or_not_at_all():
    dated = [Model("m", "0a1b2c3", "2026-02-01"), Model("m", "f00ba42", "2026-01-01")]
    assert oldest_first(dated) == [1, 0] and is_order_known(dated)
    assert not is_order_known([Model("m", "0a1b2c3"), Model("m", "f00ba42")])
    assert oldest_first([Model("m", "2", "2026-01-01"), Model("m", "1", "2026-02-01")]) == [1, 0]
