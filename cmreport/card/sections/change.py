"""The change from the baseline."""

from collections.abc import Sequence

from cmreport.card.blocks import Block, Cell, Figure, Paragraph, Section, Table
from cmreport.card.emphasis import key_metrics
from cmreport.card.grids import classes_involved, grid_figure, tint
from cmreport.card.intervals import interval_plot, interval_rows
from cmreport.card.narrator import Narrator
from cmreport.card.plots import GridCell, Guide, Tone
from cmreport.card.sections.change_verdict import baseline_name, cost_figures
from cmreport.card.sections.threshold import PER
from cmreport.core.intervals import figures_of
from cmreport.core.results import Change, Comparison, CostChange, Estimate, Shift
from cmreport.text.spans import Text, joined

FURTHER_METRICS = ("balanced_accuracy", "mcc", "roc_auc", "average_precision", "log_loss", "brier")
TONES: dict[Change, Tone] = {"better": "good", "worse": "bad", "too_close": "neutral", "identical": "neutral"}
MOST_CLASSES_IN_GRID, MOST_SHIFTS = 10, 5


def change(narrator: Narrator) -> Section | None:
    comparison, say = narrator.evaluation.comparison, narrator.say
    if comparison is None:
        return None
    blocks: list[Block] = [Paragraph(_pairing(narrator, comparison))]
    if comparison.scored_rows is not None:
        blocks.append(Paragraph(say("change.scored_rows", count=comparison.scored_rows)))
    if comparison.verdict != "identical" or any(x.value for x in comparison.differences.values()):
        blocks.append(_differences(narrator, comparison))
    if not narrator.brief and comparison.verdict != "identical":
        blocks += _moved_cells(narrator, comparison)
        blocks += _shifts(narrator, comparison, "classes", comparison.classes)
        blocks += _shifts(narrator, comparison, "groups", comparison.groups)
        if any(map(_looks_clear_alone, (*comparison.classes, *comparison.groups))):
            blocks.append(Paragraph(say("change.many_checked"), "note"))
    return Section("change", say("change.title"), tuple(blocks))


def _cost_row(narrator: Narrator, cost: CostChange, verdict: Change) -> tuple[Cell, ...]:
    change, low, high = (
        narrator.numbers.signed_amount(x * PER) for x in figures_of(cost.difference) or (0, 0, 0)
    )
    return (
        *map(Cell, cost_figures(narrator, cost).values()),
        Cell(change, narrator.say("estimate.from_to", low=low, high=high)),
        _verdict_cell(narrator, verdict),
    )


def _verdict_cell(narrator: Narrator, verdict: Change) -> Cell:
    shade = {"better": tint("good", 0.3), "worse": tint("bad", 0.3)}.get(verdict)
    return Cell(narrator.say(f"change.word.{verdict}"), tint=shade)


def _both_names(narrator: Narrator, comparison: Comparison) -> tuple[Text, Text]:
    model = narrator.evaluation.model
    baseline, candidate = baseline_name(narrator, comparison), narrator.model_name(model.name, model.version)
    if not candidate or candidate == baseline:
        candidate = narrator.say("change.candidate")
    return baseline, candidate


def _pairing(narrator: Narrator, comparison: Comparison) -> Text:
    say = narrator.say
    if comparison.fixed is None or comparison.broken is None:
        return say("change.unpaired", baseline_rows=comparison.baseline_n, rows=narrator.evaluation.n)
    sentences = [
        say(f"change.paired.{comparison.paired_by}", rows=narrator.evaluation.n),
        say("change.fixed_and_broken", fixed=comparison.fixed, broken=comparison.broken),
    ]
    if comparison.mcnemar_p is not None and comparison.fixed + comparison.broken:
        is_clear = comparison.changes.get("accuracy") in ("better", "worse")
        split = "unclear" if comparison.mcnemar_p > 0.05 else "clear" if is_clear else "borderline"
        sentences.append(say(f"change.mcnemar.{split}", p=narrator.numbers.probability(comparison.mcnemar_p)))
    return joined(sentences)


def _difference_cells(
    narrator: Narrator, key: str, difference: Estimate, verdict: Change
) -> tuple[Cell, Cell]:
    if difference.value is None:
        reason = narrator.say(f"reason.{difference.reason}.short") if difference.reason else Text()
        return Cell(narrator.value(key, None), reason), Cell(narrator.say("change.word.undefined"))
    return (
        Cell(narrator.difference(key, difference.value), narrator.difference_interval(key, difference)),
        _verdict_cell(narrator, verdict),
    )


