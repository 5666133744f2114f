"""Matrices held in Python: nested lists, arrays, data frames and dicts of dicts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np

from cmreport.errors import InputError
from cmreport.inputs.labels import MAX_CLASSES
from cmreport.inputs.matrices.crosstab import Crosstab, Side
from cmreport.inputs.matrices.layout import read_crosstab
from cmreport.inputs.matrices.numbers import ZEROS, is_numeric
from cmreport.inputs.sources.grid import Grid, Row, cell_text
from cmreport.inputs.table import Table

NAME = "the matrix"


def crosstab_of(values: Any) -> Crosstab:
    if nw.dependencies.is_pandas_dataframe(values):
        return _from_pandas(values)
    if isinstance(values, Mapping):
        return _from_mapping(values)
    if hasattr(values, "tocoo"):
        sparse = values.tocoo()
        rows, columns = sparse.shape
        return Crosstab(NAME, Side(rows, None, sparse.row), Side(columns, None, sparse.col), sparse.data)
    return _from_array(values, None, None)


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
            frame = frame.set_index(frame.columns[0]).rename_axis(index=None)
            return replace(_from_pandas(frame), corner="")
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
    """A matrix stored with named columns, as in Parquet, of which one may hold the rows' labels."""
    columns = table.collect(table.frame.head(min(MAX_CLASSES + 20, 10 * len(table.frame.columns) + 1020)))
    texts = {name: [cell_text(value) for value in values.tolist()] for name, values in columns.items()}
    worded = [name for name in texts if not is_numeric(name) and set(texts[name]) & texts.keys() - {name}]
    names = [*worded[-1:], *(name for name in texts if name not in worded[-1:])]
    if labelled := [name for name in texts if name.startswith("__index_level")]:
        names = [labelled[-1], *(name for name in texts if name not in labelled)]

    def rows() -> Iterator[Row]:
        yield 0, names
        yield from enumerate(map(list, zip(*(texts[name] for name in names), strict=True)), 1)

    return read_crosstab(Grid(table.name, rows, unit="row"))
