"""How the model does on each class."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from cmreport.card.blocks import Block, Cell, Figure, Fold, Paragraph, Section, Table
from cmreport.card.intervals import interval_plot, interval_rows
from cmreport.card.narrator import Narrator
from cmreport.card.plots import Axis, Bars, Guide, HistogramPlot
from cmreport.card.sections.matrix import MOST_CLASSES_WHOLE
from cmreport.core.results import ClassResult
from cmreport.text.spans import Text

COLUMNS = ("recall", "precision", "f1", "roc_auc")
WEAKEST_SHOWN, MOST_LISTED = 10, 1000
RECALL_BINS = 10


def classes(narrator: Narrator) -> Section:
    results, say = narrator.evaluation.classes, narrator.say
    blocks: list[Block] = [Paragraph(say("classes.intro"))]
    if len(results) > MOST_CLASSES_WHOLE:
        blocks += [_recall_spread(narrator), *_weakest_first(narrator)]
    elif len(results) > 2:
        blocks.append(_recall_by_class(narrator))
    else:
        blocks.append(_table(narrator, say("classes.table"), results))
    return Section("classes", say("classes.title"), tuple(blocks))


def _table(narrator: Narrator, title: Text, results: Sequence[ClassResult]) -> Table:
    keys = [key for key in COLUMNS if all(key in result.metrics for result in results)]
    rows = tuple(
        (
            Cell(narrator.name(result.label)),
            narrator.amount_cell(result.support),
            *(narrator.cell(key, result.metrics[key]) for key in keys),
        )
        for result in results
    )
    columns = (narrator.say("column.class"), narrator.say("column.rows"), *map(narrator.metric_name, keys))
    return Table(title, columns, rows, sortable=len(rows) > 2)


def _recall_by_class(narrator: Narrator) -> Figure:
    evaluation, say = narrator.evaluation, narrator.say
    rows = [
        row
        for result in evaluation.classes
        for recall in [result.metrics["recall"]]
        for row in interval_rows(narrator.name(result.label), recall, narrator.value("recall", recall.value))
    ]
    accuracy = evaluation.metrics["accuracy"].value or 0.0
    guide = Guide(accuracy, say("chart.overall", value=narrator.value("accuracy", accuracy)))
    return Figure(
        "class_recall",
        say("classes.recall.title"),
        say("classes.recall.caption"),
        interval_plot(rows, narrator.metric_name("recall"), guide),
        _table(narrator, say("classes.table"), evaluation.classes),
        table_is_open=True,
    )


def _recall_spread(narrator: Narrator) -> Figure:
    say, numbers = narrator.say, narrator.numbers
    values = (result.metrics["recall"].value for result in narrator.evaluation.classes)
    recalls = [value for value in values if value is not None]
    bins = Counter(min(int(recall * RECALL_BINS + 1e-9), RECALL_BINS - 1) for recall in recalls)
    heights = tuple(float(bins[position]) for position in range(RECALL_BINS))
    edges = tuple(position / RECALL_BINS for position in range(RECALL_BINS + 1))
    title, recall, counted = (
        say("classes.spread.title"),
        narrator.metric_name("recall"),
        say("column.classes"),
    )
    caption = say(
        "classes.spread.caption",
        median=numbers.percent(median(recalls)),
        below_half=sum(value < 0.5 for value in recalls),
        classes=len(recalls),
    )
    rows = tuple(
        (
            Cell(say("estimate.from_to", low=numbers.exact_percent(low), high=numbers.exact_percent(high))),
            narrator.amount_cell(height),
        )
        for low, high, height in zip(edges, edges[1:], heights, strict=False)
    )
    plot = HistogramPlot(Axis(recall), Axis(counted, 0, max(heights), "count"), edges, Bars(Text(), heights))
    return Figure("class_recall", title, caption, plot, Table(title, (recall, counted), rows))


def _weakest_first(narrator: Narrator) -> list[Block]:
    def recall_then_size(result: ClassResult) -> tuple[float, int]:
        recall = result.metrics["recall"].value
        return (2.0 if recall is None else recall), -result.support

    say = narrator.say
    ranked = sorted(narrator.evaluation.classes, key=recall_then_size)
    listed = ranked[:MOST_LISTED]
    title = say("classes.all" if len(listed) == len(ranked) else "classes.lowest", count=len(listed))
    blocks: list[Block] = [
        _table(narrator, say("classes.lowest", count=WEAKEST_SHOWN), ranked[:WEAKEST_SHOWN]),
        Fold(title, (_table(narrator, title, listed),)),
    ]
    if len(listed) < len(ranked):
        blocks.append(Paragraph(say("classes.left_out", count=len(ranked) - len(listed)), "note"))
    return blocks
