"""Tests that tell a real difference from chance."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from cmreport.core.counts import Floats, Tally
from cmreport.core.intervals import ALPHA, NORMAL, divide

# With a larger standard deviation the hypergeometric tail is as good as normal, and long to add up.
NORMAL_BEYOND = 1000


def holm(p: Floats) -> NDArray[np.bool_]:
    """Which of these tests are significant, allowing for how many there are."""
    order = np.argsort(p, kind="stable")
    significant = np.empty(len(p), np.bool_)
    significant[order] = np.logical_and.accumulate(p[order] * np.arange(len(p), 0, -1) <= ALPHA)
    return significant


def fisher_greater(hits: int, size: int, other_hits: int, other_size: int) -> float:
    """Fisher's one-sided p that the first sample's share of hits is the greater."""
    from scipy.special import gammaln

    total, all_hits = size + other_size, hits + other_hits
    if not size or not other_size or all_hits in (0, total):
        return 1.0
    mean = size * all_hits / total
    deviation = math.sqrt(mean * (1 - all_hits / total) * other_size / (total - 1))
    if deviation > NORMAL_BEYOND:
        return NORMAL.cdf((mean - hits + 0.5) / deviation)
    reach = 12 * deviation + 30
    first = max(0, all_hits - other_size, math.floor(mean - reach))
    last = min(size, all_hits, math.ceil(mean + reach))
    x = np.arange(first, last + 1, dtype=np.float64)
    log_odds = -sum(gammaln(part + 1) for part in (x, size - x, all_hits - x, other_size - all_hits + x))
    odds = np.exp(log_odds - np.max(log_odds))
    return float(odds[x >= hits].sum() / odds.sum())


def mcnemar(fixed: Tally, broken: Tally) -> Floats:
    """Two-sided mid-p. With sampling weights the discordant rows count as fewer, equal ones."""
    from scipy.special import betainc

    discordant = fixed + broken
    scale = divide(discordant.weight, discordant.weight_squared, 0)
    fewer, more = (pick(fixed.weight, broken.weight) * scale for pick in (np.minimum, np.maximum))
    at_most = np.where(more > 0, betainc(np.maximum(more, 1e-300), fewer + 1, 0.5), 1)
    below = np.where(fewer > 0, betainc(more + 1, np.maximum(fewer, 1e-300), 0.5), 0)
    p: Floats = np.minimum(at_most + below, 1)
    return p
