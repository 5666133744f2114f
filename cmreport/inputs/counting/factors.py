"""The columns that `--by` names: `site`, a crossing `site*sex`, or ranges `age:18,40,65`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import narwhals as nw
from msgspec import Struct
from msgspec.structs import replace

from cmreport.errors import InputError, quoted
from cmreport.inputs.counting.ranges import (
    Ranges,
    automatic_ranges,
    could_be_quantity,
    edges_of,
    given_ranges,
)
from cmreport.inputs.counting.rows import SAMPLE, Exprs, Rows
from cmreport.inputs.counting.values import Values
from cmreport.inputs.roles import find_column

MAX_VALUES = 100_000


class Factor(Struct, frozen=True):
    """One column of a grouping."""

    name: str
    """As the user wrote it."""
    column: str
    edges: tuple[float, ...] | None = None
    """Those given, or none at all for numbers that may be worth cutting; None for a group per value."""
    ranges: Ranges | None = None

    def cut(self, rows: Rows) -> Factor:
        """With its ranges, which depend on all of its values."""
        if self.edges is None:
            return self
        if self.edges:
            return replace(self, ranges=given_ranges(rows, self.column, self.edges))
        return replace(self, ranges=automatic_ranges(rows, self.column))

    def cell(self, rows: Rows) -> nw.Expr:
        return self.ranges.place if self.ranges else rows.key(self.column)


def find_factors(rows: Rows, texts: Sequence[str]) -> dict[str, tuple[Factor, ...]]:
    """Each grouping's factors, by its title."""
    asked = {text: _factors(rows, text) for text in texts}
    titles = {text: "*".join(factor.name for factor in factors) for text, factors in asked.items()}
    times = Counter(titles.values())
    return {titles[text] if times[titles[text]] == 1 else text: factors for text, factors in asked.items()}


def cells(rows: Rows, factors: Sequence[Factor]) -> Exprs:
    return {f"group {at}": factor.cell(rows) for at, factor in enumerate(factors)}


def too_many(column: str, limit: str) -> InputError:
    return InputError(
        f"--by {quoted(column)} has more than {limit}, which is the limit. Choose a column with fewer "
        "values than ids have, or cut numbers into ranges, as in 'age:18,40,65'."
    )


def _factors(rows: Rows, text: str) -> tuple[Factor, ...]:
    columns = rows.table.frame.columns
    parts = [text] if text in columns else [part.strip() for part in text.split("*")]
    if len(parts) > 3:
        raise InputError(f"--by {quoted(text)} crosses {len(parts)} columns. Cross three at most.")
    return tuple(_factor(rows, part, columns) for part in parts)


def _factor(rows: Rows, text: str, columns: Sequence[str]) -> Factor:
    name, cuts = text, ""
    if text not in columns and ":" in text:
        name, _, cuts = map(str.strip, text.rpartition(":"))
    column = find_column(name, columns, "--by")
    kind = rows.frame.collect_schema()[column]
    if kind.is_nested():
        raise InputError(f"--by names {quoted(column)}, which holds lists. A case can be in one group only.")
    if cuts and cuts != "each":
        return Factor(name, column, edges_of(column, cuts))
    sample = Values.of(rows.head(SAMPLE).count({"value": rows.key(column)}).columns["value"])
    if not cuts and kind not in (nw.Categorical, nw.Enum, nw.Boolean) and could_be_quantity(column, sample):
        return Factor(name, column, ())
    if len(sample.raw) > 0.9 * SAMPLE and rows.head(3 * MAX_VALUES).distinct(rows.key(column)) > MAX_VALUES:
        raise too_many(column, f"{MAX_VALUES:,} different values")
    return Factor(name, column)
