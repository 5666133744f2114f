"""Scores reduced to what can be drawn: thinned curves, a histogram and calibration bins."""

from __future__ import annotations

import numpy as np

from cmreport.core.counts import Codes, Floats, Tally, inner
from cmreport.core.intervals import Shares, steady
from cmreport.core.results import CalibrationBin, ClassCurves, Curve, Histogram
from cmreport.core.round_numbers import round_grid
from cmreport.core.sweep import Sweep

MOST_POINTS = 100
UNSEEN_ERROR = 0.001
# A bin's mean over fewer rows says little about the model and much about those rows.
FEWEST_IN_BIN = 5


def _thinned(x: Floats, y: Floats) -> Curve:
    """Douglas–Peucker: keep adding the point farthest from the line drawn so far."""

    def farthest(start: int, end: int) -> tuple[float, int, int, int]:
        dx, dy = x[end] - x[start], y[end] - y[start]
        px, py = x[start:end] - x[start], y[start:end] - y[start]
        along = np.clip((px * dx + py * dy) / (dx * dx + dy * dy or 1), 0, 1)
        distance = np.hypot(px - along * dx, py - along * dy)
        return float(distance.max()), start + int(distance.argmax()), start, end

    kept, segments = [0, len(x) - 1], [farthest(0, len(x) - 1)]
    while len(kept) < MOST_POINTS and (worst := max(segments))[0] > UNSEEN_ERROR:
        _, point, start, end = worst
        segments.remove(worst)
        segments += farthest(start, point), farthest(point, end)
        kept.append(point)
    kept.sort()
    return Curve(tuple(x[kept].round(4).tolist()), tuple(y[kept].round(4).tolist()))


def class_curves(label: str, sweep: Sweep) -> ClassCurves:
    cuts = sweep.spread_cuts(4000)
    tp, fp = sweep.tp[cuts], sweep.fp[cuts]
    recall, flags_some = tp / sweep.positives, tp + fp > 0
    precision = tp[flags_some] / (tp + fp)[flags_some]
    return ClassCurves(
        label,
        roc=_thinned(fp / sweep.negatives, recall),
        precision_recall=_thinned(np.append(0, recall[flags_some]), np.append(precision[0], precision)),
    )


def _bin_cuts(sweep: Sweep, edges: list[float]) -> Codes:
    """Falling cuts, one for each rising edge. The outer bins take in whatever lies beyond them."""
    return np.concatenate([[len(sweep.tally.score)], sweep.cuts(edges[1:-1]), [0]])


def _between(tally: Tally, cuts: Codes) -> Tally:
    bins = list(map(slice, cuts[1:], cuts[:-1]))
    return tally.map(lambda amounts: np.array([amounts[scores].sum() for scores in bins]))


def histogram(sweep: Sweep, probabilities: bool) -> Histogram:
    edges = round_grid(*sweep.shown_range(probabilities), 20)
    cuts = _bin_cuts(sweep, edges)
    positive, negative = (
        _between(side, cuts).weight for side in (sweep.tally.positive, sweep.tally.negative)
    )
    return Histogram(tuple(edges), tuple(steady(positive).tolist()), tuple(steady(negative).tolist()))


def _filled_edges(sweep: Sweep) -> list[float]:
    """Tenths, with sparse bins joined to a neighbour and empty ends left off."""
    edges = round_grid(0, 1, 10)
    cuts = _bin_cuts(sweep, edges)
    bins = _between(sweep.tally.positive, cuts) + _between(sweep.tally.negative, cuts)
    filled = np.flatnonzero(bins.weight).tolist()
    rows = bins.rows * (bins.weight > 0)
    kept, gathered = [edges[filled[0]]], 0.0
    for index in filled[:-1]:
        gathered += rows[index]
        if min(gathered, rows[index + 1 :].sum()) >= FEWEST_IN_BIN:
            kept.append(edges[index + 1])
            gathered = 0.0
    return [*kept, edges[filled[-1] + 1]]


def calibration(sweep: Sweep) -> tuple[tuple[CalibrationBin, ...], float]:
    """The bins, and the mean gap between predicted and observed."""
    tally, edges = sweep.tally, _filled_edges(sweep)
    cuts = _bin_cuts(sweep, edges)
    positive, negative = _between(tally.positive, cuts), _between(tally.negative, cuts)
    whole = positive + negative
    observed = Shares.of(positive, negative, sweep.units if sweep.has_both_classes else ())
    score_sums = [
        sum(inner(side.weight[scores], tally.score[scores]) for side in (tally.positive, tally.negative))
        for scores in map(slice, cuts[1:], cuts[:-1])
    ]
    predicted = np.clip(score_sums / whole.weight, 0, 1)
    bins = map(
        CalibrationBin,
        edges[:-1],
        edges[1:],
        whole.rows.astype(np.int64).tolist(),
        predicted.round(6).tolist(),
        Shares(observed.value.round(12), observed.size).estimates("no_scores"),
    )
    return tuple(bins), round(float(np.average(abs(predicted - observed.value), weights=whole.weight)), 9)
