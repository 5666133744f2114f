"""Whom the model fails: each way of splitting the cases, with the weakest groups first."""

from collections.abc import Sequence
from operator import itemgetter

from cmreport.card.blocks import Block, Bullets, Cell, Figure, Fold, Heading, Paragraph, Section, Table
from cmreport.card.intervals import interval_plot, interval_rows
from cmreport.card.narrator import Narrator
from cmreport.card.plots import Guide
from cmreport.core.results import POOLED_GROUP, Gap, GroupingResult, Slice
from cmreport.text.spans import Text, joined

COLUMNS_WITH_POSITIVE = ("accuracy", "recall", "precision", "fpr", "selection_rate")
COLUMNS_WITHOUT = ("accuracy", "recall_macro", "f1_macro")
MOST_SHOWN, MOST_LISTED, MOST_IN_BRIEF, MOST_IN_VERDICT = 15, 500, 5, 3
LEAST_GAP_IN_VERDICT = 0.1


def groups(narrator: Narrator) -> Section | None:
    evaluation, say = narrator.evaluation, narrator.say
    if narrator.brief:
        return _weak_groups_only(narrator)
    if not evaluation.groupings:
        return None
    blocks: list[Block] = [Paragraph(say("groups.intro"))]
    for position, grouping in enumerate(evaluation.groupings, 1):
        blocks += _grouping(narrator, grouping, "groups" if position == 1 else f"groups_{position}")
    blocks.append(Paragraph(say("groups.caution"), "note"))
    return Section("groups", say("groups.title"), tuple(blocks))


def weak_groups_in_a_sentence(narrator: Narrator) -> Text:
    weak = _weak(narrator.evaluation.slices)
    if not weak:
        return Text()
    worst = weak[0]
    if len(weak) == 1:
        return narrator.say(
            "verdict.weak_group",
            column=narrator.grouping_name(worst.column),
            group=narrator.group_name(worst.label),
            accuracy=narrator.value("accuracy", _accuracy(worst)),
            rest=narrator.value("accuracy", worst.rest_accuracy),
        )
    named = [_with_column(narrator, group) for group in weak[:MOST_IN_VERDICT]]
    return narrator.say(
        "verdict.weak_groups", count=len(weak), groups=narrator.wording.series(named, len(weak))
    )


def widest_gap_in_a_sentence(narrator: Narrator) -> Text:
    """Where one class is rare, a group can have all of that class wrong and still be accurate."""
    slices = {(group.column, group.label): group for group in narrator.evaluation.slices}
    found = []
    for grouping in narrator.evaluation.groupings:
        for gap in grouping.gaps:
            labels = (gap.lowest, gap.highest) if gap.metric == "recall" else (gap.highest, gap.lowest)
            worse, better = (slices[grouping.column, label] for label in labels)
            size = gap.difference.value or 0.0
            if (
                gap.clear
                and gap.metric in ("recall", "fpr")
                and size >= LEAST_GAP_IN_VERDICT
                and not worse.weak
            ):
                found.append((size, gap.metric, worse, better))
    if not (found and narrator.positive):
        return Text()
    _, metric, worse, better = max(found, key=itemgetter(0))
    return narrator.say(
        f"verdict.gap.{metric}",
        label=narrator.name(narrator.positive.label),
        column=narrator.grouping_name(worse.column),
        group=narrator.group_name(worse.label),
        other_group=narrator.group_name(better.label),
        value=narrator.value(metric, worse.metrics[metric].value),
        other_value=narrator.value(metric, better.metrics[metric].value),
    )


def _accuracy(group: Slice) -> float:
    accuracy = group.metrics["accuracy"].value
    return 1.0 if accuracy is None else accuracy


def _weak(slices: Sequence[Slice]) -> list[Slice]:
    return sorted((group for group in slices if group.weak), key=_accuracy)


def _with_column(narrator: Narrator, group: Slice) -> Text:
    return narrator.say(
        "groups.named", column=narrator.grouping_name(group.column), group=narrator.group_name(group.label)
    )


def _weak_groups_only(narrator: Narrator) -> Section | None:
    say, weak = narrator.say, _weak(narrator.evaluation.slices)
    if not weak:
        return None
    rows = tuple(
        (
            Cell(_with_column(narrator, group)),
            narrator.amount_cell(group.n),
            narrator.cell("accuracy", group.metrics["accuracy"]),
            Cell(narrator.value("accuracy", group.rest_accuracy)),
        )
        for group in weak[:MOST_IN_BRIEF]
    )
    columns = (say("column.group"), say("column.rows"), narrator.metric_name("accuracy"), say("groups.rest"))
    blocks: list[Block] = [Table(say("groups.weak_table"), columns, rows)]
    if len(weak) > len(rows):
        blocks.append(Paragraph(say("groups.more_weak", count=len(weak) - len(rows)), "note"))
    return Section("groups", say("groups.weak_title"), tuple(blocks))


