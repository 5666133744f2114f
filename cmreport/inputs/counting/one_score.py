"""Tallies of the one score that a model gives each case when there are two classes."""

from __future__ import annotations

from collections.abc import Sequence

import narwhals as nw
import numpy as np
from msgspec.structs import replace

from cmreport.core.binning_error import max_error
from cmreport.core.counts import Codes, JointScores, ScoreCounts, Tally
from cmreport.core.sorting import falling
from cmreport.inputs.counting import score_rows
from cmreport.inputs.counting.census import Census
from cmreport.inputs.counting.groups import members
from cmreport.inputs.counting.judging import Scores
from cmreport.inputs.counting.numbers import flag
from cmreport.inputs.counting.rows import Counted, Rows
from cmreport.inputs.counting.score_rows import GroupKey, ScoreRows, ScoresFound

_WANTED_ERROR = 1e-4
_MOST_BINS = 2**21


class OneScore:
    def __init__(self, source: ScoreRows, scores: Scores) -> None:
        self._source, self._scores = source, scores
        self._rows: Rows = scores.scoring.prepared(source.rows)
        if not source.census.is_all_scored:
            self._rows = self._rows.where(scores.scoring.present)
        self._keys = {"positive": source.is_actually(scores.label), "score": scores.score}

    def found(self, threshold: float | None) -> ScoresFound:
        census, splits = self._source.census, self._source.splits
        is_few = census.size <= score_rows.MAX_EXACT
        if is_few and census.answers[0].kept is not None and not self._scores.converted:
            by_split = [self._kept(each.census, members(each.of_lines, len(each.names))) for each in splits]
            return ScoresFound(self._kept(census, [np.arange(len(census.lines))])[0], by_split)
        groups = self._source.group_keys()
        if is_few:
            points = self._rows.points(self._keys | {name: key.cell for name, key in groups.items()})
            points = _falling(points, ["positive", "score", *groups]) if groups else points
            return ScoresFound(
                self._of(points), [self._by_group(points, name, key) for name, key in groups.items()]
            )
        if self._has_few_values():
            whole, resolution = self._of(self._rows.count(self._keys)), None
        else:
            whole, resolution = self._in_bins(threshold)
        size = len(next(iter(whole.by_class.values())).score)
        return ScoresFound(whole, [self._large_groups(key, size, resolution) for key in groups.values()])

    def _kept(self, census: Census, parts: Sequence[Codes]) -> list[ScoreCounts]:
        """The tallies of parts of a census, from the scores that it kept."""
        classes, kept, scored = self._source.classes, census.answers[0].kept, census.answers[0].scored
        assert kept is not None
        is_positive = classes.of_lines(census.actual) == self._scores.label
        found = []
        for lines in (part[scored[part]] for part in parts):
            score, positive = falling(
                *(kept[lines[is_positive[lines] == side]].tolist() for side in (True, False))
            )
            found.append(self._scores.counts(classes, positive, score, Tally.of_ones(len(score))))
        return found

    def _of(self, points: Counted, lines: Codes | slice = slice(None), binned: bool = False) -> ScoreCounts:
        columns, tally = points
        positive, score = columns["positive"][lines], columns["score"][lines]
        return self._scores.counts(self._source.classes, positive, score, tally[lines], binned)

    def _by_group(self, points: Counted, name: str, key: GroupKey, binned: bool = False) -> list[ScoreCounts]:
        return [self._of(points, lines, binned) for lines in key.members(points.columns[name])]

    def _has_few_values(self) -> bool:
        most, score = score_rows.MAX_EXACT, self._scores.score
        return (
            self._rows.head(most + most // 10).distinct(score) <= most and self._rows.distinct(score) <= most
        )

    def _large_groups(self, key: GroupKey, size: int, resolution: float | None) -> list[ScoreCounts]:
        """The groups share the room that the whole's `size` distinct scores or bins had."""
        keys = self._keys | {"group": key.cell}
        if resolution is None and size * key.size <= score_rows.MAX_EXACT:
            return self._by_group(self._rows.count(keys), "group", key)
        resolution = min(resolution or np.inf, self._first_resolution) / max(1, key.size / 4)
        return self._by_group(self._binned(keys, resolution, None), "group", key, binned=True)

    @property
    def _first_resolution(self) -> float:
        return 2.0**15 if self._scores.probabilities else 2.0**20

    def _in_bins(self, threshold: float | None) -> tuple[ScoreCounts, float]:
        """Bins are made finer while they are few and the error could matter, as when scores crowd."""
        resolution = self._first_resolution
        while True:
            points = self._binned(self._keys, resolution, threshold)
            counts = self._of(points, binned=True)
            ((label, tally),) = counts.by_class.items()
            merged = points.columns["score"][points.columns["highest"] > points.columns["score"]]
            counts = replace(counts, by_class={label: replace(tally, tied=~np.isin(tally.score, merged))})
            finer = _MOST_BINS // len(tally.score)
            if finer < 2 or resolution * finer > 2.0**56 or max_error(counts) < _WANTED_ERROR:
                return counts, resolution
            resolution *= finer

    def _binned(self, keys: dict[str, nw.Expr], resolution: float, threshold: float | None) -> Counted:
        """Each bin takes its lowest score. None straddles the threshold."""
        scores, score = self._scores, self._scores.score
        if scores.probabilities:  # the log loss is most sensitive near 0 and 1
            scale = score.clip(1e-40).log() - (1 - score).clip(1e-17).log()
        else:
            scale = (score - scores.low) / (scores.high - scores.low)
        place = (scale * resolution).floor().cast(nw.Int64)
        if threshold is not None:
            place = place + flag(score >= threshold)
        keys = {name: cell for name, cell in keys.items() if name != "score"} | {"bin": place}
        columns, tally = self._rows.count(keys, least={"score": score}, greatest={"highest": score})
        bins, at = np.unique(columns["bin"], return_inverse=True)
        lowest = np.full(len(bins), np.inf)
        np.minimum.at(lowest, at, columns["score"])
        return Counted(columns | {"score": lowest[at]}, tally)


def _falling(points: Counted, names: Sequence[str]) -> Counted:
    """Sorted once here, the scores need no sorting for each group."""
    columns, tally = points
    order = np.argsort(columns["score"])[::-1]
    return Counted({name: columns.pop(name)[order] for name in names}, tally[order])


def joint_scores(source: ScoreRows, candidate: Scores, baseline: Scores) -> JointScores | None:
    """None unless both models score the same class in every row, and the rows are few enough."""
    is_whole = all(answers.scored.all() for answers in source.census.answers)
    if candidate.label < 0 or candidate.label != baseline.label or not is_whole:
        return None
    if source.census.size > score_rows.MAX_EXACT:
        return None
    rows = baseline.scoring.prepared(candidate.scoring.prepared(source.rows))
    keys = {"positive": source.is_actually(candidate.label), "old": baseline.score, "new": candidate.score}
    columns, tally = rows.points(keys)
    return JointScores(columns["positive"].astype(np.bool_), columns["old"], columns["new"], tally)
