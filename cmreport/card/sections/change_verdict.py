"""The change from the baseline, in the sentence or two that the verdict gives it."""

from cmreport.card.emphasis import key_metrics
from cmreport.card.narrator import Narrator
from cmreport.card.sections.threshold import PER
from cmreport.core.results import Comparison, CostChange, Estimate
from cmreport.text.spans import Text, joined


def change_in_a_sentence(narrator: Narrator) -> Text:
    """The verdict, and the foremost key number that clearly says otherwise."""
    comparison = narrator.evaluation.comparison
    if comparison is None:
        return Text()
    key, verdict = comparison.deciding_metric, comparison.verdict
    known = verdict == "identical" or comparison.differences[key].value is not None
    against = [
        other
        for other in key_metrics(narrator.evaluation)
        if comparison.changes.get(other) in {"better", "worse"} - {verdict}
    ]
    difference = comparison.cost.difference if comparison.cost else comparison.differences[key]
    level = verdict == "too_close" and difference.value == 0
    finding = "level" if level else verdict_key(comparison) if known else "undefined"
    values = (
        cost_figures(narrator, comparison.cost) if comparison.cost else _figures(narrator, comparison, key)
    )
    name = (
        baseline_name(narrator, comparison)
        if comparison.baseline_name
        else narrator.say("change.the_baseline")
    )
    sentences = [narrator.say(f"verdict.change.{finding}", baseline=name, **values)]
    if comparison.cost:
        sentences.append(_cost_basis(narrator))
    for direction in ("worse", "better"):
        first = [other for other in against if comparison.changes[other] == direction][:1]
        sentences += [
            narrator.say(f"verdict.change.yet_{direction}", **_figures(narrator, comparison, other))
            for other in first
        ]
    if comparison.unlike:
        sentences.append(narrator.say(f"verdict.change.unlike.{comparison.unlike}"))
    return joined(sentences)


def verdict_key(comparison: Comparison) -> str:
    """Without pairing, equal totals do not show that each case got the same answer."""
    return (
        "same_totals" if comparison.verdict == "identical" and not comparison.paired else comparison.verdict
    )


def _figures(narrator: Narrator, comparison: Comparison, key: str) -> dict[str, Text]:
    before, after = (
        comparison.baseline_metrics.get(key, Estimate(None)).value,
        narrator.evaluation.metrics[key].value,
    )
    return {
        "metric": narrator.metric_name(key),
        "before": narrator.value(key, before, [after or 0.0]),
        "after": narrator.value(key, after, [before or 0.0]),
    }


def cost_figures(narrator: Narrator, cost: CostChange) -> dict[str, Text]:
    before, after = (narrator.numbers.amount(each * PER) for each in (cost.baseline, cost.candidate))
    return {"metric": narrator.say("change.cost"), "before": before, "after": after}


def _cost_basis(narrator: Narrator) -> Text:
    use, numbers, positive = narrator.evaluation.use, narrator.numbers, narrator.positive
    assert positive is not None
    in_test = narrator.share(positive.outcomes.positives, narrator.total)
    return narrator.say(
        "change.cost_basis.in_use" if use.prevalence else "change.cost_basis.in_test",
        miss=numbers.exact(use.cost_fn or 0),
        false_alarm=numbers.exact(use.cost_fp or 0),
        label=narrator.name(positive.label),
        share=numbers.exact_percent(use.prevalence) if use.prevalence else in_test,
    )


def baseline_name(narrator: Narrator, comparison: Comparison) -> Text:
    return narrator.model_name(comparison.baseline_name, comparison.baseline_version) or narrator.say(
        "change.baseline"
    )
