"""A confusion matrix as it was written, before its margins, numbers and axes are understood."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from cmreport.core.counts import Codes
from cmreport.errors import quoted


class Side(Struct, frozen=True):
    """The rows or the columns."""

    size: int
    labels: Sequence[str] | None
    at: Codes
    """The index on this side of each cell."""
    titles: tuple[str, ...] = ()
    """Any words that name the whole side, such as `Predicted`."""
    places: Sequence[str] = ()

    def label(self, index: int) -> str:
        return self.labels[index] if self.labels else ""

    def place(self, index: int, unit: str) -> str:
        if self.places:
            return self.places[index]
        return f"{unit} {quoted(self.labels[index]) if self.labels else index + 1}"

    def without(self, dropped: Sequence[int], kept_cells: NDArray[np.bool_]) -> Side:
        kept = np.delete(np.arange(self.size), dropped).tolist()
        return replace(
            self,
            size=len(kept),
            labels=self.labels and [self.labels[index] for index in kept],
            at=np.searchsorted(kept, self.at[kept_cells]),
            places=self.places and [self.places[index] for index in kept],
        )


class Crosstab(Struct, frozen=True):
    name: str
    rows: Side
    columns: Side
    cells: NDArray[Any]
    """Those that are not plainly zero: numbers, or text still to be read."""
    corner: str = ""
    decimal_comma: bool = False
    order: Sequence[object] = ()

    def cells_outside(self, rows: Sequence[int], columns: Sequence[int]) -> NDArray[np.bool_]:
        return ~(np.isin(self.rows.at, rows) | np.isin(self.columns.at, columns))

    def without(self, rows: Sequence[int], columns: Sequence[int]) -> Crosstab:
        if not rows and not columns:
            return self
        kept = self.cells_outside(rows, columns)
        return replace(
            self,
            rows=self.rows.without(rows, kept),
            columns=self.columns.without(columns, kept),
            cells=self.cells[kept],
        )

    def describe(self, cell: int) -> str:
        row = self.rows.place(int(self.rows.at[cell]), "row")
        column = self.columns.place(int(self.columns.at[cell]), "column")
        return f"{quoted(self.cells[cell])} at {row}, {column} of {self.name}"
