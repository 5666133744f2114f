"""Rows on some engine, not yet read: what the readers hand to the counting query."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

import narwhals as nw
from numpy.typing import NDArray

Frame = nw.LazyFrame[Any]
ROW = "__cmreport_row"


class Table(Protocol):
    name: str
    """For messages only, such as `preds.csv` or `the data frame`."""
    frame: Frame
    """Unique, trimmed column names. A text file's columns are text, and vectors of any kind are lists."""
    decimal_comma: bool
    """Numbers held as text may be written 0,25."""
    text_rows: int | None
    """About the most rows it can have, if they are text that each query must parse again."""

    def collect(self, query: Frame) -> dict[str, NDArray[Any]]:
        """Run a query on `frame`. Nulls are None in object arrays and NaN in float arrays.

        A fault in the data, such as a ragged row, raises `InputError` with its place.
        """

    def numbered(self) -> Frame:
        """`frame` with a `ROW` column that rises in the source's order. It may be slow."""

    def place(self, row: int) -> str:
        """Where a `ROW` value is, in the user's terms: `line 14 of preds.csv`, `position 12`."""

    def declared_order(self, column: str) -> Sequence[object]:
        """The categories of an ordered categorical or an enum; empty for any other column."""

    def beside(self, other: Table, prefix: str) -> Table:
        """Both tables row by row, with `prefix` on the other's columns.

        The shorter one is padded with nulls. `ROW` and `place` are those of this table.
        """

    def together(self, other: Table) -> tuple[Table, Table]:
        """Both tables on one engine, so that their frames can be joined."""
