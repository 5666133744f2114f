"""Options drawn together at random must give scikit-learn's figures, for both models and for each group."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

from tests.inputs.counting.engines import on, result

LABELS = np.array(["ant", "bee", "cat", "dog"])
SIZE = 240


def model(random, actual, classes, skill):
    """Its predictions, and probabilities that have ties and gaps."""
    scores = np.exp((random.normal(size=(SIZE, classes)) + skill * np.eye(classes)[actual]).round(1))
    scores = np.ceil(scores / scores.sum(axis=1, keepdims=True) * 250) / 256  # exact, and so is 1 less each
    predicted = scores.argmax(axis=1)
    scores[np.arange(SIZE), predicted] += 1 - scores.sum(axis=1)
    scores[random.random(SIZE) < random.choice([0, 0.1])] = np.nan
    return predicted, scores


def score_columns(form, scores, positive):
    if form == "by name":
        return {
            f"prob_{label}": scores[:, at]
            for at, label in reversed(list(enumerate(LABELS[: scores.shape[1]])))
        }
    if form == "vector":
        return {"probability": [None if np.isnan(row[0]) else str(row.tolist()) for row in scores]}
    return {"score": scores[:, positive] if form == "lone" else scores.max(axis=1)}


def expected(actual, predicted, scores, weight, positive, rows, scored):
    own, weights = scores[rows & scored], {"sample_weight": weight[rows & scored]}
    truth, classes = actual[rows & scored], scores.shape[1]
    ranked = [positive if positive is not None else 1] if classes == 2 else range(classes)
    found = {
        "f1_macro": reference.f1_score(
            actual[rows], predicted[rows], average="macro", sample_weight=weight[rows]
        ),
        "roc_auc": np.mean([reference.roc_auc_score(truth == at, own[:, at], **weights) for at in ranked]),
        "log_loss": reference.log_loss(truth, own, **weights),
    }
    if positive is not None:
        is_it, flagged = actual[rows] == positive, predicted[rows] == positive
        found["recall"] = reference.recall_score(is_it, flagged, sample_weight=weight[rows])
        found["average_precision"] = np.mean(
            [reference.average_precision_score(truth == at, own[:, at], **weights) for at in ranked]
        )
    return pytest.approx(found, abs=1e-9)


def values(metrics, wanted):
    return {key: metrics[key].value for key in wanted.expected}


@pytest.mark.parametrize("seed", range(40))
def test_a_random_combination(seed, tmp_path):
    random = np.random.default_rng(seed)
    classes, engine = (
        random.choice([2, 2, 3, 4]),
        random.choice(["csv", "csv", "parquet", "pandas", "polars"]),
    )
    form = random.choice(["by name", "vector", "lone", "confidence"][: 4 if classes == 2 else 2])
    positive = (
        int(random.integers(classes)) if form in ("lone", "confidence") or random.random() < 0.5 else None
    )
    actual, site = random.integers(classes, size=SIZE), random.choice(["north", "south"], SIZE)
    new, old = model(random, actual, classes, 1.5), model(random, actual, classes, 0.7)
    labelled = random.random(SIZE) >= random.choice([0, 0.05])
    shared = {"id": np.arange(SIZE), "y_true": np.where(labelled, LABELS[actual], None), "site": site}
    shared |= {"w": random.uniform(0.5, 3, SIZE), "times": random.integers(0, 4, SIZE)}
    options = {"missing": "drop", "positive": None if positive is None else str(LABELS[positive])}
    for option, value in {"weight": "w", "count": "times", "by": ("site",), "id": "id"}.items():
        options |= {option: value} if random.random() < 0.4 else {}
    is_paired = "id" in options or random.random() < 0.4
    weight = np.prod(
        [np.ones(SIZE), *(shared[options[x]] for x in ("weight", "count") if x in options)], axis=0
    )

    def table(name, predicted, scores, order):
        frame = pd.DataFrame(shared | {"y_pred": LABELS[predicted]} | score_columns(form, scores, positive))
        return on(engine, frame.iloc[order].to_dict("series"), tmp_path, name)

    order = random.permutation(SIZE) if "id" in options else np.arange(SIZE)
    found = result(
        table("new", *new, np.arange(SIZE)), table("old", *old, order) if is_paired else None, **options
    )

    rows, scored = labelled & (weight > 0), ~np.isnan(new[1][:, 0])
    wanted = expected(actual, *new, weight, positive, rows, scored)
    assert values(found.metrics, wanted) == wanted
    assert len(found.slices) == 2 * ("by" in options)
    for group in found.slices:
        wanted = expected(actual, *new, weight, positive, rows & (site == group.label), scored)
        assert values(group.metrics, wanted) == wanted
    if is_paired:
        both = scored & ~np.isnan(old[1][:, 0])
        before, after = (expected(actual, *each, weight, positive, rows, both) for each in (old, new))
        assert values(found.comparison.baseline_metrics, before) == before
        change = {key: after.expected[key] - value for key, value in before.expected.items()}
        assert values(found.comparison.differences, before) == pytest.approx(change, abs=1e-9)
