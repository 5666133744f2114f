"""Tallies of the one score that a model gives each case when there are two classes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cmreport.core.counts import Codes, JointScores, ScoreCounts, ScoreTally, Tally
from cmreport.core.sorting import falling
from cmreport.inputs.counting import score_rows
from cmreport.inputs.counting.census import Census
from cmreport.inputs.counting.groups import members
from cmreport.inputs.counting.judging import Scores
from cmreport.inputs.counting.many_scores import ManyScores
from cmreport.inputs.counting.rows import Counted
from cmreport.inputs.counting.score_rows import LoneScore, ScoreRows, ScoresFound


def one_score(source: ScoreRows, scores: Scores, threshold: float | None) -> ScoresFound:
    census = source.census
    if census.size > score_rows.MAX_EXACT:
        return ManyScores(LoneScore(source, scores)).found(threshold)
    if census.answers[0].kept is None or scores.converted:
        return _read_again(LoneScore(source, scores))
    (whole,) = _kept(source, scores, census, [np.arange(len(census.lines))])
    groups = [
        _kept(source, scores, each.census, members(each.of_lines, len(each.names))) for each in source.splits
    ]
    return ScoresFound(whole, groups)


def _kept(source: ScoreRows, scores: Scores, census: Census, parts: Sequence[Codes]) -> list[ScoreCounts]:
    """The tallies of parts of a census, from the scores that it kept."""
    kept, scored = census.answers[0].kept, census.answers[0].scored
    assert kept is not None
    is_positive = source.classes.of_lines(census.actual) == scores.label
    found = []
    for lines in parts:
        sides = (lines[scored[lines] & (is_positive[lines] == side)] for side in (True, False))
        score, positive = falling(*(kept[side].tolist() for side in sides))
        found.append(scores.counts(source.classes, ScoreTally.of(score, positive, Tally.of_ones(len(score)))))
    return found


def _read_again(lone: LoneScore) -> ScoresFound:
    groups = lone.source.group_keys()
    points = lone.rows.points(lone.keys | {name: key.cell for name, key in groups.items()})
    points = _falling(points, [*lone.keys, *groups]) if groups else points
    return ScoresFound(
        lone.counts(points), [lone.by_group(points, name, key) for name, key in groups.items()]
    )


def _falling(points: Counted, names: Sequence[str]) -> Counted:
    """Sorted once here, the scores need no sorting for each group."""
    columns, tally = points
    order = np.argsort(columns["score"])[::-1]
    return Counted({name: columns.pop(name)[order] for name in names}, tally[order])


def joint_scores(source: ScoreRows, candidate: Scores, baseline: Scores) -> JointScores | None:
    """Of rows that have both scores. None unless those are of the same class, and the rows few enough."""
    if candidate.label < 0 or candidate.label != baseline.label or source.census.size > score_rows.MAX_EXACT:
        return None
    rows = baseline.scoring.prepared(candidate.scoring.prepared(source.rows))
    keys = {"positive": source.is_actually(candidate.label), "old": baseline.score, "new": candidate.score}
    columns, tally = rows.points(keys)
    return JointScores.of(columns["positive"].astype(np.bool_), columns["old"], columns["new"], tally)
