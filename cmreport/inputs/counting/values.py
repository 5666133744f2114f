"""A column's distinct values, which are tidied once each, and codes for them that an engine can apply."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import narwhals as nw
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from cmreport.core.counts import Codes
from cmreport.inputs.labels import MISSING_LIKE
from cmreport.inputs.spelling import spelling
from cmreport.inputs.table import Frame

_NUMBER = re.compile(r"[+-]?([0-9]++[.,]?[0-9]*+|[.,][0-9]++)([eE][+-]?[0-9]++)?")
_WHOLE_WITH_COMMA = re.compile(r"^(0|-?[1-9][0-9]*),0$")
_WEKA_INDEX = re.compile(r"^[0-9]+:")


class Values(Struct, frozen=True, dict=True):
    """One key of a counting query's result."""

    raw: list[Any]
    index: Codes
    """For each line of the result, its place in `raw`."""
    weka: bool = False
    decimal_comma: bool = False

    @classmethod
    def of(cls, column: NDArray[Any], weka: bool = False, decimal_comma: bool = False) -> Values:
        if column.dtype != object:
            distinct, index = np.unique(column, return_inverse=True)
            return cls(list(distinct), index, weka, decimal_comma)
        places = {value: place for place, value in enumerate(dict.fromkeys(column))}
        return cls(
            list(places),
            np.fromiter(map(places.__getitem__, column), np.intp, len(column)),
            weka,
            decimal_comma,
        )

    def __getitem__(self, lines: NDArray[np.bool_]) -> Values:
        kept, index = np.unique(self.index[lines], return_inverse=True)
        return replace(self, raw=[self.raw[place] for place in kept], index=index)

    @cached_property
    def spelled(self) -> list[str | None]:
        names = list(map(spelling, self.raw))
        if self.weka:
            return [name and _WEKA_INDEX.sub("", name) for name in names]
        return (
            [name and _WHOLE_WITH_COMMA.sub(r"\1", name) for name in names] if self.decimal_comma else names
        )

    @cached_property
    def names(self) -> list[str]:
        return sorted(set(filter(None, self.spelled)))

    @cached_property
    def numbers(self) -> dict[str, float] | None:
        """Each name's value; None unless every name is a number, or stands for a missing one."""
        known = [name for name in self.names if name.casefold() not in MISSING_LIKE]
        if not all(map(_NUMBER.fullmatch, known)):
            return None
        return {name: float(name.replace(",", ".")) for name in known}

    @property
    def has_fractions(self) -> bool:
        return any(not number.is_integer() for number in (self.numbers or {}).values())

    @property
    def missing(self) -> NDArray[np.bool_]:
        return np.array([not name for name in self.spelled], np.bool_)[self.index]


def is_finite(value: nw.Expr) -> nw.Expr:
    """Asked outright, DuckDB would answer from a Parquet file's statistics, which leave NaN out."""
    return value - value == 0


def key(frame: Frame, column: str) -> nw.Expr:
    """A column in a form that every engine can group by and hand back."""
    kind = frame.collect_schema()[column]
    is_plain = kind.is_integer() or kind.is_float() or kind in (nw.String, nw.Boolean)
    is_coded = kind in (nw.Categorical, nw.Enum) and not _speaks_sql(frame)
    return nw.col(column) if is_plain or is_coded else nw.col(column).cast(nw.String)


def coded(frame: Frame, cell: nw.Expr, values: Values, codes: Sequence[int] | Codes) -> nw.Expr:
    """`codes[i]` where `cell` is `values.raw[i]`, so that numbers come back in place of millions of texts."""
    known, of_null = {}, -1
    for raw, code in zip(values.raw, map(int, codes), strict=True):
        if raw is None or raw != raw:
            of_null = code
        else:
            known[raw.item() if isinstance(raw, np.generic) else raw] = code
    if not known:
        return cell.is_null().cast(nw.Int32) * 0 + of_null
    first = next(iter(known))
    if isinstance(first, int) and max(known) >= 2**63:  # too large for a literal
        known, first, cell = {str(raw): code for raw, code in known.items()}, "", cell.cast(nw.String)
    if isinstance(first, float):
        cell = cell.cast(nw.Float64)
        cell = nw.when(is_finite(cell) | (cell.abs() == np.inf)).then(cell)
    if _speaks_sql(frame):
        runs = [next(run) for _, run in groupby(sorted(known.items()), lambda pair: pair[1])]
        found = _searched(cell, runs)
    else:
        text = cell.cast(nw.String) if isinstance(first, str) else cell
        found = text.replace_strict(known, default=of_null, return_dtype=nw.Int32)
    return nw.when(cell.is_null()).then(nw.lit(of_null)).otherwise(found).cast(nw.Int32)


def _speaks_sql(frame: Frame) -> bool:
    return frame.implementation.is_duckdb() or frame.implementation.is_spark_like()


def _searched(cell: nw.Expr, runs: Sequence[tuple[Any, int]]) -> nw.Expr:
    """A binary search: these engines would go through a mapping from its start for every row."""
    half = len(runs) // 2
    if not half:
        return nw.lit(runs[0][1])
    below, above = _searched(cell, runs[:half]), _searched(cell, runs[half:])
    return nw.when(cell < nw.lit(runs[half][0])).then(below).otherwise(above)
