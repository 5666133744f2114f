from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.sparse import csr_array, eye_array

from cmreport.errors import InputError
from cmreport.inputs.read import read_matrix
from cmreport.settings import Settings
from tests.inputs.sources.saved import cells, counted

COUNTS = [[50, 3], [7, 40]]
NAMES = ["cat", "dog"]
PETS = {("cat", "cat"): 50, ("cat", "dog"): 3, ("dog", "cat"): 7, ("dog", "dog"): 40}
CASES = pd.DataFrame(Counter(PETS).elements(), columns=["actual", "predicted"])
WIDE = {"truth": NAMES, "dog": [3, 40], "cat": [50, 7]}

UNNAMED = {
    "lists": COUNTS,
    "tuples": ((50, 3), (7, 40)),
    "text": [["50", "3"], ["7", "40"]],
    "floats": np.array(COUNTS, np.float32),
    "bytes": np.array(COUNTS, np.uint8),
    "sparse": csr_array(COUNTS),
    "pandas": pd.DataFrame(COUNTS),
}
NAMED = {
    "pandas": pd.DataFrame(COUNTS, NAMES, NAMES).iloc[::-1],
    "columns only": pd.DataFrame(COUNTS, columns=NAMES),
    "nullable": pd.DataFrame(COUNTS, NAMES, NAMES, dtype="Int64"),
    "crosstab": pd.crosstab(CASES.actual, CASES.predicted, margins=True),
    "crosstab the other way": pd.crosstab(CASES.predicted, CASES.actual),
    "reset index": pd.crosstab(CASES.predicted, CASES.actual).reset_index(),
    "corner column": pd.DataFrame({"predicted": NAMES, "cat": [50, 3], "dog": [7, 40]}),
    "levels": pd.DataFrame(
        np.transpose(COUNTS),
        *(pd.MultiIndex.from_product([[side], NAMES]) for side in ("Predicted", "Actual")),
    ),
    "value counts": CASES[["predicted", "actual"]].value_counts(),
    "Polars": pl.DataFrame(WIDE),
    "Polars without row labels": pl.DataFrame({"cat": [50, 7], "dog": [3, 40]}),
    "PyArrow": pa.table(WIDE),
    "dicts": {"dog": {"cat": 7, "dog": 40}, "cat": {"dog": 3, "cat": 50}},
    "counter": Counter(PETS),
    "lists with headers": [["", *NAMES], ["cat", 50, 3], ["dog", 7, 40]],
}


@pytest.mark.parametrize("values", UNNAMED.values(), ids=UNNAMED)
def test_labels_name_the_lines_in_order(values):
    assert cells(read_matrix(values, Settings(labels=("cat", "dog")))) == PETS
    assert cells(read_matrix(values, Settings()))["0", "1"] == 3
    assert cells(read_matrix(values, Settings(rows="predicted")))["0", "1"] == 7


@pytest.mark.parametrize("values", NAMED.values(), ids=NAMED)
def test_named_lines_align_by_name(values):
    assert cells(read_matrix(values, Settings())) == PETS
    reordered = read_matrix(values, Settings(labels=("dog", "cat")))
    assert (reordered.counts.labels, cells(reordered)) == (("dog", "cat"), PETS)


def test_a_class_that_happens_to_equal_the_totals_is_not_lost():
    counts = [[2, 1, 3], [1, 2, 3], [3, 3, 6]]
    assert sum(cells(read_matrix(counts, Settings(labels=tuple("abc")))).values()) == 24
    with pytest.raises(InputError, match="unclear whether"):
        read_matrix(counts, Settings())


def test_empty_cells_of_a_pivot_are_zero():
    pivot = CASES[:53].assign(predicted=NAMES[:1] * 53).value_counts().unstack().reindex(columns=NAMES)
    assert cells(read_matrix(pivot, Settings())) == {("cat", "cat"): 53}


def test_the_four_outcomes():
    reading = read_matrix({"tp": 40, "fp": 3, "fn": 7, "tn": 50}, Settings())
    assert (reading.positive, cells(reading)["1", "0"]) == ("1", 7)


def test_many_classes_stay_sparse():
    reading = read_matrix(eye_array(25_000, dtype=int) * 3, Settings())
    assert len(reading.counts.labels) == len(reading.counts.cells.actual) == 25_000


def test_read_takes_a_frame_for_a_matrix_when_told_its_rows():
    assert counted(NAMED["pandas"], rows="actual") == PETS
    assert counted(CASES, rows="actual") == PETS


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([[1, 2], [3]], "differ in length"),
        ([1, 2, 3, 4], "two dimensions"),
        (np.ones((3, 2, 2), int), "multi-label"),
        ([[1, 2, 3], [4, 5, 7]], "square"),
        ([[0.9, 0.1], [0.2, 0.8]], "normalised"),
        ([[1, -2], [3, 4]], "negative"),
        ([[1, np.nan], [3, 4]], "not a count"),
        ([[1, np.inf], [3, 4]], "not a count"),
        ([[]], "no cases"),
        ({}, "no cases"),
        ({"tp": 1, "fp": 2}, "dict"),
        (None, "two dimensions"),
    ],
)
def test_refusals(values, message):
    with pytest.raises(InputError, match=message):
        read_matrix(values, Settings())
