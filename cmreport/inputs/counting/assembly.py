"""Censuses and score tallies, put together as the counts of the whole and of each group."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from msgspec.structs import replace

from cmreport.core.counts import Cells, Codes, Counts, Grouping, Pairs, ScoreCounts, Tally
from cmreport.core.results import PairedBy
from cmreport.inputs.counting.census import Census
from cmreport.inputs.counting.class_scores import class_scores
from cmreport.inputs.counting.classes import Classes
from cmreport.inputs.counting.groups import Split, members
from cmreport.inputs.counting.judging import Judgement
from cmreport.inputs.counting.one_score import joint_scores, one_score
from cmreport.inputs.counting.score_rows import ScoreRows, ScoresFound


def assemble(source: ScoreRows, judgements: Sequence[Judgement], by: PairedBy | None) -> Counts:
    codes, tally = _codes(source.census, judgements), source.census.tally
    whole = _counts(codes, tally, source.classes, by)
    candidate, baseline = judgements[0], judgements[-1]
    found = None
    if whole.pairs and baseline.scores:
        joint = joint_scores(source, candidate.scores, baseline.scores) if candidate.scores else None
        if joint and candidate.scores:  # both models' own tallies follow from it, without another pass
            old = baseline.scores.counts(source.classes, joint.baseline.tally)
            if not source.splits:
                new = candidate.scores.counts(source.classes, joint.candidate.tally)
                found = ScoresFound(new)
        else:
            old = _scores(replace(source, splits=()), baseline).whole
        whole = replace(whole, pairs=replace(whole.pairs, baseline_scores=old, joint_scores=joint))
    if found is None and candidate.scores:
        found = _scores(source, candidate)
    groupings = (
        _grouping(split, found.by_split[at] if found else (), judgements, by)
        for at, split in enumerate(source.splits)
    )
    scores, scored = found.whole if found else None, source.census.answers[0].scored
    if scores and not scored.all():
        scores = replace(scores, cells=Cells.of(codes[0, scored], codes[1, scored], tally[scored]))
    return replace(whole, scores=scores, groupings=tuple(groupings))


def _grouping(
    split: Split, scores: Sequence[ScoreCounts | None], judgements: Sequence[Judgement], by: PairedBy | None
) -> Grouping:
    codes, tally = _codes(split.census, judgements), split.census.tally
    groups = {
        name: _counts(codes[:, lines], tally[lines], judgements[0].classes, by, own)
        for name, lines, own in zip_longest(split.names, members(split.of_lines, len(split.names)), scores)
    }
    return Grouping(split.column, groups, split.ordered, split.pooled)


def _scores(source: ScoreRows, judgement: Judgement) -> ScoresFound:
    assert judgement.scores is not None
    if judgement.scores.scoring.form == "per_class":
        return class_scores(source, judgement.scores)
    return one_score(source, judgement.scores, judgement.threshold)


def _codes(census: Census, judgements: Sequence[Judgement]) -> Codes:
    """A row each for the actual class, the candidate's, and any baseline's."""
    predicted = (each.predicted(answers) for each, answers in zip(judgements, census.answers, strict=True))
    return np.array([judgements[0].classes.of_lines(census.actual), *predicted])


def _counts(
    codes: Codes, tally: Tally, classes: Classes, by: PairedBy | None, scores: ScoreCounts | None = None
) -> Counts:
    pairs = None
    if by is not None:
        shape = (len(classes.all_labels),) * 3
        cells, cell = np.unique(np.ravel_multi_index(tuple(codes), shape), return_inverse=True)
        summed = tally.summed_by(cell, len(cells))
        filled = summed.rows > 0
        actual, candidate, baseline = np.unravel_index(cells[filled], shape)
        pairs = Pairs(by, classes.all_labels, actual, baseline, candidate, summed[filled])
    return Counts(classes.labels, Cells.of(codes[0], codes[1], tally), tally.weighted, scores, pairs)
