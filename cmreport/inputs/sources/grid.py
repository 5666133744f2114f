"""Cells as a person laid them out, in a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from cmreport.errors import InputError

Row = tuple[int, list[str]]
"""The number of the line on which a row starts, and its cells."""

HEAD_ROWS = 200
HEAD_CELLS = 100_000
MAX_COLUMNS = 100_000
BLANK = " \t\r\n"
_DECIMAL_COMMA = re.compile(r"-?(0,\d+|\d+,(\d\d?|\d{4,})|\d{4,},\d+)([eE][-+]?\d+)?")
_RULE = re.compile(r":-+:?|-+:|[-=]{3}[-=+:]*|")


@dataclass
class Grid:
    name: str
    rows: Callable[[], Iterator[Row]]
    """The rows that are not blank."""
    unit: str = "line"
    semicolons: bool = False
    row_names: bool = False
    """The header has no cell above the first column, as R writes it."""

    @cached_property
    def head(self) -> list[Row]:
        head, cells = [], 0
        for row in islice(self.rows(), HEAD_ROWS):
            head.append(row)
            cells += len(row[1])
            if cells > HEAD_CELLS and len(head) >= 8:
                break
        return head

    @cached_property
    def decimal_comma(self) -> bool:
        """Without such evidence, 1,200 must not be read as 1.2."""
        numbers = (cell.strip() for _, cells in self.head for cell in cells if "," in cell)
        return self.semicolons or any(map(_DECIMAL_COMMA.fullmatch, numbers))

    @property
    def head_is_partial(self) -> bool:
        return next(islice(self.rows(), len(self.head), None), None) is not None

    def place(self, line: int) -> str:
        return f"{self.unit} {line} of {self.name}"

    def ragged(self, row: Row, width: int) -> InputError:
        line, cells = row
        advice = (
            "Put quotes around any value that holds the separator."
            if len(cells) > width
            else "Complete the row, or delete it if it is a note."
        )
        values = "1 value" if len(cells) == 1 else f"{len(cells):,} values"
        return InputError(f"There is a ragged row at {self.place(line)}: {values}, not {width:,}. {advice}")


def empty_input(name: str) -> InputError:
    return InputError(f"{name} is empty. It should hold predictions or a confusion matrix.")


def is_blank(cells: list[str]) -> bool:
    return not (cells and (cells[0].strip(BLANK) or "".join(cells).strip(BLANK)))


def is_comment(cells: list[str]) -> bool:
    return cells[0].lstrip().startswith("#")


def is_rule(cells: list[str]) -> bool:
    """The dashes under a header in Markdown and in the output of database shells."""
    return all(_RULE.fullmatch(cell.strip()) for cell in cells)


def used_width(cells: Sequence[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def unique_names(cells: Sequence[str]) -> list[str]:
    """Trimmed names. Repeats all carry their position, so that none is taken for the only one."""
    names = [re.sub(r"[\s\0\ud800-\udfff]+", " ", cell.replace("\ufeff", "")).strip() for cell in cells]
    while True:
        times = Counter(name.lower() for name in names)
        if len(times) == len(names) and "" not in times and "*" not in times:
            return names
        names = [
            name if name not in ("", "*") and times[name.lower()] == 1 else f"{name} (column {at})".lstrip()
            for at, name in enumerate(names, 1)
        ]


def common_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1 or not is_comment(cells))
    return widths.most_common(1)[0][0] if widths else 0


def cell_text(value: object) -> str:
    """A typed cell as a text file would hold it."""
    if isinstance(value, float):
        if value != value:
            return ""
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)
    return "" if value is None else str(value)
