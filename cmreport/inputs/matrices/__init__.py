"""Confusion matrices, as files and Python objects hold them, reduced to counts."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from cmreport.core.counts import Cells, Counts, Floats, Reading, Tally
from cmreport.core.results import Source
from cmreport.errors import InputError, listed, quoted
from cmreport.inputs.labels import positive_class, resolve_labels
from cmreport.inputs.matrices.axes import axis_on_rows, is_numbered, keys_of, without_axis_words
from cmreport.inputs.matrices.crosstab import Crosstab, Side
from cmreport.inputs.matrices.margins import without_figures, without_totals
from cmreport.inputs.matrices.numbers import read_counts
from cmreport.settings import Axis, Settings

_NEED_ROWS = ("by", "score", "threshold", "weight", "count", "baseline_column")


def read_crosstabs(tables: Sequence[Crosstab], settings: Settings, default: Axis | None = None) -> Reading:
    """Several matrices, such as those of folds, add up. `default` is the rows' side if nothing says."""
    for option in _NEED_ROWS:
        if getattr(settings, option) not in (None, ()):
            raise InputError(
                f"--{option.replace('_', '-')} needs one row per prediction, and {tables[0].name} is a "
                "confusion matrix. Give the predictions, or leave it out."
            )
    understood = [_understood(table, settings, default) for table in tables]
    sides = [side for actual, predicted, _ in understood for side in (actual, predicted)]
    resolved = resolve_labels(
        [label for side in sides for label in side.labels or ()], settings, tables[0].order
    )
    codes = np.split(resolved.codes, np.cumsum([side.size for side in sides])[:-1])
    for at, (side, side_codes) in enumerate(zip(sides, codes, strict=True)):
        _check_labels(side, side_codes.tolist(), tables[at // 2].name)
    by_cell = [side_codes[side.at] for side, side_codes in zip(sides, codes, strict=True)]
    tally = Tally.unweighted(np.concatenate([counts for _, _, counts in understood]))
    cells = Cells.of(np.concatenate(by_cell[::2]), np.concatenate(by_cell[1::2]), tally)
    return Reading(
        Counts(resolved.labels, cells),
        Source("matrix"),
        positive_class(resolved.labels, settings),
        notices=resolved.notices,
    )


def _understood(table: Crosstab, settings: Settings, default: Axis | None) -> tuple[Side, Side, Floats]:
    """The actual side, the predicted side, and the count in each cell."""
    table = without_figures(without_axis_words(table), settings)
    table, counts = without_totals(table, read_counts(table), settings)
    if not counts.any():
        raise InputError(f"There are no cases in {table.name}: every count is zero or blank.")
    rows, columns = _named(table, settings)
    if axis_on_rows(table, settings.rows, default) == "actual":
        return rows, columns, counts
    return columns, rows, counts


def _named(table: Crosstab, settings: Settings) -> tuple[Side, Side]:
    """Both sides with labels. One that has none, or is merely numbered, takes the other's."""
    rows, columns = table.rows.labels, table.columns.labels
    square = table.rows.size == table.columns.size
    if rows and columns:
        untitled = square and not (table.corner or table.rows.titles or table.columns.titles)
        if keys_of(rows) & keys_of(columns):
            renamed = settings.labels and not keys_of(settings.labels) & keys_of(rows)
            if not (square and renamed and is_numbered(rows) and is_numbered(columns)):
                return table.rows, table.columns
        elif not (untitled and (is_numbered(rows) or is_numbered(columns))):
            raise InputError(
                f"The rows and columns of {table.name} have no label in common. The rows are {listed(rows)}; "
                f"the columns are {listed(columns)}. Write each class the same way on both sides."
            )
    elif not square:
        raise InputError(
            f"There are {table.rows.size:,} rows and {table.columns.size:,} columns of counts in "
            f"{table.name}. A confusion matrix must be square, or name both its rows and its columns."
        )
    labels = next((side for side in (rows, columns) if side and not is_numbered(side)), None)
    if labels is None and settings.labels:
        if len(settings.labels) != table.rows.size:
            raise InputError(
                f"--labels names {len(settings.labels):,} classes, but {table.name} has {table.rows.size:,}. "
                "Name each one, in the order of the rows."
            )
        given = rows or columns
        labels = given if given and keys_of(given) == keys_of(settings.labels) else settings.labels
    labels = labels or rows or columns or [str(index) for index in range(table.rows.size)]
    return replace(table.rows, labels=labels), replace(table.columns, labels=labels)


def _check_labels(side: Side, codes: list[int], name: str) -> None:
    seen = set()
    for label, code in zip(side.labels or (), codes, strict=True):
        if code < 0:
            raise InputError(
                f"A row or column of {name} has counts but no label. Name its class, or remove it."
            )
        if code in seen:
            raise InputError(
                f"The class {quoted(label)} is on one side of {name} twice. Merge the two lines, or rename "
                "one. If this is one prediction per row, leave out --rows."
            )
        seen.add(code)
