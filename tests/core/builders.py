"""Readings and evaluations from plain arrays, with no file and no engine."""

import numpy as np
from msgspec.structs import replace

from cmreport.core.counts import (
    Cells,
    Counts,
    Grouping,
    JointScores,
    LossSums,
    Pairs,
    Reading,
    ScoreCounts,
    ScoreTally,
    Tally,
)
from cmreport.core.evaluate import evaluate
from cmreport.core.gates import judge
from cmreport.core.results import POOLED_GROUP, Source
from cmreport.settings import Settings

COVID = [[50, 2], [1, 47]]
IRIS = [[15, 0, 0], [0, 10, 1], [0, 0, 12]]


def _text(values):
    return np.asarray(values).astype(str)


def _codes(values, labels):
    distinct, inverse = np.unique(_text(values), return_inverse=True)
    position = {label: code for code, label in enumerate(labels)}
    return np.array([position[label] for label in distinct], np.intp)[inverse]


def _loss_sums(loss, tally):
    w, w2 = tally.weight, tally.weight_squared
    return LossSums(*(float(terms.sum()) for terms in (w, w * loss, w2, w2 * loss, w2 * loss**2)))


def _score_counts(actual, scores, tally, labels, scored, probabilities):
    if scores.ndim == 1:
        return ScoreCounts({labels[scored]: ScoreTally.of(scores, actual == scored, tally)}, probabilities)
    own = scores[np.arange(len(actual)), actual]
    truth = actual[:, None] == np.arange(len(labels))
    return ScoreCounts(
        by_class={label: ScoreTally.of(scores[:, k], actual == k, tally) for k, label in enumerate(labels)},
        probabilities=True,
        log_loss=_loss_sums(-np.log(np.clip(own, 2.0**-52, 1)), tally),
        brier=_loss_sums(((scores - truth) ** 2).sum(axis=1), tally),
        rank=tally.summed_by((scores > own[:, None]).sum(axis=1), len(labels)),
        confidence=ScoreTally.of(scores.max(axis=1), scores.argmax(axis=1) == actual, tally),
    )


def reading_of(
    y_true,
    y_pred,
    scores=None,
    weights=None,
    groups=None,
    baseline=None,
    *,
    baseline_scores=None,
    frequencies=None,
    labels=None,
    positive=None,
    threshold=None,
    min_group=5,
):
    """`scores` is a vector for the positive (or last) class, or a matrix in label order.

    `groups` is one array, which gets the column name "group", or {column: array}.
    `baseline` is another model's predictions for the same rows.
    """
    labels = tuple(_text(np.unique(np.concatenate([y_true, y_pred])) if labels is None else labels).tolist())
    positive = None if positive is None else str(positive)
    actual, predicted = _codes(y_true, labels), _codes(y_pred, labels)
    rows = np.ones(len(actual)) if frequencies is None else np.asarray(frequencies, float)
    weight = None if weights is None else np.asarray(weights, float)
    tally = Tally.unweighted(rows) if weight is None else Tally(rows, rows * weight, rows * weight**2)
    scored = labels.index(positive) if positive else len(labels) - 1

    def score_counts(values, chosen):
        if values is None:
            return None
        values = np.asarray(values, float)
        probabilities = bool(values.min() >= 0 and values.max() <= 1)
        return _score_counts(actual[chosen], values[chosen], tally[chosen], labels, scored, probabilities)

    def pairs(chosen):
        if baseline is None:
            return None
        both = labels + tuple(sorted(set(_text(baseline).tolist()) - set(labels)))
        triples = np.array([actual, _codes(baseline, both), predicted])[:, chosen]
        cells, cell = np.unique(triples, axis=1, return_inverse=True)
        joint = None
        if scores is not None and baseline_scores is not None and np.ndim(scores) == 1:
            old, new = (np.asarray(values, float)[chosen] for values in (baseline_scores, scores))
            joint = JointScores.of(actual[chosen] == scored, old, new, tally[chosen])
        summed = tally[chosen].summed_by(cell.ravel(), cells.shape[1])
        return Pairs("position", both, *cells, summed, score_counts(baseline_scores, chosen), joint)

    def counts(chosen, groupings=()):
        cells = Cells.of(actual[chosen], predicted[chosen], tally[chosen])
        return Counts(
            labels, cells, weight is not None, score_counts(scores, chosen), pairs(chosen), groupings
        )

    def grouping(column, values):
        names, codes = np.unique(values, return_inverse=True)
        small = np.bincount(codes, rows) < min_group
        named = {str(names[code]): counts(codes == code) for code in np.flatnonzero(~small)}
        pool = {POOLED_GROUP: counts(small[codes])} if small.any() else {}
        return Grouping(column, named | pool, pooled=int(small.sum()))

    columns = {} if groups is None else groups if isinstance(groups, dict) else {"group": groups}
    source = Source("predictions", "y_true", "y_pred", scores=() if scores is None else ("score",))
    whole = counts(slice(None), tuple(grouping(*column) for column in columns.items()))
    return Reading(whole, source, positive, threshold)


