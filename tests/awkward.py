"""Reports of the cases in which sentences and charts most easily go wrong."""

from functools import cache

import numpy as np

import cmreport
from cmreport.formats.plain import card_text

HOSTILE = [
    "<b>x</b>",
    "{{7*7}}",
    "a|b",
    "p[a].x",
    "猫",
    "</script><script>window.hacked=1</script>",
    '" onmouseover="window.hacked=1',
    "a & b's **c**",
    "datum.x\\",
]


def _everything(actual, predicted, **options):
    """With scores, groups, a baseline, gates and a stated use, so that every section appears."""
    actual, predicted = np.array(actual), np.array(predicted)
    spread = np.random.default_rng(0).random(len(actual)) * 0.4
    return dict(
        y_true=actual,
        y_pred=predicted,
        scores=np.where(predicted == "sick", 0.55, 0.05) + spread,
        groups={"site": np.resize(["north", "south"], len(actual))},
        baseline=np.roll(predicted, 1),
        labels=["well", "sick"],
        positive="sick",
        prevalence=0.01,
        require=["recall>=0.9"],
        max_drop=["accuracy=0.01"],
        **options,
    )


def _repeated(tn, fp, fn, tp):
    cells = [tn, fp, fn, tp]
    return np.repeat(["well", "well", "sick", "sick"], cells), np.repeat(
        ["well", "sick", "well", "sick"], cells
    )


def _many(labels, rows, **options):
    random = np.random.default_rng(1)
    actual = random.integers(len(labels), size=rows)
    probabilities = random.dirichlet(np.ones(len(labels)), rows) + np.eye(len(labels))[
        actual
    ] * random.random((rows, 1))
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    names = np.array(labels)
    return dict(
        y_true=names[actual],
        y_pred=names[probabilities.argmax(axis=1)],
        scores=dict(zip(labels, probabilities.T, strict=True)),
        groups={f"by {labels[0]}": names[random.integers(len(labels), size=rows)]},
        baseline=np.where(random.random(rows) < 0.6, names[actual], names[0]),
        **options,
    )


CASES = {
    "one row": lambda: _everything(*_repeated(0, 0, 0, 1)),
    "one wrong row": lambda: _everything(*_repeated(0, 1, 0, 0)),
    "two rows": lambda: _everything(*_repeated(1, 0, 1, 0)),
    "one class": lambda: {"y_true": ["cat"] * 30, "y_pred": ["cat"] * 30},
    "no positives": lambda: _everything(*_repeated(38, 2, 0, 0)),
    "all right": lambda: _everything(*_repeated(30, 0, 0, 20)),
    "all wrong": lambda: _everything(*_repeated(0, 30, 20, 0)),
    "never predicted": lambda: _everything(*_repeated(90, 0, 10, 0)),
    "weights": lambda: _everything(
        *_repeated(40, 6, 4, 30), weights=np.resize([0.25, 1.5, 3.0], 80), cost_fn=5, cost_fp=1
    ),
    "extreme imbalance": lambda: _everything(*_repeated(199_990, 7, 1, 2), target_recall=0.99),
    "no positive class": lambda: {
        "y_true": ["a", "b", "a", "b", "a"] * 9,
        "y_pred": ["a", "b", "b", "b", "a"] * 9,
    },
    "weighted classes": lambda: _many(["oak", "ash", "elm"], 200, weights=np.resize([0.5, 2.0], 200)),
    "positive among many": lambda: _many(["oak", "ash", "elm", "fir"], 300, positive="elm"),
    "forty classes": lambda: _many([f"a rather long name that ends in number {n}" for n in range(40)], 900),
    "hostile": lambda: _many(
        HOSTILE, 400, name=HOSTILE[5], model_version=HOSTILE[6], baseline_name=HOSTILE[0]
    ),
}


@cache
def awkward(case, lang="en"):
    return cmreport.evaluate(**CASES[case](), lang=lang)


def text_of(report):
    """All that the card says, on one line."""
    card = report.documents.card
    captions = [str(figure.caption) for figure in card.figures().values()]
    return " ".join([*card_text(card).split(), *captions])
