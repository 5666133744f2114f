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
        pairs = _with_scores(whole.pairs, replace(source, splits=()), candidate, baseline)
        whole = replace(whole, pairs=pairs)
        if candidate.scores and pairs.joint_scores and not (pairs.candidate_scores or source.splits):
            found = ScoresFound(candidate.scores.counts(source.classes, pairs.joint_scores.candidate.tally))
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


def _with_scores(pairs: Pairs, source: ScoreRows, candidate: Judgement, baseline: Judgement) -> Pairs:
    """Scores are compared on the rows that have both: the others may well be harder or easier."""
    new, old, census = candidate.scores, baseline.scores, source.census
    if not (new and old):
        return replace(pairs, baseline_scores=_scores(source, baseline).whole)
    if (new.scoring.form == "per_class") != (old.scoring.form == "per_class"):
        return pairs  # the metrics of one score are not those of a score for each class
    own = census.answers[0].scored
    both = own & census.answers[-1].scored
    if not both.all():
        pairs = replace(pairs, scored_rows=int(census.tally.rows[both].sum()))
        if not pairs.scored_rows:
            return pairs
        rows = old.scoring.prepared(new.scoring.prepared(source.rows))
        source = replace(
            source, rows=rows.where(new.scoring.present & old.scoring.present), census=census[both]
        )
    joint = joint_scores(source, new, old)
    before = old.counts(source.classes, joint.baseline.tally) if joint else _scores(source, baseline).whole
    pairs = replace(pairs, baseline_scores=before, joint_scores=joint)
    if (own == both).all():
        return pairs
    after = new.counts(source.classes, joint.candidate.tally) if joint else _scores(source, candidate).whole
    return replace(pairs, candidate_scores=after)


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
