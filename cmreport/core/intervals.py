"""From values and their uncertainty to 95% intervals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from cmreport.core.counts import Floats, Tally
from cmreport.core.results import Estimate, Reason

ALPHA = 0.05
NORMAL = NormalDist()
Z = NORMAL.inv_cdf(1 - ALPHA / 2)
LIMIT_SCALE = 1e9
# Past this the beta distribution is normal to more digits than are kept, and its inverse gets slow.
NORMAL_BEYOND = 1e8


def divide(numerator: ArrayLike, denominator: ArrayLike, otherwise: float = math.nan) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.where(np.equal(denominator, 0), otherwise, np.divide(numerator, denominator))


def unit_weight(tally: Tally, otherwise: ArrayLike = 1.0) -> Floats:
    """What one more row of this kind would typically weigh."""
    return np.where(tally.weight_squared > 0, divide(tally.weight_squared, tally.weight), otherwise)


def estimate(value: float, low: float, high: float) -> Estimate:
    """Limits are rounded outwards, so they hold the value and hide the arithmetic's last bits."""
    low = math.floor(low * LIMIT_SCALE + 1e-4) / LIMIT_SCALE
    high = math.ceil(high * LIMIT_SCALE - 1e-4) / LIMIT_SCALE
    value = float(value) + 0.0
    return Estimate(value, min(low, value), max(high, value))


def undefined(reason: Reason | None) -> Estimate:
    return Estimate(None, reason=reason)


def _lower_limit(share: Floats, size: Floats, tail: float) -> Floats:
    from scipy.special import betaincinv  # slow to load, and saved results need none of it

    a, b = share * size, (1 - share) * size + 1
    limit = np.zeros_like(share)
    normal = np.minimum(a, b) > NORMAL_BEYOND
    exact = (a > 0) & ~normal
    limit[exact] = betaincinv(a[exact], b[exact], tail)
    large = share[normal]
    limit[normal] = large + NORMAL.inv_cdf(tail) * np.sqrt(large * (1 - large) / size[normal])
    return limit


class Shares(Struct, frozen=True):
    """Values from 0 to 1, each as uncertain as a proportion of `size` rows. NaN is undefined."""

    value: Floats
    size: Floats

    @classmethod
    def matching(cls, value: Floats, smoothed: Floats, variance: Floats, shrink: Floats) -> Shares:
        """Sized so that a proportion at `smoothed` has this variance, less the rows that smoothing added."""
        size = divide(np.maximum(smoothed * (1 - smoothed), 1e-16), variance) * shrink
        return cls(np.clip(value, 0, 1), np.where(size > 0, size, 1.0))

    @classmethod
    def of(cls, hits: Tally, misses: Tally, units: Sequence[Floats | float] = ()) -> Shares:
        """Plain proportions. Without sampling weights the size is the number of rows.

        `units` are what one more hit and one more miss would weigh, where the two may differ.
        """
        whole = hits + misses
        value = divide(hits.weight, whole.weight)
        if not whole.weighted:
            return cls(value, whole.rows)
        hit, miss = units or [unit_weight(whole)] * 2
        total = whole.weight + (hit + miss) / 2
        smoothed = divide(hits.weight + hit / 2, total)
        spread = (hits.weight_squared + hit**2 / 2) * (1 - smoothed) ** 2
        spread += (misses.weight_squared + miss**2 / 2) * smoothed**2
        return cls.matching(value, smoothed, divide(spread, total**2), divide(whole.weight, total))

    def limits(self, alpha: float = ALPHA, bias: Floats | float = 0.0) -> tuple[Floats, Floats]:
        """Clopper–Pearson limits. `bias`, by which values tend to exceed the truth, widens one side."""
        corrected = np.clip(self.value - bias, 0, 1)
        return (
            _lower_limit(np.minimum(self.value, corrected), self.size, alpha / 2),
            1 - _lower_limit(1 - np.maximum(self.value, corrected), self.size, alpha / 2),
        )

    def estimates(self, reason: Reason) -> list[Estimate]:
        if len(self.value) == 1:
            return estimates(self.value, *self.limits(), reason)
        # Among thousands of classes most share their counts, and the limits are the costly part.
        keys = np.nan_to_num(self.value, nan=-1) + 1j * self.size
        _, first, repeats = np.unique(keys, return_index=True, return_inverse=True)
        distinct = Shares(self.value[first], self.size[first])
        found = estimates(distinct.value, *distinct.limits(), reason)
        return [found[index] for index in repeats.tolist()]


def estimates(value: Floats, low: Floats, high: Floats, reason: Reason) -> list[Estimate]:
    missing = undefined(reason)
    return [
        missing if math.isnan(figures[0]) else estimate(*figures)
        for figures in zip(value.tolist(), low.tolist(), high.tolist(), strict=True)
    ]


def figures_of(known: Estimate) -> tuple[float, float, float] | None:
    if known.value is None or known.low is None or known.high is None:
        return None
    return known.value, known.low, known.high


def independent_difference(first: Estimate, second: Estimate) -> Estimate:
    """`first` minus `second`, with Newcombe's way to combine the limits of two separate samples."""
    a, b = figures_of(first), figures_of(second)
    if a is None or b is None:
        return undefined(first.reason or second.reason)
    difference = round(a[0] - b[0], 14)
    return estimate(
        difference,
        difference - math.hypot(a[0] - a[1], b[2] - b[0]),
        difference + math.hypot(a[2] - a[0], b[0] - b[1]),
    )


def normal_difference(difference: float, variance: float, widest: float) -> Estimate:
    difference, margin = round(difference, 14), Z * math.sqrt(max(variance, 0))
    return estimate(difference, max(difference - margin, -widest), min(difference + margin, widest))


def steady(amounts: ArrayLike) -> Floats:
    """Sums of weights to 12 significant digits: their last bits depend on the order of addition."""
    values = np.asarray(amounts, np.float64)
    digits = 11 - np.floor(np.log10(np.where(values > 0, values, 1)))
    scale = 10.0 ** np.clip(digits, 0, 300)
    rounded: Floats = np.rint(values * scale) / scale
    return rounded
