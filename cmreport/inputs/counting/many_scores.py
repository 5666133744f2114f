"""A lone score on too many rows to fetch: the engine counts each value or, failing that, narrow bins."""

from __future__ import annotations

import narwhals as nw
import numpy as np
from msgspec.structs import replace

from cmreport.core.binning_error import max_error
from cmreport.core.counts import ScoreCounts
from cmreport.inputs.counting import score_rows
from cmreport.inputs.counting.numbers import flag
from cmreport.inputs.counting.rows import Counted, Exprs
from cmreport.inputs.counting.score_rows import GroupKey, LoneScore, ScoresFound

_WANTED_ERROR = 1e-4
_MOST_BINS = 2**21


class ManyScores:
    def __init__(self, lone: LoneScore) -> None:
        self._lone, self._rows, self._scores = lone, lone.rows, lone.scores

    @property
    def _first_resolution(self) -> float:
        return 2.0**15 if self._scores.probabilities else 2.0**20

    def found(self, threshold: float | None) -> ScoresFound:
        if self._has_few_values():
            whole, resolution = self._lone.counts(self._rows.count(self._lone.keys)), None
        else:
            whole, resolution = self._in_bins(threshold)
        size = len(next(iter(whole.by_class.values())).score)
        groups = self._lone.source.group_keys().values()
        return ScoresFound(whole, [self._groups(key, size, resolution) for key in groups])

    def _has_few_values(self) -> bool:
        most, score = score_rows.MAX_EXACT, self._scores.score
        return (
            self._rows.head(most + most // 10).distinct(score) <= most and self._rows.distinct(score) <= most
        )

    def _groups(self, key: GroupKey, size: int, resolution: float | None) -> list[ScoreCounts]:
        """The groups share the room that the whole's `size` distinct scores or bins had."""
        keys = self._lone.keys | {"group": key.cell}
        if resolution is None and size * key.size <= score_rows.MAX_EXACT:
            return self._lone.by_group(self._rows.count(keys), "group", key)
        resolution = min(resolution or np.inf, self._first_resolution) / max(1, key.size / 4)
        return self._lone.by_group(self._binned(keys, resolution, None), "group", key, binned=True)

    def _in_bins(self, threshold: float | None) -> tuple[ScoreCounts, float]:
        """Bins are made finer while they are few and the error could matter, as when scores crowd."""
        resolution = self._first_resolution
        while True:
            points = self._binned(self._lone.keys, resolution, threshold)
            counts = self._lone.counts(points, binned=True)
            ((label, tally),) = counts.by_class.items()
            merged = points.columns["score"][points.columns["highest"] > points.columns["score"]]
            counts = replace(counts, by_class={label: replace(tally, tied=~np.isin(tally.score, merged))})
            finer = _MOST_BINS // len(tally.score)
            if finer < 2 or resolution * finer > 2.0**56 or max_error(counts) < _WANTED_ERROR:
                return counts, resolution
            resolution *= finer

    def _binned(self, keys: Exprs, resolution: float, threshold: float | None) -> Counted:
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
