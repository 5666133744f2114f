import io
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from cmreport.errors import InputError
from cmreport.inputs.read import column_names, read
from cmreport.inputs.roles import _NAMES
from cmreport.settings import Settings
from tests.inputs.sources.saved import counted

NEW = pd.DataFrame({"id": [1, 2, 3, 4], "actual": list("aabb"), "predicted": list("aabb")})
OLD = NEW.assign(predicted=list("abaa"))
MATRIX = "Actual,a,b\na,1,1\nb,2,0\n"


def untidy(frame):
    """Each of these oddities takes another path through the reader."""
    return "Title\n" + frame.to_csv(index=False).replace("\n", "\n,,\n", 2) + "# end\n"


SOURCES = {
    "CSV": lambda frame, save: save(frame.to_csv(index=False)),
    "untidy CSV": lambda frame, save: save(untidy(frame)),
    "parts": lambda frame, save: [save(frame[:1].to_csv()), save(frame[1:].to_parquet())],
    "pandas": lambda frame, save: frame,
    "Polars": lambda frame, save: pl.from_pandas(frame).lazy(),
    "PyArrow": lambda frame, save: pa.table(frame),
    "DuckDB": lambda frame, save: duckdb.connect().from_df(frame),
}


@pytest.fixture
def source(save):
    names = (f"{number}.data" for number in range(9))
    return lambda kind, frame: SOURCES[kind](frame, lambda content: save(content, next(names)))


@pytest.mark.parametrize("by_id", [False, True])
@pytest.mark.parametrize(
    ("new", "old"),
    [pair for kind in SOURCES for pair in {(kind, kind): 0, (kind, "untidy CSV"): 0, ("CSV", kind): 0}],
)
def test_any_two_sources_pair(source, new, old, by_id):
    settings = Settings(id="id" if by_id else None)
    pairs = read(source(new, NEW), settings, source(old, OLD[::-1] if by_id else OLD)).counts.pairs
    triples = zip(pairs.actual, pairs.baseline, pairs.candidate, pairs.tally.rows, strict=True)
    assert sorted(triples) == [(0, 0, 0, 1), (0, 1, 0, 1), (1, 0, 1, 2)]


@pytest.mark.parametrize("kind", SOURCES)
def test_a_shorter_baseline_is_refused(source, kind):
    with pytest.raises(InputError, match=r"4 rows .* has 3"):
        read(source(kind, NEW), Settings(), source(kind, OLD[:3]))


def test_a_fault_in_the_baseline_is_placed_there(save):
    with pytest.raises(InputError, match=r"line 6 of .*old\.csv"):
        read(save(NEW.to_csv()), Settings(), save(OLD.to_csv() + "x\n", "old.csv"))


def test_a_matrix_is_never_paired(save):
    assert read(NEW, Settings(), save(MATRIX)).counts.pairs is None
    assert read(NEW, Settings(), [[1, 1], [2, 0]]).counts.pairs is None
    assert read(save(MATRIX), Settings(), NEW).counts.pairs is None


def test_a_piped_baseline_matrix_can_still_be_read(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(MATRIX.encode())))
    assert read(NEW, Settings(), "-").counts.pairs is None
    assert sum(counted("-").values()) == 4


def test_column_names(save):
    assert column_names(save(untidy(NEW)), Settings()) == ["id", "actual", "predicted"]
    assert column_names(save(MATRIX), Settings()) == []


def test_files_are_read_without_pandas_or_pyarrow(save, tmp_path):
    NEW.to_excel(tmp_path / "a.xlsx")
    contents = [NEW.assign(p_b=0.5).to_csv(), NEW.to_parquet(), NEW.to_json(), MATRIX]
    paths = [tmp_path / "a.xlsx", *(save(content, str(at)) for at, content in enumerate(contents))]
    script = """if True:
        import sys
        from cmreport.inputs.read import Settings, read
        for path in sys.argv[1:]:
            read(path, Settings(), path)
        print({"pandas", "pyarrow"} & sys.modules.keys())
    """
    run = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True)
    assert run.stdout == "set()\n", run.stderr


def test_the_manual_lists_the_usual_column_names():
    page = (Path(__file__).parents[2] / "site" / "inputs.md").read_text("utf-8")
    for role, tiers in _NAMES.items():
        (row,) = re.findall(rf"^\| `--{role}` \|(.*)\|(.*)\|$", page, re.MULTILINE)
        assert [cell.replace("`", "").split() for cell in row] == [tier.split() for tier in tiers]
