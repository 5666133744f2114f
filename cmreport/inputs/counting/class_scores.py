"""Tallies of a score for each class, when there are more than two."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cmreport.core.counts import Codes, Floats, LossSums, ScoreCounts, ScoreTally, Tally
from cmreport.core.metrics import LossMetric, metrics_of
from cmreport.errors import InputError
from cmreport.inputs.counting import score_rows
from cmreport.inputs.counting.census import Mask
from cmreport.inputs.counting.judging import Scores
from cmreport.inputs.counting.rows import Counted
from cmreport.inputs.counting.score_rows import GroupKey, ScoreRows, ScoresFound

MAX_GROUP_TALLIES = 50_000
MAX_FROM_SPARK = 200_000_000
_LEAST_RUNGS = 20_000
_TOP = -1
"""Stands for whichever class has a case's highest score."""
_LOG_LOSS = next(metric.loss for metric in metrics_of(LossMetric) if metric.key == "log_loss")


class Ladder:
    """Amounts at some scores, the rungs, and in the gaps between them.

    With a rung at each positive's score only negatives fall in the gaps, where their order changes no
    ranking metric. That keeps the tallies of all classes to twice the number of rows.
    """

    def __init__(self, rungs: Sequence[Floats], weighted: bool) -> None:
        self._rungs = np.unique(np.concatenate([*rungs, [np.inf]]))
        size = 4 * len(self._rungs)
        self._sums = Tally(*np.zeros((3, size))) if weighted else Tally.unweighted(np.zeros(size))

    def add(self, scores: Floats, positive: Mask, tally: Tally) -> None:
        above = np.searchsorted(self._rungs, scores)
        slots = 4 * above + 2 * (self._rungs[above] == scores) + positive
        np.add.at(self._sums.rows, slots, tally.rows)
        if tally.weighted:
            np.add.at(self._sums.weight, slots, tally.weight)
            np.add.at(self._sums.weight_squared, slots, tally.weight_squared)

    def tally(self) -> ScoreTally:
        rungs = self._rungs[:-1] if len(self._rungs) > 1 else np.zeros(1)
        gaps = np.append(np.nextafter(rungs[0], -np.inf), np.nextafter(rungs, np.inf))
        scores = np.column_stack([gaps[: len(self._rungs)], self._rungs]).ravel()
        negative, positive = self._sums[::2], self._sums[1::2]
        filled = np.flatnonzero(negative.rows + positive.rows)[::-1]
        return ScoreTally(scores[filled], positive[filled], negative[filled])


@dataclass(frozen=True)
class _Batch:
    scores: Floats
    """A row for each class, and a column for each case."""
    actual: Codes
    tally: Tally

    def __getitem__(self, cases: Codes) -> _Batch:
        return _Batch(self.scores[:, cases], self.actual[cases], self.tally[cases])

    @property
    def own(self) -> Floats:
        return self.scores[self.actual, np.arange(len(self.actual))]


class _Part:
    """The whole, or one group. It sees every batch twice: to place the rungs, and then to count."""

    def __init__(self, labels: Sequence[str], steps: Codes, in_full: dict[int, int]) -> None:
        self._labels, self._steps, self._in_full = labels, steps, in_full
        self._rungs: dict[int, list[Floats]] = {at: [] for at in (*range(len(labels)), *in_full)}
        self._ladders: dict[int, Ladder] = {}
        self._losses, self._ranks = np.zeros((2, 5)), list[Tally]()

    def place_rungs(self, batch: _Batch) -> None:
        order = np.argsort(batch.actual, kind="stable")
        classes, starts = np.unique(batch.actual[order], return_index=True)
        for at, own in zip(classes.tolist(), np.split(batch.own[order], starts[1:]), strict=True):
            self._rungs[at].append(own[:: self._steps[at]].copy())
        for at, step in self._in_full.items():
            self._rungs[at].append(self._ranked(batch, at)[0][::step].copy())

    def _ranked(self, batch: _Batch, at: int) -> tuple[Floats, Mask]:
        if at == _TOP:
            return batch.scores.max(axis=0), batch.scores.argmax(axis=0) == batch.actual
        return batch.scores[at], batch.actual == at

    def add(self, batch: _Batch) -> None:
        tally, own = batch.tally, batch.own
        while self._rungs:
            at, rungs = self._rungs.popitem()
            self._ladders[at] = Ladder(rungs, tally.weighted)
        for at, ladder in self._ladders.items():
            ladder.add(*self._ranked(batch, at), tally)
        # Ties go to the later class, as in scikit-learn, so that equal scores cannot all be in the top few.
        is_later = np.arange(len(self._labels))[:, None] > batch.actual
        rank = ((batch.scores > own) | ((batch.scores == own) & is_later)).sum(axis=0)
        self._ranks = [sum(self._ranks, tally.summed_by(rank, len(self._labels)))]
        brier = np.maximum(np.einsum("ij,ij->j", batch.scores, batch.scores) - 2 * own + 1, 0)
        w, w2 = tally.weight, tally.weight_squared
        for sums, loss in zip(self._losses, (_LOG_LOSS(own), brier), strict=True):
            sums += [terms.sum() for terms in (w, w * loss, w2, w2 * loss, w2 * loss**2)]

    def counts(self, probabilities: bool, binned: bool) -> ScoreCounts | None:
        if not self._ladders:
            return None
        by_class = {label: self._ladders.pop(at).tally() for at, label in enumerate(self._labels)}
        confidence = self._ladders.pop(_TOP).tally() if self._ladders else None
        log_loss, brier = (LossSums(*sums.tolist()) if probabilities else None for sums in self._losses)
        return ScoreCounts(by_class, probabilities, log_loss, brier, self._ranks[0], confidence, binned)


