"""Tables in text files and sheets.

DuckDB reads a regular text file in place, strictly and with no guessing. Anything that it rejects
goes through `body_rows`, which either names the faulty line or yields a regular copy.
"""

import csv
import os
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter

from cmreport.errors import InputError, quoted
from cmreport.inputs.roles import matching_column
from cmreport.inputs.sources.dialect import MAX_LINE, QuoteError, TextFile
from cmreport.inputs.sources.engine import literal
from cmreport.inputs.sources.files import File, reading
from cmreport.inputs.sources.footers import LAST_ROWS, refuse_footers
from cmreport.inputs.sources.grid import BLANK, Grid, Row, is_rule, unique_names
from cmreport.inputs.sources.header import AROUND_NAME, body_rows, find_header, role_columns
from cmreport.inputs.sources.part import Part
from cmreport.inputs.sources.progress import progress
from cmreport.inputs.sources.scratch import Scratch
from cmreport.settings import Settings

STRETCH = 2_000_000
"""The bytes that DuckDB gives to one thread: a quarter of its buffer."""
_NO_KEY = "a row without a label"
_MOST_CELLS_TESTED = 500
"""A query that must look at more of each row is slower than making a copy."""


class GridPart(Part):
    function = "read_csv"

    def __init__(
        self, file: File, grid: Grid, settings: Settings, scratch: Scratch, text: TextFile | None = None
    ) -> None:
        super().__init__(file)
        self._grid, self._text, self._scratch = grid, text, scratch
        self._header = header = find_header(grid, settings)
        self._copied = False
        self.decimal_comma = grid.decimal_comma
        names = unique_names(header.cells)
        names[0] = names[0].removeprefix("# ") if names[0][2:] not in names else names[0]  # as NumPy writes
        self.columns = {name: f"c{at}" for at, name in enumerate(names)}
        self._has_blank_rows = False
        if settings.weight and (weight := matching_column(settings.weight, names)):
            self._refuse_two_decimal_marks(names.index(weight))
        if role_columns(header.cells, settings):
            last_rows = text.last_rows() if text else [cells for _, cells in deque(grid.rows(), LAST_ROWS)]
            refuse_footers(last_rows[-LAST_ROWS:], grid, header, settings)
            if text:
                self.text_rows = self._most_rows([*(cells for _, cells in grid.head), *last_rows])
        spare = header.width - len(header.cells)
        if text is None or spare > _MOST_CELLS_TESTED or not self._is_regular(text):
            self._copy()
            return
        parallel = self._is_safe_in_parallel(text)
        self.options = _options(text.separator, header.width, skip=header.line, parallel=parallel)
        self.condition = self._condition()

    def _most_rows(self, seen: list[list[str]]) -> int:
        """As many as there would be if all were as short as the shortest at either end."""
        width = len(self._header.cells)
        lengths = (
            sum(map(len, cells)) for cells in seen if len(cells) >= width and cells != self._header.cells
        )
        return self.path.stat().st_size // (width + min(lengths, default=0))

    def _refuse_two_decimal_marks(self, column: int) -> None:
        """Beside 12,5, the weight 1.234 may be in the thousands."""
        body = [row for row in self._grid.head if row[0] > self._header.line and column < len(row[1])]
        found = [next((row for row in body if mark in row[1][column]), None) for mark in ".,"]
        if self.decimal_comma and all(found):
            point, comma = (f"{quoted(row[1][column])} at {self._grid.place(row[0])}" for row in found if row)
            raise InputError(
                f"The weights are written with both points and commas: {point}, and {comma}. "
                "Use one decimal mark, and no thousands separators."
            )

    def _condition(self) -> str:
        """Leaves out blank rows and repeats of the header. One quick test spares most rows the full one."""
        header, blank = self._header, literal(BLANK)
        key, cells = f"c{header.keys[0]}", _cells(range(len(header.cells)))
        # Telling a blank row from one that lacks a label reads every column, so it waits until needed.
        filled = f"trim(concat({cells}), {blank}) <> ''" if self._has_blank_rows else f"error('{_NO_KEY}')"
        names = {at: literal(name) for at, name in header.key_names.items()}
        repeats = " AND ".join(f"trim(c{at}, {literal(AROUND_NAME)}) = {name}" for at, name in names.items())
        full = f"CASE WHEN trim({key}, {blank}) <> '' THEN NOT ({repeats}) ELSE {filled} END"
        last = max(header.keys)
        # Blanks and quotes sort before #. Only the first column can follow a byte order mark.
        quick = f"c{last} < '#' OR prefix(c{last}, {names[last]})" if last else "true"
        tests = [f"CASE WHEN {quick} THEN {full} ELSE true END"]
        if spare := _cells(range(len(header.cells), header.width)):
            tests.append(f"CASE WHEN trim(concat({spare})) = '' THEN true ELSE error('spare cell') END")
        return " AND ".join(tests)

    def _is_safe_in_parallel(self, text: TextFile) -> bool:
        """In parallel, DuckDB silently skips its last stretch of a file if that begins with an odd line."""
        with reading(self.file.name), self.path.open("rb") as stream:
            if (size := stream.seek(0, os.SEEK_END)) < STRETCH:
                return True
            stream.seek(size - size % STRETCH - 8)
            lines = [stream.readline(MAX_LINE).decode(errors="replace") for _ in range(8)][1:]
        try:
            widths = {len(cells) for cells in csv.reader(lines, delimiter=text.separator, strict=True)}
        except csv.Error:
            return False
        return widths <= {0, self._header.width} and len(_line_ends("".join([text.sample, *lines]))) == 1

    def _is_regular(self, text: TextFile) -> bool:
        """Whether DuckDB would split the start of the file into the same rows and cells."""
        top = text.sample.splitlines()[: self._header.line]
        below = [cells for line, cells in self._grid.head if line > self._header.line]
        return (
            text.quoting == "doubled"
            and text.separator in ",;\t|"
            and len(_line_ends(text.sample)) == 1
            and not any('"' in line for line in top[:-1])
            and top[-1].count('"') % 2 == 0
            and '  "' not in text.sample
            and not (below and is_rule(below[0]))
        )

    def _rows(self) -> Iterator[Row]:
        rows = body_rows(self._grid, self._header)
        if self._text is None or self._text.quoting != "none":
            return rows
        return map(self._without_quotes, rows)

    def _without_quotes(self, row: Row) -> Row:
        """Quotes may be plain text in other columns, but before a label one was meant to be closed."""
        if any(row[1][key].startswith('"') for key in self._header.keys):
            raise QuoteError(f"A quote at {self._grid.place(row[0])} is not closed. Close it or remove it.")
        return row

    def _copy(self) -> None:
        self.path = self._scratch.path()
        try:
            self._write()
        except QuoteError as fault:
            if not self._write_with_other_quoting():
                raise fault from None
        self.options = _options(",", len(self._header.cells), skip=1, parallel=False)
        self.condition = "true"
        self._copied = True

    def _write(self) -> None:
        name = self.file.name
        with reading(name), progress(name), self.path.open("w", encoding="utf-8", newline="") as copy:
            copy.write("skipped\r\n")  # DuckDB takes the first line break, even in quotes, for the file's
            csv.writer(copy).writerows(map(itemgetter(1), self._rows()))

    def _write_with_other_quoting(self) -> bool:
        if self._text is None or self._text.quoting != "doubled":
            return False
        for quoting in self._text.quotings()[1:]:
            self._text.quoting = quoting
            try:
                self._write()
            except InputError:
                continue
            return True
        return False

    def recover(self, message: str) -> bool:
        if self._copied or (_NO_KEY in message and self._has_blank_rows):
            return False
        if _NO_KEY in message and self._header.width <= _MOST_CELLS_TESTED:
            self._has_blank_rows = True
            self.condition = self._condition()
        else:
            self._copy()
        return True

    def place(self, row: int) -> str:
        with progress(self.file.name):
            found = next(islice(self._rows(), row, None), None)
        return self._grid.place(found[0]) if found else super().place(row)


def _cells(columns: range) -> str:
    return ", ".join(f"c{at}" for at in columns)


def _line_ends(text: str) -> set[str]:
    return set(re.findall(r"\r\n|\r|\n", text))


def _options(separator: str, width: int, skip: int, parallel: bool) -> str:
    columns = ", ".join(f"c{at}: 'VARCHAR'" for at in range(width))
    # With the usual null string, DuckDB lets a row that is too long pass if its last cell is empty.
    return (
        f"auto_detect = false, header = false, skip = {skip}, delim = {literal(separator)}, quote = '\"', "
        f"escape = '\"', nullstr = '\x01\x02', strict_mode = true, compression = 'none', "
        f"max_line_size = {MAX_LINE}, buffer_size = {4 * STRETCH}, parallel = {parallel}, "
        f"columns = {{{columns}}}"
    )
