"""Small groups lose their names here, before anything is computed about them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from cmreport.core.counts import Cells, Counts, Grouping, LossSums, Pairs, ScoreCounts, ScoreTally, Tally
from cmreport.core.results import POOLED_GROUP
from cmreport.core.tables import joined


@dataclass(frozen=True)
class Pooled:
    column: str
    ordered: bool
    groups: dict[str, Counts]
    """Each has at least the least number of rows. The pool, if it has too, comes last."""
    pooled_groups: int
    withheld_rows: int
    """The rows of a pool that is itself too small to describe."""


def rows_of(counts: Counts) -> int:
    return int(counts.cells.tally.rows.sum())


def pooled(grouping: Grouping, min_group: int) -> Pooled:
    named, small = {}, []
    for name, counts in grouping.groups.items():
        rows = rows_of(counts)
        if rows >= min_group and name != POOLED_GROUP:
            named[name] = counts
        elif rows:
            small.append(counts)
    rows = sum(map(rows_of, small))
    if rows >= min_group:
        named[POOLED_GROUP], rows = _merged(small), 0
    return Pooled(grouping.column, grouping.ordered, named, grouping.pooled or len(small), rows)


def _merged(parts: Sequence[Counts]) -> Counts:
    cells = [part.cells for part in parts]
    scores, pairs = (
        [part.scores for part in parts if part.scores],
        [part.pairs for part in parts if part.pairs],
    )
    return replace(
        parts[0],
        cells=Cells.of(
            _column(cells, "actual"), _column(cells, "predicted"), joined([c.tally for c in cells])
        ),
        scores=_merged_scores(scores) if scores else None,
        pairs=_merged_pairs(pairs) if pairs else None,
    )


def _column(parts: Sequence[object], name: str) -> np.ndarray:
    return np.concatenate([getattr(part, name) for part in parts])


def _merged_pairs(parts: Sequence[Pairs]) -> Pairs:
    """Groups are compared on their predictions alone, where repeated cells do no harm."""
    codes = (_column(parts, name) for name in ("actual", "baseline", "candidate"))
    actual, baseline, candidate = codes
    return Pairs(parts[0].by, parts[0].labels, actual, baseline, candidate, joined([p.tally for p in parts]))


def _merged_tallies(parts: Sequence[ScoreTally]) -> ScoreTally:
    score = _column(parts, "score")
    sides = joined([part.positive for part in parts] + [part.negative for part in parts])
    return ScoreTally.of(np.tile(score, 2), np.repeat([True, False], len(score)), sides)


def _merged_losses(parts: Sequence[LossSums | None]) -> LossSums | None:
    sums = [astuple(part) for part in parts if part]
    return LossSums(*np.sum(sums, axis=0).tolist()) if sums else None


def _merged_ranks(parts: Sequence[Tally]) -> Tally:
    ranks = np.concatenate([np.arange(len(part.rows)) for part in parts])
    return joined(parts).summed_by(ranks, 0)


def _merged_scores(parts: Sequence[ScoreCounts]) -> ScoreCounts:
    labels = dict.fromkeys(label for part in parts for label in part.by_class)
    ranks = [part.rank for part in parts if part.rank is not None]
    return ScoreCounts(
        by_class={
            label: _merged_tallies([part.by_class[label] for part in parts if label in part.by_class])
            for label in labels
        },
        probabilities=parts[0].probabilities,
        log_loss=_merged_losses([part.log_loss for part in parts]),
        brier=_merged_losses([part.brier for part in parts]),
        rank=_merged_ranks(ranks) if ranks else None,
        binned=any(part.binned for part in parts),
    )
