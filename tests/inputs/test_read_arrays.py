import enum

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from cmreport.errors import InputError
from cmreport.inputs.read import read_arrays
from cmreport.settings import Settings
from tests.inputs.sources.saved import cells

ACTUAL, PREDICTED = ["cat", "cat", "dog", "dog"], ["cat", "dog", "dog", "dog"]
PETS = {("cat", "cat"): 1, ("cat", "dog"): 1, ("dog", "dog"): 2}
DOG = np.array([0.1, 0.6, 0.8, 0.9])
PROBABILITIES = np.column_stack([1 - DOG, DOG])

SEQUENCES = {
    "list": list,
    "tuple": tuple,
    "generator": iter,
    "array": np.array,
    "objects": lambda values: np.array(values, object),
    "strided": lambda values: np.repeat(values, 2)[::2],
    "column": lambda values: np.array(values)[:, None],
    "nested lists": lambda values: [[value] for value in values],
    "shuffled index": lambda values: pd.Series(values, [3, 1, 0, 0]),
    "index": pd.Index,
    "categorical": pd.Categorical,
    "one-column frame": pd.DataFrame,
    "Polars": pl.Series,
    "PyArrow": pa.array,
    "chunks": lambda values: pa.chunked_array([values[:1], values[1:]]),
}


@pytest.mark.parametrize("make", SEQUENCES.values(), ids=SEQUENCES)
def test_sequences_pair_by_position(make):
    assert cells(read_arrays(make(ACTUAL), pd.Series(PREDICTED), Settings())) == PETS
    numbers = read_arrays(make([0, 0, 1, 1]), make([False, True, True, True]), Settings())
    assert cells(numbers) == {("0", "0"): 1, ("0", "1"): 1, ("1", "1"): 2}


Pet = enum.Enum("Pet", ["cat", "dog"])


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([1, "1", 1.0, True, "01", 2], {"1", "01", "2"}),
        ([2**60, 2**60 + 1, 0.5], {str(2**60), str(2**60 + 1), "0.5"}),
        ([2**70, 2**70 + 1], {str(2**70), str(2**70 + 1)}),
        (np.array([b"cat", b"dog"]), {"cat", "dog"}),
        (np.array(["חתול", "é", "a b", "🐕"]), {"חתול", "é", "a b", "🐕"}),
        (np.array(["a", "b"], np.dtypes.StringDType()), {"a", "b"}),
        (np.array([1, 2], ">i4"), {"1", "2"}),
        (np.array([-128, 127], np.int8), {"-128", "127"}),
        (np.array([0.5, 2], np.float16), {"0.5", "2"}),
        ([Pet.cat, Pet.dog], {"cat", "dog"}),
        (pd.cut([1, 7], [0, 5, 10]), {"(0, 5]", "(5, 10]"}),
        ([np.int8(2), np.int8(3)], {"2", "3"}),
        ([np.int8(2), 300, 0.5], {"2", "300", "0.5"}),
        ([np.array(2), np.array(3)], {"2", "3"}),
        (range(2, 4), {"2", "3"}),
    ],
)
def test_labels_of_any_type(values, labels):
    assert cells(read_arrays(values, values, Settings())).keys() == {(label, label) for label in labels}


@pytest.mark.parametrize(
    "values",
    [
        [1, None],
        [1, np.nan],
        ["1", pd.NA],
        pd.array([1, None]),
        np.ma.array([1, 1], mask=[0, 1]),
        np.array(["1", ""]),
    ],
)
def test_missing_values(values):
    with pytest.raises(InputError, match="position 1"):
        read_arrays([1, 1], values, Settings())


