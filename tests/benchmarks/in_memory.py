"""The Python API on data in memory, beside scikit-learn: python -m tests.benchmarks.in_memory [ROWS]"""

import sys
import time

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
from sklearn.metrics import classification_report

import cmreport
from tests.benchmarks.measuring import hardware


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def main(rows=10_000_000):
    random = np.random.default_rng(0)
    actual = random.integers(10, size=int(rows))
    codes = actual, np.where(random.random(len(actual)) < 0.8, actual, random.integers(10, size=len(actual)))
    names = [np.array([f"class_{code}" for code in range(10)])[side] for side in codes]
    cmreport.evaluate(["a", "b"], ["a", "a"])  # imports are not timed, on either side
    print(f"{hardware()}; {len(actual):,} rows, one run each\n")
    print("| Input | cmreport, seconds | classification_report | Ratio |\n|---|--:|--:|--:|")
    sequences = {
        "Integers, NumPy": lambda: codes,
        "Integers, lists": lambda: [side.tolist() for side in codes],
        "Strings, NumPy": lambda: names,
        "Strings, lists": lambda: [side.tolist() for side in names],
    }
    for name, make in sequences.items():
        sides = make()
        ours, theirs = seconds(cmreport.evaluate, *sides), seconds(classification_report, *sides)
        print(f"| {name} | {ours:.2f} | {theirs:.1f} | {theirs / ours:.0f}× |", flush=True)
    table = pa.table({"y_true": names[0], "y_pred": names[1]})
    frames = {
        "pandas": table.to_pandas,
        "Polars": lambda: pl.from_arrow(table),
        "Polars, lazy": lambda: pl.from_arrow(table).lazy(),
        "PyArrow": lambda: table,
        "DuckDB": lambda: duckdb.from_arrow(table),
    }
    for name, make in frames.items():
        print(f"| Frame of strings, {name} | {seconds(cmreport.from_table, make()):.2f} | | |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
