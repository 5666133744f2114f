"""What an alarm is worth where the model will be used."""

from cmreport.card.blocks import Cell, Paragraph, Section, Table
from cmreport.card.narrator import Narrator
from cmreport.text.spans import Text, joined


def prevalence(narrator: Narrator) -> Section | None:
    evaluation, say, positive = narrator.evaluation, narrator.say, narrator.positive
    in_use, share = evaluation.at_prevalence, evaluation.use.prevalence
    if in_use is None or share is None or positive is None:
        return None
    label, in_test = (
        narrator.name(positive.label),
        positive.outcomes.positives / narrator.total,
    )
    shares = narrator.share(in_test, 1), narrator.numbers.exact_percent(share)
    precision = in_use.precision
    sentences = [
        say("prevalence.intro", label=label, in_test=shares[0], in_use=shares[1]),
        say("prevalence.one_in", cases=round(1 / share)) if 1e-15 < share <= 0.1 else Text(),
    ]
    if precision.value is not None:
        key = "mostly_false" if precision.value and (precision.high or 1) < 0.5 else "precision"
        value, likely = (
            narrator.value("precision", precision.value),
            narrator.interval("precision", precision),
        )
        sentences.append(say(f"prevalence.{key}", label=label, precision=value, range=likely))
    rows = (
        (Cell(say("prevalence.share", label=label)), *map(Cell, shares)),
        *(
            (
                Cell(narrator.metric_name(key)),
                narrator.cell(key, positive.metrics[key]),
                narrator.cell(key, there),
            )
            for key, there in (("precision", in_use.precision), ("npv", in_use.npv))
        ),
    )
    table = Table(
        say("prevalence.table"), (say("column.metric"), say("prevalence.test"), say("prevalence.use")), rows
    )
    blocks = Paragraph(joined(sentences)), table, Paragraph(say("prevalence.assumes"), "note")
    return Section("prevalence", say("prevalence.title"), blocks)
