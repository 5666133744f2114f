"""Where to set the threshold: the trade of misses against false alarms, and a suggestion."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from cmreport.card.blocks import Block, Cell, Figure, Paragraph, Section, Slider, SliderStop, Table
from cmreport.card.narrator import Narrator
from cmreport.card.outcomes import ERRORS, outcome_grid
from cmreport.card.plots import Axis, Guide, LinePlot, Series, Tint
from cmreport.card.sections.notices import scored_rows_only
from cmreport.core.metrics import rates_of
from cmreport.core.results import OperatingPoint, Outcomes, Suggestion
from cmreport.core.thresholds import outcomes_at_prevalence
from cmreport.text.spans import Text, joined
from cmreport.text.wording import Value

PER = 1000


def threshold(narrator: Narrator) -> Section | None:
    evaluation, say, positive = narrator.evaluation, narrator.say, narrator.positive
    if not evaluation.scores or not evaluation.scores.points or positive is None:
        return None
    points, suggestion = evaluation.scores.points, evaluation.scores.suggestion
    label = narrator.name(positive.label)
    suggested = suggestion.point.threshold if suggestion and suggestion.point else None
    blocks: list[Block] = [Paragraph(joined([say("threshold.intro", label=label), _in_use(narrator)]))]
    if mix := evaluation.scores.prevalence:
        blocks.append(
            Paragraph(say("threshold.mix", label=label, in_use=narrator.numbers.exact_percent(mix)))
        )
    blocks += scored_rows_only(narrator)
    now = outcomes_at_prevalence(evaluation.scores.scored_outcomes or positive.outcomes, mix)
    if suggestion:
        blocks.append(Paragraph(_suggestion(narrator, suggestion, now)))
    if (in_use := evaluation.use.prevalence) and in_use != mix:
        other = say("threshold.other_mix", label=label, in_use=narrator.numbers.exact_percent(in_use))
        blocks.append(Paragraph(other, "note"))
    if len(points) > 1:
        blocks.append(_slider(narrator, points, label))
    blocks.append(_trade_off(narrator, points, suggested, now))
    return Section("threshold", say("threshold.title"), tuple(blocks))


def _per_thousand(outcomes: Outcomes, outcome: str) -> float:
    amount: float = getattr(outcomes, outcome) * PER / outcomes.total
    return round(amount) if 10 <= amount < PER - 1 else float(f"{amount:.{2 if amount < 10 else 6}g}")


def _errors(outcomes: Outcomes) -> dict[str, Value]:
    return {"misses": _per_thousand(outcomes, "fn"), "false_alarms": _per_thousand(outcomes, "fp")}


def _in_use(narrator: Narrator) -> Text:
    cut = narrator.evaluation.threshold
    if cut is None:
        return narrator.say("threshold.unknown")
    key = "applied" if narrator.evaluation.source.decided_by == "threshold" else "inferred"
    return narrator.say(f"threshold.{key}", threshold=narrator.numbers.exact(cut))


def _suggestion(narrator: Narrator, suggestion: Suggestion, now: Outcomes) -> Text:
    say, numbers, use = narrator.say, narrator.numbers, narrator.evaluation.use
    goal, point = f"threshold.goal.{suggestion.goal}", suggestion.point
    target = numbers.exact_percent(use.target_recall or use.target_precision or 0)
    if point is None or suggestion.value is None:
        return say("threshold.out_of_reach", target=target)

    def figure(value: float) -> Text:
        return numbers.amount(value * PER) if suggestion.goal == "cost" else numbers.percent(value)

    sentences = [
        say(
            f"{goal}.best",
            threshold=numbers.exact(point.threshold),
            value=figure(suggestion.value),
            target=target,
        )
    ]
    if point.threshold == narrator.evaluation.threshold:
        return joined([*sentences, say("threshold.already_best")])
    if suggestion.goal.startswith("target") and not now.tp + now.fp:
        sentences.append(say("threshold.flags_nothing"))
    elif suggestion.current is not None:
        rates = {key: narrator.value(key, rate) for key, rate in rates_of(now).items()}
        sentences.append(say(f"{goal}.current", value=figure(suggestion.current), **rates))
    if suggestion.cross_fitted is None or (tried := suggestion.cross_fitted_outcomes) is None:
        return joined([*sentences, say("threshold.flatters_unmeasured")])
    fairer = say(
        f"{goal}.cross_fitted",
        value=figure(suggestion.cross_fitted),
        recall=narrator.share(tried.tp, tried.positives),
        precision=narrator.share(tried.tp, tried.tp + tried.fp),
    )
    return joined(
        [
            *sentences,
            say("threshold.flatters"),
            fairer,
            say("threshold.no_gain") if _gains_nothing(suggestion) else Text(),
        ]
    )


def _gains_nothing(suggestion: Suggestion) -> bool:
    """A target is worth moving for even at a loss, so only costs and F1 can be judged so."""
    if suggestion.cross_fitted is None or suggestion.current is None:
        return False
    gain = suggestion.cross_fitted - suggestion.current
    return {"cost": gain >= 0, "f1": gain <= 0}.get(suggestion.goal, False)


def _trade_off(
    narrator: Narrator, points: Sequence[OperatingPoint], suggested: float | None, now: Outcomes
) -> Figure:
    say, numbers, current = narrator.say, narrator.numbers, narrator.evaluation.threshold
    marks = {
        cut: say(f"threshold.mark.{mark}")
        for cut, mark in ((suggested, "suggested"), (current, "both" if current == suggested else "current"))
        if cut is not None
    }
    rows = tuple(
        (
            Cell(numbers.exact(point.threshold), flag=marks.get(point.threshold)),
            *(narrator.amount_cell(_per_thousand(point.outcomes, outcome)) for outcome in ERRORS),
            Cell(narrator.value("recall", point.recall)),
            Cell(narrator.value("precision", point.precision)),
        )
        for point in points
        if point.in_table or point.threshold in marks
    )
    columns = (
        say("column.threshold"),
        say("threshold.misses"),
        say("threshold.false_alarms"),
        *map(narrator.metric_name, ("recall", "precision")),
    )
    caption = joined([say("threshold.now", **_errors(now)), say("threshold.caption")])
    table = Table(say("threshold.table"), columns, rows)
    plot = _errors_plot(narrator, points, marks)
    return Figure("threshold", say("threshold.figure"), caption, plot, table, table_is_open=True)


def _errors_plot(
    narrator: Narrator, points: Sequence[OperatingPoint], marks: Mapping[float, Text]
) -> LinePlot:
    points = _in_view(points, marks)
    say, cuts = narrator.say, [point.threshold for point in points]
    misses, false_alarms = ([_per_thousand(point.outcomes, error) for point in points] for error in ERRORS)
    # At one end the commoner class is all wrong, which would flatten the part that anyone would choose from.
    at_marks = [2 * max(pair) for cut, *pair in zip(cuts, misses, false_alarms, strict=True) if cut in marks]
    smaller, larger = sorted([max(misses), max(false_alarms)])
    ceiling = min(larger, max([1.5 * smaller, *at_marks]) or larger)
    return LinePlot(
        Axis(say("column.threshold"), cuts[0], cuts[-1], "number"),
        Axis(say("threshold.per_thousand"), 0, ceiling, "number"),
        (
            Series(say("threshold.misses"), *_under(ceiling, cuts, misses), "bad"),
            Series(say("threshold.false_alarms"), *_under(ceiling, cuts, false_alarms), "good"),
        ),
        guides=tuple(Guide(cut, mark) for cut, mark in sorted(marks.items()) if cut in cuts),
    )


def _in_view(points: Sequence[OperatingPoint], marks: Mapping[float, Text]) -> Sequence[OperatingPoint]:
    """A marked threshold far from every score would squeeze the curves into a line."""
    cuts = [point.threshold for point in points if point.threshold not in marks]
    if len(cuts) < 2:
        return points
    reach = 2 * (cuts[-1] - cuts[0])
    return [point for point in points if cuts[0] - reach <= point.threshold <= cuts[-1] + reach]


def _under(
    ceiling: float, xs: Sequence[float], ys: Sequence[float]
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """A curve that only rises or only falls, up to where it leaves the chart."""
    points = list(zip(xs, ys, strict=True))
    crossings = [
        (x0 + (x1 - x0) * (ceiling - y0) / (y1 - y0), ceiling)
        for (x0, y0), (x1, y1) in pairwise(points)
        if min(y0, y1) < ceiling < max(y0, y1)
    ]
    kept = sorted([*crossings, *((x, y) for x, y in points if y <= ceiling)])
    return tuple(x for x, _ in kept), tuple(y for _, y in kept)


def _slider(narrator: Narrator, points: Sequence[OperatingPoint], label: Text) -> Slider:
    say, numbers, grid = narrator.say, narrator.numbers, outcome_grid(narrator.evaluation)
    stops = tuple(
        SliderStop(
            numbers.exact(point.threshold),
            tuple(numbers.amount(_per_thousand(point.outcomes, outcome)) for row in grid for outcome in row),
            say("threshold.slider.sentence", **_errors(point.outcomes)),
        )
        for point in points
    )
    cuts = [point.threshold for point in points]
    start = cuts.index(current) if (current := narrator.evaluation.threshold) in cuts else len(cuts) // 2
    sides = [label if "tp" in row else say("threshold.slider.not", label=label) for row in grid]
    amounts = iter(stops[start].cells)
    rows = tuple(
        (
            Cell(side),
            *(
                Cell(
                    next(amounts),
                    say(f"outcome.{outcome}.plain"),
                    Tint("bad" if outcome in ERRORS else "good", 2),
                )
                for outcome in row
            ),
        )
        for side, row in zip(sides, grid, strict=True)
    )
    table = Table(
        say("threshold.per_thousand"),
        (Text(), *sides),
        rows,
        axes=(say("matrix.actual"), say("matrix.predicted")),
    )
    return Slider(say("threshold.slider.label"), table, stops, start)
