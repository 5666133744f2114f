"""Round thresholds and edges: easy to read and to type, and never one row's own score."""

from __future__ import annotations

import math
from fractions import Fraction


def _exponent(size: Fraction) -> int:
    return math.floor(math.log10(size.numerator) - math.log10(size.denominator))


def shortest_between(low: float, high: float) -> float:
    """The decimal with the fewest digits above `low` and at most `high`; of several, the most central."""
    middle = (Fraction(low) + Fraction(high)) / 2
    step = Fraction(10) ** _exponent(Fraction(max(abs(low), abs(high))))
    while True:
        below = middle // step * step
        for candidate in sorted((below, below + step), key=lambda each: abs(each - middle)):
            if low < float(candidate) <= high:
                return float(candidate)
        step /= 10


def round_grid(low: float, high: float, most_steps: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, from `low` or below to `high` or above."""
    # Reading the floats as they print keeps 0.3 from lying just under three tenths.
    start, end = Fraction(repr(float(low))), Fraction(repr(float(high)))
    least = (end - start or abs(end) or Fraction(1)) / most_steps
    least = max(least, max(abs(start), abs(end)) / 10**12)
    power = Fraction(10) ** _exponent(least)
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
    first = math.floor(start / step)
    return [float(step * index) for index in range(first, max(math.ceil(end / step), first + 1) + 1)]
