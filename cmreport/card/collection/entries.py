"""What the pages of a site are made from, and the cells that they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cmreport.card.blocks import Card, Cell, Section
from cmreport.card.narrator import Narrator
from cmreport.card.plots import Tint
from cmreport.card.sections.gates import gate_checks
from cmreport.card.sections.notices import warnings
from cmreport.core.metrics import METRICS
from cmreport.core.results import Evaluation
from cmreport.core.versions import is_order_known
from cmreport.text.spans import Text, joined, user
from cmreport.text.wording import Wording
from cmreport.version import __version__

Linker = Callable[[str], str]
"""From a page's folder in the site to its address, as seen from the page being written."""


@dataclass(frozen=True)
class Entry:
    """One version of a model, and the folder of its card."""

    evaluation: Evaluation
    folder: str

    @property
    def name(self) -> str:
        return self.evaluation.model.name or ""

    def version(self, wording: Wording) -> Text:
        version = self.evaluation.model.version
        return user(version) if version else wording.say("site.no_version")


@dataclass(frozen=True)
class Lineage:
    """A model's versions, oldest first, and the folder of its history."""

    entries: tuple[Entry, ...]
    folder: str

    @property
    def latest(self) -> Entry:
        return self.entries[-1]

    @property
    def is_ordered(self) -> bool:
        return is_order_known([entry.evaluation.model for entry in self.entries])


def page(
    wording: Wording, title: Text, byline: Sequence[Text], lead: Text, sections: Sequence[Section]
) -> Card:
    footer = wording.say("site.footer", version=__version__)
    return Card(title, tuple(filter(None, byline)), lead, None, tuple(sections), footer, wording)


def test_data(evaluation: Evaluation, wording: Wording) -> Text:
    name = evaluation.model.about.test_set
    return joined([user(name) if name else Text(), wording.say("page.cases", rows=evaluation.n)], " · ")


def serious_warnings(narrator: Narrator) -> tuple[Text, ...]:
    return tuple(notice.title for notice in warnings(narrator) if notice.serious)


def gates_cell(narrator: Narrator) -> Cell:
    for checks in gate_checks(narrator):
        tint = Tint("bad", 2) if checks.status == "fail" else None
        return Cell(narrator.say(f"gates.status.{checks.status}"), tint=tint)
    return Cell(narrator.say("site.no_gates"))


def metric_title(narrator: Narrator, key: str, positive: str | None) -> Text:
    name = narrator.metric_name(key)
    if positive is None or METRICS[key].scope != "class":
        return name
    return narrator.say("gates.of_class", metric=name, label=narrator.name(positive))
