"""Counting pools the small groups. A pool that is itself small is withheld here, before any figure."""

from __future__ import annotations

from msgspec import Struct

from cmreport.core.counts import Counts, Grouping


class Pooled(Struct, frozen=True):
    column: str
    ordered: bool
    groups: dict[str, Counts]
    """Each has at least the least number of rows. The pool, if it has too, comes last."""
    pooled_groups: int
    withheld_rows: int
    """The rows of a pool that is itself too small to describe."""


def describable(grouping: Grouping, min_group: int) -> Pooled:
    rows = {name: int(counts.cells.tally.rows.sum()) for name, counts in grouping.groups.items()}
    groups = {name: counts for name, counts in grouping.groups.items() if rows[name] >= min_group}
    withheld = sum(size for size in rows.values() if size < min_group)
    return Pooled(grouping.column, grouping.ordered, groups, grouping.pooled, withheld)
