"""Finding the labels and the counts of a matrix among the cells of a file."""

import re
from collections.abc import Iterator
from itertools import compress, islice

import numpy as np
from msgspec import Struct

from cmreport.errors import InputError
from cmreport.inputs.labels import MAX_CLASSES
from cmreport.inputs.matrices.axes import axis_of, is_numbered, label_key, split_label
from cmreport.inputs.matrices.crosstab import Crosstab, Side
from cmreport.inputs.matrices.numbers import ZEROS, is_numeric
from cmreport.inputs.matrices.summaries import from_outcomes, refuse_metrics
from cmreport.inputs.roles import role_of
from cmreport.inputs.sources.grid import Grid, Row, common_width, is_rule, used_width
from cmreport.inputs.sources.header import holds_predictions
from cmreport.settings import Settings

_HEADER_WITHIN = 30
_LABELS_WITHIN = 6
_SCORE_NAME = re.compile(r"\W?(prob|proba|probability|logit|pred|p)([_.(]|[0-9])", re.IGNORECASE)


class Layout(Struct, frozen=True):
    top: int
    """The last line before the counts."""
    left: int
    """The first column of counts."""
    header: list[str] | None
    row_labels: bool


def looks_like_matrix(grid: Grid, settings: Settings) -> bool:
    if holds_predictions(grid, settings):
        return False
    refuse_metrics(grid)
    if from_outcomes(grid):
        return True
    head = _head(grid)
    if layout := _aligned(head):
        return not (_is_below_named_scores(head, layout) or _is_scores(grid, head, layout, settings))
    width = common_width(head)
    rows = [cells for _, cells in head if len(cells) == width]
    cut_short = len(grid.head) < width and grid.head_is_partial
    numbers = [cells for cells in rows if all(is_numeric(cell) or not cell for cell in cells)]
    return width > 1 and len(numbers) == len(rows) and (len(rows) in (width, width + 1) or cut_short)


def _is_below_named_scores(head: list[Row], layout: Layout) -> bool:
    """A row of data can pass for a header, if it repeats the label of the row below."""
    line, names = head[0]
    return line < layout.top and "actual" in map(role_of, names) and any(map(_SCORE_NAME.match, names))


def _is_scores(grid: Grid, head: list[Row], layout: Layout, settings: Settings) -> bool:
    """A label and a score for each class look like a normalised matrix, until a label repeats."""
    body = [row for line, row in head if line > layout.top and len(row) > layout.left]
    if not any(
        re.search(r"[.,]0*[1-9]", cell) for row in body for cell in row[layout.left : layout.left + 2]
    ):
        return False
    labels = [label for row in body if (label := row[layout.left - 1])]
    beyond = next(islice(grid.rows(), len(body[0]) + _HEADER_WITHIN, None), None)
    repeats = len(set(labels)) < len(labels) or beyond is not None
    return settings.rows is None and (settings.actual is not None or repeats)


def read_crosstab(grid: Grid) -> Crosstab:
    grid = from_outcomes(grid) or grid
    head = _head(grid)
    layout = _aligned(head) or _by_numbers(head, grid)
    width = _width(grid, head, layout)
    columns = layout.header[layout.left : width] if layout.header else None
    classes = set(columns or ())

    labels, places = [], []
    titles: set[str] = set()
    sizes: list[int] = []
    at_column: list[int] = []
    texts: list[str] = []
    indexes = range(width - layout.left)
    for line, cells in _body(grid, layout, width):
        counts = cells[layout.left : width]
        filled = [cell not in ZEROS for cell in counts]
        found = [(at, text) for at in compress(indexes, filled) if (text := counts[at].strip()) not in ZEROS]
        label = cells[layout.left - 1].strip() if layout.row_labels else ""
        titles.update(cell.strip() for cell in cells[: layout.left - layout.row_labels])
        if not "".join(counts).strip() and label not in classes:
            if not sizes:
                titles.add(label)  # pandas prints the rows' title on a line of its own
            continue
        labels.append(label)
        places.append(f"{grid.unit} {line}")
        sizes.append(len(found))
        at_column.extend(at for at, _ in found)
        texts.extend(text for _, text in found)
        if len(sizes) > min(MAX_CLASSES + 10, 10 * width + 1000):
            raise InputError(
                f"{grid.name} has too many rows for a confusion matrix. "
                "If it holds one prediction per row, leave out --rows."
            )
    above = [cells for line, cells in head if line < layout.top][-2:] if layout.header else []
    return Crosstab(
        grid.name,
        Side(
            len(sizes),
            labels if layout.row_labels else None,
            np.repeat(np.arange(len(sizes)), sizes),
            tuple(sorted(titles)),
            places,
        ),
        Side(
            len(indexes),
            columns,
            np.array(at_column, np.intp),
            tuple(cell for cells in above for cell in cells[max(layout.left, 1) :] if cell),
        ),
        np.array(texts, object),
        _corner(layout, titles),
        grid.decimal_comma,
    )


def _width(grid: Grid, head: list[Row], layout: Layout) -> int:
    body = [row for row in head if row[0] > layout.top]
    used = max((used_width(cells) for _, cells in body), default=0)
    if layout.header:
        return max(used_width(layout.header), min(used, len(layout.header)))
    may_end_in_blank_zeros = grid.head_is_partial or used - layout.left < len(body)
    if may_end_in_blank_zeros and any(cells[-1] for _, cells in body):
        return max(used, common_width(body))
    return used


