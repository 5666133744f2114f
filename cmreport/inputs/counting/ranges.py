"""A column of numbers cut into ranges, at given edges or at round numbers near its quartiles."""

from __future__ import annotations

import math
import re
from itertools import pairwise

import narwhals as nw
import numpy as np
from msgspec import Struct

from cmreport.core.counts import Floats
from cmreport.core.round_numbers import shortest_between
from cmreport.errors import InputError, quoted
from cmreport.inputs.counting.numbers import Number, flag, total
from cmreport.inputs.counting.rows import Rows
from cmreport.inputs.counting.values import Values

MOST_UNCUT = 20
# Numbers that name things have no ranges.
_CODE_WORDS = frozenset(
    """id uid hash code no num number key zip zipcode postcode postal fips group grp g segment cluster
    cohort fold split slice batch shard site store shop branch hospital clinic school region country
    state county city district area zone category class label type kind user customer client account
    device product item source channel version""".split()  # noqa: SIM905
)


class Spread(Struct, frozen=True):
    """A column's numbers to five significant digits, rising, with the rows at each."""

    values: Floats
    rows: Floats
    whole: bool
    has_text: bool


class Ranges(Struct, frozen=True):
    number: Number
    edges: tuple[float, ...]
    whole: bool

    @property
    def place(self) -> nw.Expr:
        """Which range a row is in; -1 if it has no number."""
        value = self.number.value
        return total([flag(value >= edge) for edge in self.edges]) - flag(value.is_null())

    @property
    def names(self) -> list[str]:
        between = [self._name(low, high) for low, high in pairwise(self.edges)]
        return [f"< {_written(self.edges[0])}", *between, f"≥ {_written(self.edges[-1])}"]

    def _name(self, low: float, high: float) -> str:
        if not (self.whole and low >= 0 and low.is_integer() and high.is_integer()):
            return f"≥ {_written(low)}, < {_written(high)}"
        return _written(low) if high == low + 1 else f"{_written(low)}–{_written(high - 1)}"


def _written(edge: float) -> str:
    return repr(edge).removesuffix(".0")


def edges_of(column: str, text: str) -> tuple[float, ...]:
    try:
        edges = tuple(float(edge) for edge in text.split(","))
    except ValueError:
        edges = (math.nan,)
    if not all(map(math.isfinite, edges)) or any(low >= high for low, high in pairwise(edges)):
        raise InputError(
            f"--by gives {quoted(text)} as the ranges of {quoted(column)}. Give rising numbers, as in "
            "'age:18,40,65', or 'each' for a group per value."
        )
    return edges


def given_ranges(rows: Rows, column: str, edges: tuple[float, ...]) -> Ranges:
    number = Number(column)
    spread = _spread(rows, number)
    if spread.has_text:
        unreadable = number.unreadable(rows.frame.collect_schema()[column])
        place, values = rows.reading([number]).first(unreadable, [column]) or ("", [""])
        raise InputError(
            f"--by cuts {quoted(column)} into ranges, but at {place} it holds {values[0]}, which is not a "
            "number. Correct it, or leave it empty."
        )
    return Ranges(number, edges, spread.whole)


def could_be_quantity(column: str, sample: Values) -> bool:
    """Going by a column's name and its first values."""
    numbers = sample.numbers
    if numbers is None or any(re.match(r"0[0-9]", name) for name in numbers):
        return False
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", column)
    is_code = bool(words) and words[-1].lower() in _CODE_WORDS
    return not (is_code and all(number.is_integer() for number in numbers.values()))


def automatic_ranges(rows: Rows, column: str) -> Ranges | None:
    """None unless the column holds only numbers, and many of them."""
    spread = _spread(rows, Number(column))
    if spread.has_text or len(spread.values) <= MOST_UNCUT:
        return None
    shares = np.cumsum(spread.rows) / spread.rows.sum()
    edges = set()
    for quartile in (0.25, 0.5, 0.75):
        below, above = np.searchsorted(shares, [quartile - 0.05, quartile + 0.05])
        below = min(below, len(shares) - 2)
        edge = shortest_between(float(spread.values[below]), float(spread.values[max(above, below + 1)]))
        edges.add(float(math.ceil(edge)) if spread.whole else edge)
    return Ranges(Number(column), tuple(sorted(edges)), spread.whole)


def _spread(rows: Rows, number: Number) -> Spread:
    value, unreadable = number.value, number.unreadable(rows.frame.collect_schema()[number.column])
    decade = value.abs().fill_null(1.0).clip(1e-300).log(10).floor().cast(nw.Float64)
    digits = (value / nw.lit(10.0) ** decade * 1e4).floor()
    is_fraction = flag((value.abs() < 2.0**53) & (value != value.floor()))
    found, tally = rows.reading([number]).count(
        {"decade": decade, "digits": digits.fill_null(1e6)},
        least={"value": value},
        greatest={"fraction": is_fraction, "text": flag(unreadable)},
    )
    values = found["value"].astype(np.float64)
    present = ~np.isnan(values) & (tally.rows > 0)
    distinct, place = np.unique(values[present], return_inverse=True)
    amounts = np.bincount(place, tally.rows[present]).astype(np.float64)
    return Spread(distinct, amounts, not found["fraction"].any(), bool(found["text"].any()))
