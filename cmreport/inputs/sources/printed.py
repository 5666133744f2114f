"""Matrices as programs print them, which people paste into a file."""

import re

from cmreport.errors import InputError
from cmreport.inputs.sources.files import File, reading
from cmreport.inputs.sources.grid import Grid, Row

_MAX_BYTES = 1 << 20
_ARRAY = re.compile(r"([^\[\]{}\d\n]+\n\s*)?(\w+\()?\[\s*\[[-+\d\s.,e\[\]]*\](, *\w+=[^\n\[\]]*)?\)?")
_ARRAY_ROW = re.compile(r"\[([^\[\]]*)\]")
_CARET_TITLE = "Confusion Matrix and Statistics"
_CARET = re.compile(rf"{_CARET_TITLE}\s*\n((?: *\S.*\n?)+)")
_WEKA_HEADER = "<-- classified as"
_WEKA_ROW = re.compile(r"([\d. ]+)\| +[a-z]+ = (.+)")


def printed_grid(file: File) -> Grid | None:
    """The cells of a printed NumPy or PyTorch array, or of caret's or Weka's report."""
    with reading(file.name):
        if file.path.stat().st_size > _MAX_BYTES:
            return None
        text = file.path.read_text(encoding="utf-8-sig")
    if _ARRAY.fullmatch(text.strip()):
        rows = list(enumerate((row.replace(",", " ").split() for row in _ARRAY_ROW.findall(text)), 1))
        return Grid(file.name, lambda: (row for row in rows if row[1]), unit="row")
    if (caret := _CARET.search(text)) and text.count(_CARET_TITLE) == 1:
        first = text.count("\n", 0, caret.start(1)) + 1
        rows = list(enumerate(map(str.split, caret[1].rstrip().split("\n")), first))
        return Grid(file.name, lambda: iter(rows))
    if _WEKA_HEADER in text and (rows := _weka_rows(text, file.name)):
        return Grid(file.name, lambda: iter(rows))
    return None


def _weka_rows(text: str, name: str) -> list[Row]:
    matches = enumerate(map(_WEKA_ROW.fullmatch, text.splitlines()), 1)
    rows = [(line, [match[2], *match[1].split()]) for line, match in matches if match]
    if not rows:
        return []
    if text.count(_WEKA_HEADER) > 1:
        raise InputError(f"{name} holds several confusion matrices. Keep only the one for the test data.")
    return [(rows[0][0] - 1, ["Actual \\ Predicted", *(cells[0] for _, cells in rows)]), *rows]