@pytest.mark.parametrize(
    "scores",
    [
        DOG,
        list(DOG),
        DOG[:, None],
        PROBABILITIES,
        np.asfortranarray(PROBABILITIES),
        PROBABILITIES.tolist(),
        pd.DataFrame(PROBABILITIES),
        pd.DataFrame({"dog": DOG, "cat": 1 - DOG}),
        pl.DataFrame({"dog": DOG, "cat": 1 - DOG}),
        {"dog": DOG, "cat": 1 - DOG},
    ],
    ids=lambda scores: type(scores).__name__,
)
def test_scores_in_each_form(scores):
    reading = read_arrays(ACTUAL, None, Settings(positive="dog"), scores=scores)
    assert cells(reading) == PETS
    assert reading.counts.scores.by_class["dog"].score.tolist() == DOG[::-1].tolist()


def test_weights_and_counts():
    tally = read_arrays(
        ACTUAL, PREDICTED, Settings(), weights=[1, 2, 3, 4], counts=[1, 1, 1, 2]
    ).counts.cells.tally
    assert (tally.rows.tolist(), tally.weight.tolist()) == ([1, 1, 3], [1, 2, 11])


@pytest.mark.parametrize(
    ("groups", "by", "columns"),
    [
        (list("abab"), (), ["group"]),
        (pd.Series(list("abab"), name="site"), (), ["site"]),
        ({"actual": list("abab"), "score": list("xxyy")}, (), ["actual", "score"]),
        (pd.DataFrame({"site": list("abab"), "sex": list("xxyy")}), ("sex",), ["sex"]),
        ({"a:b*c": list("abab")}, (), ["a:b*c"]),
    ],
)
def test_groups(groups, by, columns):
    reading = read_arrays(
        ACTUAL, PREDICTED, Settings(by=by, positive="dog", min_group=1), groups=groups, scores=DOG
    )
    assert cells(reading) == PETS
    assert [(each.column, len(each.groups)) for each in reading.counts.groupings] == [(c, 2) for c in columns]


def test_a_group_is_never_taken_for_predictions_or_scores():
    groups = {"output": ["cat"] * 4, "confidence": [0.1, 0.1, 0.9, 0.9], "site": list("abab")}
    settings = Settings(positive="dog", by=("site",))
    assert cells(read_arrays(ACTUAL, None, settings, scores=DOG, groups=groups)) == PETS
    assert read_arrays(ACTUAL, PREDICTED, settings, groups=groups).counts.scores is None


@pytest.mark.parametrize(
    "given",
    [
        {"baseline": ["cat"] * 4},
        {"baseline": ["cat"] * 4, "baseline_scores": DOG / 2},
        {"baseline_scores": PROBABILITIES * [0, 0.5] + (1 - DOG / 2)[:, None] * [1, 0]},
    ],
)
@pytest.mark.parametrize("scores", [DOG, {"dog": DOG, "cat": 1 - DOG}], ids=["one", "named"])
def test_a_baseline(given, scores):
    pairs = read_arrays(ACTUAL, PREDICTED, Settings(positive="dog"), scores=scores, **given).counts.pairs
    assert pairs.tally.rows[pairs.baseline != pairs.candidate].sum() == 3
    assert (pairs.baseline_scores is not None) == ("baseline_scores" in given)


@pytest.mark.parametrize(
    ("actual", "predicted", "given", "message"),
    [
        (ACTUAL, PREDICTED[:3], {}, "'actual' has 4 values but 'predicted' has 3"),
        (ACTUAL, PREDICTED, {"weights": [1]}, "'weights' has 1"),
        (ACTUAL, None, {}, "predicted labels, or the scores"),
        (None, PREDICTED, {}, "true labels"),
        ("abc", "abc", {}, "one value for each case"),
        ({"a", "b"}, ["a", "b"], {}, "in order"),
        (np.int64(1), np.array(1), {}, "one value for each case"),
        ([], [], {}, "no "),
        (np.ones((2, 2, 2)), [1, 1], {}, "3 dimensions"),
        (np.array([[1, 1], [0, 1]]), np.array([[1, 0], [0, 1]]), {}, "multi-label"),
    ],
)
def test_refusals(actual, predicted, given, message):
    with pytest.raises(InputError, match=message):
        read_arrays(actual, predicted, Settings(), **given)
