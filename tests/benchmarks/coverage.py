"""Simulated coverage of the 95% intervals, for the manual: python -m tests.benchmarks.coverage [WORD]

WORD keeps the rows whose title holds it. Everything is seeded, and the whole takes about ten minutes.
"""

import sys
from itertools import product

import numpy as np

from tests.core import simulation as sim

SIZES = (30, 100, 1000, 50_000)
RECALLS = (0.7, 0.9, 0.995)


def counts(rare, spread=None):
    for classes, recall, rarest, n in product((2, 3, 10, 100), RECALLS, (1, 0.1), SIZES):
        shares = sim.population(classes, recall, rarest)
        expected = n * shares.sum(axis=1).min()
        if expected >= 0.5 and (expected < 5) == rare and not (spread and n > 1000):
            yield sim.count_coverage(shares, n, 200 if n > 1000 else 1000, spread)


def thousand_classes():
    return (sim.count_coverage(sim.population(1000, recall), 50_000, 200) for recall in RECALLS)


def scores(spread=None):
    for (n, prevalence), separation in product(((30, 0.5), (100, 0.05), (1000, 0.2)), (0.5, 1.5, 3)):
        yield sim.score_coverage(n, prevalence, separation, 400, spread)


def class_scores():
    for (classes, n), separation in product(((3, 30), (3, 500), (10, 100), (10, 1000)), (1, 3)):
        yield sim.class_score_coverage(classes, n, separation, 200)


def paired_counts():
    for (classes, rarest, n), recall, shared in product(
        ((2, 1, 30), (2, 0.1, 100), (2, 0.1, 2000), (10, 1, 100), (10, 0.1, 2000)), (0.7, 0.95), (0, 0.9)
    ):
        old, new = (sim.population(classes, each, rarest) for each in (recall, recall + 0.03))
        yield sim.paired_count_coverage(sim.joint_population(old, new, shared), n, 400)


def paired_scores(**options):
    for (n, prevalence), separations in product(((30, 0.5), (100, 0.05), (1000, 0.2)), ((1, 1.3), (3, 2.5))):
        yield sim.paired_score_coverage(n, prevalence, separations, 400, **options)


COVERAGES = {
    "Count metrics, at least 5 rows expected in each class": lambda: counts(rare=False),
    "Count metrics, rarer classes": lambda: counts(rare=True),
    "Count metrics, 1,000 classes": thousand_classes,
    "Count metrics, 1,000 classes of exactly 50 rows": lambda: (
        sim.stratified_coverage(sim.population(1000, recall), 50, 200) for recall in RECALLS
    ),
    "Count metrics, weighted": lambda: counts(rare=False, spread=0.7),
    "Score metrics, two classes": scores,
    "Score metrics, weighted": lambda: scores(spread=0.7),
    "Score metrics, 3 or 10 classes": class_scores,
    "Paired count metrics": paired_counts,
    "Paired score metrics": paired_scores,
    "Paired, every metric, weighted": lambda: paired_scores(spread=0.7, keys=""),
}


def gate_rates():
    for n, shared in product((50, 500, 5000), (0, 0.9)):
        old = sim.population(2, 0.85)
        rates = sim.verdict_rates(sim.joint_population(old, old, shared), n, 2000, "accuracy=0.001")
        yield "equal models fail", rates["fail"]
        yield "equal models are called better", rates["better"]
        joint = sim.joint_population(old, sim.population(2, 0.75), shared)
        loss = np.trace(joint.sum(axis=2)) - np.trace(joint.sum(axis=1))
        rates = sim.verdict_rates(joint, n, 2000, f"accuracy={loss:f}")
        yield "a loss of the margin passes on its interval", rates["pass"] - rates["identical"]
        yield "a loss of the margin passes because no prediction differs", rates["identical"]


def group_rates():
    for groups, rows in ((2, 1000), (10, 1000), (200, 100), (200, 1000)):
        weak, gap = sim.false_flag_rates(groups, rows, 0.15, 500)
        yield "an equal group is called weak", weak
        yield "a gap between equal groups is called clear", gap


def main(word=""):
    for title, scenarios in COVERAGES.items():
        if word in title:
            found = sorted((rate, key) for rates in scenarios() for key, rate in rates.items())
            median = found[len(found) // 2][0]
            print(f"{title}: lowest {found[0][0]:.3f} ({found[0][1]}), median {median:.3f}", flush=True)
    for title, scenarios in {"Gates": gate_rates, "Groups": group_rates}.items():
        if word in title:
            for event, rate in dict(sorted(scenarios())).items():
                print(f"{title}: {event} at most {rate:.1%} of the time", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
