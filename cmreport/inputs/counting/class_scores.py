"""Tallies of a score for each class, when there are more than two."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from cmreport.core.counts import Codes, Floats, LossSums, ScoreCounts, Tally
from cmreport.core.metrics import LossMetric, metrics_of
from cmreport.errors import InputError
from cmreport.inputs.counting import score_rows
from cmreport.inputs.counting.census import Mask
from cmreport.inputs.counting.judging import Scores
from cmreport.inputs.counting.ladder import Ladder, Rungs
from cmreport.inputs.counting.rows import Counted
from cmreport.inputs.counting.score_rows import GroupKey, ScoreRows, ScoresFound

MAX_GROUP_TALLIES = 50_000
MAX_FROM_SPARK = 200_000_000
_LEAST_RUNGS = 20_000
_TOP = -1
"""Stands for whichever class has a case's highest score."""
_LOG_LOSS = next(metric.loss for metric in metrics_of(LossMetric) if metric.key == "log_loss")


class _Batch(Struct, frozen=True):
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

    def __init__(self, labels: Sequence[str], cases: Floats, in_full: Sequence[int] = ()) -> None:
        """`in_full` are the classes whose negatives get rungs too, as thresholds and histograms need."""
        self._labels, self._in_full = labels, in_full
        sizes = dict(enumerate(cases.tolist())) | dict.fromkeys(in_full, cases.sum())
        self._rungs = {at: _rungs(size, cases.sum(), len(labels)) for at, size in sizes.items()}
        self._ladders: dict[int, Ladder] = {}
        self._log_loss, self._brier, self._ranks = LossSums(), LossSums(), list[Tally]()

    def place_rungs(self, batch: _Batch) -> None:
        order = np.argsort(batch.actual, kind="stable")
        classes, starts = np.unique(batch.actual[order], return_index=True)
        for at, own in zip(classes.tolist(), np.split(batch.own[order], starts[1:]), strict=True):
            if at not in self._in_full:
                self._rungs[at].add(own)
        for at in self._in_full:
            self._rungs[at].add(self._ranked(batch, at)[0])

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
        self._log_loss, self._brier = (
            self._log_loss.plus(tally, _LOG_LOSS(own)),
            self._brier.plus(tally, brier),
        )

    def counts(self, probabilities: bool) -> ScoreCounts | None:
        if not self._ladders:
            return None
        binned = any(ladder.thinned for at, ladder in self._ladders.items() if at != _TOP)
        by_class = {label: self._ladders.pop(at).tally() for at, label in enumerate(self._labels)}
        confidence = self._ladders.pop(_TOP).tally() if self._ladders else None
        log_loss, brier = (self._log_loss, self._brier) if probabilities else (None, None)
        return ScoreCounts(by_class, probabilities, log_loss, brier, self._ranks[0], confidence, binned)


def _rungs(cases: float, all_cases: float, classes: int) -> Rungs:
    """Three classes are the fewest, so within a third of the limit every case can have its rung."""
    if all_cases <= score_rows.MAX_EXACT // 3:
        return Rungs(1, 0)
    room = score_rows.MAX_EXACT // classes
    return Rungs(math.ceil(cases / max(room // 10, _LEAST_RUNGS)), room)


def class_scores(source: ScoreRows, scores: Scores) -> ScoresFound:
    classes, census, size = source.classes, source.census, len(scores.scoring.numbers)
    summary, rows = scores.scoring.summary, source.rows
    if census.is_all_scored:
        rows = rows.then(lambda frame: summary.with_scores(frame, source.rows.table.decimal_comma))
    else:
        rows = scores.scoring.prepared(rows).where(scores.scoring.present)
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
    keys = {f"score {at}": cell for at, cell in enumerate(summary.scores(rows.frame))}
    keys |= {"actual": source.by_actual(place)} | {name: key.cell for name, key in groups.items()}
    batches = rows.batches(keys, census.size, size + 1 + len(groups))
    order = [number for _, number in columns]

    cases = np.bincount(place[classes.of_lines(census.actual)], census.lines, size).astype(np.float64)
    whole = _Part(
        labels, cases, [_TOP, *(at for at, label in enumerate(labels) if label == classes.positive)]
    )
    parts = {name: [_Part(labels, cases) for _ in range(key.size)] for name, key in groups.items()}
    for action in (_Part.place_rungs, _Part.add):
        for counted in batches():
            for part, batch in _shared_out(counted, order, whole, groups, parts):
                action(part, batch)

    found = whole.counts(scores.probabilities)
    assert found is not None
    by_split = [[part.counts(scores.probabilities) for part in parts.get(name, ())] for name in all_groups]
    return ScoresFound(found, by_split)


def _shared_out(
    counted: Counted,
    order: list[int],
    whole: _Part,
    groups: dict[str, GroupKey],
    parts: dict[str, list[_Part]],
) -> Iterator[tuple[_Part, _Batch]]:
    columns, tally = counted
    if "score 1" in columns:
        scores = np.array([columns[f"score {at}"] for at in order], np.float64)
    else:  # they came as one list
        scores = np.concatenate(columns["score 0"].tolist()).reshape(-1, len(order)).T[order]
    batch = _Batch(scores, columns["actual"].astype(np.intp), tally)
    yield whole, batch
    for name, key in groups.items():
        for part, cases in zip(parts[name], key.members(columns[name]), strict=True):
            if len(cases):
                yield part, batch[cases]
