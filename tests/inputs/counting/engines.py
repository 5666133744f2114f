"""One table on each engine, and ways to say what reading it gave."""

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from msgspec import to_builtins

from cmreport.core.evaluate import evaluate
from cmreport.errors import InputError
from cmreport.inputs.read import read
from cmreport.settings import Settings

IN_MEMORY = {
    "dict": lambda table: table.to_pydict(),
    "pandas": lambda table: table.to_pandas(),
    "pandas categorical": lambda table: table.to_pandas(strings_to_categorical=True),
    "pandas arrow": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.from_arrow,
    "polars lazy": lambda table: pl.from_arrow(table).lazy().cast({pl.String: pl.Categorical}),
    "pyarrow": lambda table: table,
    "duckdb": lambda table: duckdb.from_arrow(table),
}
TYPED = ["parquet", *IN_MEMORY]
ENGINES = ["csv", *TYPED]


def on(engine, columns, folder, name="table"):
    table, path = pa.table(columns), folder / f"{name}.{engine}"
    if engine == "csv":
        table.to_pandas().to_csv(path, index=False)
    elif engine == "parquet":
        pq.write_table(table, path)
    else:
        return IN_MEMORY[engine](table)
    return path


def reading(source, baseline=None, **options):
    return read(source, Settings(**options), baseline)


def result(source, baseline=None, **options):
    return evaluate(reading(source, baseline, **options), Settings(**options))


def refusal(source, baseline=None, **options):
    with pytest.raises(InputError) as caught:
        reading(source, baseline, **options)
    return str(caught.value)


def cells(counts):
    found = counts.cells
    triples = zip(found.actual, found.predicted, found.tally.rows, strict=True)
    return {(counts.labels[a], counts.labels[p]): rows for a, p, rows in triples}


def notices(found):
    return {notice.code: notice for notice in found.notices}


def figures(evaluation):
    """Every value of an evaluation but its source, by its path."""

    def flat(value, path):
        if isinstance(value, dict | list | tuple):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                yield from flat(inner, f"{path}/{key}")
        else:
            yield path, value

    return {
        path: value for path, value in flat(to_builtins(evaluation), "") if not path.startswith("/source")
    }


def assert_same(found, expected):
    wanted = figures(expected).items()
    close = {path: pytest.approx(x, rel=1e-7, abs=1e-8) if isinstance(x, float) else x for path, x in wanted}
    assert figures(found) == close
