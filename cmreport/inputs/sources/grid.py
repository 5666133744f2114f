"""Cells as a person laid them out, in a text file or a sheet, and the table that they hold."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from msgspec import Struct

from cmreport.errors import InputError
from cmreport.inputs.roles import role_of
from cmreport.settings import Settings

Row = tuple[int, list[str]]
"""The number of the line on which a row starts, and its cells."""

HEAD_ROWS = 200
HEAD_CELLS = 100_000
MAX_COLUMNS = 100_000
BLANK = " \t\r\n"
AROUND_NAME = ' "\ufeff'
"""What may stand around a name where a header repeats. Joining files leaves each one's byte order mark."""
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


class Header(Struct, frozen=True):
    line: int
    cells: list[str]
    """As written, up to the last column in use."""
    width: int
    """How many cells the rows have, with any empty ones at their ends."""
    keys: tuple[int, ...]
    """The columns by which a repeat of the header is known: those of the labels, if found."""

    @property
    def key_names(self) -> dict[int, str]:
        return {key: self.cells[key].strip(AROUND_NAME) for key in self.keys}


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


def role_columns(cells: Sequence[str], settings: Settings) -> tuple[int, ...]:
    """Where a row names the actual labels and the predictions or scores; empty unless it names both."""
    given = {settings.actual: "actual", settings.predicted: "predicted"} | dict.fromkeys(
        settings.score, "score"
    )
    wanted = {" ".join(name.casefold().split()): role for name, role in given.items() if name}
    found: dict[str | None, int] = {}
    for at, cell in enumerate(cells):
        if name := " ".join(cell.casefold().split()):
            role = wanted.get(name)
            if role is None and len(name) < 80 and not name[0].isdigit():
                role = role_of(cell.strip())
            found.setdefault(role, at)
    answer = found.get("predicted", found.get("score"))
    return (found["actual"], answer) if "actual" in found and answer is not None else ()


def common_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1 or not is_comment(cells))
    return widths.most_common(1)[0][0] if widths else 0


def header_index(head: Sequence[Row], settings: Settings) -> int:
    """The first row that names the columns sought or, failing that, spans the table."""
    widths = Counter(used_width(cells) for _, cells in head)
    usual = max(widths, key=lambda width: (width > 1, widths[width], width))
    spans = [
        at
        for at, (_, cells) in enumerate(head)
        if used_width(cells) >= usual - (usual > 2)
        and sum(bool(cell.strip()) for cell in cells) >= min(usual, 2 + (usual > 4))
    ]
    # Further down, words such as "label" are more likely to be data than a header.
    last = spans[12] if len(spans) > 12 else len(head)
    named = [at for at in range(last) if role_columns(head[at][1], settings)]
    candidates = named or spans or [0]
    return next((at for at in candidates if not is_comment(head[at][1])), candidates[0])


def holds_predictions(grid: Grid, settings: Settings) -> bool:
    """Whether the header names the columns sought, as opposed to the two sides of a matrix."""
    if not grid.head:
        return False
    at = header_index(grid.head, settings)
    header, below = grid.head[at][1], [cells for _, cells in grid.head[at + 1 : at + 2]]
    if not (keys := role_columns(header, settings)):
        return False
    only_titles = {cell.strip() for cell in header} - {""} == {header[key].strip() for key in keys}
    left = min(keys)
    classes_below = bool(below) and sum(map(bool, below[0][left + 1 :])) > 1 and not below[0][left].strip()
    return not (only_titles and classes_below)


def find_header(grid: Grid, settings: Settings) -> Header:
    at = header_index(grid.head, settings)
    line, cells = grid.head[at]
    if len(cells) > MAX_COLUMNS:
        raise InputError(f"{grid.name} has {len(cells):,} columns, and the limit is {MAX_COLUMNS:,}.")
    body = grid.head[at + 1 :]
    cells = [""] * grid.row_names + cells
    width = common_width(body)
    used = max([used_width(cells), *(min(used_width(row), len(cells)) for _, row in body)])
    padded = [row for _, row in body if len(row) == width]
    if width < used or (width > len(cells) and any(used_width(row) > used for row in padded)):
        width = len(cells)
    if not used:
        raise InputError(f"{grid.name} is empty. It should hold predictions or a confusion matrix.")
    cells = cells[:used]
    words = [column for column, cell in enumerate(cells) if re.search(r"[^\W\d]", cell)]
    keys = role_columns(cells, settings) or tuple(words[:4] if len(words) > 1 else range(used))
    for number, row in grid.head[:at]:
        if len(row) >= used and all(_is_value(row[key], key, body) for key in keys):
            raise InputError(
                f"There is data above the header, at {grid.place(number)}. Move the header to the top."
            )
    return Header(line, cells, width, keys)


def _is_value(cell: str, column: int, body: Sequence[Row]) -> bool:
    return bool(cell.strip()) and any(cells[column : column + 1] == [cell] for _, cells in body)


def body_rows(grid: Grid, header: Header) -> Iterator[Row]:
    """The rows of data, each with exactly the header's cells."""
    used, width = len(header.cells), header.width
    names = header.key_names.items()
    key, name = next(iter(names))
    rows = grid.rows()
    above = [cells for _, cells in grid.head[: [line for line, _ in grid.head].index(header.line)]]
    under_header = next(islice(rows, len(above) + 1, len(above) + 2), None)
    if under_header and not is_rule(under_header[1]):
        rows = islice(grid.rows(), len(above) + 1, None)
    hashtags = any(len(row) == width and is_comment(row) for line, row in grid.head if line > header.line)
    overlong: Row | None = None
    last_can_be_empty = False
    for row in rows:
        cells = row[1]
        if len(cells) != used:
            if len(cells) < used or used_width(cells) > max(used, width):
                if (is_comment(cells) and not hashtags) or cells in above or cells == ["\x1a"]:
                    continue
                if not (grid.row_names and cells == header.cells[1:]):
                    raise grid.ragged(row, used)
                continue
            if len(cells) > width and cells[used - 1].strip():
                overlong = overlong or row
            row = (row[0], cells[:used])
        if name in cells[key] and all(cells[at].strip(AROUND_NAME) == each for at, each in names):
            continue
        if not cells[used - 1]:
            last_can_be_empty = True
        yield row
    # A spare separator at a row's end is harmless, unless it could be an empty last cell pushed along.
    if overlong and last_can_be_empty:
        raise grid.ragged(overlong, width)


def cell_text(value: object) -> str:
    """A typed cell as a text file would hold it."""
    if isinstance(value, float):
        if value != value:
            return ""
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)
    return "" if value is None else str(value)
