"""Separate sequences, as Python callers hold them, put side by side as a table with named roles."""

import warnings
from collections.abc import Mapping, Set
from contextlib import ExitStack
from typing import Any

import narwhals as nw
from msgspec import Struct
from msgspec.structs import replace

from cmreport.errors import InputError, quoted
from cmreport.inputs.roles import Roles
from cmreport.inputs.sources.columns import columns_table
from cmreport.inputs.sources.grid import unique_names
from cmreport.inputs.table import Table
from cmreport.settings import Settings

_CALLER = 8
"""How many frames lie between a warning and the call of `evaluate`."""


class Arrays(Struct, frozen=True):
    actual: Any
    predicted: Any
    scores: Any
    weights: Any
    counts: Any
    groups: Any
    baseline: Any
    baseline_scores: Any

    def tables(self, settings: Settings, cleanup: ExitStack) -> tuple[Table, Settings, Table | None, Roles]:
        """The table, settings for it, any table of the baseline's own, and the columns' roles."""
        if self.actual is None:
            raise InputError("Give the true labels.")
        if self.predicted is None and self.scores is None:
            raise InputError("Give the predicted labels, or the scores.")
        groups = named_groups(self.groups)
        if settings.by and not groups:
            raise InputError("`by` names groups, but none are given. Pass their values as `groups`.")
        columns: dict[str, Any] = {}
        taken = {name.lower() for name in groups}

        def add(name: str, values: Any) -> str | None:
            if values is None:
                return None
            while name.lower() in taken:
                name += "_"
            taken.add(name.lower())
            columns[name] = values
            return name

        actual, predicted = str(add("actual", self.actual)), add("predicted", self.predicted)
        reserved = frozenset(taken)
        roles = Roles(
            actual=actual,
            predicted=predicted,
            scores=tuple(str(add(*column)) for column in _score_columns(self.scores, reserved).items()),
            count=add("counts", self.counts),
            weight=add("weights", self.weights),
        )
        in_one_table = self.baseline_scores is None
        settings = replace(
            settings,
            score=roles.scores,
            baseline_column=add("baseline", self.baseline) if in_one_table else None,
            by=settings.by or tuple(groups),
            id=None,
        )
        table = columns_table("the data", columns | groups, cleanup)
        _warn_of_other_order(
            columns | groups | {"baseline": self.baseline, "baseline_scores": self.baseline_scores}
        )
        if in_one_table:
            return table, settings, None, roles
        other = {roles.actual: self.actual} | _score_columns(self.baseline_scores, reserved)
        if self.baseline is not None:
            other[roles.predicted or "predicted"] = self.baseline
        return table, settings, columns_table("the baseline", other, cleanup), roles


def named_groups(groups: Any) -> dict[str, Any]:
    if groups is None:
        return {}
    name = getattr(groups, "name", None)
    return _named_columns(groups) or {name if isinstance(name, str) and name else "group": groups}


def _score_columns(scores: Any, taken: Set[str]) -> dict[str, Any]:
    if scores is None:
        return {}
    # pandas numbers the columns of a bare array, and those numbers are not classes.
    numbered = type(getattr(scores, "columns", None)).__name__ == "RangeIndex"
    named = {} if numbered else _named_columns(scores)
    # Columns are matched to classes only if their names are alike, so one that is taken renames them all.
    while any(name.lower() in taken for name in named):
        named = {f"prob_{name}": values for name, values in named.items()}
    return named or {"score": scores}


def _warn_of_other_order(columns: Mapping[str, Any]) -> None:
    """Series with the same index in another order may have been meant to pair by it."""
    series = [(name, each.index) for name, each in columns.items() if nw.dependencies.is_pandas_series(each)]
    for name, index in series[1:]:
        first_name, first = series[0]
        if not first.equals(index) and first.is_unique and index.is_unique and first.isin(index).all():
            warnings.warn(
                f"{quoted(first_name)} and {quoted(name)} have the same index in a different order, and are "
                "paired by position. If that is meant, pass .to_numpy(); if not, call .sort_index() on each.",
                stacklevel=_CALLER,
            )
            return


def _named_columns(values: Any) -> dict[str, Any]:
    if nw.dependencies.is_into_dataframe(values):
        values = {column.name: column.to_native() for column in nw.from_native(values).iter_columns()}
    if not isinstance(values, Mapping):
        return {}
    return dict(zip(unique_names(list(map(str, values))), values.values(), strict=True))