def class_scores(source: ScoreRows, scores: Scores) -> ScoresFound:
    classes, census, size = source.classes, source.census, len(scores.scoring.numbers)
    rows = source.rows.reading(scores.scoring.numbers).where(scores.scoring.present)
    if rows.frame.implementation.is_spark_like() and census.size * size > MAX_FROM_SPARK:
        raise InputError(
            f"{census.size:,} rows with {size:,} scores each are past the limit of {MAX_FROM_SPARK:,} scores "
            "from Spark. Drop the scores, or write the frame as Parquet and pass its folder."
        )
    columns = sorted(zip(classes.codes(scores.scoring.classes).tolist(), range(size), strict=True))
    labels = [classes.all_labels[code] for code, _ in columns]
    place = np.full(len(classes.all_labels), -1)
    place[[code for code, _ in columns]] = np.arange(size)
    all_groups = source.group_keys()
    groups = {name: key for name, key in all_groups.items() if key.size * size <= MAX_GROUP_TALLIES}
    keys = {f"score {at}": scores.scoring.numbers[number].value for at, (_, number) in enumerate(columns)}
    keys |= {"actual": source.by_actual(place)} | {name: key.cell for name, key in groups.items()}
    batches = rows.batches(keys, census.size)

    # Past the limit, only every so many positives get a rung.
    binned = census.size > score_rows.MAX_EXACT // 3
    most = score_rows.MAX_EXACT // (10 if binned else 1)
    cases = np.bincount(place[classes.of_lines(census.actual)], census.lines, size)
    steps = np.ceil(cases / max(most // size, _LEAST_RUNGS)).astype(np.intp).clip(1, None if binned else 1)
    in_full = [_TOP, *([labels.index(classes.positive)] if classes.positive in labels else [])]
    whole = _Part(labels, steps, dict.fromkeys(in_full, -(-census.size // most)))
    parts = {name: [_Part(labels, steps, {}) for _ in range(key.size)] for name, key in groups.items()}
    for action in (_Part.place_rungs, _Part.add):
        for counted in batches():
            for part, batch in _shared_out(counted, size, whole, groups, parts):
                action(part, batch)

    def counts(part: _Part) -> ScoreCounts | None:
        return part.counts(scores.probabilities, binned)

    found = counts(whole)
    assert found is not None
    by_split = [list(map(counts, parts[name])) if name in parts else [] for name in all_groups]
    return ScoresFound(found, by_split)


def _shared_out(
    counted: Counted, size: int, whole: _Part, groups: dict[str, GroupKey], parts: dict[str, list[_Part]]
) -> Iterator[tuple[_Part, _Batch]]:
    columns, tally = counted
    scores = np.array([columns[f"score {at}"] for at in range(size)], np.float64)
    batch = _Batch(scores, columns["actual"].astype(np.intp), tally)
    yield whole, batch
    for name, key in groups.items():
        for part, cases in zip(parts[name], key.members(columns[name]), strict=True):
            if len(cases):
                yield part, batch[cases]
