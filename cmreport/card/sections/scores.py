"""How well the scores rank cases, and whether they can be taken at face value."""

from itertools import pairwise

from cmreport.card.blocks import Block, Cell, Figure, Fold, Gallery, KeyNumbers, Paragraph, Section, Table
from cmreport.card.explanations import Explainer
from cmreport.card.narrator import Narrator
from cmreport.card.plots import Axis, Bars, Dot, Guide, HistogramPlot, LinePlot, Series, Tone
from cmreport.card.sections.notices import scored_rows_only
from cmreport.core.metrics import METRICS, rates_of
from cmreport.core.results import Curve, Histogram, Scores
from cmreport.text.spans import Text, joined

TONES: tuple[Tone, ...] = ("good", "bad", "neutral")
POINTS_IN_TABLE = 8
MOST_TILES = 4
LEAST_DISAGREEMENT = 0.005


def scores(narrator: Narrator) -> Section | None:
    evaluation, say = narrator.evaluation, narrator.say
    found = evaluation.scores
    if found is None:
        return None
    keys = [key for key, metric in METRICS.items() if metric.scope == "scores" and key in evaluation.metrics]
    figures = [*_curves(narrator, found)]
    if found.histogram:
        figures.append(_distribution(narrator, found.histogram))
    if found.calibration:
        figures.append(_calibration(narrator, found))
    explainer = Explainer(narrator)
    label = _label(narrator)
    unlike = Text() if found.probabilities else say("scores.not_probabilities")
    blocks: tuple[Block, ...] = (
        Paragraph(
            joined(
                [
                    say(f"scores.intro.{_kind(narrator)}", label=label),
                    unlike,
                    _top_class_disagrees(narrator, found),
                ]
            )
        ),
        *scored_rows_only(narrator),
        KeyNumbers(tuple(map(explainer.key_number, keys[:MOST_TILES]))),
        Gallery(tuple(figures)),
        Fold(say("scores.explained"), tuple(map(explainer.explanation, keys))),
    )
    return Section("scores", say("scores.title"), blocks)


def _kind(narrator: Narrator) -> str:
    return "many" if narrator.evaluation.scored_label is None else "two"


def _label(narrator: Narrator) -> Text:
    label = narrator.evaluation.scored_label
    return Text() if label is None else narrator.name(label)


def _top_class_disagrees(narrator: Narrator, found: Scores) -> Text:
    """Given predictions need not follow the highest score, which the charts and top-k accuracy go by."""
    if _kind(narrator) == "two" or not found.histogram or narrator.notice("scores_missing"):
        return Text()
    right, accuracy = sum(found.histogram.positive) / narrator.total, narrator.correct / narrator.total
    if abs(right - accuracy) < LEAST_DISAGREEMENT:
        return Text()
    return narrator.say(
        "scores.not_top_class", top=narrator.share(right, 1), accuracy=narrator.share(accuracy, 1)
    )


def _curves(narrator: Narrator, found: Scores) -> list[Figure]:
    curves = found.curves[: len(TONES)]
    if not curves:
        return []
    say, kind = narrator.say, _kind(narrator)
    by_label = {result.label: result for result in narrator.evaluation.classes}
    first = by_label[curves[0].label]
    four, auc = (
        found.scored_outcomes or first.outcomes,
        (narrator.evaluation.metrics | first.metrics)["roc_auc"].value,
    )
    prevalence, rates = four.positives / four.total, rates_of(four)
    values = {
        "label": narrator.name(first.label),
        "auc": narrator.value("roc_auc", auc),
        "auc_share": narrator.value("recall", auc),
        "recall": narrator.value("recall", rates["recall"]),
        "precision": narrator.value("precision", rates["precision"]),
        "prevalence": narrator.share(prevalence, 1),
    }

    is_a_choice = kind == "many" and len(curves) < len(narrator.evaluation.labels)
    chosen = (
        say("scores.roc.hardest_too" if first is narrator.positive else "scores.roc.hardest")
        if is_a_choice
        else Text()
    )

    def figure(key: str, x_key: str, y_key: str, guess: tuple[float, float]) -> Figure:
        named = [(narrator.name(curve.label), getattr(curve, key)) for curve in curves]
        series = [
            Series(name if kind == "many" else Text(), curve.x, curve.y, tone)
            for (name, curve), tone in zip(named, TONES, strict=False)
        ]
        if kind == "two" or key == "roc":
            series.append(Series(say("chart.guessing"), (0, 1), guess, "neutral", dashed=True))
        x, y = rates[x_key], rates[y_key]
        marked = kind == "two" and x is not None and y is not None
        dots = (Dot(x or 0.0, y or 0.0, label=_now(narrator)),) if marked else ()
        unflagged = kind == "many" and y is None
        caption = joined(
            [
                chosen if key == "roc" else Text(),
                say(
                    "scores.precision_recall.many_unflagged" if unflagged else f"scores.{key}.{kind}",
                    **values,
                ),
                say(f"scores.{key}.dot", **values) if marked else Text(),
            ]
        )
        plot = LinePlot(Axis(say(f"scores.{key}.x")), Axis(say(f"scores.{key}.y")), tuple(series), dots)
        title = say(f"scores.{key}.title")
        columns = (say("column.class"), narrator.metric_name(x_key), narrator.metric_name(y_key))
        rows = tuple(row for name, curve in named for row in _sampled(narrator, name, curve))
        return Figure(key, title, caption, plot, Table(title, columns, rows))

    return [
        figure("roc", "fpr", "recall", (0, 1)),
        figure("precision_recall", "recall", "precision", (prevalence, prevalence)),
    ]