def _corner(layout: Layout, row_titles: set[str]) -> str:
    corner = layout.header[layout.left - 1] if layout.header and layout.row_labels else ""
    # With the rows' title elsewhere, the corner holds that of the columns.
    stated = {axis_of(title) for title in row_titles} - {None}
    return "" if stated and axis_of(corner) not in stated else corner


def _is_remark(cells: list[str]) -> bool:
    return cells[0].strip() == "#" or cells[0].lstrip().startswith("# ") or is_rule(cells)


def _head(grid: Grid) -> list[Row]:
    head = [(line, [cell.strip() for cell in cells]) for line, cells in grid.head]
    kept = [row for row in head if not _is_remark(row[1])]
    if kept and (above := head[: head.index(kept[0])]):  # NumPy writes its header as a comment
        line, cells = above[-1]
        names = [name for name in (cells[0].removeprefix("#").strip(), *cells[1:]) if name]
        numbers = kept[0][1]
        is_header = len(names) == len(numbers) and all(map(is_numeric, numbers))
        if is_header and cells[0].startswith("# ") and not any(" " in name for name in names):
            kept.insert(0, (line, names))
    return kept


def _body(grid: Grid, layout: Layout, width: int) -> Iterator[Row]:
    corner = layout.header[0] if layout.header and layout.row_labels else ""
    classes = set(map(_key, layout.header or ())) - {_key(corner)}
    for row in grid.rows():
        line, cells = row
        if line <= layout.top or _is_remark(cells):
            continue
        if len(cells) < width:
            # Too few cells are fine in a note or a title, which has no class and no counts.
            is_note = not is_numeric(cells[0]) and _key(cells[0].strip()) not in classes
            if not is_note or any(cell.strip().isdigit() for cell in cells[1:]):
                raise grid.ragged(row, width)
            yield line, [cells[0]] * layout.left
        elif used_width(cells) > width:
            raise grid.ragged(row, width)
        else:
            yield row


def _key(cell: str) -> str:
    return label_key(split_label(cell)[1])


def _mostly_numbers(rows: list[list[str]], left: int) -> bool:
    cells = [cell for row in rows[:20] for cell in row[left : left + 50] if cell]
    return 3 * sum(cell in ZEROS or is_numeric(cell) for cell in cells) >= 2 * len(cells) > 0


def _aligned(head: list[Row]) -> Layout | None:
    """The header row and label column that share most names, above and beside numbers."""
    best, most = None, 0
    width = common_width(head)
    for at, (line, cells) in enumerate(head[:_HEADER_WITHIN]):
        body = [row for _, row in head[at + 1 :] if len(row) > 1]
        header = [""] * (len(cells) == width - 1 and bool(cells[0])) + cells
        names = None
        for column in range(min(_LABELS_WITHIN, len(header) - 1)):
            labels = [row[column] for row in body if any(row[column + 1 :]) and row[column]]
            if is_numeric(header[column]) or not labels or len(set(labels)) < 0.75 * len(labels):
                continue
            if not _mostly_numbers(body, column + 1):
                continue
            names = names or [_key(cell) for cell in header]
            shared = len(set(names[column + 1 :]) & set(map(_key, labels)))
            if shared > most and 2 * shared >= min(len(labels), used_width(header) - column - 1):
                best, most = Layout(line, column + 1, header, row_labels=True), shared
            if shared or len(labels) > 2:  # else this may be the rows' title, beside their labels
                break
        if best and most > 1:
            break
    return best


def _by_numbers(head: list[Row], grid: Grid) -> Layout:
    """A matrix with names on one side at most, or with different names on each."""
    width = common_width(head)
    for at, (line, cells) in enumerate(head):
        first = next((column for column, cell in enumerate(cells) if cell), 0)
        if not _mostly_numbers([cells], first + (len(cells) > first + 1)):
            continue
        rows = [row for _, row in head[at:] if len(row) > 1] or [cells]
        left = min(next((column for column, cell in enumerate(row) if cell), len(row)) for row in rows)
        header = head[at - 1][1] if at else []
        header = [""] * (len(header) == width - 1) + header
        if sum(map(bool, header)) < max(2, used_width(cells) - left - 1):
            header = []
        numbered = not header and not any(cells[: left + 1]) and is_numbered(cells[left + 1 :])
        if numbered and len(rows) == width - left and all(row[left : left + 1] != [""] for row in rows[1:]):
            return Layout(line, left + 1, cells, row_labels=True)
        texts = any(row[left] not in ZEROS and not is_numeric(row[left]) for row in rows if len(row) > left)
        texts = texts and (bool(header) or len(rows) != width - left)  # else a bare square has a faulty cell
        labelled = texts or bool(header[left:] and (not header[left] or axis_of(header[left])))
        if not header and not labelled and is_numbered(cells[left:]):
            # pandas numbers the columns; in a larger file the rows must be counted to tell.
            below = sum(not _is_remark(row) for number, row in grid.rows() if number > line)
            if below == len(cells) - left:
                return Layout(line, left, cells, row_labels=False)
        return Layout(head[at - 1][0] if at else 0, left + labelled, header or None, labelled)
    raise InputError(
        f"{grid.name} has no rows of counts, so it is not a confusion matrix. "
        "If it holds one prediction per row, leave out --rows."
    )
