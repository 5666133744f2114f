"""The groups that `--by` asks for: which rows are in each, and what each is called."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import narwhals as nw
import numpy as np
from msgspec import Struct

from cmreport.core.counts import Codes
from cmreport.core.results import MISSING_GROUP, POOLED_GROUP
from cmreport.errors import quoted
from cmreport.inputs.counting.census import Census, take_census
from cmreport.inputs.counting.factors import MAX_VALUES, Factor, cells, too_many
from cmreport.inputs.counting.rows import Exprs, Rows
from cmreport.inputs.counting.scoring import Model
from cmreport.inputs.counting.values import Values, coded
from cmreport.inputs.labels import label_finder
from cmreport.inputs.spelling import common_names, natural_order
from cmreport.settings import Settings

MAX_GROUPS = 5_000


class Split(Struct, frozen=True):
    """A census by group. Groups too small to name are one, the last, under `POOLED_GROUP`."""

    column: str
    names: tuple[str, ...]
    ordered: bool
    pooled: int
    census: Census
    of_lines: Codes
    factors: tuple[Factor, ...]

    def prepared(self, rows: Rows) -> Rows:
        return _prepared(rows, self.factors)

    def marks(self, rows: Rows) -> tuple[nw.Expr, Codes, Codes]:
        """An integer for each row, the rising integers that can come back, and the group of each."""
        is_named = self.of_lines < len(self.names) - bool(self.pooled)
        cell, of_lines = None, np.zeros(len(self.of_lines), np.intp)
        for factor, values in zip(self.factors, self.census.groups, strict=True):
            # Values that are only ever pooled share a code, so that a column of ids needs few.
            named = np.unique(values.index[is_named])
            codes = np.zeros(len(values.raw), np.intp)
            codes[named] = np.arange(1, len(named) + 1)
            own = coded(rows.frame, factor.cell(rows), values, codes)
            cell = own if cell is None else cell.cast(nw.Int64) * (len(named) + 1) + own
            of_lines = of_lines * (len(named) + 1) + codes[values.index]
        assert cell is not None
        marks, first = np.unique(of_lines, return_index=True)
        return cell, marks, self.of_lines[first]


def counted_with_the_whole(rows: Rows, groupings: Mapping[str, Sequence[Factor]]) -> Exprs:
    """The first grouping's cells, unless it needs cutting. In the first census, they save it a pass."""
    first = next(iter(groupings.values()), ())
    return cells(rows, first) if all(factor.edges is None for factor in first) else {}


def split_rows(
    rows: Rows,
    models: Sequence[Model],
    whole: Census,
    groupings: Mapping[str, Sequence[Factor]],
    settings: Settings,
) -> list[Split]:
    splits: list[Split] = []
    for column, uncut in groupings.items():
        factors, census = tuple(factor.cut(rows) for factor in uncut), whole
        if splits or not whole.groups:
            census = take_census(_prepared(rows, factors), models, groups=cells(rows, factors))
        splits.append(_split(rows, census, column, factors, settings))
    return splits


def _prepared(rows: Rows, factors: Sequence[Factor]) -> Rows:
    return rows.reading(factor.ranges.number for factor in factors if factor.ranges)


def _split(rows: Rows, census: Census, column: str, factors: tuple[Factor, ...], settings: Settings) -> Split:
    if census.is_cut_off or any(len(values.raw) > MAX_VALUES for values in census.groups):
        raise too_many(column, f"{MAX_VALUES:,} different values, or too many for so many classes")
    levels = [_levels(rows, *pair, settings) for pair in zip(factors, census.groups, strict=True)]
    shape = [len(names) for names, _ in levels]
    found, group = np.unique(np.ravel_multi_index([of for _, of in levels], shape), return_inverse=True)
    sizes = np.bincount(group, census.tally.rows)
    large = np.flatnonzero(sizes >= settings.min_group)
    if len(large) > MAX_GROUPS:
        raise too_many(column, f"{MAX_GROUPS:,} groups of at least --min-group rows")
    places: dict[str, int] = {}
    place_of = np.full(len(found), -1)
    for at, parts in zip(large, np.transpose(np.unravel_index(found[large], shape)), strict=True):
        name = " × ".join(names[part] for (names, _), part in zip(levels, parts, strict=True))
        if name != POOLED_GROUP:
            place_of[at] = places.setdefault(name, len(places))
    pooled = int(((place_of < 0) & (sizes > 0)).sum())
    # Groups whose rows all count for 0 add nothing, wherever they go.
    place_of[place_of < 0] = len(places) if pooled else 0
    names = (*places, POOLED_GROUP) if pooled else tuple(places)
    ordered = len(factors) == 1 and factors[0].ranges is not None
    return Split(column, names, ordered, pooled, census, place_of[group], factors)


def _levels(rows: Rows, factor: Factor, values: Values, settings: Settings) -> tuple[list[str], Codes]:
    """A column's groups in order, and the place among them of each line of the census."""
    if factor.ranges:
        names = [*factor.ranges.names, MISSING_GROUP]
        return names, np.array(values.raw, np.intp)[values.index] % len(names)
    name_of = common_names(values.names, settings, f"In {quoted(factor.column)}, the groups")
    found = sorted(set(name_of.values()), key=natural_order)
    if len(declared := rows.table.declared_order(factor.column)):
        found = [*filter(None, map(label_finder(found, settings), declared)), *found]
    places = {name: at for at, name in enumerate(dict.fromkeys([*found, MISSING_GROUP]))}
    codes = [places[name_of[name] if name else MISSING_GROUP] for name in values.spelled]
    return list(places), np.array(codes, np.intp)[values.index]


def members(group: Codes, size: int) -> list[Codes]:
    """For each group, the places in `group` that have it, in their order."""
    order = np.argsort(group.astype(np.int16), kind="stable")
    return np.split(order, np.cumsum(np.bincount(group, minlength=size))[:-1])
