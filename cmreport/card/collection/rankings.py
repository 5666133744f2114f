"""Models side by side, but only those that were tested on the same data."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cmreport.card.blocks import Block, Card, Cell, Figure, Notice, Paragraph, Section, Table
from cmreport.card.collection.entries import (
    Entry,
    Lineage,
    Linker,
    gates_cell,
    metric_title,
    page,
    serious_warnings,
)
from cmreport.card.emphasis import key_metrics
from cmreport.card.intervals import interval_plot, interval_rows
from cmreport.card.narrator import Narrator
from cmreport.card.plots import Guide
from cmreport.core.results import Estimate, Evaluation, Use
from cmreport.core.standings import Fingerprint, Places, estimate_of, fingerprint, places
from cmreport.core.versions import natural
from cmreport.text.spans import Text, joined, number, user
from cmreport.text.wording import Wording

MOST_CHARTED = 20
MOST_NAMED = 4


class Standing(NamedTuple):
    entry: Entry
    estimate: Estimate
    places: Places | None

    @property
    def may_lead(self) -> bool:
        return self.places is not None and self.places.best == 1


def fields(lineages: Sequence[Lineage]) -> list[list[Entry]]:
    """For each set of test data that several models share, each one's latest version on it."""
    by_data: dict[Fingerprint, dict[str, Entry]] = {}
    for lineage in lineages:
        for entry in lineage.entries:
            by_data.setdefault(fingerprint(entry.evaluation), {})[lineage.folder] = entry
    order = sorted(by_data, key=lambda data: (not data.name, natural(data.name), data.classes))
    return [list(by_data[data].values()) for data in order if len(by_data[data]) > 1]


def rankings(rivals: Sequence[Sequence[Entry]], wording: Wording, link: Linker) -> Card:
    say = wording.say
    lead = say("site.ranking.lead")
    opening = (Paragraph(lead, "lead"), Paragraph(say("site.ranking.note"), "note"))
    sections = [
        Section("verdict", say("site.index.summary"), opening),
        *(_ranking(f"ranking-{at}", field, wording, link) for at, field in enumerate(rivals, 1)),
    ]
    return page(
        wording, say("site.ranking.title"), [say("site.test_sets", count=len(rivals))], lead, sections
    )


def _yardstick(evaluations: Sequence[Evaluation]) -> Evaluation:
    """The first evaluation, less any positive class or priority on which the models disagree."""
    first = evaluations[0]
    if any(each.positive != first.positive for each in evaluations):
        return replace(first, positive=None, use=Use())
    return first if len({key_metrics(each)[0] for each in evaluations}) == 1 else replace(first, use=Use())


def _ranking(key: str, field: Sequence[Entry], wording: Wording, link: Linker) -> Section:
    yardstick = _yardstick([entry.evaluation for entry in field])
    narrator, say, metrics = Narrator(yardstick, wording), wording.say, key_metrics(yardstick)
    estimates = [estimate_of(entry.evaluation, metrics[0], yardstick.positive) for entry in field]
    standings = sorted(
        map(Standing, field, estimates, places(estimates)),
        key=lambda standing: (standing.places is None, -(standing.estimate.value or 0)),
    )
    name, title = fingerprint(yardstick).name, metric_title(narrator, metrics[0], yardstick.positive)
    size = [say("site.models", count=len(field)), say("page.cases", rows=yardstick.n)]
    blocks: list[Block] = [
        Paragraph(
            joined([*size, say("page.classes", classes=len(fingerprint(yardstick).classes))], " · "), "note"
        ),
        Paragraph(_finding(standings, title, wording), "lead"),
    ]
    if not name:
        blocks.append(Notice(say("site.ranking.unnamed.title"), say("site.ranking.unnamed.text")))
    if metrics[0].startswith(("recall", "precision")):
        blocks.append(Paragraph(say("site.ranking.one_sided"), "note"))
    table = _table(narrator, standings, metrics, title, link)
    rows = [
        row
        for each in standings[:MOST_CHARTED]
        for row in interval_rows(
            user(each.entry.name),
            each.estimate,
            narrator.value(metrics[0], each.estimate.value),
            "good" if each.may_lead else "neutral",
        )
    ]
    if rows:
        plot = interval_plot(
            rows, narrator.metric_name(metrics[0]), Guide(rows[0].value, say("site.ranking.highest"))
        )
        left_out = say("site.ranking.top_only", count=len(rows)) if len(field) > MOST_CHARTED else Text()
        caption = joined([say("site.ranking.how_to_read"), left_out])
        blocks.append(Figure(key, title, caption, plot, table, table_is_open=True))
    else:
        blocks.append(table)
    heading = user(name) if name else say("site.ranking.unnamed.heading", rows=yardstick.n)
    return Section(key, heading, tuple(blocks))


def _finding(standings: Sequence[Standing], metric: Text, wording: Wording) -> Text:
    if sum(each.places is not None for each in standings) < 2:
        return wording.say("site.ranking.undefined", metric=metric)
    leaders = [wording.say("list.quoted", text=each.entry.name) for each in standings if each.may_lead]
    if len(leaders) == len(standings):
        return wording.say("site.ranking.level", metric=metric)
    models = wording.series(leaders[:MOST_NAMED], len(leaders))
    return wording.say("site.ranking.leaders", metric=metric, count=len(leaders), models=models)


def _table(
    narrator: Narrator, standings: Sequence[Standing], metrics: Sequence[str], title: Text, link: Linker
) -> Table:
    wording, say, positive = narrator.wording, narrator.say, narrator.evaluation.positive

    def row(standing: Standing) -> tuple[Cell, ...]:
        entry, version = standing.entry, standing.entry.evaluation.model.version
        spread = "–".join(
            str(wording.numbers.amount(place)) for place in dict.fromkeys(standing.places or ())
        )
        own = Narrator(entry.evaluation, wording)
        detail = [say("page.version", version=version) if version else Text(), *serious_warnings(own)]
        return (
            Cell(user(entry.name), joined(detail, " · "), link=link(entry.folder)),
            Cell(number(spread) if spread else say("estimate.undefined")),
            *(narrator.cell(key, estimate_of(entry.evaluation, key, positive)) for key in metrics),
            gates_cell(own),
        )

    columns = (
        say("site.column.model"),
        say("site.column.place"),
        *map(narrator.metric_name, metrics),
        say("gates.title"),
    )
    return Table(say("site.ranking.table", metric=title), columns, tuple(map(row, standings)))
