import gzip
import os
import threading

import pandas as pd
import pytest

from cmreport.errors import InputError
from cmreport.inputs.read import column_names
from cmreport.inputs.sniff import is_results
from cmreport.inputs.sources.scratch import new_path
from cmreport.settings import Settings
from tests.inputs.sources.saved import counted

CAT, DOG = "actual,predicted\ncat,cat\n", "actual,predicted\ndog,cat\n"
BOTH = {("cat", "cat"): 1, ("dog", "cat"): 1}


@pytest.mark.parametrize(
    "name", ["a[1].csv", "a*.csv", "a?.csv", "it's.csv", "א ב.csv", "a\\1.csv", "~", "k=v/a"]
)
def test_a_path_is_read_literally(save, name, tmp_path, monkeypatch):
    save(DOG, "a1.csv")
    save(CAT, name)
    monkeypatch.chdir(tmp_path)
    assert counted(name) == {("cat", "cat"): 1}


def test_files_of_any_format_align_by_column_name(save):
    paths = [
        save(CAT, "a.csv"),
        save("Title\nPredicted;note;ACTUAL\ncat;x;dog\n", "b.csv"),
        save('{"predicted": "cat", "actual": "fox"}\n', "c.jsonl"),
    ]
    assert counted(paths) == BOTH | {("fox", "cat"): 1}


def test_a_typed_file_does_not_change_the_labels_of_another(save, tmp_path):
    pd.DataFrame({"actual": [1], "predicted": [2**60 + 1]}).to_parquet(tmp_path / "a.parquet")
    pd.DataFrame({"actual": [0.5], "predicted": [1.0]}).to_parquet(tmp_path / "b.parquet")
    pd.DataFrame({"actual": [True], "predicted": [True]}).to_parquet(tmp_path / "c.parquet")
    expected = {("1", str(2**60 + 1)): 1, ("0.5", "1"): 1, ("1", "1"): 1}
    assert counted(tmp_path) == expected
    text = save("actual,predicted\n01,1\n")
    assert counted([*tmp_path.glob("*.parquet"), text]) == expected | {("01", "1"): 1}


def test_a_folder_as_spark_writes_it(save, tmp_path):
    save(CAT, "site=north%20east/part-00000-a.csv")
    save(gzip.compress(DOG.encode()), "site=south/part-00001-a.csv.gz")
    save("", "site=south/part-00002-a.csv")
    save("", "_SUCCESS")
    save(b"\0\1", "site=south/.part-00001-a.csv.gz.crc")
    assert counted(tmp_path) == BOTH
    assert column_names(tmp_path, Settings()) == ["actual", "predicted", "site"]


def test_a_label_may_be_the_partition(save, tmp_path):
    save("id,predicted\n1,cat\n", "actual=cat/part-0.csv")
    save("id,predicted\n2,cat\n", "actual=dog/part-0.csv")
    assert counted(tmp_path) == BOTH


def test_the_faulty_file_is_named(save):
    with pytest.raises(InputError, match=r"line 3 of .*b\.csv"):
        counted([save(CAT, "a.csv"), save(DOG + "a,b,c\n", "b.csv"), save(CAT, "c.csv")])


@pytest.mark.parametrize(
    ("files", "given", "message"),
    [
        ({"preds.csv": CAT}, ["pred.csv"], "does not exist. Did you mean 'preds.csv'"),
        ({}, ["s3://bucket/a.csv"], "only local files"),
        ({}, [], "empty"),
        ({"a.csv": CAT}, ["a.csv", "."], "given twice"),
        ({"notes.md": "x"}, ["."], "holds no"),
        ({"a.csv": CAT, "a.jsonl": "{}"}, ["."], "mixes"),
        ({"a.csv": CAT, "old/a.csv": CAT}, ["."], "subfolder"),
        ({"part-0.csv": CAT, "_delta_log/0.json": "{}"}, ["."], "versioned table"),
        ({"a.csv": CAT, "b.csv": "x,y\ncat,cat\n"}, ["."], "b.csv lacks 'actual'"),
        ({"a.csv": CAT, "b.csv": ""}, ["."], "b.csv is empty"),
    ],
)
def test_refusals(save, tmp_path, monkeypatch, files, given, message):
    for name, text in files.items():
        save(text, name)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        counted(given)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    assert not is_results(pipe)
    threading.Thread(target=pipe.write_text, args=(CAT,), daemon=True).start()
    assert counted(pipe) == {("cat", "cat"): 1}


def test_no_copy_of_the_data_is_left_behind(save):
    before = set(new_path().parent.iterdir())
    counted(save(gzip.compress(CAT.encode())))
    with pytest.raises(InputError):
        counted(save(gzip.compress(f"{CAT}a,b,c\n".encode())))
    assert set(new_path().parent.iterdir()) == before


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"format_version": 1}', True),
        ('\ufeff{\n "classes": [],\n "format_version": 1\n}', True),
        ('{"actual": 1}\n{"format_version": 1}\n', False),
        ('{"columns": ["format_version"], "data": []}', False),
        (CAT, False),
    ],
)
def test_saved_results_are_told_from_data(save, text, expected):
    assert is_results(save(text, "a.json")) is expected
