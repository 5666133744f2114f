"""The table that a grid holds: which row is its header, and which rows are data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct

from cmreport.errors import InputError
from cmreport.inputs.roles import role_of
from cmreport.inputs.sources.grid import (
    MAX_COLUMNS,
    Grid,
    Row,
    common_width,
    empty_input,
    is_comment,
    is_rule,
    used_width,
)
from cmreport.settings import Settings

AROUND_NAME = ' "\ufeff'
"""What may stand around a name where a header repeats. Joining files leaves each one's byte order mark."""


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
        raise empty_input(grid.name)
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
