"""What the passes over the scores share: each row's class and groups, as integers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import narwhals as nw
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cmreport.core.counts import Codes, ScoreCounts, ScoreTally
from cmreport.inputs.counting.census import Census
from cmreport.inputs.counting.classes import Classes
from cmreport.inputs.counting.groups import Split, members
from cmreport.inputs.counting.judging import Scores
from cmreport.inputs.counting.rows import Counted, Rows
from cmreport.inputs.counting.values import coded

MAX_EXACT = 10_000_000
"""Distinct scores. Beyond it, near neighbours are merged so that memory stays bounded."""


class ScoresFound(Struct, frozen=True):
    whole: ScoreCounts
    by_split: Sequence[Sequence[ScoreCounts | None]] = ()


class GroupKey:
    """A split as a key of a query."""

    def __init__(self, rows: Rows, split: Split) -> None:
        self.size = len(split.names)
        self.cell, self._marks, self._groups = split.marks(rows)

    def groups(self, marks: NDArray[Any]) -> Codes:
        return self._groups[np.searchsorted(self._marks, marks)]

    def members(self, marks: NDArray[Any]) -> list[Codes]:
        return members(self.groups(marks), self.size)


class ScoreRows(Struct, frozen=True):
    rows: Rows
    actual: str
    census: Census
    classes: Classes
    splits: Sequence[Split]

    def group_keys(self) -> dict[str, GroupKey]:
        return {f"group {at}": GroupKey(self.rows, split) for at, split in enumerate(self.splits)}

    def by_actual(self, values: NDArray[Any]) -> nw.Expr:
        """For each row, the entry of `values` at its actual class."""
        found = self.census.actual
        codes = values[self.classes.codes(found.spelled)]
        return coded(self.rows.frame, self.rows.key(self.actual), found, codes)

    def is_actually(self, label: int) -> nw.Expr:
        return self.by_actual(np.arange(len(self.classes.all_labels)) == label) == 1


class LoneScore:
    """How to ask for the one score that a model gives with two classes, and to tally what comes back."""

    def __init__(self, source: ScoreRows, scores: Scores) -> None:
        self.source, self.scores = source, scores
        self.rows = scores.scoring.prepared(source.rows)
        if not source.census.is_all_scored:
            self.rows = self.rows.where(scores.scoring.present)
        self.keys = {"positive": source.is_actually(scores.label), "score": scores.score}

    def counts(
        self, points: Counted, lines: Codes | slice = slice(None), binned: bool = False
    ) -> ScoreCounts:
        columns, tally = points
        positive, score = columns["positive"][lines], columns["score"][lines]
        return self.scores.counts(self.source.classes, ScoreTally.of(score, positive, tally[lines]), binned)

    def by_group(self, points: Counted, name: str, key: GroupKey, binned: bool = False) -> list[ScoreCounts]:
        return [self.counts(points, lines, binned) for lines in key.members(points.columns[name])]
