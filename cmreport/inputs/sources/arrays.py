"""Separate sequences, as Python callers hold them, put side by side as a table with named roles."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

import narwhals as nw
from msgspec import Struct
from msgspec.structs import replace

from cmreport.errors import InputError
from cmreport.inputs.roles import Roles
from cmreport.inputs.sources.columns import columns_table
from cmreport.inputs.sources.grid import unique_names
from cmreport.inputs.table import Table
from cmreport.settings import Settings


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
        groups = self._groups()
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

        roles = Roles(
            actual=str(add("actual", self.actual)),
            predicted=add("predicted", self.predicted),
            scores=tuple(str(add(*column)) for column in _score_columns(self.scores).items()),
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
        if in_one_table:
            return table, settings, None, roles
        other = {roles.actual: self.actual} | _score_columns(self.baseline_scores)
        if self.baseline is not None:
            other[roles.predicted or "predicted"] = self.baseline
        return table, settings, columns_table("the baseline", other, cleanup), roles

    def _groups(self) -> dict[str, Any]:
        if self.groups is None:
            return {}
        name = getattr(self.groups, "name", None)
        return _named_columns(self.groups) or {
            name if isinstance(name, str) and name else "group": self.groups
        }


def _score_columns(scores: Any) -> dict[str, Any]:
    if scores is None:
        return {}
    # pandas numbers the columns of a bare array, and those numbers are not classes.
    numbered = type(getattr(scores, "columns", None)).__name__ == "RangeIndex"
    return (not numbered and _named_columns(scores)) or {"score": scores}


def _named_columns(values: Any) -> dict[str, Any]:
    if nw.dependencies.is_into_dataframe(values):
        values = {column.name: column.to_native() for column in nw.from_native(values).iter_columns()}
    if not isinstance(values, Mapping):
        return {}
    return dict(zip(unique_names(list(map(str, values))), values.values(), strict=True))