def _grouping(narrator: Narrator, grouping: GroupingResult, key: str) -> list[Block]:
    say = narrator.say
    slices = [group for group in narrator.evaluation.slices if group.column == grouping.column]
    if not grouping.ordered or len(slices) > MOST_SHOWN:
        slices.sort(key=lambda group: (not group.weak, _accuracy(group)))
    shown, folded = slices[:MOST_SHOWN], slices[MOST_SHOWN:MOST_LISTED]
    blocks: list[Block] = [Heading(say("groups.by", column=narrator.grouping_name(grouping.column)))]
    # The pool alone is all of the cases again.
    if any(group.metrics["accuracy"].value is not None and group.label != POOLED_GROUP for group in shown):
        blocks.append(_figure(narrator, key, grouping, shown, _finding(narrator, slices)))
    if folded:
        title = say("groups.more", count=len(folded))
        blocks.append(Fold(title, (_table(narrator, title, folded),)))
    if gaps := [gap for gap in grouping.gaps if gap.difference.value and gap.metric != "accuracy"]:
        by_label = {group.label: group for group in slices}
        blocks.append(Bullets(tuple(_gap(narrator, gap, by_label) for gap in gaps)))
    notes = [
        say("groups.left_out", count=len(slices) - MOST_LISTED) if len(slices) > MOST_LISTED else Text(),
        say("groups.pooled_note", count=grouping.pooled_groups, least=grouping.min_group)
        if grouping.pooled_groups
        else Text(),
        say("notice.scores_binned.text", value=narrator.numbers.decimal(grouping.max_error))
        if grouping.max_error
        else Text(),
    ]
    return blocks + [Paragraph(note, "note") for note in notes if note]


def _finding(narrator: Narrator, slices: Sequence[Slice]) -> Text:
    weak = _weak(slices)
    if not weak:
        return narrator.say("groups.none_weak") if len(slices) > 1 else Text()
    return narrator.say(
        "groups.some_weak",
        count=len(weak),
        group=narrator.group_name(weak[0].label),
        accuracy=narrator.value("accuracy", _accuracy(weak[0])),
        rest=narrator.value("accuracy", weak[0].rest_accuracy),
    )


def _figure(
    narrator: Narrator, key: str, grouping: GroupingResult, shown: Sequence[Slice], finding: Text
) -> Figure:
    say = narrator.say
    rows = [
        row
        for group in shown
        for row in interval_rows(
            narrator.group_name(group.label),
            group.metrics["accuracy"],
            narrator.value("accuracy", _accuracy(group)),
            "bad" if group.weak else "good",
        )
    ]
    overall = narrator.evaluation.metrics["accuracy"].value or 0.0
    guide = Guide(overall, say("chart.overall", value=narrator.value("accuracy", overall)))
    return Figure(
        key,
        say("groups.figure", column=narrator.grouping_name(grouping.column)),
        joined([finding, say("groups.caption")]),
        interval_plot(rows, narrator.metric_name("accuracy"), guide),
        _table(narrator, say("groups.table", column=narrator.grouping_name(grouping.column)), shown),
        table_is_open=True,
    )


def _table(narrator: Narrator, title: Text, slices: Sequence[Slice]) -> Table:
    wanted = (*(COLUMNS_WITH_POSITIVE if narrator.positive else COLUMNS_WITHOUT), "roc_auc")
    keys = [key for key in wanted if all(key in group.metrics for group in slices)]
    rows = tuple(
        (
            Cell(narrator.group_name(group.label), flag=narrator.say("groups.weak") if group.weak else None),
            narrator.amount_cell(group.n),
            *(narrator.cell(key, group.metrics[key]) for key in keys),
        )
        for group in slices
    )
    columns = (narrator.say("column.group"), narrator.say("column.rows"), *map(narrator.metric_name, keys))
    return Table(title, columns, rows, sortable=len(rows) > 2)


def _gap(narrator: Narrator, gap: Gap, by_label: dict[str, Slice]) -> Text:
    lowest, highest = (by_label[label].metrics[gap.metric].value for label in (gap.lowest, gap.highest))
    return narrator.say(
        "groups.gap.clear" if gap.clear else "groups.gap.unclear",
        metric=narrator.metric_name(gap.metric),
        lowest_group=narrator.group_name(gap.lowest),
        highest_group=narrator.group_name(gap.highest),
        lowest=narrator.value(gap.metric, lowest),
        highest=narrator.value(gap.metric, highest),
        gap=narrator.numbers.points(gap.difference.value or 0.0),
    )
