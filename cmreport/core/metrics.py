"""Every metric: its key, direction, range and formula. Intervals are derived from the formulas."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, Literal, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from cmreport.core.counts import Floats
from cmreport.core.intervals import divide
from cmreport.core.results import Outcomes, Reason
from cmreport.core.sweep import Stretch
from cmreport.core.tables import Four, Margins, Numbers

Scope = Literal["overall", "class", "scores"]
Guess = Literal["commonest", "random", "base_rates"]
Influences = Iterator[tuple[Stretch, Floats, Floats]]


class Metric(Struct, frozen=True, kw_only=True):
    scope: ClassVar[Scope]
    key: str
    higher_is_better: bool = True
    lowest: float = 0.0
    highest: float = 1.0
    guess: Guess = "random"
    """The model with no skill: it names the commonest classes, guesses at random, or gives class shares."""


class OverallMetric(Metric, frozen=True, kw_only=True):
    """A function of the whole matrix. NaN means undefined."""

    scope = "overall"
    formula: Callable[[Margins], Numbers]
    reason: Reason = "no_actual_cases"
    bias: Callable[[Margins, Floats], Numbers] | None = None
    """How far above the truth it tends to be, given what a row of each class typically weighs."""


class ClassMetric(Metric, frozen=True, kw_only=True):
    """A function of one class against the rest."""

    scope = "class"
    formula: Callable[[Four], Numbers]
    reason: Reason
    proportion: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    """For a plain share of rows: the outcomes that it counts, and the others that it is out of."""


class RankingMetric(Metric, frozen=True, kw_only=True):
    """The mean, over the positive cases, of a credit for where each one ranks."""

    scope = "scores"
    credit: Callable[[Stretch], Floats]
    influences: Callable[[Iterable[Stretch], float], Influences]
    """Given its value: the gradient by a positive and by a negative at each score."""
    no_skill: Callable[[float], float]
    """From the share of positive cases."""
    paired_floor: float
    """Added to the variance of a paired difference, over each class's squared size."""
    symmetric: bool = False
    """With two classes, it is the same whichever is positive."""


class LossMetric(Metric, frozen=True, kw_only=True):
    """The mean loss of the probabilities. Its key names its sums in `ScoreCounts`."""

    scope = "scores"
    higher_is_better: bool = False
    guess: Guess = "base_rates"
    loss: Callable[[Floats], Floats]
    """With two classes, from the probability given to the actual one."""
    no_skill: Callable[[Floats], float]
    """From the classes' shares."""
    surprise: Callable[[float], float]
    """The loss of a bad row that a sample of this many could well have missed."""


class TopMetric(Metric, frozen=True, kw_only=True):
    """How often the actual class is among the `k` with the highest scores."""

    scope = "scores"
    guess: Guess = "commonest"
    k: int


def _share(key: str, counted: str, others: str, reason: Reason, higher_is_better: bool = True) -> ClassMetric:
    proportion = tuple(counted.split()), tuple(others.split())

    def formula(four: Four) -> Numbers:
        hits, misses = (sum(getattr(four, name) for name in names) for names in proportion)
        return divide(hits, hits + misses)

    return ClassMetric(
        key=key, formula=formula, reason=reason, proportion=proportion, higher_is_better=higher_is_better
    )


# In averages an undefined class counts as 0, as in scikit-learn.
def _precisions(m: Margins) -> Numbers:
    return divide(m.tp, m.predicted, 0)


def _recalls(m: Margins) -> Numbers:
    return divide(m.tp, m.actual, 0)


def _f1s(m: Margins) -> Numbers:
    return divide(2 * m.tp, m.actual + m.predicted, 0)


def _f1_macro_bias(m: Margins, unit: Floats) -> Numbers:
    involved = m.actual + m.predicted - m.tp
    overlap, rows = divide(m.tp, involved, 0), involved / unit
    return m.mean(-2 * overlap * (1 - overlap) / ((1 + overlap) ** 3 * np.maximum(rows - 1, 1)), m.observed)


def _precision_weighted_bias(m: Margins, unit: Floats) -> Numbers:
    """A lucky right prediction raises both a class's precision and its weight in the average."""
    precision, rows = _precisions(m), m.predicted / unit
    spread = precision * (1 - precision) * rows / np.maximum(rows - 1, 1)
    return divide(m.sum(spread * unit), m.sum(m.actual))


def _precision_macro_bias(m: Margins, unit: Floats) -> Numbers:
    """Classes of one size were drawn so by design. The average is then the weighted one, with its bias."""
    by_design = m.sum(m.occurs * np.abs(m.actual - m.mean(m.actual, m.occurs))) == 0
    bias: Numbers = by_design * _precision_weighted_bias(m, unit)
    return bias


def _beyond_chance(m: Margins) -> Numbers:
    excess: Numbers = m.sum(m.tp) * m.sum(m.actual) - m.sum(m.actual * m.predicted)
    return excess


def _mcc(m: Margins) -> Numbers:
    actual, predicted = (m.sum(side) * m.sum(side) - m.sum(side * side) for side in (m.actual, m.predicted))
    return divide(_beyond_chance(m), np.sqrt(actual * predicted))


def _kappa(m: Margins) -> Numbers:
    return divide(_beyond_chance(m), m.sum(m.actual) * m.sum(m.actual) - m.sum(m.actual * m.predicted))


