"""What each row counts for: its frequency and its sampling weight."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import narwhals as nw
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cmreport.core.counts import Floats, Tally
from cmreport.inputs.counting.numbers import Number
from cmreport.inputs.table import Frame

MAX_COUNT = 1e14
LEAST_WEIGHT, MAX_WEIGHT = 1e-60, 1e60
_BAND = 256.0
_DIGIT = 2.0**26

Arrays = Mapping[str, NDArray[Any]]


class Amounts(Struct, frozen=True):
    """An engine adds floats in whatever order its threads finish, so only whole numbers are summed there.

    Weights are grouped into bands of like size and written as three whole digits within their band.
    """

    count: Number | None = None
    weight: Number | None = None

    @property
    def numbers(self) -> list[Number]:
        return [number for number in (self.count, self.weight) if number]

    def per_row(self) -> dict[str, nw.Expr]:
        """A faulty amount is taken as 1 until it is refused."""
        found = {}
        if self.count:
            found["count"] = nw.when(is_count(self.count.value)).then(self.count.value).otherwise(1.0)
        if self.weight:
            found["weight"] = nw.when(is_weight(self.weight.value)).then(self.weight.value).otherwise(1.0)
        return found

    def of_rows(self, found: Arrays, size: int) -> Tally:
        rows: Floats = found["count"] if self.count else Tally.of_ones(size).rows
        if not self.weight:
            return Tally.unweighted(rows)
        return Tally(rows, rows * found["weight"], rows * found["weight"] ** 2)

    def with_terms(self, frame: Frame) -> Frame:
        """From a frame with the columns of `per_row` to one with `keys` to group by and `terms` to sum."""
        if not self.weight:
            return frame
        weight = nw.col("weight")
        band = nw.when(weight > 0).then(weight).otherwise(1.0).log(_BAND).floor().cast(nw.Float64)
        frame = frame.with_columns(band=band).with_columns(weight=weight / nw.lit(_BAND) ** nw.col("band"))
        once = weight * nw.col("count") if self.count else weight
        frame = frame.with_columns(weight=once, square=once * weight)
        return frame.with_columns(**_digits("weight"), **_digits("square"))

    @property
    def keys(self) -> list[str]:
        return ["band"] if self.weight else []

    @property
    def terms(self) -> list[str]:
        digits = [f"{name}{digit}" for name in ("weight", "square") for digit in range(3)]
        return (["count"] if self.count else []) + (digits if self.weight else [])

    def of_sums(self, found: Arrays) -> Tally:
        rows = np.asarray(found["count" if self.count else "lines"], np.float64)
        if not self.weight:
            return Tally.unweighted(rows)
        scale = _BAND ** found["band"]
        return Tally(rows, _joined("weight", found) * scale, _joined("square", found) * scale**2)


def is_count(value: nw.Expr) -> nw.Expr:
    return (value.is_between(0, MAX_COUNT) & (value == value.floor())).fill_null(False)


def is_weight(value: nw.Expr) -> nw.Expr:
    return ((value == 0) | value.is_between(LEAST_WEIGHT, MAX_WEIGHT)).fill_null(False)


def _digits(name: str) -> dict[str, nw.Expr]:
    value = nw.col(name)
    whole = value.floor().cast(nw.Float64)
    rest = (value - whole) * _DIGIT
    middle = rest.floor()
    last = ((rest - middle) * _DIGIT).floor()
    return {f"{name}0": whole, f"{name}1": middle.cast(nw.Int64), f"{name}2": last.cast(nw.Int64)}


def _joined(name: str, found: Arrays) -> Floats:
    whole, middle, last = (np.asarray(found[f"{name}{digit}"], np.float64) for digit in range(3))
    return whole + (middle + last / _DIGIT) / _DIGIT
