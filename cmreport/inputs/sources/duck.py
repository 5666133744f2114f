"""Tables on the shared DuckDB engine: files, arrays, and two tables side by side."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from itertools import count, groupby
from typing import Any

import duckdb
import narwhals as nw
from numpy.typing import NDArray

from cmreport.errors import InputError
from cmreport.inputs.sources.engine import (
    connection,
    fetch,
    identifier,
    limit_memory,
    literal,
    path_literal,
    plain_column,
)
from cmreport.inputs.sources.part import Part
from cmreport.inputs.sources.progress import progress
from cmreport.inputs.table import ROW, Frame, Table

_serial = count()
_ROW_BITS = 40
_READ_FAULTS = (duckdb.Error, UnicodeDecodeError)  # DuckDB's message can quote bytes that are not text


class DuckTable:
    """Queries are built on a view, so that the files behind it can be replaced by tidied copies."""

    decimal_comma = False
    text_rows: int | None = None

    def __init__(self, name: str, cleanup: ExitStack) -> None:
        self.name = name
        self.cleanup = cleanup
        self._views: dict[str, Callable[[], str]] = {}
        self._involved = [self]
        """The tables that a query run through this one may read."""
        self._numbered: Frame | None = None
        self.frame = self._view(self.rows_sql)

    def rows_sql(self, *, numbered: bool = False) -> str:
        raise NotImplementedError

    def place(self, row: int) -> str:
        raise NotImplementedError

    def declared_order(self, column: str) -> Sequence[object]:
        return ()

    def numbered(self) -> Frame:
        if self._numbered is None:
            self._numbered = self._view(lambda: self.rows_sql(numbered=True))
        return self._numbered

    def _view(self, sql: Callable[[], str]) -> Frame:
        view, engine = f"rows_{next(_serial)}", connection()
        self.cleanup.callback(engine.execute, f"DROP VIEW IF EXISTS {view}")
        try:
            engine.execute(f"CREATE TEMP VIEW {view} AS {sql()}")
            rows = engine.view(view)
        except duckdb.OutOfMemoryException:
            raise self._out_of_memory() from None
        self._views[view] = sql
        return nw.from_native(rows)

    def _out_of_memory(self) -> InputError:
        return InputError(
            f"Counting {self.name} needs more memory or temporary disk space than there is. "
            "Check that the chosen columns hold classes, or set TMPDIR to a larger disk."
        )

    def collect(self, query: Frame) -> dict[str, NDArray[Any]]:
        while True:
            try:
                with progress(self.name, connection().query_progress):
                    found = fetch(query.to_native())
                limit_memory(connection())
                return found
            except duckdb.OutOfMemoryException:
                raise self._out_of_memory() from None
            except (duckdb.BinderException, duckdb.ParserException):
                raise
            except _READ_FAULTS as error:
                if not self._recover(str(error)):
                    raise

    def _recover(self, message: str) -> bool:
        # A query can join tables, so the fault may lie in any that is open.
        parts = [part for table in self._involved for part in table.parts()]
        named = [part for part in parts if _mentions(message, part)]
        if not [part for part in named or parts if part.recover(message)]:
            if parts:
                raise (named or parts)[0].failure(message.partition("\n")[0])
            return False
        for table in self._involved:
            for view, sql in table._views.items():
                connection().execute(f"CREATE OR REPLACE TEMP VIEW {view} AS {sql()}")
        return True

    def parts(self) -> Sequence[Part]:
        return ()

    def involve(self, other: DuckTable) -> None:
        tables = list(dict.fromkeys(self._involved + other._involved))
        for table in tables:
            table._involved[:] = tables
        other.cleanup.callback(self._forget, other)

    def _forget(self, other: DuckTable) -> None:
        self._involved[:] = [table for table in self._involved if table is not other]

    def beside(self, other: Table, prefix: str) -> Table:
        return Beside(self, on_duckdb(other, self.cleanup), prefix)

    def together(self, other: Table) -> tuple[Table, Table]:
        if other.frame.implementation.is_spark_like():
            theirs, ours = other.together(self)
            return ours, theirs
        moved = on_duckdb(other, self.cleanup)
        self.involve(moved)
        return self, moved


def _mentions(message: str, part: Part) -> bool:
    return any(f"{part.path.absolute()}{end}" in message for end in "\n\"'")


class FileTable(DuckTable):
    """Files as one table, with their columns aligned by name."""

    def __init__(self, name: str, parts: Sequence[Part], cleanup: ExitStack) -> None:
        self._parts = parts
        self.decimal_comma = any(part.decimal_comma for part in parts)
        sizes = [part.text_rows for part in parts if part.text_rows is not None]
        self.text_rows = sum(sizes) if len(sizes) == len(parts) else None
        super().__init__(name, cleanup)

    def parts(self) -> Sequence[Part]:
        return self._parts

    def rows_sql(self, *, numbered: bool = False) -> str:
        if numbered:
            return " UNION ALL BY NAME ".join(
                f"(SELECT *, row_number() OVER () - 1 + {at << _ROW_BITS} AS {ROW} FROM {_select([part])})"
                for at, part in enumerate(self._parts)
            )
        runs = groupby(
            self._parts, lambda p: (p.function, p.options, p.columns, p.types, p.condition, p.file.partition)
        )
        return " UNION ALL BY NAME ".join(_select(list(run)) for _, run in runs)

    def place(self, row: int) -> str:
        at, index = divmod(int(row), 1 << _ROW_BITS)
        return self._parts[at].place(index)

    def declared_order(self, column: str) -> Sequence[object]:
        return self._parts[0].declared_order(column)


def _select(parts: Sequence[Part]) -> str:
    first = parts[0]
    taken = {name.lower() for name in first.columns}
    columns = first.columns | {k: literal(v) for k, v in first.file.partition if k and k.lower() not in taken}
    selection = ", ".join(f"{sql} AS {identifier(name)}" for name, sql in columns.items())
    paths = ", ".join(path_literal(part.path) for part in parts)
    scan = f"{first.function}([{paths}], {first.options}, hive_partitioning = false)"
    return f"(SELECT {selection} FROM {scan} WHERE {first.condition})"


class ArrowTable(DuckTable):
    """Rows in memory, which DuckDB reads without a copy."""

    def __init__(
        self, name: str, rows: Any, cleanup: ExitStack, orders: Mapping[str, Sequence[object]] | None = None
    ) -> None:
        self._source, self._orders = f"arrow_{next(_serial)}", orders or {}
        connection().register(self._source, rows)
        cleanup.callback(connection().unregister, self._source)
        super().__init__(name, cleanup)

    def rows_sql(self, *, numbered: bool = False) -> str:
        rows = connection().view(self._source)
        names = map(identifier, rows.columns)
        columns = [f"{plain_column(n, kind)} AS {n}" for n, kind in zip(names, rows.types, strict=True)]
        columns += [f"row_number() OVER () - 1 AS {ROW}"] * numbered
        return f"SELECT {', '.join(columns)} FROM {self._source}"

    def place(self, row: int) -> str:
        return f"position {row} of {self.name}"

    def declared_order(self, column: str) -> Sequence[object]:
        return self._orders.get(column, ())


class Beside(DuckTable):
    def __init__(self, left: DuckTable, right: DuckTable, prefix: str) -> None:
        self._left, self._right, self._prefix = left, right, prefix
        self.decimal_comma = left.decimal_comma or right.decimal_comma
        super().__init__(left.name, left.cleanup)
        self.involve(left)
        self.involve(right)

    def rows_sql(self, *, numbered: bool = False) -> str:
        names = self._right.frame.columns
        renamed = ", ".join(f"{identifier(name)} AS {identifier(self._prefix + name)}" for name in names)
        right = f"SELECT {renamed} FROM ({_in_order(self._right)})"
        return f"FROM ({_in_order(self._left, numbered)}) POSITIONAL JOIN ({right})"

    def place(self, row: int) -> str:
        return self._left.place(row)

    def declared_order(self, column: str) -> Sequence[object]:
        if column.startswith(self._prefix):
            return self._right.declared_order(column.removeprefix(self._prefix))
        return self._left.declared_order(column)


def _in_order(table: DuckTable, numbered: bool = False) -> str:
    """Under a join, the branches of a union come in whichever order their threads finish."""
    sql = table.rows_sql(numbered=numbered)
    if " UNION ALL " not in sql:
        return sql
    columns = "*" if numbered else f"* EXCLUDE ({ROW})"
    return f"SELECT {columns} FROM ({table.rows_sql(numbered=True)}) ORDER BY {ROW}"


def on_duckdb(table: Table, cleanup: ExitStack) -> DuckTable:
    """A table on the shared engine, where it can meet one from elsewhere."""
    if isinstance(table, DuckTable):
        return table
    if table.frame.implementation.is_spark_like():
        raise InputError("A Spark data frame's rows have no fixed order. Pair them by a column, with --id.")
    columns = table.frame.columns
    rows = table.frame.collect(backend="pyarrow").to_native().select(columns)
    return ArrowTable(table.name, rows, cleanup, {name: table.declared_order(name) for name in columns})
