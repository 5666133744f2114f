"""Each feature at a size and at ten times that: python -m tests.benchmarks.features [WORD...]

Runs are whole processes. A feature is sound if ten times the size costs at most about ten times the time.
"""

import sys
import tempfile
from pathlib import Path

import duckdb

from tests.benchmarks.measuring import CMREPORT, hardware, run


def table(rows, classes=10, name="'class_' || {}", extra="", seed=0):
    """SQL for predictions that are right four times in five."""
    actual = f"hash(range) % {classes}"
    predicted = f"CASE WHEN hash(range, {seed}) % 5 > 0 THEN {actual} ELSE hash(range, 9) % {classes} END"
    labels = f"{name.format(actual)} AS y_true, {name.format(predicted)} AS y_pred"
    return f"SELECT {labels} {extra} FROM range({rows})"


def scored(rows, extra="", seed=0):
    score = f"(hash(range, {seed}) % 1000000007 / 1000000007 + 0.4 * (range % 5 = 0)::INT) / 1.4"
    return f"SELECT (range % 5 = 0)::INT AS y_true, {score} AS score {extra} FROM range({rows})"


def columns(count, value):
    return "".join(f", {value.format(n=n)}" for n in range(count))


GROUPS = ", 'site ' || hash(range, 1) % {} AS site"
PROBABILITY = (
    "(1 + 30 * (hash(range) % 100 = {n})::INT * (range % 3) + hash(range, {n}) % 9) / 530 AS prob_class_{n}"
)
HTML = ["-o", "card.html"]
BASELINE = ["--baseline", "old.csv", *HTML]
# Each is a smaller size, and for a size: the files to write, and the options of `render`.
FEATURES = {
    "CSV": (10**6, lambda n: ({"a.csv": table(n)}, HTML)),
    "CSV, gzip": (10**6, lambda n: ({"a.csv.gz": table(n)}, HTML)),
    "Parquet": (10**6, lambda n: ({"a.parquet": table(n)}, HTML)),
    "JSON Lines": (10**6, lambda n: ({"a.jsonl": table(n)}, HTML)),
    "200 other columns": (
        50_000,
        lambda n: ({"a.csv": table(n, extra=columns(200, "range % 97 AS c{n}"))}, HTML),
    ),
    "Long Hebrew labels": (
        500_000,
        lambda n: ({"a.csv": table(n, 20, "repeat('תווית ארוכה ', 6) || {}")}, [*HTML, "--lang", "he"]),
    ),
    "Classes": (2_000, lambda n: ({"a.csv": table(50 * n, n)}, HTML)),
    "Classes, every output": (
        2_000,
        lambda n: (
            {"a.csv": table(50 * n, n)},
            [f"--output=out.{x}" for x in ("html", "json", "md", "xml", "svg", "eml")],
        ),
    ),
    "Scores": (10**6, lambda n: ({"a.csv": scored(n)}, HTML)),
    "Scores, weighted": (
        500_000,
        lambda n: ({"a.csv": scored(n, ", 1 + range % 7 / 3 AS w")}, [*HTML, "--weight", "w"]),
    ),
    "100 probability columns": (
        20_000,
        lambda n: ({"a.csv": table(n, 100, extra=columns(100, PROBABILITY))}, HTML),
    ),
    "Rows in 200 groups": (
        10**6,
        lambda n: ({"a.csv": table(n, extra=GROUPS.format(200))}, [*HTML, "--by", "site"]),
    ),
    "Scores in 200 groups": (
        200_000,
        lambda n: ({"a.csv": scored(n, GROUPS.format(200))}, [*HTML, "--by", "site"]),
    ),
    "Groups of 200 rows": (
        500,
        lambda n: ({"a.csv": table(200 * n, extra=GROUPS.format(n))}, [*HTML, "--by", "site"]),
    ),
    "Baseline by position": (10**6, lambda n: ({"a.csv": table(n), "old.csv": table(n, seed=1)}, BASELINE)),
    "Baseline by id": (
        500_000,
        lambda n: (
            {
                "a.csv": table(n, extra=", range AS id"),
                "old.csv": table(n, extra=", range AS id", seed=1) + " ORDER BY id DESC",
            },
            [*BASELINE, "--id", "id"],
        ),
    ),
    "Baseline with scores": (
        200_000,
        lambda n: ({"a.csv": scored(n), "old.csv": scored(n, seed=1)}, BASELINE),
    ),
}


def measured(files, arguments):
    with tempfile.TemporaryDirectory() as folder:
        for name, query in files.items():
            duckdb.connect().sql(f"COPY ({query}) TO '{Path(folder, name)}'")
        return run([CMREPORT, "render", next(iter(files)), *arguments], cwd=folder)


def main(words):
    print(f"{hardware()}; one run each\n")
    print("| Feature | Size | Seconds | Ten times the size | Peak MB |\n|---|--:|--:|--:|--:|")
    for name, (size, inputs) in FEATURES.items():
        if not words or any(word in name for word in words):
            small, large = (measured(*inputs(each)) for each in (size, 10 * size))
            print(
                f"| {name} | {size:,} | {small.seconds:.1f} | {large.seconds:.1f} | {large.megabytes:,.0f} |"
            )


if __name__ == "__main__":
    main(sys.argv[1:])
