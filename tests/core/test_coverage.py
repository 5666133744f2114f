"""Quick, seeded parts of tests/benchmarks/coverage.py. Bounds leave room for the simulation's own noise."""

import numpy as np
import pytest

from tests.core import simulation as sim


def assert_covers(rates):
    assert rates and {key: rate for key, rate in rates.items() if rate < 0.91} == {}


@pytest.mark.parametrize(
    ("classes", "recall", "rarest", "n"),
    [(2, 0.7, 1, 30), (2, 0.9, 0.1, 300), (3, 0.9, 0.1, 1000), (10, 0.7, 1, 100), (100, 0.7, 1, 1000)],
)
def test_count_metrics(classes, recall, rarest, n):
    rates = sim.count_coverage(sim.population(classes, recall, rarest), n, 600)
    assert_covers(rates)
    assert 0.94 <= np.median(list(rates.values())) <= 0.99


@pytest.mark.parametrize("n", [100, 1000])
def test_weighted_count_metrics(n):
    assert_covers(sim.count_coverage(sim.population(2, 0.9), n, 600, spread=0.7))


def test_score_metrics():
    assert_covers(sim.score_coverage(300, 0.2, 1.5, 100))


def test_paired_count_metrics():
    joint = sim.joint_population(sim.population(2, 0.8, 0.3), sim.population(2, 0.9, 0.3), 0.5)
    assert_covers(sim.paired_count_coverage(joint, 400, 200))


def test_equal_models_rarely_fail_and_noise_is_rarely_called_better():
    model = sim.population(2, 0.85)
    rates = sim.verdict_rates(sim.joint_population(model, model, 0.5), 2000, 400, "accuracy=0.001")
    assert 0.005 < rates["fail"] <= 0.035
    assert 0.005 < rates["better"] <= 0.035


def test_equal_groups_are_rarely_told_apart():
    weak, gap = sim.false_flag_rates(10, 300, 0.15, 200)
    assert weak <= 0.06 and gap <= 0.06


def test_macro_precision_covers_when_many_classes_have_one_size():
    assert sim.stratified_coverage(sim.population(1000, 0.75), 50, 60)["precision_macro"] >= 0.88
