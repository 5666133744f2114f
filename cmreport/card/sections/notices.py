"""Notices in words. Some are warnings for the top of the card; the rest are notes on method."""

from cmreport.card import blocks
from cmreport.card.narrator import Narrator
from cmreport.core.results import Notice
from cmreport.text.spans import Text

SERIOUS = frozenset({"no_better_than_guessing", "one_class", "scores_reversed"})
ON_METHOD = frozenset(
    {"undefined_in_average", "scores_unused", "weights_unused", "confidence_converted", "scores_binned"}
)
MOST_NAMED = 4


def warnings(narrator: Narrator) -> list[blocks.Notice]:
    found = [
        blocks.Notice(
            narrator.say(f"notice.{notice.code}.title", count=notice.count or len(notice.labels)),
            _sentence(narrator, notice),
            notice.code in SERIOUS,
        )
        for notice in narrator.evaluation.notices
        if notice.code not in ON_METHOD
    ]
    if narrator.evaluation.weighted:
        text = narrator.say("notice.weights.text", total=narrator.total)
        found.append(blocks.Notice(narrator.say("notice.weights.title"), text))
    return found


def notes_on_method(narrator: Narrator) -> list[Text]:
    return [_sentence(narrator, notice) for notice in narrator.evaluation.notices if notice.code in ON_METHOD]


def scored_rows_only(narrator: Narrator) -> list[blocks.Paragraph]:
    """For the sections on scores, whose figures would otherwise seem to contradict the rest."""
    missing, scores = narrator.notice("scores_missing"), narrator.evaluation.scores
    if not (missing and scores):
        return []
    if scores.curves and not scores.scored_outcomes:  # results saved without these count every row
        return []
    return [blocks.Paragraph(narrator.say("scores.scored_only", count=missing.count or 0))]


def _sentence(narrator: Narrator, notice: Notice) -> Text:
    evaluation, value = narrator.evaluation, notice.value or 0.0
    count = notice.count or len(notice.labels or notice.columns)
    accuracy = evaluation.metrics["accuracy"]
    first, last = (notice.labels[0], notice.labels[-1]) if notice.labels else ("", "")
    return narrator.say(
        f"notice.{notice.code}.text",
        count=count,
        labels=narrator.names(notice.labels[:MOST_NAMED], count) if notice.labels else Text(),
        columns=narrator.quoted_columns(notice.columns) if notice.columns else Text(),
        label=narrator.name(first),
        last_label=narrator.name(last),
        share=narrator.numbers.percent(value, [accuracy.value or 0.0]),
        value=narrator.numbers.decimal(value),
        accuracy=narrator.value("accuracy", accuracy.value, [value]),
        accuracy_range=narrator.interval("accuracy", accuracy),
    )
