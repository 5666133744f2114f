import gzip
from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cmreport.errors import InputError
from cmreport.inputs.read import read
from cmreport.inputs.spelling import spelling
from cmreport.settings import Settings
from tests.inputs.sources.saved import counted

FRAMES = {
    "pandas": pd.DataFrame,
    "pandas objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "pandas categories": lambda columns: pd.DataFrame(columns, dtype=object).astype("category"),
    "Polars": pl.DataFrame,
    "lazy Polars": pl.LazyFrame,
    "PyArrow": pa.table,
    "DuckDB": lambda columns: duckdb.connect().from_arrow(pa.table(columns)),
    "columns": dict,
    "records": lambda columns: pa.table(columns).to_pylist(),
}
FILES = {
    "a.csv": lambda frame, path: frame.to_csv(path),
    "a.tsv": lambda frame, path: frame.to_csv(path, sep="\t", index=False, lineterminator="\r\n"),
    "a.txt": lambda frame, path: frame.to_csv(path, sep=";", index=False, encoding="utf-8-sig"),
    "a.csv.gz": lambda frame, path: path.write_bytes(gzip.compress(frame.to_csv(index=False).encode())),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.json": lambda frame, path: frame.to_json(path, orient="records", force_ascii=False),
    "split.json": lambda frame, path: frame.to_json(path, orient="split"),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
}
WORDS = st.one_of(
    st.sampled_from(["NA", "None", "01", "1", "0", "2.5", "-", "#", "label", "actual"]),
    st.text("abא猫 ,;|\t\n\"'\\#é", min_size=1, max_size=5).filter(lambda text: text == text.strip()),
)
PAIRS = st.one_of(
    st.lists(st.tuples(labels, labels), max_size=12).flatmap(
        lambda pairs, labels=labels: labels.map(lambda shared: [(shared, shared), *pairs])
    )
    for labels in (WORDS, st.integers(-3, 12))
)
PETS = {"actual": ["cat", "cat", "dog"], "predicted": ["cat", "dog", "dog"]}
COUNTED = {("cat", "cat"): 1, ("cat", "dog"): 1, ("dog", "dog"): 1}


@settings(max_examples=15)
@given(PAIRS)
def test_every_format_and_frame_gives_the_same_counts(tmp_path, pairs):
    columns = {"actual": [pair[0] for pair in pairs], "predicted": [pair[1] for pair in pairs]}
    expected = Counter((spelling(actual), spelling(predicted)) for actual, predicted in pairs)
    for name, make in FRAMES.items():
        assert counted(make(columns)) == expected, name
    for name, write in FILES.items():
        write(pd.DataFrame(columns), tmp_path / name)
        assert counted(tmp_path / name) == expected, name


@pytest.mark.parametrize("make", FRAMES.values(), ids=FRAMES)
def test_a_missing_label_is_placed(make):
    source = make({"actual": ["a", "b", "b"], "predicted": ["a", "b", None]})
    with pytest.raises(InputError, match="position 2"):
        counted(source)
    assert counted(source, missing="drop") == {("a", "a"): 1, ("b", "b"): 1}


@pytest.mark.parametrize("make", FRAMES.values(), ids=FRAMES)
def test_awkward_column_names(make):
    source = make({"a.b `c`": PETS["actual"], ' "x" ': PETS["predicted"], "^.*$": [1, 2, 3]})
    assert counted(source, actual="a.b `c`", predicted='"x"') == COUNTED


@pytest.mark.parametrize("make", FRAMES.values(), ids=FRAMES)
def test_long_codes_stay_apart(make):
    codes = [2**60, 2**60 + 1]
    assert len(counted(make({"actual": codes, "predicted": codes}))) == 2


@pytest.mark.parametrize(
    "source",
    [
        pd.DataFrame({"actual": np.ones(1, np.float16), "predicted": pd.arrays.SparseArray([1])}),
        pl.DataFrame(
            {"actual": pl.Series([1], dtype=pl.Int128), "predicted": pl.Series([1], dtype=pl.Object)}
        ),
    ],
    ids=["pandas", "Polars"],
)
def test_rare_column_types(source):
    assert counted(source) == {("1", "1"): 1}


def test_pandas_with_an_odd_index_and_mixed_columns():
    frame = pd.DataFrame({0: [1, "1", "a", 2.0], "predicted": [True, 1, "a", 2], "x": [{}, [], 1, None]})
    frame.index = [7, 7, 3, 1]
    assert counted(frame, actual="0") == {("1", "1"): 2, ("a", "a"): 1, ("2", "2"): 1}
    assert counted(pd.DataFrame(PETS).set_index("actual")) == COUNTED


@pytest.mark.parametrize(
    "source",
    [
        pd.DataFrame(PETS, dtype=pd.CategoricalDtype(["dog", "cat"], ordered=True)),
        pa.table(pd.DataFrame(PETS, dtype=pd.CategoricalDtype(["dog", "cat"], ordered=True))),
        pl.DataFrame(PETS).cast(pl.Enum(["dog", "cat"])),
        duckdb.connect().sql("SELECT 'cat'::ENUM('dog', 'cat') AS actual, unnest(['cat', 'dog']) predicted"),
    ],
    ids=["pandas", "PyArrow", "Polars", "DuckDB"],
)
def test_a_declared_order_is_kept(source):
    assert read(source, Settings()).counts.labels == ("dog", "cat")


@pytest.mark.parametrize("source", [3, None, np.zeros(3), iter([]), pd.Series([1]), b"a,b"], ids=type)
def test_other_objects_are_refused(source):
    with pytest.raises(InputError, match="Cannot read"):
        counted(source)