def _differences(narrator: Narrator, comparison: Comparison) -> Block:
    evaluation, say = narrator.evaluation, narrator.say
    wanted = [
        comparison.deciding_metric,
        *key_metrics(evaluation),
        *(() if narrator.brief else FURTHER_METRICS),
    ]
    keys = [key for key in dict.fromkeys(wanted) if key in comparison.differences]
    verdicts = {key: comparison.changes.get(key, "too_close") for key in keys}
    rows = tuple(
        (
            Cell(narrator.metric_name(key)),
            Cell(narrator.value(key, comparison.baseline_metrics[key].value)),
            Cell(narrator.value(key, comparison.candidate_metrics.get(key, evaluation.metrics[key]).value)),
            *_difference_cells(narrator, key, comparison.differences[key], verdicts[key]),
        )
        for key in keys
    )
    columns = (
        say("column.metric"),
        *_both_names(narrator, comparison),
        say("column.change"),
        say("column.verdict"),
    )
    costs = [_cost_row(narrator, comparison.cost, comparison.verdict)] if comparison.cost else []
    table = Table(say("change.table"), columns, (*costs, *rows))
    dots = [
        row
        for key in keys
        if not narrator.is_decimal(key)
        for difference in [comparison.differences[key]]
        for row in interval_rows(
            narrator.metric_name(key),
            difference,
            narrator.numbers.signed((difference.value or 0.0) * 100, 1),
            TONES[verdicts[key]],
        )
    ]
    if not dots:
        return table
    plot = interval_plot(dots, say("change.axis"), Guide(0, say("change.no_change")), "points")
    return Figure("change", say("change.figure"), say("change.caption"), plot, table, table_is_open=True)


def _moved_cells(narrator: Narrator, comparison: Comparison) -> list[Figure]:
    say = narrator.say
    moves = sorted(comparison.moved_cells, key=lambda cell: -abs(cell.candidate - cell.baseline))
    moves = [cell for cell in moves if cell.candidate != cell.baseline]
    if not moves:
        return []
    labels = list(
        dict.fromkeys(
            [*narrator.evaluation.labels, *(x for cell in moves for x in (cell.actual, cell.predicted))]
        )
    )
    code = {label: position for position, label in enumerate(labels)}
    pairs = ((code[cell.actual], code[cell.predicted]) for cell in moves)
    shown = [labels[position] for position in sorted(classes_involved(pairs, MOST_CLASSES_IN_GRID))]
    largest = abs(moves[0].candidate - moves[0].baseline)
    cells = [
        GridCell(
            shown.index(cell.actual),
            shown.index(cell.predicted),
            narrator.numbers.signed_amount(moved),
            tint(
                "good" if (moved > 0) == (cell.actual == cell.predicted) else "bad",
                0.8 * abs(moved) / largest,
            ),
        )
        for cell in moves
        for moved in [cell.candidate - cell.baseline]
        if cell.actual in shown and cell.predicted in shown
    ]
    caption = joined(
        [say("change.moved.caption"), Text() if comparison.paired else say("change.moved.scaled")]
    )
    return [
        grid_figure(
            narrator, "moved_cells", caption, shown, cells, title=say("change.moved.title"), empty=Text()
        )
    ]


def _looks_clear_alone(shift: Shift) -> bool:
    return shift.change == "too_close" and (shift.difference.low or 0.0) * (shift.difference.high or 0.0) > 0


def _shifts(narrator: Narrator, comparison: Comparison, kind: str, shifts: Sequence[Shift]) -> list[Table]:
    say = narrator.say
    moved = [shift for shift in shifts if shift.difference.value]
    moved.sort(
        key=lambda shift: (shift.change not in ("better", "worse"), -abs(shift.difference.value or 0.0))
    )
    rows = tuple(
        (
            Cell(
                narrator.name(shift.label)
                if shift.column is None
                else say(
                    "groups.named",
                    column=narrator.grouping_name(shift.column),
                    group=narrator.group_name(shift.label),
                )
            ),
            Cell(narrator.numbers.percent(shift.baseline)),
            Cell(narrator.numbers.percent(shift.candidate)),
            *_difference_cells(narrator, "recall", shift.difference, shift.change),
        )
        for shift in moved[:MOST_SHIFTS]
    )
    first = say("column.class" if kind == "classes" else "column.group")
    columns = (first, *_both_names(narrator, comparison), say("column.change"), say("column.verdict"))
    return [Table(say(f"change.{kind}"), columns, rows)] if rows else []
