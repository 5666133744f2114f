"""The rows under evaluation, and the few questions that an engine is asked about them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import narwhals as nw
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from cmreport.core.counts import Tally
from cmreport.errors import InputError, quoted
from cmreport.inputs.counting.amounts import Amounts
from cmreport.inputs.counting.numbers import Number, with_numbers
from cmreport.inputs.counting.values import key
from cmreport.inputs.sources.engine import identifier
from cmreport.inputs.spelling import spelling
from cmreport.inputs.table import ROW, Frame, Table

BASELINE = "__baseline "
"""Begins the names of the columns that come from the baseline's own table."""
SAMPLE = 1_000
_MOST_HELD = 40_000_000
_BATCH = 4_000_000

Step = Callable[[Frame], Frame]
Exprs = Mapping[str, nw.Expr]


class Counted(NamedTuple):
    columns: dict[str, NDArray[Any]]
    tally: Tally


class Fault(NamedTuple):
    """Something that no row may have."""

    condition: nw.Expr
    columns: tuple[str, ...]
    message: Callable[[str, list[str]], str]
    """From the first such row's place, and its quoted values in `columns`."""


def shown(column: str) -> str:
    name = quoted(column.removeprefix(BASELINE))
    return f"the baseline's {name}" if column.startswith(BASELINE) else name


class Rows(Struct, frozen=True):
    table: Table
    frame: Frame
    steps: tuple[Step, ...] = ()
    """What was done to the table's frame to make this one."""
    amounts: Amounts = Amounts()
    order: str | None = None
    """A column to sort by, where a join has lost the rows' own order."""

    @classmethod
    def of(cls, table: Table) -> Rows:
        return cls(table, table.frame)

    def then(self, step: Step) -> Rows:
        return replace(self, frame=step(self.frame), steps=(*self.steps, step))

    def weighed(self, amounts: Amounts) -> Rows:
        return replace(self.reading(amounts.numbers), amounts=amounts)

    def head(self, size: int) -> Rows:
        return self.then(lambda frame: frame.head(size))

    def where(self, condition: nw.Expr) -> Rows:
        return self.then(lambda frame: frame.filter(condition))

    def reading(self, numbers: Iterable[Number]) -> Rows:
        """These rows, with the numbers' values at hand."""
        wanted = list(numbers)
        return self.then(lambda f: with_numbers(f, wanted, self.table.decimal_comma)) if wanted else self

    def key(self, column: str) -> nw.Expr:
        return key(self.frame, column)

    def count(
        self,
        keys: Exprs,
        least: Exprs | None = None,
        greatest: Exprs | None = None,
        most: int | None = None,
        ordered: bool = False,
        listed: Exprs | None = None,
    ) -> Counted:
        """The counting query: the amounts at each distinct key, with `lines` for the number of rows.

        A key may come more than once, and with `most` the result is cut off beyond that length.
        Only DuckDB can give all of a key's values for `listed`, and they come in no fixed order.
        """
        amounts, bands = self.amounts, self.amounts.keys
        wanted = {"min": least or {}, "max": greatest or {}, "list": listed or {}}
        cells = {name: cell for named in wanted.values() for name, cell in named.items()}
        frame = amounts.with_terms(self.frame.select(**keys, **cells, **amounts.per_row()))
        functions = {name: function for function, named in wanted.items() for name in named}
        query = _grouped(frame, [*keys, *bands], dict.fromkeys(amounts.terms, "sum") | functions)
        if bands or ordered:  # floats are added up again later, and must come in the same order every time
            query = query.sort(*keys, *bands)
        found = self.table.collect(query if most is None else query.head(most + 1))
        return Counted(found, amounts.of_sums(found))

    def points(self, keys: Exprs) -> Counted:
        """Like `count` for keys with unrounded scores, which seldom repeat: nearby, grouping only costs."""
        if self.frame.implementation.is_spark_like():
            return self.count(keys, ordered=True)
        return self._counted(self.table.collect(self._selected(keys)))

    def batches(self, keys: Exprs, lines: int, width: int) -> Callable[[], Iterator[Counted]]:
        """A way to go through `points` more than once, with only part of a large file's in memory.

        `width` is the numbers in a row, with each of those in a list.
        """
        size = max(1, _BATCH // width)
        if lines * width > _MOST_HELD and self.frame.implementation.is_duckdb():
            query = self._selected(keys).to_native()
            return lambda: (self._counted(_arrays(batch)) for batch in query.to_arrow_reader(size))
        columns, tally = self.points(keys)
        parts = [slice(start, start + size) for start in range(0, len(tally.rows), size)]
        return lambda: (Counted({name: columns[name][part] for name in keys}, tally[part]) for part in parts)

    def _selected(self, keys: Exprs) -> Frame:
        frame = self.frame if self.order is None else self.frame.sort(self.order)
        return frame.select(**keys, **self.amounts.per_row())

    def _counted(self, found: dict[str, NDArray[Any]]) -> Counted:
        return Counted(found, self.amounts.of_rows(found, len(next(iter(found.values())))))

    def distinct(self, cell: nw.Expr) -> int:
        query = self.frame.select(cell=cell).group_by("cell").agg(nw.len()).select(size=nw.len())
        return int(self.table.collect(query)["size"][0])

    def first(self, condition: nw.Expr, columns: Sequence[str] = ()) -> tuple[str, list[str]] | None:
        """The place of the first row that meets a condition, and its quoted values. It is for messages."""
        frame = reduce(lambda before, step: step(before), self.steps, self.table.numbered()).filter(condition)
        schema = frame.collect_schema()
        cells = {
            f"cell{at}": nw.col(name) if schema[name].is_nested() else key(frame, name)
            for at, name in enumerate(columns)
        }
        found = self.table.collect(frame.select(ROW, **cells).sort(ROW).head(1))
        if not len(found[ROW]):
            return None
        values = [spelling(found[name][0]) for name in cells]
        return self.table.place(found[ROW][0]), [quoted(value) if value else "nothing" for value in values]

    def refuse(self, fault: Fault) -> None:
        if found := self.first(fault.condition, fault.columns):
            raise InputError(fault.message(*found))


def _grouped(frame: Frame, keys: Sequence[str], functions: Mapping[str, str]) -> Frame:
    if "list" in functions.values():  # which Narwhals lacks
        by = ", ".join(map(identifier, keys))
        results = (
            f"{function}({identifier(name)}) AS {identifier(name)}" for name, function in functions.items()
        )
        grouped: Frame = nw.from_native(
            frame.to_native().aggregate(f"{by}, count(*) AS lines, {', '.join(results)}", by)
        )
        return grouped
    return frame.group_by(keys).agg(
        nw.len().alias("lines"), *(getattr(nw.col(name), function)() for name, function in functions.items())
    )


def _arrays(batch: Any) -> dict[str, NDArray[Any]]:
    return {name: batch[name].to_numpy(zero_copy_only=False) for name in batch.schema.names}
