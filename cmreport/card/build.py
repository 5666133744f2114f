"""From an evaluation to a card: the whole of it, or the summary for a message or a comment."""

from collections.abc import Callable, Sequence

from cmreport.card.blocks import Card, Section
from cmreport.card.emphasis import key_metrics
from cmreport.card.narrator import Narrator
from cmreport.card.sections.about import about
from cmreport.card.sections.advice import advice
from cmreport.card.sections.change import change
from cmreport.card.sections.change_verdict import verdict_key
from cmreport.card.sections.classes import classes
from cmreport.card.sections.gates import gate_checks
from cmreport.card.sections.groups import groups
from cmreport.card.sections.matrix import confusion_matrix
from cmreport.card.sections.method import method
from cmreport.card.sections.metrics import key_numbers, metrics_explained
from cmreport.card.sections.prevalence import prevalence
from cmreport.card.sections.scores import scores
from cmreport.card.sections.threshold import threshold
from cmreport.card.sections.verdict import verdict
from cmreport.core.results import Evaluation
from cmreport.text.spans import Text, joined, user
from cmreport.text.wording import Wording

SectionBuilder = Callable[[Narrator], Section | None]

FULL: Sequence[SectionBuilder] = (
    verdict,
    key_numbers,
    confusion_matrix,
    metrics_explained,
    advice,
    classes,
    scores,
    threshold,
    prevalence,
    groups,
    change,
    about,
    method,
)
BRIEF: Sequence[SectionBuilder] = (verdict, key_numbers, confusion_matrix, change, groups)


def build_card(evaluation: Evaluation, wording_file: str | None = None, *, brief: bool = False) -> Card:
    wording = Wording(evaluation.model.lang or "en", wording_file, weighted=evaluation.weighted)
    narrator = Narrator(evaluation, wording, brief=brief)
    gates = next(iter(gate_checks(narrator)), None)
    return Card(
        title=narrator.model_name(evaluation.model.name) or wording.say("page.untitled"),
        byline=_byline(narrator),
        headline=joined([gates.summary if gates else Text(), *_findings(narrator)], " · "),
        status=gates.status if gates else None,
        sections=tuple(filter(None, (build(narrator) for build in (BRIEF if brief else FULL)))),
        footer=wording.say("page.footer", version=evaluation.tool_version),
        wording=wording,
    )


def _byline(narrator: Narrator) -> tuple[Text, ...]:
    evaluation, model, say = narrator.evaluation, narrator.evaluation.model, narrator.say
    parts = (
        say("page.version", version=model.version) if model.version else None,
        user(model.about.test_set) if model.about.test_set else None,
        say("page.cases", rows=evaluation.n),
        say("page.classes", classes=len(evaluation.labels)),
        narrator.wording.date(model.date) if model.date else None,
    )
    return tuple(filter(None, parts))


def _findings(narrator: Narrator) -> list[Text]:
    evaluation, say = narrator.evaluation, narrator.say
    lead = key_metrics(evaluation)[0]
    value = narrator.value(lead, evaluation.metrics[lead].value)
    return [
        say("page.headline.guessing") if narrator.notice("no_better_than_guessing") else Text(),
        say(f"page.headline.{verdict_key(evaluation.comparison)}") if evaluation.comparison else Text(),
        say("page.headline.metric", metric=narrator.metric_name(lead), value=value),
    ]
