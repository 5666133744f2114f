"""Each gate's verdict and the finding behind it."""

from cmreport.card.blocks import Check, Checks, Status
from cmreport.card.narrator import Narrator
from cmreport.core.metrics import METRICS
from cmreport.core.results import Gate
from cmreport.text.spans import Text, joined, user

DEMANDS = {">=": "at_least", ">": "above", "<=": "at_most", "<": "below"}
WORST_FIRST: tuple[Status, ...] = ("fail", "inconclusive", "pass")


def gate_checks(narrator: Narrator) -> list[Checks]:
    """One block, or none without gates. Its checks are in the order of the evaluation's gates."""
    evaluation = narrator.evaluation
    if not evaluation.gates:
        return []
    verdicts = [gate.verdict for gate in evaluation.gates]
    status = next(status for status in WORST_FIRST if status in verdicts)
    key = "allowed" if status == "inconclusive" and evaluation.passed else status
    summary = narrator.say(f"gates.summary.{key}", count=verdicts.count(status), gates=len(verdicts))
    checks = (
        Check(
            gate.verdict,
            narrator.say(f"gates.status.{gate.verdict}"),
            user(f"max-drop {gate.rule}" if gate.operator == "max_drop" else gate.rule),
            _finding(narrator, gate),
        )
        for gate in evaluation.gates
    )
    return [Checks(status, summary, tuple(checks))]


def _finding(narrator: Narrator, gate: Gate) -> Text:
    subject = _subject(narrator, gate)
    if gate.estimate.value is None:
        reason = narrator.say(f"reason.{gate.estimate.reason}.short")
        key = "gates.drop.undefined" if gate.operator == "max_drop" else "gates.undefined"
        sentences = [narrator.say(key, subject=subject, reason=reason)]
    elif gate.operator == "max_drop":
        sentences = _against_baseline(narrator, gate, subject, gate.estimate.value)
    else:
        sentences = _against_limit(narrator, gate, subject)
    if gate.checked > 1:
        key = "gates.groups_checked" if gate.column else "gates.classes_checked"
        sentences.insert(
            len(sentences) if gate.not_passed else 1,
            narrator.say(key, checked=gate.checked, not_passed=gate.not_passed),
        )
    if METRICS[gate.metric].scope == "scores":
        comparison = narrator.evaluation.comparison
        if gate.operator == "max_drop" and comparison and comparison.scored_rows is not None:
            sentences.append(narrator.say("change.scored_rows", count=comparison.scored_rows))
        doubts = filter(None, (narrator.notice("scores_missing"), narrator.notice("scores_reversed")))
        sentences += [narrator.say(f"gates.{notice.code}", count=notice.count or 0) for notice in doubts]
    if gate.rows_needed:
        sentences.append(narrator.say("gates.rows_needed", rows=gate.rows_needed))
    return joined(sentences)


def _subject(narrator: Narrator, gate: Gate) -> Text:
    metric = narrator.metric_name(gate.metric)
    if gate.label is None:
        return metric
    if gate.column is None:
        return narrator.say("gates.of_class", metric=metric, label=narrator.name(gate.label))
    return narrator.say(
        "gates.of_group",
        metric=metric,
        column=narrator.grouping_name(gate.column),
        group=narrator.group_name(gate.label),
    )


def _against_limit(narrator: Narrator, gate: Gate, subject: Text) -> list[Text]:
    numbers = narrator.numbers
    found = narrator.value(gate.metric, getattr(gate.estimate, gate.part), [gate.limit])
    limit = (
        numbers.exact(gate.limit) if narrator.is_decimal(gate.metric) else numbers.exact_percent(gate.limit)
    )
    return [
        narrator.say(f"gates.found.{gate.part}", subject=subject, value=found),
        narrator.say(f"gates.demand.{DEMANDS[gate.operator]}", limit=limit),
    ]


def _against_baseline(narrator: Narrator, gate: Gate, subject: Text, difference: float) -> list[Text]:
    comparison = narrator.evaluation.comparison
    metric = METRICS[gate.metric]
    if comparison and comparison.changes.get(gate.metric) == "identical":
        key = "same_scores" if metric.scope == "scores" else "identical"
        return [narrator.say(f"gates.drop.{key}", subject=subject)]
    margin = narrator.numbers.exact(gate.limit)
    if not narrator.is_decimal(gate.metric):
        margin = narrator.say(
            "estimate.margin", points=narrator.numbers.exact_points(gate.limit), count=gate.limit * 100
        )
    limits = [-gate.limit, gate.limit]
    least_loss = -(gate.estimate.high or 0.0) if metric.higher_is_better else gate.estimate.low or 0.0
    verdict = "beyond" if gate.verdict == "fail" and least_loss > gate.limit else gate.verdict
    return [
        narrator.say(
            "gates.drop.found",
            subject=subject,
            difference=narrator.difference(gate.metric, difference, limits),
            range=narrator.difference_interval(gate.metric, gate.estimate, limits),
        ),
        narrator.say(f"gates.drop.{verdict}", margin=margin),
    ]
