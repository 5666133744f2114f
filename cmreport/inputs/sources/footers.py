"""Totals and remarks under a table, which would otherwise count as cases of a new class."""

import re
from collections.abc import Iterable

from cmreport.errors import InputError, quoted
from cmreport.inputs.sources.grid import Grid
from cmreport.inputs.sources.header import Header
from cmreport.settings import Settings

LAST_ROWS = 12
_SUMMARY = re.compile(
    r"# .*|((grand|overall|mean|macro|balanced) )?"
    r"(totals?|sum|count|mean|average|accuracy|precision|recall|f1([ -]score)?|auc|kappa|correct):?",
    re.IGNORECASE,
)


def refuse_footers(last_rows: Iterable[list[str]], grid: Grid, header: Header, settings: Settings) -> None:
    if settings.labels:  # a stray class is then refused by name
        return
    for cells in last_rows:
        first, *rest = [cell.strip() for cell in cells if cell.strip()] or [""]
        if len(cells) < len(header.cells) or not _SUMMARY.fullmatch(first):
            continue
        labels = [cells[key].strip() for key in header.keys]
        is_figures = all(re.fullmatch(r"[-+\d.,%\s]+", cell) for cell in rest)
        if not (first in labels if first.startswith("#") else is_figures):
            continue
        others = (row for line, row in grid.head if line > header.line and row != cells)
        known = {row[key].strip() for row in others for key in header.keys if key < len(row)}
        if not (known and all(labels)) or labels[0] in known:
            continue
        if lines := [line for line, row in grid.rows() if row == cells and line > header.line]:
            raise InputError(
                f"{quoted(first)} at {grid.place(lines[0])} looks like a summary or a note, not a case. "
                "Delete that row; if it is a case, list the classes with --labels."
            )
