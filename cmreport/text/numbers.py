"""Numbers as a reader should see them: rounding never turns "almost" into "all" or "none"."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from cmreport.text.spans import Text, number

MINUS = "−"
MOST_PLACES = 12
"""A smaller difference is the noise of floating point."""


class Numbers:
    def __init__(self, decimal_mark: str, group_mark: str) -> None:
        # Babel supplies the symbols; its formatter is too slow for tables of thousands of classes.
        self._symbols = str.maketrans({".": decimal_mark, ",": group_mark, "-": MINUS})

    def amount(self, value: float) -> Text:
        """A count, or a sum of weights to about three digits."""
        if value == int(value) or abs(value) >= 100:
            return self._text(f"{value:,.0f}")
        return self.exact(float(f"{value:.3g}"))

    def exact(self, value: float) -> Text:
        """A number that someone chose, such as a threshold or a cost, with all of its digits."""
        return self._text(_all_digits(Decimal(repr(value))))

    def exact_percent(self, share: float) -> Text:
        return self._text(_all_digits(Decimal(repr(share)) * 100) + "%")

    def exact_points(self, share: float) -> Text:
        return self._text(_all_digits(Decimal(repr(share)) * 100))

    def percent(self, share: float, apart_from: Sequence[float] = ()) -> Text:
        return self._text(_percent(share, apart_from) + "%")

    def points(self, share: float) -> Text:
        return self._text(_rounded(share * 100, 1, [0]))

    def percent_range(self, low: float, high: float) -> Text:
        low, high = _outwards(low, high)
        return self._text(f"{_percent(low, [high])}–{_percent(high, [low])}%")

    def decimal(self, value: float, apart_from: Sequence[float] = ()) -> Text:
        return self._text(_rounded(value, 3, [-1, 0, 1, *apart_from]))

    def decimal_range(self, low: float, high: float) -> Text:
        low, high = _outwards(low, high)
        return number(f"{self.decimal(low, [high])}–{self.decimal(high, [low])}")

    def signed(self, value: float, places: int, apart_from: Sequence[float] = ()) -> Text:
        return self._text(
            ("+" if value > 10**-MOST_PLACES else "") + _rounded(value, places, [0, *apart_from])
        )

    def signed_amount(self, value: float) -> Text:
        return number(("+" if value > 0 else "") + str(self.amount(value)))

    def probability(self, p: float) -> Text:
        """A p-value with its letter, so that the two keep their order in any language."""
        parts = ("p", "<", "0.001") if p < 0.001 else ("p", "=", _rounded(p, 3, [0.05, 1]))
        return self._text("\N{NO-BREAK SPACE}".join(parts))

    def _text(self, digits: str) -> Text:
        return number(digits.translate(self._symbols))


class Notation(NamedTuple):
    """All that a chart needs to know of a language."""

    numbers: Numbers
    right_to_left: bool


def _all_digits(value: Decimal) -> str:
    value = value.normalize()
    return f"{value:,f}" if -8 < value.adjusted() < 16 else f"{value:e}"


def _outwards(low: float, high: float) -> tuple[float, float]:
    """A limit a hair from 0 or 1 is taken there, since a wider range is still true."""
    hair = (high - low) / 10_000
    return 0.0 if 0 < low < hair else low, 1.0 if 0 < 1 - high < hair else high


def _percent(share: float, apart_from: Sequence[float]) -> str:
    if share in (0, 1):
        return f"{share * 100:.0f}"
    others = [other for other in apart_from if abs(other - share) > 10**-MOST_PLACES]
    return _rounded(share * 100, 1, [0, 100, *(other * 100 for other in others)])


def _rounded(value: float, places: int, apart_from: Sequence[float]) -> str:
    """The value with enough places that it does not read as any of some numbers that it is not."""
    others = [other for other in apart_from if abs(other - value) > 10**-MOST_PLACES]
    while any(round(value, places) == round(other, places) for other in others):
        places += 1
    return f"{round(value, places) + 0.0:,.{places}f}"
