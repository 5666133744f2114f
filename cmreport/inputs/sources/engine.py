"""The DuckDB set-up that all files share, and results as NumPy arrays."""

import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from cmreport.inputs.sources.scratch import new_path

Relation = duckdb.DuckDBPyRelation
SPARK_VECTOR = {"type": "INTEGER", "size": "INTEGER", "indices": "INTEGER[]", "values": "DOUBLE[]"}
_local = threading.local()


@cache
def _database(process: int) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(new_path()),
        }
    )
    limit_memory(database)
    return database


def limit_memory(database: duckdb.DuckDBPyConnection) -> None:
    """Setting the limit again also makes DuckDB hand back the memory that it is done with."""
    ((threads,),) = database.execute("SELECT current_setting('threads')").fetchall()
    database.execute(f"SET memory_limit = '{max(1024, 256 * threads)}MiB'")


def connection() -> duckdb.DuckDBPyConnection:
    """This thread's connection."""
    if getattr(_local, "process", None) != os.getpid():
        _local.connection = _database(os.getpid()).cursor()
        # DuckDB's own bar would go to standard output.
        _local.connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
        _local.process = os.getpid()
    current: duckdb.DuckDBPyConnection = _local.connection
    return current


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str | None) -> str:
    if text is None:
        return "NULL::VARCHAR"
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def path_literal(path: Path) -> str:
    """DuckDB takes every path for a glob, and some relative ones for a URL or a home folder."""
    return literal(re.sub(r"[*?\[]", r"[\g<0>]", str(path.absolute())))


def spark_vector(column: str) -> str:
    """SQL for a Spark ML vector as a list. Type 1 is dense, and 0 sparse."""
    value = f"coalesce({column}.values[list_position({column}.indices, __at)], 0)"
    sparse = f"list_transform(range({column}.size), lambda __at: {value})"
    return f"CASE WHEN {column}.type = 1 THEN {column}.values ELSE {sparse} END"


def plain_column(column: str, kind: Any) -> str:
    """SQL for a typed column in the form that counting expects."""
    if kind.id == "struct" and [name for name, _ in kind.children] == list(SPARK_VECTOR):
        return spark_vector(column)
    if kind.id == "array":
        return f"{column}[:]"
    if kind.id in ("decimal", "hugeint", "uhugeint", "uuid", "date") or kind.id.startswith("time"):
        return f"{column}::VARCHAR"  # as a float, a long code would lose digits
    return column


def fetch(query: Relation) -> dict[str, NDArray[Any]]:
    if any(kind.id == "enum" for kind in query.types):  # these would come as pandas categoricals
        casts = ("::VARCHAR" if kind.id == "enum" else "" for kind in query.types)
        names = map(identifier, query.columns)
        query = query.project(", ".join(f"{n}{cast} AS {n}" for n, cast in zip(names, casts, strict=True)))
    return {name: _unmasked(values) for name, values in _interruptibly(query).items()}


def _interruptibly(query: Relation) -> dict[str, Any]:
    """DuckDB misses Ctrl-C while the calling thread does a query's work, so this one only waits."""
    runner = ThreadPoolExecutor(1)
    running = runner.submit(query.fetchnumpy)
    runner.shutdown(wait=False)
    try:
        return running.result()
    finally:
        # More than once, as the query may not have begun. One on the user's own connection runs on.
        for _ in range(20):
            if running.done():
                break
            connection().interrupt()
            wait([running], 0.1)


def _unmasked(values: Any) -> NDArray[Any]:
    if type(values) is np.ndarray:
        return values
    data: NDArray[Any] = values.data
    if not values.mask.any():
        return data
    if data.dtype.kind == "f":
        data[values.mask] = np.nan
    else:
        data = data.astype(object, copy=False)
        data[values.mask] = None
    return data
