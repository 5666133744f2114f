"""Columns as numbers, on any engine. What is not a finite number becomes null, and never an error."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import narwhals as nw
from narwhals.dtypes import DType

from cmreport.inputs.counting.values import is_finite
from cmreport.inputs.labels import MISSING_LIKE
from cmreport.inputs.sources.engine import identifier
from cmreport.inputs.table import Frame

_ITEMS = "__items "
_DECIMAL = r"^[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$"
TEXT_VECTOR = r"^\s*\[[^\[\]]*\]\s*$"
"""As pandas writes a list or an array: `[0.1, 0.9]`, `[0.1 0.9]`."""
_BETWEEN_ITEMS = r"(?:np\.float[0-9]+|[\[\](),\s])+"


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
        """True where there is something other than a number or a way to write that none is known.

        Of a vector, it is asked only where some place has no number.
        """
        cell = nw.col(self.column)
        if kind.is_nested():
            is_blank = cell.is_null() | (cell.list.len() == self.length)
        elif kind.is_numeric():
            is_blank = cell.abs() != math.inf if kind.is_float() else cell.is_null()
        else:
            text = cell.cast(nw.String).str.strip_chars().str.to_lowercase()
            is_blank = cell.is_null() | text.is_in(["", *sorted(MISSING_LIKE)])
            if self.length is not None:
                is_blank |= text.str.contains(r"^\[.*\bnan\b")
        is_other = ~is_blank.fill_null(True)
        return self.value.is_null() & is_other if self.length is None else is_other


def with_numbers(frame: Frame, numbers: Iterable[Number], decimal_comma: bool) -> Frame:
    schema = frame.collect_schema()
    kinds = {number: schema[number.column] for number in numbers if number.name not in schema}
    if not kinds:
        return frame
    frame = with_items(frame, kinds)
    if frame.implementation.is_duckdb():
        return _with_numbers_in_sql(frame, kinds, decimal_comma)
    floats = {n.name: _cell(frame, n, kind, decimal_comma).cast(nw.Float64) for n, kind in kinds.items()}
    finite = {number.name: nw.when(is_finite(number.value)).then(number.value) for number in kinds}
    return frame.with_columns(**floats).with_columns(**finite)


def with_items(frame: Frame, numbers: Iterable[Number]) -> Frame:
    vectors = sorted({number.column for number in numbers if number.place is not None})
    lists = [items(frame, column).alias(_ITEMS + column) for column in vectors]
    return frame.with_columns(lists) if lists else frame


def items(frame: Frame, column: str) -> nw.Expr:
    """A column of vectors as lists. Those written as text become lists of text."""
    cell = nw.col(column)
    if frame.collect_schema()[column].is_nested():
        return cell
    spaced = cell.str.replace_all(_BETWEEN_ITEMS, " ").str.strip_chars()
    return nw.when(cell.str.contains(TEXT_VECTOR)).then(spaced).str.split(" ")


def _is_text(kind: DType) -> bool:
    return not (kind.is_numeric() or kind.is_nested() or kind == nw.Boolean)


def _cell(frame: Frame, number: Number, kind: DType, decimal_comma: bool) -> nw.Expr:
    cell, engine = nw.col(number.column), frame.implementation
    if number.place is not None:
        cell = nw.col(_ITEMS + number.column)
        cell = nw.when(cell.list.len() == number.length).then(cell).list.get(number.place)
    if _is_text(kind):
        text = cell.cast(nw.String).str.strip_chars()
        text = text.str.replace_all(",", ".", literal=True) if decimal_comma else text
        return nw.when(text.str.contains(_DECIMAL)).then(text)
    if kind in (nw.Int64, nw.UInt64) and (engine.is_pyarrow() or engine.is_pandas()):
        # Arrow refuses to round a large integer to a float.
        return cell.clip(-(2**53), 2**53) if kind == nw.Int64 else cell.cast(nw.String)
    return cell


def _with_numbers_in_sql(frame: Frame, kinds: Mapping[Number, DType], decimal_comma: bool) -> Frame:
    """Files are read here. Narwhals has no lenient cast, and a pattern would double the time they take."""
    floats, finite = [], []
    for number, kind in kinds.items():
        name = identifier(number.name)
        floats.append(f"{_float_sql(number, kind, decimal_comma)} AS {name}")
        finite.append(f"CASE WHEN {name} - {name} = 0 THEN {name} END AS {name}")
    native = frame.to_native().project(f"*, {', '.join(floats)}").project(f"* REPLACE ({', '.join(finite)})")
    found: Frame = nw.from_native(native)
    return found


def _float_sql(number: Number, kind: DType, decimal_comma: bool) -> str:
    cell = identifier(number.column)
    if number.place is not None:
        cell = identifier(_ITEMS + number.column)
        cell = f"CASE WHEN len({cell}) = {number.length} THEN {cell}[{number.place + 1}] END"
    elif _is_text(kind):
        cell = f"replace({cell}::VARCHAR, ',', '.')" if decimal_comma else f"{cell}::VARCHAR"
    return f"try_cast({cell} AS DOUBLE)"


def list_sql(frame: Frame, numbers: Sequence[Number], decimal_comma: bool) -> str:
    """Whole columns, or all of one vector, as a list of floats. It is valid after `with_items`."""
    if numbers[0].place is not None:
        cell = identifier(_ITEMS + numbers[0].column)
        return f"CASE WHEN len({cell}) = {len(numbers)} THEN try_cast({cell} AS DOUBLE[]) END"
    schema = frame.collect_schema()
    return f"[{', '.join(_float_sql(number, schema[number.column], decimal_comma) for number in numbers)}]"


def total(terms: Sequence[nw.Expr]) -> nw.Expr:
    """Null if any term is. Halving keeps a sum of thousands within the engines' limits on nesting."""
    half = len(terms) // 2
    return total(terms[:half]) + total(terms[half:]) if half else terms[0]


def flag(condition: nw.Expr) -> nw.Expr:
    return condition.fill_null(False).cast(nw.Int32)
