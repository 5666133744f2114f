"""Seeded random inputs, with the awkward kinds made common."""

from dataclasses import dataclass

import numpy as np

from tests.core.builders import evaluation_of


@dataclass
class Case:
    classes: int
    actual: np.ndarray
    predicted: np.ndarray
    scores: np.ndarray
    weights: np.ndarray | None
    frequencies: np.ndarray | None

    @property
    def sample_weight(self):
        ones = np.ones(len(self.actual))
        return np.prod([ones if part is None else part for part in (self.weights, self.frequencies)], axis=0)

    def evaluation(self, **options):
        defaults = {"labels": range(self.classes), "positive": 1, "frequencies": self.frequencies}
        return evaluation_of(self.actual, self.predicted, self.scores, self.weights, **defaults | options)


def noisy_copy(random, labels, classes, kept):
    return np.where(random.random(len(labels)) < kept, labels, random.integers(0, classes, len(labels)))


def random_scores(random, actual, classes):
    """Probabilities, often tied and sometimes exactly 0 or 1. A vector with two classes."""
    truth = actual[:, None] == np.arange(classes)
    odds = np.exp(random.normal(truth * random.choice([-1, 0, 1, 4]), 1.5))
    if random.random() < 0.5:
        odds = np.round(4 * odds / odds.max(axis=1, keepdims=True))
    scores = odds / odds.sum(axis=1, keepdims=True)
    return scores[:, 1] if classes == 2 else scores


def random_case(seed, sizes=(1, 2, 3, 8, 30, 200)):
    random = np.random.default_rng(seed)
    classes, n = random.choice([2, 2, 3, 6]), random.choice(sizes)
    actual = random.choice(classes, n, p=random.dirichlet(np.full(classes, random.choice([0.3, 5]))))
    predicted = noisy_copy(random, actual, classes, random.choice([0, 0.6, 0.9, 1]))
    if random.random() < 0.15:
        predicted = (actual + 1) % classes if random.random() < 0.5 else np.full(n, random.integers(classes))
    weights = frequencies = None
    if random.random() < 0.5:
        weights = random.lognormal(random.choice([-8, 0, 8]), 1, n)
        weights[1:] *= random.random(n - 1) >= random.choice([0, 0.4])
    if random.random() < 0.3:
        frequencies = random.integers(1, random.choice([4, 10**6]), n)
    return Case(int(classes), actual, predicted, random_scores(random, actual, classes), weights, frequencies)
