"""Columns as numbers, on any engine. What is not a finite number becomes null, and never an error."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import narwhals as nw
from narwhals.dtypes import DType

from cmreport.inputs.counting.values import is_finite
from cmreport.inputs.labels import MISSING_LIKE
from cmreport.inputs.sources.engine import identifier
from cmreport.inputs.table import Frame

_DECIMAL = r"^[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$"


class Number(NamedTuple):
    """A column of numbers, or one place in a column of vectors of some length."""

    column: str
    place: int | None = None
    length: int | None = None

    @property
    def name(self) -> str:
        return f"__number {self.place} {self.column}"

    @property
    def value(self) -> nw.Expr:
        """Valid on a frame that has been through `with_numbers`."""
        return nw.col(self.name)

    def unreadable(self, kind: DType) -> nw.Expr:
        """True where there is something other than a number or a way to write that none is known."""
        cell = nw.col(self.column)
        if self.length is not None:
            is_blank = cell.is_null() | (cell.list.len() == self.length)
        elif kind.is_numeric():
            is_blank = cell.abs() != math.inf if kind.is_float() else cell.is_null()
        else:
            text = cell.cast(nw.String).str.strip_chars().str.to_lowercase()
            is_blank = cell.is_null() | text.is_in(["", *sorted(MISSING_LIKE)])
        return self.value.is_null() & ~is_blank.fill_null(True)


def with_numbers(frame: Frame, numbers: Iterable[Number], decimal_comma: bool) -> Frame:
    schema, engine = frame.collect_schema(), frame.implementation
    wanted = {number.name: number for number in numbers if number.name not in schema}
    if not wanted:
        return frame
    cells: dict[str, nw.Expr] = {}
    texts = []
    for name, number in wanted.items():
        cell, kind = nw.col(number.column), schema[number.column]
        if number.place is not None:
            cells[name] = nw.when(cell.list.len() == number.length).then(cell).list.get(number.place)
        elif kind in (nw.Int64, nw.UInt64) and (engine.is_pyarrow() or engine.is_pandas()):
            # Arrow refuses to round a large integer to a float.
            cells[name] = cell.clip(-(2**53), 2**53) if kind == nw.Int64 else cell.cast(nw.String)
        elif kind.is_numeric() or kind == nw.Boolean:
            cells[name] = cell
        else:
            text = cell.cast(nw.String)
            cells[name] = text.str.replace_all(",", ".", literal=True) if decimal_comma else text
            texts.append(name)
    frame = _parsed(frame.with_columns(**cells), texts) if texts else frame.with_columns(**cells)
    floats = {name: nw.col(name).cast(nw.Float64) for name in wanted}
    return frame.with_columns(**{name: nw.when(is_finite(x)).then(x) for name, x in floats.items()})


def _parsed(frame: Frame, columns: Sequence[str]) -> Frame:
    if frame.implementation.is_duckdb():
        # Narwhals has no lenient cast, and the pattern below would double the time to read a file.
        casts = ", ".join(f"try_cast({name} AS DOUBLE) AS {name}" for name in map(identifier, columns))
        parsed: Frame = nw.from_native(frame.to_native().project(f"* REPLACE ({casts})"))
        return parsed
    texts = {name: nw.col(name).str.strip_chars() for name in columns}
    return frame.with_columns(
        **{name: nw.when(text.str.contains(_DECIMAL)).then(text) for name, text in texts.items()}
    )


def total(terms: Sequence[nw.Expr]) -> nw.Expr:
    """Null if any term is. Halving keeps a sum of thousands within the engines' limits on nesting."""
    half = len(terms) // 2
    return total(terms[:half]) + total(terms[half:]) if half else terms[0]


def flag(condition: nw.Expr) -> nw.Expr:
    return condition.fill_null(False).cast(nw.Int32)
