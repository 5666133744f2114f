"""Setting saved results side by side: which may be compared, and which differences are more than chance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cmreport.core.changes import changes_of
from cmreport.core.intervals import Z, divide, figures_of, independent_difference, undefined
from cmreport.core.metrics import METRICS
from cmreport.core.results import Change, Estimate, Evaluation
from cmreport.core.significance import holm


class Fingerprint(NamedTuple):
    """All that results hold about their test data. Equal ones are as much proof of sameness as there is."""

    name: str
    classes: tuple[tuple[str, int, str], ...]
    """Each class that occurs, with its rows and its weight."""


class Places(NamedTuple):
    """The places that a model could hold, given those that are clearly ahead of it and behind it."""

    best: int
    worst: int


def fingerprint(evaluation: Evaluation) -> Fingerprint:
    # The last digits of a sum of weights depend on how the model's errors split it.
    classes = (
        (result.label, result.support, f"{result.outcomes.positives:.7g}")
        for result in evaluation.classes
        if result.support
    )
    return Fingerprint(" ".join(evaluation.model.about.test_set.split()), tuple(sorted(classes)))


def estimate_of(evaluation: Evaluation, key: str, positive: str | None) -> Estimate:
    """A count metric as it would be with this positive class, whichever the evaluation's own is."""
    if METRICS[key].scope != "class":
        return evaluation.metrics[key]
    found = (result.metrics[key] for result in evaluation.classes if result.label == positive)
    return next(found, undefined("class_absent"))


def places(estimates: Sequence[Estimate]) -> list[Places | None]:
    """None for an undefined estimate. Every pair is tested, with an allowance for how many there are."""
    defined = {at: figures for at, each in enumerate(estimates) if (figures := figures_of(each))}
    value, low, high = np.array(list(defined.values())).reshape(-1, 3).T
    first, second = np.triu_indices(len(value), 1)
    ahead, behind = np.where(value[first] >= value[second], (first, second), (second, first))
    margin = np.hypot(value[ahead] - low[ahead], high[behind] - value[behind])
    z = Z * divide(value[ahead] - value[behind], margin, 0)
    clear = holm(np.array([math.erfc(each / math.sqrt(2)) for each in z]))
    losses, wins = (np.bincount(side[clear], minlength=len(value)).tolist() for side in (behind, ahead))
    found = {at: Places(1 + losses[i], len(value) - wins[i]) for i, at in enumerate(defined)}
    return [found.get(at) for at in range(len(estimates))]


def change_since(earlier: Evaluation, later: Evaluation, key: str) -> Change:
    """The later one's own verdict if its baseline was the earlier one, as paired rows tell more."""
    before, comparison = estimate_of(earlier, key, later.positive), later.comparison
    if (
        comparison
        and comparison.baseline_n == earlier.n
        and comparison.baseline_metrics.get(key) == before
        and comparison.baseline_metrics.get("accuracy") == earlier.metrics["accuracy"]
    ):
        return comparison.changes[key]
    return changes_of({key: independent_difference(later.metrics[key], before)}, False, False)[key]
