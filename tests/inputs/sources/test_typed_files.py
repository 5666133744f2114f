import datetime
import json
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cmreport.errors import InputError
from cmreport.inputs.read import read
from cmreport.settings import Settings
from tests.inputs.sources.saved import counted

FRAME = pd.DataFrame({"actual": ["cat", "cat", "dog"], "predicted": ["cat", "dog", "dog"]})
RECORDS = FRAME.to_dict("records")
ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]
PETS = {("cat", "cat"): 1, ("cat", "dog"): 1, ("dog", "dog"): 1}
LINES = FRAME.to_json(orient="records", lines=True)

DOCUMENTS = {
    **{orient: FRAME.to_json(orient=orient) for orient in ("records", "split", "index", "columns", "table")},
    "lines": LINES,
    "lines from Windows": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "indented": json.dumps(RECORDS, indent=2),
    "indented one after another": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "columns as lists": json.dumps({"model": "x", "classes": ["cat", "dog"], **FRAME.to_dict("list")}),
    "wrapped": json.dumps({"model": "x", "runs": [{"seed": 1}], "results": RECORDS}),
    "rows": json.dumps(ROWS),
    "varied extras": json.dumps([r | {"x": x} for r, x in zip(RECORDS, [{"a": 1}, [1], "b"], strict=True)]),
    "keys that differ by case": json.dumps([record | {"id": 1, "ID": 2} for record in RECORDS]),
}


@pytest.mark.parametrize("text", DOCUMENTS.values(), ids=DOCUMENTS)
def test_json_in_each_shape(save, text):
    assert counted(save(text, "input.json")) == PETS


def test_json_values_keep_their_spelling(save):
    values = ['"01"', "1", "1.0", "true", str(2**70 + 1), '"null"']
    path = save("".join(f'{{"actual": {value}, "predicted": {value}}}\n' for value in values), "a.jsonl")
    assert {a: n for (a, _), n in counted(path).items()} == {"01": 1, "1": 3, str(2**70 + 1): 1, "null": 1}


def test_nested_keys_are_joined_with_a_dot(save):
    text = json.dumps([{"label": r["actual"], "out": {"class": r["predicted"]}} for r in RECORDS])
    assert counted(save(text, "a.json"), predicted="out.class") == PETS


@pytest.mark.parametrize("absent", [', "predicted": null', ', "predicted": NaN', ""])
def test_a_json_value_may_be_missing(save, absent):
    assert counted(save(LINES + f'{{"actual": "cat"{absent}}}\n', "a.jsonl"), missing="drop") == PETS


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (LINES + '{"actual": "cat", "pre', "a.jsonl", "line 4"),
        (LINES * 9000 + "oops\n" + LINES, "a.jsonl", "line 27001"),
        (LINES + "[1]\n", "a.jsonl", "Line 4"),
        (json.dumps(RECORDS)[:-1], "a.json", "cut short"),
        (json.dumps(RECORDS)[:-9], "a.json", "cut short"),
        ('{"actual": [1, 2], "predicted": [1]}', "a.json", "has 2 values but"),
        ('{"columns": ["actual", "predicted"], "data": [[1, 2], [1]]}', "a.json", "Record 2"),
        ("[]", "a.json", "empty"),
        ("3", "a.json", "no table"),
        ("[" * 100_000, "a.json", "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_faulty_json(save, text, name, message):
    with pytest.raises(InputError, match=message):
        counted(save(text, name))


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


def test_the_only_sheet_with_predictions_is_found(workbook):
    laid_out = [[], ["Pet model"], [], *([None, *row] for row in ROWS), []]
    assert counted(workbook(Notes=[["Read me"]], Empty=[], Results=laid_out)) == PETS


def test_a_sheet_is_chosen_by_name(workbook):
    path = workbook(Train=ROWS[:2], Test=ROWS)
    assert counted(path, sheet="test") == PETS
    with pytest.raises(InputError, match=r"'Train', 'Test'.*--sheet"):
        counted(path)
    with pytest.raises(InputError, match="Did you mean 'Test'"):
        counted(path, sheet="Tset")


def test_typed_cells(workbook):
    rows = [["actual", "predicted"], [1, True], ["01", 1.0], [datetime.date(2024, 1, 2), "2024-01-02"]]
    assert counted(workbook(A=rows)) == {("1", "1"): 1, ("01", "1"): 1, ("2024-01-02", "2024-01-02"): 1}


def test_a_line_break_in_a_cell(workbook):
    assert counted(workbook(A=[[*row, "two\nlines"] for row in ROWS])) == PETS


def test_a_place_in_a_sheet_is_its_row(workbook):
    with pytest.raises(InputError, match="row 7 of sheet 'A'"):
        counted(workbook(A=[[], [], *ROWS, ["cat", None]]))


def test_a_summary_under_a_sheet(workbook):
    with pytest.raises(InputError, match="'Accuracy' at row 6"):
        counted(workbook(A=[*ROWS, [], ["Accuracy", 0.67]]))


def test_a_damaged_workbook(workbook, save):
    with pytest.raises(InputError, match="damaged"):
        counted(save(workbook(A=ROWS).read_bytes()[:-100], "cut.xlsx"))


@pytest.mark.parametrize(
    ("values", "label"),
    [
        (pa.array([2**63 + 1], pa.uint64()), str(2**63 + 1)),
        (pa.array([Decimal(10**25 + 1)]), str(10**25 + 1)),
        (pa.array([b"cat"]), "cat"),
        (pa.array([2.0], pa.float32()), "2"),
        (pa.array([datetime.date(2024, 1, 2)]), "2024-01-02"),
        (pa.array(["cat"]).dictionary_encode(), "cat"),
    ],
)
def test_parquet_types(tmp_path, values, label):
    pq.write_table(pa.table({"actual": values, "predicted": values}), tmp_path / "a.parquet")
    assert counted(tmp_path / "a.parquet") == {(label, label): 1}


def test_parquet_keeps_a_declared_order(tmp_path):
    FRAME.astype(pd.CategoricalDtype(["dog", "cat"], ordered=True)).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet", Settings()).counts.labels == ("dog", "cat")


def test_damaged_parquet(save):
    whole = pd.concat([FRAME] * 1000).to_parquet()
    for damaged in (whole[:-1], whole[: len(whole) // 2], whole[:4], whole[:8] + b"\xff" * 60 + whole[68:]):
        with pytest.raises(InputError, match="cut short or damaged"):
            counted(save(damaged, "a.parquet"))