def _now(narrator: Narrator) -> Text:
    threshold = narrator.evaluation.threshold
    if threshold is None:
        return narrator.say("chart.now")
    return narrator.say("chart.threshold", threshold=narrator.numbers.exact(threshold))


def _sampled(narrator: Narrator, name: Text, curve: Curve) -> list[tuple[Cell, ...]]:
    last = len(curve.x) - 1
    positions = sorted({round(step * last / POINTS_IN_TABLE) for step in range(POINTS_IN_TABLE + 1)})
    percent = narrator.numbers.percent
    return [
        (Cell(name), Cell(percent(curve.x[at])), Cell(percent(curve.y[at]))) for at in positions if last >= 0
    ]


def _distribution(narrator: Narrator, histogram: Histogram) -> Figure:
    evaluation, say, numbers = narrator.evaluation, narrator.say, narrator.numbers
    kind, edges = _kind(narrator), histogram.edges
    label = _label(narrator)
    totals = sum(histogram.positive) or 1.0, sum(histogram.negative) or 1.0
    up = Bars(say(f"scores.spread.{kind}.up", label=label), tuple(x / totals[0] for x in histogram.positive))
    down = Bars(
        say(f"scores.spread.{kind}.down", label=label),
        tuple(x / totals[1] for x in histogram.negative),
        "neutral",
    )
    threshold = evaluation.threshold
    in_view = threshold is not None and edges[0] <= threshold <= edges[-1]
    guides = (Guide(threshold or 0.0, _now(narrator)),) if in_view else ()
    x = Axis(say(f"scores.spread.{kind}.x"), edges[0], edges[-1], "number")
    y = Axis(say("scores.spread.y"), -max(down.heights), max(up.heights), "mirrored")
    ranges = [
        say("estimate.from_to", low=numbers.exact(low), high=numbers.exact(high))
        for low, high in pairwise(edges)
    ]
    title = say("scores.spread.title")
    rows = tuple(
        (Cell(scores), narrator.amount_cell(positive), narrator.amount_cell(negative))
        for scores, positive, negative in zip(ranges, histogram.positive, histogram.negative, strict=True)
    )
    has_both = any(up.heights) and any(down.heights)
    peaks = [
        say(
            f"scores.spread.{kind}.{side}_peak",
            label=label,
            range=ranges[bars.heights.index(max(bars.heights))],
        )
        for side, bars in (("up", up), ("down", down))
        if any(bars.heights) and (bars.heights.count(max(bars.heights)) == 1 or not has_both)
    ]
    caption = joined([*peaks, say(f"scores.spread.{kind}.caption") if has_both else Text()])
    plot = HistogramPlot(x, y, edges, up, down, guides)
    return Figure(
        "score_distribution", title, caption, plot, Table(title, (x.title, up.name, down.name), rows)
    )


def _calibration(narrator: Narrator, found: Scores) -> Figure:
    say, percent = narrator.say, narrator.numbers.percent
    kind = _kind(narrator)
    label = _label(narrator)
    dots = tuple(
        Dot(part.predicted, part.observed.value or 0.0, part.observed.low, part.observed.high)
        for part in found.calibration
    )
    # The bin whose interval lies farthest from its promise; none does if the scores can be believed.
    miss, worst = max(
        ((max((dot.low or 0.0) - dot.x, dot.x - (dot.high or 1.0)), dot) for dot in dots),
        key=lambda pair: pair[0],
    )
    finding = say(
        f"scores.calibration.{kind}.off" if miss > 0 else "scores.calibration.consistent",
        label=label,
        predicted=percent(worst.x),
        observed=percent(worst.y),
    )
    title, promised = say("scores.calibration.title"), say("scores.calibration.x")
    observed = say(f"scores.calibration.{kind}.y", label=label)
    ideal = Series(say("scores.calibration.ideal"), (0, 1), (0, 1), "neutral", dashed=True)
    rows = tuple(
        (
            Cell(percent(part.predicted)),
            narrator.amount_cell(part.rows),
            narrator.cell("precision", part.observed),
        )
        for part in found.calibration
    )
    return Figure(
        "calibration",
        title,
        joined([say("scores.calibration.caption"), finding]),
        LinePlot(Axis(promised), Axis(observed), (ideal,), dots),
        Table(title, (promised, say("column.rows"), observed), rows),
    )
