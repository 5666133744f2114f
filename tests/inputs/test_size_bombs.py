"""Small files that once cost, or easily could cost, the square of their size."""

import json

import openpyxl
import pytest

from cmreport.errors import InputError
from tests.caps import capped, result_or_message
from tests.inputs.sources.saved import counted

ROWS = "actual,predicted\na,a\nb,a\nb,b\n"
PLACES = {
    "above the header": "{0}x\n" + ROWS,
    "under the header": "actual,predicted\n{0}x,{0}x\na,a\n",
    "in a label": ROWS + "é{0}x,a\n",
    "in a count": "Actual,a,b\na,1{0}x,1\nb,2,3\n",
    "in a class": "Actual,é{0}x,b\né{0}x,1,1\nb,2,3\n",
    "after an array": "[[1 2]\n[3 4]], a={0}[x",
    "in caret's report": "Confusion Matrix and Statistics{0}\n{0}",
    "in caret's table": "Confusion Matrix and Statistics\n Reference\nPrediction {0}a b\na 1 2\nb 3 4\n",
    "in Weka's report": "a b <-- classified as\n1{0}|{0}x\n",
}


@pytest.mark.parametrize("form", PLACES.values(), ids=PLACES)
def test_a_long_run_of_one_character(save, form):
    for character in ' \t\f\u200b-["':
        with result_or_message():
            counted(save(form.format(character * 120_000)))


@pytest.mark.parametrize("depth", [480, 100_000])
@pytest.mark.parametrize("form", ["{}", '{{"actual": {}, "predicted": 1}}\n' * 2, '{{"a": {{"a": {}}}}}'])
def test_deep_nesting(save, form, depth):
    for start, end in ("[]", ('{"data":', "}")):
        value = f"{start * depth}1{end * depth}"
        with result_or_message():
            counted(save(form.format(value, value), "a.json"))


@pytest.mark.parametrize("number", ["9" * 400, "9" * 500_000, "1e" + "9" * 30], ids=len)
@pytest.mark.parametrize("form", ["Actual,a,b\na,{},1\nb,2,3\n", "[[{}, 1], [2, 3]]"])
def test_an_enormous_count(save, form, number):
    with pytest.raises(InputError), capped():
        counted(save(form.format(number)), rows="actual")


def test_rows_padded_to_the_width_of_a_spreadsheet(save):
    with capped(seconds=5):
        assert sum(counted(save(ROWS.replace("\n", "," * 16_382 + "\n"))).values()) == 3


def test_a_json_matrix_that_leaves_out_its_zeros(save):
    matrix = {f"c{at}": {f"c{at}": 3, f"c{at + 1}": 1} for at in range(15_000)}
    with capped():
        found = counted(save(json.dumps(matrix), "a.json"), rows="actual")
    assert found == {(row, column): n for row, line in matrix.items() for column, n in line.items()}


def test_json_columns_that_share_no_rows(save):
    columns = {"actual": {"0": "a"}, "predicted": {"0": "a"}} | {f"c{at}": {at: 1} for at in range(20_000)}
    with pytest.raises(InputError, match="holds no table"), capped():
        counted(save(json.dumps(columns), "a.json"))


def test_many_notes_under_a_wide_matrix(save):
    names = [f"c{at}" for at in range(12_000)]
    rows = [",".join(["Actual", *names]), *(name + ",1" * len(names) for name in names[:3])]
    with result_or_message():
        counted(save("\n".join(rows + ["note"] * 20_000)), rows="actual")


def test_a_stray_cell_in_the_far_corner_of_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="stray cell"), capped():
        counted(tmp_path / "a.xlsx")
