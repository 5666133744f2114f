"""Separate sequences, as Python callers hold them, put side by side as a table with named roles."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import narwhals as nw
from msgspec.structs import replace

from cmreport.errors import InputError
from cmreport.inputs.sources.columns import columns_table
from cmreport.inputs.table import Table
from cmreport.settings import Settings


@dataclass(frozen=True)
class Arrays:
    actual: Any
    predicted: Any
    scores: Any
    weights: Any
    counts: Any
    groups: Any
    baseline: Any
    baseline_scores: Any

    def tables(self, settings: Settings, cleanup: ExitStack) -> tuple[Table, Settings, Table | None]:
        """The table, settings that name its columns, and the baseline's table if it needs its own."""
        if self.predicted is None and self.scores is None:
            raise InputError("Give the predicted labels, or the scores.")
        groups = self._groups()
        if settings.by and not groups:
            raise InputError("`by` names groups, but none are given. Pass their values as `groups`.")
        scores = _score_columns(self.scores)
        columns: dict[str, Any] = {}

        def add(name: str, values: Any) -> str | None:
            if values is None:
                return None
            while name.lower() in map(str.lower, [*groups, *scores]):
                name += "_"
            columns[name] = values
            return name

        actual, predicted = add("actual", self.actual), add("predicted", self.predicted)
        if actual is None:
            raise InputError("Give the true labels.")
        if scores.keys() & groups.keys():
            scores = {f"{name}_": values for name, values in scores.items()}
        in_one_table = self.baseline_scores is None
        settings = replace(
            settings,
            actual=actual,
            predicted=predicted,
            score=tuple(scores),
            weight=add("weights", self.weights),
            count=add("counts", self.counts),
            baseline_column=add("baseline", self.baseline) if in_one_table else None,
            by=settings.by or tuple(groups),
            id=None,
        )
        table = columns_table("the data", columns | scores | groups, cleanup)
        if in_one_table:
            return table, settings, None
        other = {actual: self.actual} | _score_columns(self.baseline_scores)
        if self.baseline is not None:
            other[predicted or "predicted"] = self.baseline
        return table, settings, columns_table("the baseline", other, cleanup)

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
    if isinstance(values, Mapping):
        return {str(name): column for name, column in values.items()}
    if nw.dependencies.is_into_dataframe(values):
        return {str(column.name): column.to_native() for column in nw.from_native(values).iter_columns()}
    return {}
