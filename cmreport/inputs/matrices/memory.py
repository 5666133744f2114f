"""Matrices held in Python: nested lists, arrays, data frames and dicts of dicts."""

from collections.abc import Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np
from msgspec.structs import replace

from cmreport.errors import InputError
from cmreport.inputs.labels import MAX_CLASSES
from cmreport.inputs.matrices.crosstab import Crosstab, Side
from cmreport.inputs.matrices.layout import read_crosstab
from cmreport.inputs.matrices.numbers import ZEROS, is_numeric
from cmreport.inputs.matrices.summaries import from_outcomes
from cmreport.inputs.sources.grid import Grid, cell_text, is_blank
from cmreport.inputs.table import Table

NAME = "the matrix"


def crosstab_of(values: Any) -> Crosstab:
    if nw.dependencies.is_pandas_dataframe(values):
        return _from_pandas(values)
    if nw.dependencies.is_pandas_series(values) and values.index.nlevels == 2:  # from value_counts
        return _from_pandas(values.unstack(fill_value=0))
    if nw.dependencies.is_into_dataframe(values):
        return _from_columns(NAME, nw.from_native(values).to_dict(as_series=False))
    if isinstance(values, Mapping) and (outcomes := from_outcomes(_grid(NAME, list(values.items())[:5]))):
        return read_crosstab(outcomes)
    if isinstance(values, Mapping):
        return _from_mapping(values)
    if hasattr(values, "tocoo"):
        sparse = values.tocoo()
        rows, columns = sparse.shape
        return Crosstab(NAME, Side(rows, None, sparse.row), Side(columns, None, sparse.col), sparse.data)
    if _has_headers(values):
        return read_crosstab(_grid(NAME, values))
    return _from_array(values, None, None)


def _has_headers(values: Any) -> bool:
    if not (
        isinstance(values, list | tuple) and values and all(isinstance(row, list | tuple) for row in values)
    ):
        return False
    return any(isinstance(cell, str) and not is_numeric(cell) for cell in values[0])


def _grid(name: str, rows: Sequence[Sequence[object]]) -> Grid:
    texts = enumerate(([cell_text(cell) for cell in row] for row in rows), 1)
    filled = [(number, cells) for number, cells in texts if not is_blank(cells)]
    return Grid(name, lambda: iter(filled), unit="row")


def _text(value: object) -> str:
    return "" if type(value).__name__ == "NAType" else cell_text(value).strip()


def _from_array(values: Any, rows: Sequence[str] | None, columns: Sequence[str] | None) -> Crosstab:
    try:
        array = np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)
    except ValueError:
        raise InputError(
            "The rows of the matrix differ in length. Give each one count for every class."
        ) from None
    if array.ndim != 2:
        kind = "A matrix for each label is multi-label output, which is not supported. " * (array.ndim == 3)
        raise InputError(f"{kind}A confusion matrix has two dimensions, and this has {array.ndim}.")
    if array.dtype.kind in "iuf":
        at_row, at_column = np.nonzero(array)
        cells = array[at_row, at_column]
        if rows is not None and np.isnan(cells).any():  # a pivot table's empty cells
            counted = ~np.isnan(cells)
            at_row, at_column, cells = at_row[counted], at_column[counted], cells[counted]
    else:
        texts = np.frompyfunc(_text, 1, 1)(array.astype(object))
        at_row, at_column = np.nonzero(~np.isin(texts, list(ZEROS)))
        cells = texts[at_row, at_column]
    return Crosstab(NAME, Side(array.shape[0], rows, at_row), Side(array.shape[1], columns, at_column), cells)


def _from_pandas(frame: Any) -> Crosstab:
    if frame.shape[1] > 1 and type(frame.index).__name__ == "RangeIndex":
        first = [_text(value) for value in frame.iloc[:, 0]]
        if frame.shape[1] > len(frame) and set(first) & {_text(name) for name in frame.columns[1:]}:
            frame = frame.set_index(frame.columns[0])
    (rows, row_titles), (columns, column_titles) = _axis(frame.index), _axis(frame.columns)
    table = _from_array(frame.to_numpy(), rows, columns)
    return replace(
        table,
        rows=replace(table.rows, titles=row_titles),
        columns=replace(table.columns, titles=column_titles),
        order=list(frame.index.categories) if getattr(frame.index.dtype, "ordered", False) else (),
    )


def _axis(index: Any) -> tuple[list[str], tuple[str, ...]]:
    """An axis's labels and titles. Outer levels of a MultiIndex are titles."""
    titles = [str(name) for name in index.names if name is not None]
    for level in range(index.nlevels - 1):
        titles.extend(map(str, index.get_level_values(level).unique()))
    return [_text(label) for label in index.get_level_values(-1)], tuple(titles)


def _from_mapping(values: Mapping[Any, Any]) -> Crosstab:
    if all(isinstance(key, tuple) and len(key) == 2 for key in values):  # a Counter of pairs
        triples = [(row, column, count) for (row, column), count in values.items()]
        names: list[Any] = []
    elif all(isinstance(row, Mapping) for row in values.values()):
        triples = [(row, column, count) for row, line in values.items() for column, count in line.items()]
        names = list(values)
    else:
        raise InputError("A dict must map each actual class to a dict of predicted classes and their counts.")
    rows = {name: at for at, name in enumerate(dict.fromkeys(map(_text, names + [t[0] for t in triples])))}
    columns = {name: at for at, name in enumerate(dict.fromkeys(_text(t[1]) for t in triples))}
    triples = [(row, column, text) for row, column, count in triples if (text := _text(count)) not in ZEROS]
    return Crosstab(
        NAME,
        Side(len(rows), list(rows), np.array([rows[_text(t[0])] for t in triples], np.intp)),
        Side(len(columns), list(columns), np.array([columns[_text(t[1])] for t in triples], np.intp)),
        np.array([t[2] for t in triples], object),
    )


def crosstab_of_table(table: Table) -> Crosstab:
    columns = table.collect(table.frame.head(min(MAX_CLASSES + 20, 10 * len(table.frame.columns) + 1020)))
    return _from_columns(table.name, {name: values.tolist() for name, values in columns.items()})


def _from_columns(name: str, columns: Mapping[str, Sequence[object]]) -> Crosstab:
    """A matrix with named columns, as in Parquet, of which any one may hold the rows' labels."""
    index = [key for key in columns if key.startswith("__index_level")] or [
        key
        for key, values in columns.items()
        if not is_numeric(key) and set(map(cell_text, values)) & columns.keys() - {key}
    ]
    names = [*index[-1:], *(key for key in columns if key not in index)]
    return read_crosstab(_grid(name, [names, *zip(*(columns[key] for key in names), strict=True)]))
