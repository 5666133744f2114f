"""How this was measured."""

from collections.abc import Sequence

from cmreport.card.blocks import Block, Bullets, Facts, Link, Paragraph, Section
from cmreport.card.narrator import Narrator
from cmreport.card.sections.notices import notes_on_method
from cmreport.text.spans import Text, user


def method(narrator: Narrator) -> Section:
    evaluation, say = narrator.evaluation, narrator.say
    notes = [
        say("method.intervals"),
        say("method.averages"),
        *([say("method.weights")] if evaluation.weighted else []),
        *([say("method.groups")] if evaluation.groupings else []),
        *([say("method.comparison")] if evaluation.comparison else []),
        *notes_on_method(narrator),
    ]
    blocks: list[Block] = [
        Facts(tuple(facts(narrator))),
        Bullets(tuple(notes)),
        Paragraph(say("method.limits")),
    ]
    if evaluation.run and evaluation.run.url:
        blocks.append(Link(say("method.run"), evaluation.run.url))
    return Section("method", say("method.title"), tuple(blocks))


def facts(narrator: Narrator, only: Sequence[str] = ()) -> list[tuple[Text, Text]]:
    evaluation, source, say = narrator.evaluation, narrator.evaluation.source, narrator.say
    threshold = narrator.numbers.exact(evaluation.threshold or 0)
    decided = say(f"method.decided_by.{source.decided_by}", threshold=threshold)
    columns: dict[str, Sequence[str | None]] = {
        "actual": [source.actual],
        "predicted": [source.predicted],
        "scores": source.scores,
        "count": [source.count],
        "weight": [source.weight],
    }
    named = {role: [name for name in names if name] for role, names in columns.items()}
    found = {
        "input": say(f"method.input.{source.kind}", rows=evaluation.n),
        **{role: narrator.quoted_columns(names) for role, names in named.items() if names},
        "decided": Text() if source.decided_by == "predictions" else decided,
        "positive": narrator.names([evaluation.positive])
        if evaluation.positive is not None
        else say("method.no_positive"),
        "dropped": narrator.numbers.amount(source.rows_dropped) if source.rows_dropped else Text(),
        "commit": user(evaluation.run.commit) if evaluation.run and evaluation.run.commit else Text(),
        "tool": user(f"cmreport {evaluation.tool_version}"),
    }
    return [(say(f"method.fact.{name}"), text) for name in only or found if (text := found.get(name))]
