"""Columns in memory, of any library, as Arrow arrays that keep every label distinct."""

from collections.abc import Mapping, Sequence, Set
from contextlib import ExitStack
from enum import Enum
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from cmreport.errors import InputError, quoted
from cmreport.inputs.sources.duck import ArrowTable
from cmreport.inputs.sources.grid import unique_names

_NOT_ARROW = (pa.ArrowException, OverflowError, TypeError, ValueError)


def columns_table(name: str, columns: Mapping[Any, Any], cleanup: ExitStack) -> ArrowTable:
    names = unique_names([str(key) for key in columns])
    arrays = {key: arrow_column(values, key) for key, values in zip(names, columns.values(), strict=True)}
    if not arrays:
        raise InputError(f"There are no columns in {name}.")
    first, *others = names
    for other in others:
        if len(arrays[other]) != len(arrays[first]):
            raise InputError(
                f"{quoted(first)} has {len(arrays[first]):,} values but {quoted(other)} has "
                f"{len(arrays[other]):,}. They pair by position, so each needs one value for every case."
            )
    orders = {key: category_order(values) for key, values in zip(names, columns.values(), strict=True)}
    # Batches are what DuckDB shares out among its threads.
    rows = pa.Table.from_batches(pa.table(arrays).to_batches(1 << 17), pa.table(arrays).schema)
    return ArrowTable(name, rows, cleanup, orders)


def category_order(values: Any) -> Sequence[object]:
    """The categories of an ordered categorical, in pandas, Polars or Arrow."""
    dtype = getattr(values, "dtype", None)
    if isinstance(values, pa.Array | pa.ChunkedArray):
        if pa.types.is_dictionary(values.type) and values.type.ordered:
            chunks = getattr(values, "chunks", [values])
            return list(dict.fromkeys(value for chunk in chunks for value in chunk.dictionary.to_pylist()))
    elif dtype is not None and (getattr(dtype, "ordered", False) or type(dtype).__name__ == "Enum"):
        return list(dtype.categories)
    return ()


def arrow_column(values: Any, name: str) -> Any:
    """One value per case. Rows of a 2-D array become lists, unless it has a single column."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return _readable(values)
    if nw.dependencies.is_into_dataframe(values):
        frame = nw.from_native(values, eager_only=True)
        values = frame[:, 0].to_native() if frame.shape[1] == 1 else frame.to_numpy()
        return arrow_column(values, name)
    if isinstance(values, nw.Series) or nw.dependencies.is_polars_series(values):
        return _readable(values.to_arrow())
    if isinstance(values, str | bytes | Mapping | Set) or not _is_sequence(values):
        raise InputError(
            f"{quoted(name)} must hold one value for each case, in order: a list, array or Series."
        )
    if hasattr(values, "toarray"):  # a SciPy sparse matrix
        values = values.toarray()
    elif hasattr(values, "detach"):  # a PyTorch tensor
        values = values.detach().cpu().numpy()
    elif hasattr(values, "__array__") and not hasattr(values, "isna"):
        values = np.asanyarray(values)
    elif not hasattr(values, "isna") and not isinstance(values, list):
        values = list(values)
    elif _is_numpy_scalars(values):  # Arrow is slow at these
        values = np.fromiter(values, type(values[0]), len(values))
    if isinstance(values, np.ndarray) and values.ndim > 1:
        return _rows_as_lists(values, name)
    try:
        array = pa.array(values, from_pandas=True)
    except _NOT_ARROW:
        array = _mixed(list(values))
    inner = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
    if isinstance(inner, pa.BaseExtensionType):  # such as the intervals of pandas.cut
        array = _mixed(list(values))
    if pa.types.is_list(array.type) and len(array) and not array.null_count:
        lengths = np.diff(array.offsets) if isinstance(array, pa.Array) else np.zeros(1)
        if (lengths == 1).all():
            array = array.flatten()
    return _readable(array)


def _is_sequence(values: Any) -> bool:
    return getattr(values, "ndim", 1) > 0 and (hasattr(values, "__iter__") or hasattr(values, "__array__"))


def _is_numpy_scalars(values: Any) -> bool:
    first = values[0] if isinstance(values, list) and values else None
    return isinstance(first, np.integer | np.bool_) and len(set(map(type, values))) == 1


def _rows_as_lists(values: Any, name: str) -> Any:
    if values.ndim > 2:
        raise InputError(
            f"{quoted(name)} has {values.ndim} dimensions. Give one value, or row, for each case."
        )
    flat = arrow_column(np.asarray(values).ravel() if isinstance(values, np.matrix) else values.ravel(), name)
    if values.shape[1] == 1:
        return flat
    offsets = np.arange(len(values) + 1) * values.shape[1]
    whole = flat.combine_chunks() if isinstance(flat, pa.ChunkedArray) else flat
    return pa.LargeListArray.from_arrays(offsets, whole)


def _mixed(values: list[Any]) -> Any:
    """Values of several types go as text, like a CSV file's, where `1`, `1.0` and `True` are one label."""
    values = [value.item() if _is_boxed(value) else value for value in values]
    present = next((value for value in values if not is_missing(value)), None)
    if hasattr(present, "toArray") or isinstance(present, list | tuple | set | np.ndarray):
        try:
            vectors = (value.toArray() if hasattr(value, "toArray") else value for value in values)
            return pa.array([None if is_missing(vector) else list(vector) for vector in vectors])
        except _NOT_ARROW:
            pass
    return pa.array([None if is_missing(value) else _text(value) for value in values], pa.large_string())


def _is_boxed(value: object) -> bool:
    """A tensor or array of no dimensions, as a loop over a batch yields."""
    return getattr(value, "ndim", None) == 0 and not isinstance(value, np.generic)


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, Enum):
        value = value.value if isinstance(value.value, str) else value.name
    return str(value).encode(errors="backslashreplace").decode()


def is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant")


def _readable(array: Any) -> Any:
    if pa.types.is_float16(array.type):
        return array.cast(pa.float32())
    if pa.types.is_null(array.type):
        return array.cast(pa.string())
    if pa.types.is_binary(array.type) or pa.types.is_fixed_size_binary(array.type):
        try:
            return array.cast(pa.string())
        except pa.ArrowInvalid:
            return _mixed(array.to_pylist())
    return array
