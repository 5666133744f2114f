"""How a text file separates and quotes its cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from cmreport.errors import InputError
from cmreport.inputs.sources.files import File, reading
from cmreport.inputs.sources.grid import HEAD_ROWS, Grid, Row, common_width, is_blank, is_comment
from cmreport.inputs.sources.header import header_index, role_columns
from cmreport.settings import Settings

Quoting = Literal["doubled", "backslash", "none"]
MAX_LINE = 2_000_000
SEPARATORS = "\t;|, "
"""On equal evidence the rarer character wins, since commas and spaces also occur inside values."""
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)


class QuoteError(InputError):
    """The file's quotes do not follow the convention that was tried."""


@dataclass
class TextFile:
    file: File
    separator: str = ","
    quoting: Quoting = "doubled"
    sample: str = ""

    def rows(self) -> Iterator[Row]:
        with reading(self.file.name), self.file.path.open(encoding="utf-8-sig") as text:
            yield from self.parse(iter(lambda: text.readline(MAX_LINE), ""))

    def parse(self, lines: Iterable[str]) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        reader = csv.reader(
            self._standard(lines),
            delimiter=self.separator,
            skipinitialspace=True,
            strict=True,
            quoting=csv.QUOTE_NONE if self.quoting == "none" else csv.QUOTE_MINIMAL,
        )
        line = 1
        try:
            for cells in reader:
                is_fence = len(cells) == 1 and cells[0].startswith("```")
                if not (
                    is_blank(cells) or is_fence or (line == 1 and _DECLARATION.fullmatch(self.first_line))
                ):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise QuoteError(
                f"A quote at line {line} of {self.file.name} is not closed, or has text after it. "
                'Close it, and write a quote inside a quoted value as "".'
            ) from None

    @property
    def first_line(self) -> str:
        return self.sample.partition("\n")[0].partition("\r")[0]

    def _standard(self, lines: Iterable[str]) -> Iterator[str]:
        space_after_quote = re.compile(rf'" +(?={re.escape(self.separator)}|$)')
        for number, line in enumerate(lines, 1):
            if len(line) >= MAX_LINE:
                raise InputError(
                    f"Line {number} of {self.file.name} is longer than the limit of {MAX_LINE:,} characters. "
                    "Leave out the long columns, or save it as Parquet."
                )
            if self.separator == " ":
                line = line.strip() + "\n"
            if '"' in line:
                if self.quoting == "backslash":
                    line = re.sub(r'\\(["\\])', lambda match: '""' if match[1] == '"' else "\\", line)
                if self.separator != " " and '" ' in line:
                    line = space_after_quote.sub('"', line)
            yield line

    def quotings(self) -> list[Quoting]:
        """Spark escapes a quote with a backslash, and many tab-separated files quote nothing."""
        return ["doubled", "backslash", "none"] if self.separator == "\t" else ["doubled", "backslash"]

    def sample_rows(self) -> list[Row]:
        """The first rows, up to any fault: the full read reports those."""
        rows: list[Row] = []
        with suppress(QuoteError):
            rows.extend(islice(self.parse(io.StringIO(self.sample, newline=None)), HEAD_ROWS))
        return rows

    def last_rows(self) -> list[list[str]]:
        """The last few lines, each read by itself."""
        with reading(self.file.name), self.file.path.open("rb") as stream:
            stream.seek(max(0, stream.seek(0, io.SEEK_END) - 2048))
            lines = stream.read().decode(errors="replace").splitlines()[1:]
        rows: list[list[str]] = []
        for line in lines:
            with suppress(QuoteError):
                rows.extend(cells for _, cells in self.parse(["\n", line]))
        return rows

    def grid(self, settings: Settings) -> Grid:
        grid = Grid(self.file.name, self.rows, semicolons=self.separator == ";")
        grid.head = head = self.sample_rows() or list(islice(self.rows(), 1))
        if not head:
            return grid
        at = header_index(head, settings)
        if body := head[at + 1 :]:
            lines = io.StringIO(self.sample, newline=None).readlines()
            grid.row_names = len({cells[0] for _, cells in body}) == len(body) and all(
                len(cells) == len(head[at][1]) + 1
                and cells[-1]
                and (lines[line - 1].startswith('"') or (self.separator == " " and cells[0].isdigit()))
                for line, cells in body
            )
        return grid


def text_file(file: File, settings: Settings) -> TextFile:
    sample = _sample(file)
    if declared := _DECLARATION.fullmatch(TextFile(file, sample=sample).first_line):
        separators = declared[1].replace('"', ",")
    else:
        separators = "".join(mark for mark in SEPARATORS if mark in sample.strip(" \r\n")) or ","
    candidates = [TextFile(file, separator, sample=sample) for separator in separators]
    if '"' in sample:
        candidates = [
            TextFile(file, text.separator, quoting, sample)
            for text in candidates
            for quoting in text.quotings()
            if _is_plausible(quoting, text)
        ]
    if len(candidates) == 1:
        return candidates[0]
    return max(candidates, key=lambda text: _fit(text, settings))


def _is_plausible(quoting: Quoting, usual: TextFile) -> bool:
    """Quotes are taken for plain text only if the usual reading fails, or swallows whole rows."""
    if quoting != "none":
        return quoting == "doubled" or '\\"' in usual.sample
    try:
        rows = usual.parse(io.StringIO(usual.sample, newline=None))
        return any("\n" in cell and usual.separator in cell for _, cells in rows for cell in cells)
    except QuoteError:
        return True


def _sample(file: File) -> str:
    lines: list[str] = []
    size = 0
    with reading(file.name), file.path.open(encoding="utf-8-sig", newline="") as text:
        while (size < 1 << 16 or len(lines) < 12) and (line := text.readline(MAX_LINE)):
            lines.append(line)
            size += len(line)
    return "".join(lines)


def _fit(text: TextFile, settings: Settings) -> tuple[bool, bool, bool, int, bool]:
    """How well a dialect makes a table of the sample; greater is better."""
    rows = text.sample_rows()
    if not rows:
        return False, False, False, 0, False
    at = header_index(rows, settings)
    table = [rows[at], *(row for row in rows[at + 1 :] if not is_comment(row[1]))]
    width = common_width(table[1:] or table)
    even = sum(len(cells) == width for _, cells in table) if width > 1 else 0
    named = bool(role_columns(rows[at][1], settings))
    mostly = 2 * even >= len(table) and even >= min(2, len(rows))
    marked = text.separator != " "
    return named and (marked or mostly), mostly, marked, even, text.quoting == "doubled"
