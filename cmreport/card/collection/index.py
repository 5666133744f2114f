"""The index: each model's latest version, with its key numbers and its gates."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from cmreport.card.blocks import Card, Checks, KeyNumber, Link, Paragraph, Section
from cmreport.card.collection.entries import Lineage, Linker, page, serious_warnings, test_data
from cmreport.card.emphasis import key_metrics
from cmreport.card.explanations import Explainer
from cmreport.card.narrator import Narrator
from cmreport.card.sections.gates import gate_checks
from cmreport.text.spans import Text, joined, user
from cmreport.text.wording import Wording

MOST_NAMED = 3


class Listing(Struct, frozen=True):
    card: Link
    byline: tuple[Text, ...]
    history: Link | None
    gates: Checks | None
    warnings: tuple[Text, ...]
    """Those without which the numbers would mislead."""
    numbers: tuple[KeyNumber, ...]


def listing(lineage: Lineage, wording: Wording, link: Linker) -> Listing:
    evaluation, say = lineage.latest.evaluation, wording.say
    narrator, model, versions = Narrator(evaluation, wording), evaluation.model, len(lineage.entries)
    byline = (
        say("page.version", version=model.version) if model.version else None,
        test_data(evaluation, wording),
        say("site.index.looks_for", label=narrator.name(narrator.positive.label))
        if narrator.positive
        else None,
        wording.date(model.date) if model.date else None,
    )
    return Listing(
        card=Link(user(lineage.latest.name), link(lineage.latest.folder)),
        byline=tuple(filter(None, byline)),
        history=Link(say("site.history.link", count=versions), link(lineage.folder))
        if versions > 1
        else None,
        gates=next(iter(gate_checks(narrator)), None),
        warnings=serious_warnings(narrator),
        numbers=tuple(_number(narrator, key) for key in key_metrics(evaluation)),
    )


def _number(narrator: Narrator, key: str) -> KeyNumber:
    """With its bare range, as the page says once what the ranges are."""
    interval = narrator.interval(key, narrator.evaluation.metrics[key])
    return replace(Explainer(narrator).key_number(key), likely_range=interval)


def overview(title: Text, listings: Sequence[Listing], cards: int, wording: Wording) -> Card:
    """What stands above the listings."""
    say = wording.say
    gated = [each for each in listings if each.gates]
    sentences = []
    for status in ("fail", "inconclusive"):
        if names := [each.card.text for each in gated if each.gates and each.gates.status == status]:
            quoted = [say("list.quoted", text=name) for name in names[:MOST_NAMED]]
            models = wording.series(quoted, len(names))
            sentences.append(say(f"site.index.{status}", count=len(names), models=models))
    if gated and not sentences:
        sentences.append(
            say("site.index.pass" if len(gated) == len(listings) else "site.index.pass_if_gated")
        )
    blocks = (*(Paragraph(each, "lead") for each in sentences), Paragraph(say("site.index.note"), "note"))
    byline = (say("site.models", count=len(listings)), say("site.cards", count=cards))
    return page(
        wording, title, byline, joined(sentences), [Section("verdict", say("site.index.summary"), blocks)]
    )
