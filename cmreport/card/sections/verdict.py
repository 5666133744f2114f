"""The opening: what the model did in two or three sentences, its gates, and warnings."""

from cmreport.card.blocks import Block, Paragraph, Prose, Section
from cmreport.card.narrator import Narrator
from cmreport.card.sections.change_verdict import change_in_a_sentence
from cmreport.card.sections.gates import gate_checks
from cmreport.card.sections.groups import weak_groups_in_a_sentence, widest_gap_in_a_sentence
from cmreport.card.sections.notices import warnings
from cmreport.core.results import ClassResult
from cmreport.text.spans import Text, joined


def verdict(narrator: Narrator) -> Section:
    in_groups = joined([weak_groups_in_a_sentence(narrator), widest_gap_in_a_sentence(narrator)])
    findings = joined(_what_it_did(narrator)), in_groups, change_in_a_sentence(narrator)
    blocks: list[Block] = [Paragraph(finding, "lead") for finding in findings if finding]
    if (description := narrator.evaluation.model.about.description.strip()) and not narrator.brief:
        blocks.append(Prose(description))
    blocks += [*gate_checks(narrator), *warnings(narrator)]
    return Section("verdict", narrator.say("verdict.title"), tuple(blocks))


def _what_it_did(narrator: Narrator) -> list[Text]:
    if narrator.positive:
        sentences = _finds_and_false_alarms(narrator, narrator.positive)
        return sentences if len(narrator.evaluation.labels) <= 2 else [*sentences, _overall(narrator)]
    return [_overall(narrator), *_by_class(narrator)]


def _overall(narrator: Narrator) -> Text:
    return narrator.say(
        "verdict.overall",
        total=narrator.total,
        correct=narrator.correct,
        wrong=narrator.wrong,
        share=narrator.share(narrator.correct, narrator.total),
    )


def _finds_and_false_alarms(narrator: Narrator, positive: ClassResult) -> list[Text]:
    cells, label = positive.outcomes, narrator.name(positive.label)
    positives, negatives = cells.positives, cells.negatives
    found = narrator.say(
        "verdict.found" if positives else "verdict.no_positives",
        label=label,
        positives=positives,
        tp=cells.tp,
        fn=cells.fn,
        share=narrator.share(cells.tp, positives),
        rest=narrator.share(cells.fn, positives),
    )
    others = [other for other in narrator.evaluation.labels if other != positive.label]
    if not negatives:
        return [found, narrator.say("verdict.no_negatives")]
    flagged = narrator.say(
        "verdict.flagged" if len(others) == 1 else "verdict.flagged_others",
        label=narrator.name(others[0]) if len(others) == 1 else label,
        negatives=negatives,
        fp=cells.fp,
        share=narrator.share(cells.fp, negatives),
    )
    return [found, flagged]


def _by_class(narrator: Narrator) -> list[Text]:
    recalls = [
        (recall, result)
        for result in narrator.evaluation.classes
        if (recall := result.metrics["recall"].value) is not None
    ]
    if not narrator.wrong or not narrator.correct or len(recalls) < 2:
        return []
    if len(recalls) == 2:
        return [_recognised(narrator, "verdict.recognised", result) for _, result in recalls]
    lowest = min(recall for recall, _ in recalls)
    worst = [result for recall, result in recalls if recall == lowest]
    if len(worst) == 1:
        return [_recognised(narrator, "verdict.weakest", worst[0])]
    share = narrator.numbers.percent(lowest)
    if len(worst) == len(recalls):
        return [narrator.say("verdict.all_alike", share=share)]
    labels = narrator.names([result.label for result in worst[:3]], len(worst))
    return [narrator.say("verdict.weakest_few", labels=labels, share=share)]


def _recognised(narrator: Narrator, key: str, result: ClassResult) -> Text:
    cases = result.outcomes.positives
    return narrator.say(
        key,
        label=narrator.name(result.label),
        cases=cases,
        right=result.outcomes.tp,
        share=narrator.share(result.outcomes.tp, cases),
    )
