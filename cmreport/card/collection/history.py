"""A model's key numbers across its versions."""

import math
from collections.abc import Sequence
from itertools import groupby

from cmreport.card.blocks import Block, Card, Cell, Figure, Gallery, Notice, Paragraph, Section, Table
from cmreport.card.collection.entries import Entry, Lineage, Linker, gates_cell, metric_title, page, test_data
from cmreport.card.emphasis import key_metrics
from cmreport.card.narrator import Narrator
from cmreport.card.plots import Axis, Dot, LinePlot, Series
from cmreport.core.standings import change_since, estimate_of, fingerprint
from cmreport.text.spans import Text, joined, user
from cmreport.text.wording import Wording

MOST_CHARTED = 30


def history(lineage: Lineage, wording: Wording, link: Linker) -> Card:
    """Of two or more versions. All are shown by the latest one's key metrics and positive class."""
    narrator, say, entries = Narrator(lineage.latest.evaluation, wording), wording.say, lineage.entries
    keys = key_metrics(narrator.evaluation)
    lead = _last_step(narrator, entries, keys[0]) if lineage.is_ordered else say("site.history.unordered")
    opening: list[Block] = [Paragraph(lead, "lead")]
    if len({fingerprint(entry.evaluation) for entry in entries}) > 1:
        opening.append(Notice(say("site.history.mixed.title"), say("site.history.mixed.text")))
    charted = entries[-MOST_CHARTED:]
    figures = tuple(_figure(narrator, charted, key, lineage.is_ordered) for key in keys)
    left_out = say("site.history.latest_only", count=len(charted)) if charted != entries else Text()
    note = Paragraph(joined([say("site.history.how_to_read"), left_out]), "note")
    sections = [
        Section("verdict", say("verdict.title"), tuple(opening)),
        Section("trend", say("site.history.charts"), (note, Gallery(figures))),
        Section("versions", say("site.history.table"), (_versions(narrator, entries, keys, link),)),
    ]
    return page(
        wording, user(lineage.latest.name), [say("site.versions", count=len(entries))], lead, sections
    )


def _last_step(narrator: Narrator, entries: Sequence[Entry], key: str) -> Text:
    previous, latest, say = entries[-2], narrator.evaluation, narrator.say
    before, after = estimate_of(previous.evaluation, key, latest.positive).value, latest.metrics[key].value
    apart = [value for value in (before, after) if value is not None]
    step = say(
        "site.history.step",
        metric=metric_title(narrator, key, latest.positive),
        before=narrator.value(key, before, apart),
        after=narrator.value(key, after, apart),
        previous=previous.version(narrator.wording),
        latest=entries[-1].version(narrator.wording),
    )
    if fingerprint(previous.evaluation) != fingerprint(latest):
        return joined([step, say("site.history.other_data")])
    if len(apart) < 2 or before == after:
        return step
    return joined([step, say(f"site.history.{change_since(previous.evaluation, latest, key)}")])


def _figure(narrator: Narrator, entries: Sequence[Entry], key: str, is_ordered: bool) -> Figure:
    say, positive = narrator.say, narrator.evaluation.positive
    names = tuple(entry.version(narrator.wording) for entry in entries)
    estimates = [estimate_of(entry.evaluation, key, positive) for entry in entries]
    dots = {
        at: Dot(at, each.value, each.low, each.high)
        for at, each in enumerate(estimates)
        if each.value is not None
    }
    runs = groupby(range(len(entries)), lambda at: at in dots and fingerprint(entries[at].evaluation))
    stretches = [list(run) for comparable, run in runs if comparable and is_ordered]
    lines = [Series(Text(), tuple(run), tuple(dots[at].y for at in run)) for run in stretches if len(run) > 1]
    title = metric_title(narrator, key, positive)
    across = Axis(say("site.column.version"), -0.5, len(entries) - 0.5, names=names)
    plot = LinePlot(
        across, _axis(narrator.metric_name(key), list(dots.values())), tuple(lines), tuple(dots.values())
    )
    rows = tuple((Cell(name), narrator.cell(key, each)) for name, each in zip(names, estimates, strict=True))
    caption = say("site.history.caption", version=names[-1], value=narrator.value(key, estimates[-1].value))
    return Figure(key, title, caption, plot, Table(title, (across.title, narrator.metric_name(key)), rows))


def _axis(title: Text, dots: Sequence[Dot]) -> Axis:
    limits = [limit for dot in dots for limit in (dot.low, dot.y, dot.high) if limit is not None] or [0, 1]
    step = 10 ** math.floor(math.log10(max(max(limits) - min(limits), 1e-4) / 2))
    return Axis(title, math.floor(min(limits) / step) * step, min(1, math.ceil(max(limits) / step) * step))


def _versions(narrator: Narrator, entries: Sequence[Entry], keys: Sequence[str], link: Linker) -> Table:
    wording, say = narrator.wording, narrator.say

    def row(entry: Entry) -> tuple[Cell, ...]:
        evaluation, date = entry.evaluation, entry.evaluation.model.date
        detail = joined([wording.date(date) if date else Text(), test_data(evaluation, wording)], " · ")
        return (
            Cell(entry.version(wording), detail, link=link(entry.folder)),
            *(narrator.cell(key, estimate_of(evaluation, key, narrator.evaluation.positive)) for key in keys),
            gates_cell(Narrator(evaluation, wording)),
        )

    columns = (say("site.column.version"), *map(narrator.metric_name, keys), say("gates.title"))
    return Table(say("site.history.table_title"), columns, tuple(map(row, reversed(entries))))
