"""Which metric matters here, and why."""

from msgspec.structs import replace

from cmreport.card.blocks import Facts, Paragraph, Section
from cmreport.card.emphasis import key_metrics
from cmreport.card.narrator import Narrator
from cmreport.core.deciding import stated_priority
from cmreport.text.spans import Text, joined

SITUATIONS = ("recall", "precision", "balanced")


def advice(narrator: Narrator) -> Section:
    say = narrator.say
    kind = "positive" if narrator.positive else "classes"
    label = narrator.name(narrator.positive.label) if narrator.positive else Text()
    situations = tuple(
        (say(f"advice.{kind}.{situation}.when"), say(f"advice.{kind}.{situation}.then"))
        for situation in SITUATIONS
    )
    blocks = (
        Paragraph(joined([_stated(narrator), _choice(narrator, kind)])),
        Paragraph(say(f"advice.{kind}.mistakes", label=label)),
        Facts(situations),
    )
    return Section("advice", say("advice.title"), blocks)


def _stated(narrator: Narrator) -> Text:
    use, numbers = narrator.evaluation.use, narrator.numbers
    if use.priority and use.priority != stated_priority(replace(use, priority=None)):
        return Text()  # the priority decides, and the next sentence would contradict this one
    if use.cost_fn and use.cost_fp:
        return narrator.say(
            "advice.costs", miss=numbers.exact(use.cost_fn), false_alarm=numbers.exact(use.cost_fp)
        )
    if use.target_recall:
        return narrator.say("advice.target_recall", target=numbers.exact_percent(use.target_recall))
    if use.target_precision:
        return narrator.say("advice.target_precision", target=numbers.exact_percent(use.target_precision))
    return Text()


def _choice(narrator: Narrator, kind: str) -> Text:
    lead = key_metrics(narrator.evaluation)[0]
    unstated = "unstated_even" if lead == "accuracy" else "unstated"
    reason = stated_priority(narrator.evaluation.use) or unstated
    value = narrator.value(lead, narrator.evaluation.metrics[lead].value)
    return narrator.say(f"advice.{kind}.chosen.{reason}", value=value)