def _negatives_below(s: Stretch) -> Floats:
    return 1 - (s.fp - s.negative.weight / 2) / s.negatives


def _roc_auc_influences(stretches: Iterable[Stretch], value: float) -> Influences:
    for s in stretches:
        positives_above = (s.tp - s.positive.weight / 2) / s.positives
        yield s, (_negatives_below(s) - value) / s.positives, (positives_above - value) / s.negatives


def _flagged(s: Stretch) -> Floats:
    return np.maximum(s.tp + s.fp, 1e-300)  # the highest scores may all weigh nothing


def _precision_at(s: Stretch) -> Floats:
    return s.tp / _flagged(s)


def _average_precision_influences(stretches: Iterable[Stretch], value: float) -> Influences:
    gained = lost = np.zeros(1)
    for s in stretches:
        precision, pull = _precision_at(s), s.positive.weight / _flagged(s)
        gained = gained[-1] + np.cumsum(pull * (1 - precision))
        lost = lost[-1] + np.cumsum(pull * precision)
        yield s, (precision - value + gained) / s.positives, lost / -s.positives


def _log_loss(probability: Floats) -> Floats:
    least = np.finfo(np.float64).eps
    losses: Floats = -np.log(np.clip(probability, least, 1 - least))
    return losses


_ALL: tuple[Metric, ...] = (
    OverallMetric(key="accuracy", formula=lambda m: divide(m.sum(m.tp), m.sum(m.actual)), guess="commonest"),
    OverallMetric(key="balanced_accuracy", formula=lambda m: m.mean(_recalls(m), m.occurs)),
    OverallMetric(key="mcc", formula=_mcc, lowest=-1.0, reason="one_class"),
    OverallMetric(key="kappa", formula=_kappa, lowest=-1.0, reason="one_class"),
    _share("precision", "tp", "fp", "never_predicted"),
    _share("recall", "tp", "fn", "no_actual_cases"),
    ClassMetric(key="f1", formula=lambda o: divide(2 * o.tp, 2 * o.tp + o.fp + o.fn), reason="class_absent"),
    _share("specificity", "tn", "fp", "no_other_cases"),
    _share("npv", "tn", "fn", "always_predicted"),
    _share("fpr", "fp", "tn", "no_other_cases", higher_is_better=False),
    _share("fnr", "fn", "tp", "no_actual_cases", higher_is_better=False),
    _share("selection_rate", "tp fp", "fn tn", "class_absent"),
    OverallMetric(
        key="precision_macro",
        formula=lambda m: m.mean(_precisions(m), m.observed),
        bias=_precision_macro_bias,
    ),
    OverallMetric(key="recall_macro", formula=lambda m: m.mean(_recalls(m), m.observed)),
    OverallMetric(key="f1_macro", formula=lambda m: m.mean(_f1s(m), m.observed), bias=_f1_macro_bias),
    OverallMetric(
        key="precision_weighted",
        formula=lambda m: m.mean(_precisions(m), m.actual),
        bias=_precision_weighted_bias,
    ),
    OverallMetric(key="recall_weighted", formula=lambda m: m.mean(_recalls(m), m.actual)),
    OverallMetric(key="f1_weighted", formula=lambda m: m.mean(_f1s(m), m.actual)),
    RankingMetric(
        key="roc_auc",
        credit=_negatives_below,
        influences=_roc_auc_influences,
        no_skill=lambda _: 0.5,
        paired_floor=1 / 8,
        symmetric=True,
    ),
    RankingMetric(
        key="average_precision",
        credit=_precision_at,
        influences=_average_precision_influences,
        no_skill=lambda prevalence: prevalence,
        paired_floor=1 / 2,
    ),
    LossMetric(
        key="log_loss",
        highest=math.inf,
        loss=_log_loss,
        no_skill=lambda shares: float((shares * _log_loss(shares)).sum()),
        surprise=lambda rows: 1 + math.log1p(rows),
    ),
    LossMetric(
        key="brier",
        highest=2.0,  # as in scikit-learn, it is halved for two classes and then at most 1
        loss=lambda probability: np.square(1 - np.clip(probability, 0, 1)),
        no_skill=lambda shares: float((shares * (1 - shares)).sum()) / (2 if len(shares) <= 2 else 1),
        surprise=lambda _: 1.0,
    ),
    *(TopMetric(key=f"top_{k}_accuracy", k=k) for k in (2, 3, 5)),
)
METRICS: dict[str, Metric] = {metric.key: metric for metric in _ALL}

# How often a class is named is neither good nor bad, so a change in it is never judged.
WITHOUT_DIRECTION = frozenset({"selection_rate"})

Kind = TypeVar("Kind", bound=Metric)
Value = TypeVar("Value")


def metrics_of(kind: type[Kind]) -> list[Kind]:
    return [metric for metric in METRICS.values() if isinstance(metric, kind)]


def rates_of(four: Outcomes) -> dict[str, float | None]:
    amounts = Four(*np.array([astuple(four)]).T)
    values = {metric.key: float(metric.formula(amounts)[0]) for metric in metrics_of(ClassMetric)}
    return {key: None if math.isnan(value) else value for key, value in values.items()}


def in_order(by_key: dict[str, Value]) -> dict[str, Value]:
    return {key: by_key[key] for key in METRICS if key in by_key}
