"""Data frames, each left on its own engine."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cmreport.errors import InputError
from cmreport.inputs.sources.columns import arrow_column, category_order
from cmreport.inputs.sources.duck import on_duckdb
from cmreport.inputs.sources.engine import fetch, identifier, plain_column
from cmreport.inputs.sources.grid import unique_names
from cmreport.inputs.table import ROW, Frame, Table

Order = Callable[[str], Sequence[object]]


class FrameTable:
    name = "the data frame"
    decimal_comma = False
    text_rows: int | None = None

    def __init__(self, native: Any, cleanup: ExitStack, order: Order) -> None:
        self._wrapped: Any = nw.from_native(native)
        self._cleanup, self._order = cleanup, order
        self.frame: Frame = self._wrapped.lazy()

    def declared_order(self, column: str) -> Sequence[object]:
        return self._order(column)

    def collect(self, query: Frame) -> dict[str, NDArray[Any]]:
        if query.implementation.is_duckdb():
            return fetch(query.to_native())
        result = query.collect(backend="pyarrow").to_native()
        return {name: _to_numpy(result[name]) for name in query.columns}

    def numbered(self) -> Frame:
        native, engine = self._wrapped.to_native(), self.frame.implementation
        if engine.is_spark_like():
            from pyspark.sql.functions import monotonically_increasing_id

            native = native.withColumn(ROW, monotonically_increasing_id())
        elif engine.is_duckdb():
            native = native.project(f"*, row_number() OVER () - 1 AS {ROW}")
        elif engine.is_polars():
            native = native.with_row_index(ROW)
        else:
            native = self._wrapped.with_row_index(ROW).to_native()
        numbered: Frame = nw.from_native(native).lazy()
        return numbered

    def place(self, row: int) -> str:
        if self.frame.implementation.is_spark_like():
            partition, row = divmod(int(row), 1 << 33)
            return f"position {row} in partition {partition} of {self.name}"
        return f"position {row} of {self.name}"

    def beside(self, other: Table, prefix: str) -> Table:
        if not (isinstance(other, FrameTable) and self._lines_up_with(other)):
            return on_duckdb(self, self._cleanup).beside(other, prefix)
        renamed = other._wrapped.rename({name: prefix + name for name in other.frame.columns})
        both = nw.concat([self._wrapped, renamed], how="horizontal").to_native()

        def order(column: str) -> Sequence[object]:
            return (other if column.startswith(prefix) else self).declared_order(column.removeprefix(prefix))

        return FrameTable(both, self._cleanup, order)

    def _lines_up_with(self, other: FrameTable) -> bool:
        return (
            self.frame.implementation is other.frame.implementation
            and all(isinstance(table._wrapped, nw.DataFrame) for table in (self, other))
            and len(self._wrapped) == len(other._wrapped)
        )

    def together(self, other: Table) -> tuple[Table, Table]:
        ours, theirs = self.frame.implementation, other.frame.implementation
        if ours is theirs and (ours.is_spark_like() or ours.is_polars()):
            return self, other
        if ours.is_spark_like():
            return self, self._on_spark(other)
        return (
            on_duckdb(self, self._cleanup).together(other)
            if not theirs.is_spark_like()
            else other.together(self)[::-1]
        )

    def _on_spark(self, other: Table) -> Table:
        rows = other.frame
        other.collect(rows.select(nw.len()))  # any fault in a file is reported here
        arrow = rows.collect(backend="pyarrow").to_native().select(rows.columns)
        native = self._wrapped.to_native().sparkSession.createDataFrame(arrow)
        moved = FrameTable(_spark(native), self._cleanup, other.declared_order)
        moved.name, moved.decimal_comma = other.name, other.decimal_comma
        return moved


def frame_table(source: Any, cleanup: ExitStack) -> FrameTable:
    if isinstance(source, nw.DataFrame | nw.LazyFrame):
        source = source.to_native()
    if isinstance(source, pa.RecordBatch):
        source = pa.Table.from_batches([source])
    if nw.dependencies.is_pandas_dataframe(source):
        native = _pandas(source)
        return FrameTable(native, cleanup, lambda column: category_order(native[column]))
    if isinstance(source, pa.Table):
        native = source.rename_columns(unique_names(source.column_names))
        plain = pa.table({name: _arrow(native[name]) for name in native.column_names})
        return FrameTable(plain, cleanup, lambda column: category_order(native[column]))
    frame = nw.from_native(source, pass_through=True)
    engine = frame.implementation if isinstance(frame, nw.DataFrame | nw.LazyFrame) else None
    if engine and engine.is_spark_like():
        return FrameTable(_spark(source), cleanup, lambda column: ())
    if engine and engine.is_duckdb():
        columns = zip(source.types, unique_names(source.columns), strict=True)
        selection = (
            f"{plain_column(f'#{at}', k)} AS {identifier(n)}" for at, (k, n) in enumerate(columns, 1)
        )
        native = source.project(", ".join(selection))
    elif engine and engine.is_polars():
        native = _polars(source)
    else:
        raise InputError(
            f"Cannot read a {type(source).__name__} as a table. Give a path, a dict of columns, "
            "or a pandas, Polars, PyArrow, DuckDB or PySpark data frame."
        )
    schema = nw.from_native(native).collect_schema()
    return FrameTable(native, cleanup, lambda column: getattr(schema[column], "categories", ()))


def _pandas(source: Any) -> Any:
    import pandas as pd

    keys = [" ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in source.columns]
    columns = [source.iloc[:, at] for at in range(len(keys))]
    for at, level in enumerate(source.index.names):  # ids and groups are often kept in the index
        if level is not None and str(level) not in keys:
            keys.append(str(level))
            columns.append(source.index.get_level_values(at).to_series())
    plain = {}
    for name, column in zip(unique_names(keys), columns, strict=True):
        if isinstance(column.dtype, pd.SparseDtype):
            column = column.sparse.to_dense()
        if column.dtype == np.float16:
            column = column.astype(np.float32)
        if isinstance(column.dtype, pd.CategoricalDtype):
            if column.cat.categories.inferred_type not in ("string", "integer", "floating", "boolean"):
                column = column.astype(object).map(str, na_action="ignore")
        elif (
            column.dtype == object
            or isinstance(column.dtype, pd.IntervalDtype | pd.PeriodDtype)
            or (
                # Only Arrow's text can be split, as vectors must be.
                isinstance(column.dtype, pd.StringDtype) and column.head(1_000).str.startswith("[").any()
            )
        ):
            column = pd.Series(pd.arrays.ArrowExtensionArray(arrow_column(column, name)))
        plain[name] = column.reset_index(drop=True)
    return pd.DataFrame(plain, copy=False)


def _arrow(column: Any) -> Any:
    if pa.types.is_dictionary(column.type):  # chunks may each have their own dictionary
        return column.cast(column.type.value_type)
    if pa.types.is_fixed_size_list(column.type):
        return column.cast(pa.large_list(column.type.value_type))
    return column.cast(pa.large_string()) if pa.types.is_string_view(column.type) else column


def _polars(source: Any) -> Any:
    schema = source.collect_schema()
    polars = nw.get_native_namespace(nw.from_native(source))
    columns = []
    for at, (name, kind) in enumerate(zip(unique_names(schema.names()), schema.dtypes(), strict=True)):
        column = polars.nth(at)
        if kind == polars.Array:
            column = column.arr.to_list()
        elif kind == polars.Object:
            column = column.map_elements(str, return_dtype=polars.String)
        elif str(kind).endswith("Int128"):  # Arrow has no such type
            column = column.cast(polars.String)
        is_pattern = name.startswith("^") and name.endswith("$")  # Polars would take it for one
        columns.append(column.alias(name + " " * is_pattern))
    return source.select(columns)


def _spark(source: Any) -> Any:
    # Spark reads a dot in a name as a path into a struct.
    native = source.toDF(*unique_names([name.replace(".", "_").replace("`", "'") for name in source.columns]))
    for field in native.schema.fields:
        if type(field.dataType).__name__ == "VectorUDT":
            from pyspark.ml.functions import vector_to_array
            from pyspark.sql.functions import when

            vector = native[field.name]
            native = native.withColumn(field.name, when(vector.isNotNull(), vector_to_array(vector)))
    return native


def _to_numpy(column: Any) -> NDArray[Any]:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_temporal(column.type):
        column = column.cast(pa.string())
    if column.null_count and (pa.types.is_integer(column.type) or pa.types.is_boolean(column.type)):
        return np.array(column.to_pylist(), object)  # as floats, long codes would merge
    values: NDArray[Any] = column.to_numpy(zero_copy_only=False)
    return values if values.flags.writeable else values.copy()
