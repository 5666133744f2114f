"""The search index. It is a script, because a page opened from disk may not fetch a data file."""

import json
from collections.abc import Iterable, Iterator, Sequence

from cmreport.card.blocks import Facts, Prose
from cmreport.card.collection.entries import Entry, Lineage, test_data
from cmreport.card.narrator import Narrator
from cmreport.card.sections.about import about
from cmreport.formats.prose import prose_html
from cmreport.publish.site.folder import Files
from cmreport.publish.site.pages import Site
from cmreport.text.spans import Text, joined, visible


def search_index(site: Site, lineages: Sequence[Lineage]) -> Files:
    """Only what sets a card apart is indexed: the explanations are on every card."""
    records = json.dumps(list(_records(site, lineages)), ensure_ascii=False, separators=(",", ":"))
    return {"assets/search-index.js": f"window.cmreportPages = {records};\n".encode()}


def _records(site: Site, lineages: Sequence[Lineage]) -> Iterator[list[str]]:
    say = site.wording.say

    def record(folder: str, name: str, byline: Iterable[Text], text: str = "") -> list[str]:
        return [
            site.path(folder),
            visible(name),
            joined(byline, " · ").plain(site.wording.right_to_left),
            text,
        ]

    def of_card(entry: Entry) -> list[str]:
        version = entry.evaluation.model.version
        byline = [
            say("page.version", version=version) if version else Text(),
            test_data(entry.evaluation, site.wording),
        ]
        return record(
            entry.folder, entry.name, byline, " · ".join(filter(None, dict.fromkeys(_words(entry, site))))
        )

    yield from (of_card(lineage.latest) for lineage in lineages)
    for lineage in lineages:
        if len(lineage.entries) > 1:
            yield record(
                lineage.folder, lineage.latest.name, [say("site.history.link", count=len(lineage.entries))]
            )
    for lineage in lineages:
        yield from map(of_card, reversed(lineage.entries[:-1]))


def _words(entry: Entry, site: Site) -> Iterator[str]:
    evaluation = entry.evaluation
    narrator = Narrator(evaluation, site.wording)
    section = about(narrator)
    for block in (Prose(evaluation.model.about.description), *(section.blocks if section else ())):
        if isinstance(block, Prose) and block.markdown:
            yield prose_html(block.markdown).striptags()
        elif isinstance(block, Facts):
            yield from (str(text) for _, text in block.pairs)
    yield from (str(narrator.name(label)) for label in evaluation.labels)
    for group in evaluation.slices:
        yield from (visible(group.column), str(narrator.group_name(group.label)))
    yield from (visible(gate.rule) for gate in evaluation.gates)