def matrix_reading(matrix, labels=None, positive=None):
    """From a dense matrix with the actual classes on its rows."""
    matrix = np.asarray(matrix, float)
    labels = tuple(map(str, labels or range(len(matrix))))
    actual, predicted = np.indices(matrix.shape).reshape(2, -1)
    cells = Cells.of(actual, predicted, Tally.unweighted(matrix.ravel()))
    return Reading(Counts(labels, cells), Source("matrix"), None if positive is None else str(positive))


def evaluation_of(*arrays, settings=None, **options):
    settings = settings or Settings()
    return evaluate(reading_of(*arrays, min_group=settings.min_group, **options), settings)


def matrix_evaluation(matrix, labels=None, positive=None, settings=None):
    return evaluate(matrix_reading(matrix, labels, positive), settings or Settings())


def covid(**settings):
    return matrix_evaluation(COVID, ("healthy", "sick"), "sick", Settings(**settings))


def scored_sample(seed, n=400, prevalence=0.3, separation=1.5):
    """Actual 0/1 labels and well-calibrated probabilities."""
    random = np.random.default_rng(seed)
    actual = (random.random(n) < prevalence).astype(int)
    evidence = random.normal(separation * (actual - 0.5)) * separation
    return actual, 1 / (1 + np.exp(-evidence) * (1 - prevalence) / prevalence)


def joint_evaluation(joint, settings=None):
    """From counts by (actual, baseline, candidate). The positive class is 1."""
    joint = np.asarray(joint)
    actual, baseline, candidate = np.nonzero(joint)
    options = {"frequencies": joint[joint > 0], "labels": range(len(joint)), "positive": 1}
    return evaluation_of(actual, candidate, baseline=baseline, settings=settings, **options)


def grouped_evaluation(matrices, settings=None):
    """From {group: dense matrix}. The positive class is 1."""
    counts = np.array(list(matrices.values()))
    group, actual, predicted = np.nonzero(counts)
    options = {"frequencies": counts[counts > 0], "labels": range(counts.shape[1]), "positive": 1}
    return evaluation_of(
        actual, predicted, groups=np.array(list(matrices))[group], settings=settings, **options
    )


def rich_evaluation():
    """With weights, scores, groups, a pool, a baseline, a stated use and gates."""
    actual, score = scored_sample(0)
    random = np.random.default_rng(1)
    old, groups = (score + random.random(400)) / 2, ["tiny"] * 2 + ["north", "south"] * 199
    rules = {"require": ("recall>=0.5 by group", "f1.low>=0.6"), "max_drop": ("roc_auc=0.01",)}
    settings = Settings(cost_fn=5, cost_fp=1, prevalence=0.01, priority="recall", **rules)
    columns = actual, 1 * (score >= 0.5), score, random.lognormal(0, 0.5, 400), groups, 1 * (old >= 0.5)
    evaluation = evaluation_of(*columns, baseline_scores=old, positive=1, threshold=0.5, settings=settings)
    return replace(evaluation, gates=judge(evaluation, settings))
