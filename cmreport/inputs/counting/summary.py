"""What each row's scores come to, when there is one for each class: their range, their sum and the top one.

Planning a query takes time with the square of its columns, so on DuckDB many scores travel as one list.
"""

from __future__ import annotations

from typing import Any

import narwhals as nw
from msgspec import Struct

from cmreport.inputs.counting.numbers import Number, list_sql, total, with_items, with_numbers
from cmreport.inputs.sources.engine import identifier
from cmreport.inputs.table import Frame

MOST_APART = 16


class Summary(Struct, frozen=True):
    numbers: tuple[Number, ...]

    def name(self, part: str) -> str:
        return f"__{part} {self.numbers[0].name}"

    def __getitem__(self, part: str) -> nw.Expr:
        """`low`, `high`, `sum` or `place`. The sum is null if a score is, and the rest then mean nothing."""
        return nw.col(self.name(part))

    def is_listed(self, frame: Frame) -> bool:
        return frame.implementation.is_duckdb() and len(self.numbers) > MOST_APART

    def with_scores(self, frame: Frame, decimal_comma: bool) -> Frame:
        if not self.is_listed(frame):
            return with_numbers(frame, self.numbers, decimal_comma)
        if self.name("scores") in frame.columns:
            return frame
        scores = list_sql(frame, self.numbers, decimal_comma)
        return self._projected(with_items(frame, self.numbers), scores=scores)

    def scores(self, frame: Frame) -> list[nw.Expr]:
        """Each score, or one list of them all."""
        return [self["scores"]] if self.is_listed(frame) else [number.value for number in self.numbers]

    def added(self, frame: Frame, decimal_comma: bool, with_place: bool) -> Frame:
        frame = self.with_scores(frame, decimal_comma)
        if self.name("sum") in frame.columns:
            return frame
        size, values = len(self.numbers), self.scores(frame)
        if self.is_listed(frame):
            scores, high, added = (identifier(self.name(part)) for part in ("scores", "high", "added"))
            frame = self._projected(
                frame, low=f"list_min({scores})", high=f"list_max({scores})", added=f"list_sum({scores})"
            )
            return self._projected(
                frame,
                sum=f"CASE WHEN {added} - {added} = 0 AND list_count({scores}) = {size} THEN {added} END",
                place=f"list_position({scores}, {high}) - 1",
            )
        parts = {"low": nw.min_horizontal(*values), "high": nw.max_horizontal(*values), "sum": total(values)}
        frame = frame.with_columns(cell.alias(self.name(part)) for part, cell in parts.items())
        if not with_place:
            return frame
        places = (nw.when(x == self["high"]).then(at).otherwise(size) for at, x in enumerate(values))
        return frame.with_columns(nw.min_horizontal(*places).alias(self.name("place")))

    def _projected(self, frame: Frame, **parts: str) -> Frame:
        columns = ", ".join(f"{sql} AS {identifier(self.name(part))}" for part, sql in parts.items())
        native: Any = frame.to_native().project(f"*, {columns}")
        found: Frame = nw.from_native(native)
        return found
