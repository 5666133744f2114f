"""Test sets drawn from known populations: how often intervals hold the truth, and verdicts mislead."""

from collections import Counter

import numpy as np
from scipy.special import softmax

from cmreport.core.count_metrics import table_metrics
from cmreport.core.counts import Cells, Tally
from cmreport.core.gates import judge
from cmreport.core.tables import Tables
from cmreport.settings import Settings
from tests.core import reference
from tests.core.builders import evaluation_of, grouped_evaluation, joint_evaluation, scored_sample

POPULATION = 400_000


def coverage(truth, samples):
    """For each metric, the share of the samples that define it whose interval holds the truth."""
    held = {
        key: [s[key].low <= value <= s[key].high for s in samples if s[key].value is not None]
        for key, value in truth.items()
    }
    return {key: float(np.mean(hits)) for key, hits in held.items() if hits}


def population(classes, recall, rarest=1.0):
    """Shares by cell. The last class is `rarest` times as common as the first. Errors go to neighbours."""
    shares = np.geomspace(1, rarest, classes)
    errors = np.random.default_rng(classes).uniform(0.5, 1.5, classes) * (1 - recall)
    matrix = np.diag(1 - errors) + sum(
        np.roll(np.diag(errors * part), step, axis=1) for step, part in ((1, 0.7), (-1, 0.3))
    )
    return matrix * (shares / shares.sum())[:, None]


def count_coverage(shares, n, samples, spread=None):
    """With `spread`, the first class is sampled at a fifth of its rate, and weights vary by that much."""
    random, k = np.random.default_rng(n), len(shares)
    actual, predicted = np.nonzero(shares)
    undersampled = np.where((actual == 0) & (spread is not None), 5.0, 1.0)
    chances = shares[actual, predicted] / undersampled

    def sample():
        cell = random.choice(len(chances), n, p=chances / chances.sum())
        rows, weight = np.ones(n), undersampled[cell] * random.lognormal(0, spread or 0, n)
        tally = Tally.unweighted(rows) if spread is None else Tally(rows, weight, weight**2)
        return Cells.of(actual[cell], predicted[cell], tally)

    tables = Tables([sample() for _ in range(samples)])
    return coverage(reference.count_metrics(shares), table_metrics(tables, 1 if k == 2 else None))


def stratified_coverage(shares, each, samples):
    """Every class has exactly `each` rows, as in many benchmark data sets."""
    drawn = np.random.default_rng(each).multinomial
    matrices = (drawn(each, shares / shares.sum(axis=1, keepdims=True)) for _ in range(samples))
    tables = Tables([Cells.of(*np.nonzero(m), Tally.unweighted(1.0 * m[m > 0])) for m in matrices])
    return coverage(reference.count_metrics(shares), table_metrics(tables, None))


def _coverage_of(estimates, n, samples, keys):
    """`estimates(seed, n)` evaluates one test set. A very large one stands for the population."""
    truth = {key: e.value for key, e in estimates(samples, POPULATION).items() if key.startswith(keys)}
    return coverage(truth, [estimates(seed, n) for seed in range(samples)])


SCORE_KEYS = ("roc_auc", "average_precision", "log_loss", "brier", "top_")


def score_coverage(n, prevalence, separation, samples, spread=None):
    def estimates(seed, size):
        actual, score = scored_sample(seed, size, prevalence, separation)
        weights = spread and np.random.default_rng([seed, 1]).lognormal(0, spread, size)
        return evaluation_of(actual, actual, score, weights, labels=(0, 1), positive=1).metrics

    return _coverage_of(estimates, n, samples, SCORE_KEYS)


def class_score_coverage(classes, n, separation, samples):
    def estimates(seed, size):
        random = np.random.default_rng(seed)
        actual = random.integers(0, classes, size)
        evidence = random.normal(separation * (actual[:, None] == np.arange(classes)))
        return evaluation_of(
            actual, actual, softmax(separation * evidence, axis=1), labels=range(classes)
        ).metrics

    return _coverage_of(estimates, n, samples, SCORE_KEYS)


def score_comparison(seed, n, prevalence, separations, spread=None):
    """Two calibrated models whose errors are correlated."""
    random = np.random.default_rng(seed)
    actual = 1 * (random.random(n) < prevalence)
    noise = 0.9 * random.normal(size=n) + np.sqrt(0.19) * random.normal(size=(2, n))
    old, new = (
        1 / (1 + np.exp(-d * (d * (actual - 0.5) + e)) * (1 - prevalence) / prevalence)
        for d, e in zip(separations, noise, strict=True)
    )
    weights = spread and random.lognormal(0, spread, n)
    options = {"baseline": 1 * (old > 0.5), "baseline_scores": old, "labels": (0, 1), "positive": 1}
    return evaluation_of(actual, 1 * (new > 0.5), new, weights, **options).comparison


def paired_score_coverage(n, prevalence, separations, samples, spread=None, keys=SCORE_KEYS):
    def estimates(seed, size):
        return score_comparison(seed, size, prevalence, separations, spread).differences

    return _coverage_of(estimates, n, samples, keys)


def joint_population(old, new, shared):
    """Shares by (actual, baseline, candidate). On `shared` of the rows the candidate copies the baseline."""
    own = new / new.sum(axis=1, keepdims=True)
    return old[:, :, None] * (shared * np.eye(len(old)) + (1 - shared) * own[:, None, :])


def paired_evaluations(joint, n, samples):
    drawn = np.random.default_rng(n).multinomial(n, joint.ravel(), samples)
    return [joint_evaluation(counts.reshape(joint.shape)) for counts in drawn]


def paired_count_coverage(joint, n, samples):
    old, new = (reference.count_metrics(joint.sum(axis=axis)) for axis in (2, 1))
    differences = [each.comparison.differences for each in paired_evaluations(joint, n, samples)]
    return coverage({key: new[key] - old[key] for key in new}, differences)


def verdict_rates(joint, n, samples, rule):
    """How often the gate gives each verdict, and the comparison each of its own."""
    settings, seen = Settings(max_drop=(rule,)), Counter()
    for evaluation in paired_evaluations(joint, n, samples):
        (gate,) = judge(evaluation, settings)
        seen.update([gate.verdict, evaluation.comparison.changes[gate.metric]])
    return Counter({verdict: count / samples for verdict, count in seen.items()})


def false_flag_rates(groups, rows, error, samples):
    """Among equal groups: how often any is called weak, and how often the gap in accuracy is called clear."""
    random, flags = np.random.default_rng(groups), []
    sizes = np.geomspace(rows / 3, rows * 3, groups).astype(int)
    for _ in range(samples):
        matrices = random.multinomial(sizes, np.array([1 - error, error, error, 1 - error]) / 2)
        evaluation = grouped_evaluation({f"g{index}": m.reshape(2, 2) for index, m in enumerate(matrices)})
        flags.append((any(group.weak for group in evaluation.slices), evaluation.groupings[0].gaps[0].clear))
    return tuple(np.mean(flags, axis=0).tolist())
