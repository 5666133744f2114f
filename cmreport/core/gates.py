"""Rules judged against an evaluation."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping

from msgspec import Struct

from cmreport.core.intervals import NORMAL, Z, figures_of
from cmreport.core.metrics import LossMetric, Metric, TopMetric
from cmreport.core.results import ClassResult, Estimate, Evaluation, Gate, GateVerdict
from cmreport.core.rules import MaxDrop, Requirement, parse_max_drop, parse_requirement, unquoted
from cmreport.errors import InputError, listed, quoted, suggestion
from cmreport.settings import Settings

# Closer than this is equal: the mean of 0.9, 0.8 and 0.7 meets a limit of 0.8, whatever floats make of it.
ARITHMETIC_ERROR = 1e-11
POWER = 0.8
MOST_ROWS_NEEDED = 1e15
WORST_FIRST: tuple[GateVerdict, ...] = ("fail", "inconclusive", "pass")


class Subject(Struct, frozen=True):
    """The whole, a class or a group that a requirement is about."""

    label: str | None
    column: str | None
    estimate: Estimate


def _parsed(settings: Settings) -> tuple[list[Requirement], list[MaxDrop]]:
    requirements, drops = (
        dict.fromkeys(map(str.strip, rules)) for rules in (settings.require, settings.max_drop)
    )
    return list(map(parse_requirement, requirements)), list(map(parse_max_drop, drops))


def check_rules(settings: Settings) -> None:
    """Refuse rules that could not be judged whatever the data."""
    _parsed(settings)


def _same_grouping(named: str, known: Collection[str]) -> str | None:
    """`age` and `age:18,40` name one grouping, as do `a*b` and `a * b`."""

    def bare(column: str) -> list[str]:
        return [part.partition(":")[0].strip() for part in column.split("*")]

    if named in known:
        return named
    alike = (each for each in known if bare(each) == bare(named) and not (":" in each and ":" in named))
    return next(alike, None)


def group_columns(settings: Settings) -> tuple[str, ...]:
    """The groupings that rules need, spelt as in `settings.by` where they are already there."""
    columns = (rule.column for rule in _parsed(settings)[0] if rule.column)
    return tuple(dict.fromkeys(_same_grouping(column, settings.by) or column for column in columns))


def judge(evaluation: Evaluation, settings: Settings) -> tuple[Gate, ...]:
    requirements, drops = _parsed(settings)
    return (
        *(_judge_requirement(rule, evaluation) for rule in requirements),
        *(_judge_drop(rule, evaluation) for rule in drops),
    )


def _available(
    metric: Metric, metrics: Mapping[str, Estimate], evaluation: Evaluation, where: str
) -> Estimate:
    if metric.key in metrics:
        return metrics[metric.key]
    if metric.scope == "scores" and not evaluation.scores:
        cause = "needs the model's scores. Name their column with --score"
    elif isinstance(metric, TopMetric):
        cause = f"needs more than {metric.k} classes, with a score for each"
    elif isinstance(metric, LossMetric):
        cause = "needs scores that are probabilities, from 0 to 1"
    else:
        cause = f"is of one class. Add --positive with one of {listed(evaluation.labels)}"
        cause += f", or write {metric.key}[LABEL]" if where.startswith("--require") else ""
    raise InputError(f"{where} cannot be judged: {metric.key} {cause}.")


def _named_class(written: str, evaluation: Evaluation, where: str) -> ClassResult:
    by_label = {result.label: result for result in evaluation.classes}
    shown = [(name, label) for label, name in evaluation.model.class_names.items() if label in by_label]
    for name in (written, written.strip(), unquoted(written)):
        labels = [name] if name in by_label else [label for each, label in shown if each == name]
        if len(labels) == 1:
            return by_label[labels[0]]
        if labels:
            raise InputError(
                f"{where} could mean any of the classes {listed(labels)}. Name one by its label."
            )
    near = suggestion(unquoted(written), [*by_label, *(name for name, _ in shown)])
    raise InputError(
        f"{where} names an unknown class, {quoted(written)}."
        + (near or f" The classes are {listed(evaluation.labels)}.")
    )


def _groups(rule: Requirement, named: str, evaluation: Evaluation, where: str) -> list[Subject]:
    columns = [grouping.column for grouping in evaluation.groupings]
    column = _same_grouping(named, columns)
    if column is None:
        raise InputError(
            f"{where} needs groups by {quoted(named)}, which these results lack."
            + (suggestion(named, columns) or " Make them from predictions that have that column.")
        )
    if rule.label and (
        rule.label.strip() == "*"
        or rule.metric.scope != "class"
        or _named_class(rule.label, evaluation, where).label != evaluation.positive
    ):
        raise InputError(
            f"{where} cannot be judged: groups are measured on the positive class only. "
            "Name the class with --positive, and remove the brackets."
        )
    _available(rule.metric, evaluation.metrics, evaluation, where)
    # The pool of small groups is judged too, and is inconclusive when its figures are withheld.
    groups = (group for group in evaluation.slices if group.column == column)
    return [Subject(group.label, column, group.metrics[rule.metric.key]) for group in groups]


def _subjects(rule: Requirement, evaluation: Evaluation) -> list[Subject]:
    where = f"--require {quoted(rule.text)}"
    if rule.column is not None:
        return _groups(rule, rule.column, evaluation, where)
    if rule.label is None:
        return [Subject(None, None, _available(rule.metric, evaluation.metrics, evaluation, where))]
    classes = (
        evaluation.classes if rule.label.strip() == "*" else [_named_class(rule.label, evaluation, where)]
    )
    return [Subject(c.label, None, _available(rule.metric, c.metrics, evaluation, where)) for c in classes]


def _to_spare(rule: Requirement, figure: float) -> float:
    return figure - rule.limit if rule.operator.startswith(">") else rule.limit - figure


def _outcome(rule: Requirement, estimate: Estimate) -> tuple[GateVerdict, float]:
    figure = getattr(estimate, rule.part)
    if figure is None:
        return "inconclusive", 0.0
    spare = _to_spare(rule, figure)
    holds = spare >= -ARITHMETIC_ERROR if rule.operator.endswith("=") else spare > ARITHMETIC_ERROR
    return "pass" if holds else "fail", spare


def _rows_needed(rows: int, reach: float, room: float) -> int | None:
    """About how many rows in all would shrink an interval's `reach` to fit `room`, four times in five."""
    if room <= ARITHMETIC_ERROR:
        return None
    needed = max(rows * (reach / room * (Z + NORMAL.inv_cdf(POWER)) / Z) ** 2, rows + 1)
    if needed > MOST_ROWS_NEEDED:
        return None
    step: int = 10 ** max(len(str(int(needed))) - 2, 0)
    return math.ceil(needed / step) * step


def _judge_requirement(rule: Requirement, evaluation: Evaluation) -> Gate:
    judged = [(*_outcome(rule, subject.estimate), subject) for subject in _subjects(rule, evaluation)]
    verdict, _, worst = min(judged, key=lambda each: (WORST_FIRST.index(each[0]), each[1]))
    needed = None
    if verdict == "fail" and worst.estimate.value is not None:
        # Only an interval's limit can fail while the value has room to spare.
        value = worst.estimate.value
        needed = _rows_needed(
            evaluation.n, abs(getattr(worst.estimate, rule.part) - value), _to_spare(rule, value)
        )
    return Gate(
        rule=rule.text,
        verdict=verdict,
        metric=rule.metric.key,
        operator=rule.operator,
        limit=rule.limit,
        estimate=worst.estimate,
        part=rule.part,
        label=worst.label,
        column=worst.column,
        checked=len(judged),
        not_passed=sum(each[0] != "pass" for each in judged),
        rows_needed=needed,
    )


def _drop_outcome(rule: MaxDrop, difference: Estimate, rows: int) -> tuple[GateVerdict, int | None]:
    figures = figures_of(difference)
    if figures is None:
        return "inconclusive", None
    value, low, high = figures
    gain, least, most = (value, low, high) if rule.metric.higher_is_better else (-value, -high, -low)
    if least > -rule.margin:
        return "pass", None
    if most < 0:
        return "fail", None
    to_pass, to_fail = (
        _rows_needed(rows, gain - least, gain + rule.margin),
        _rows_needed(rows, most - gain, -gain),
    )
    return "inconclusive", min(filter(None, (to_pass, to_fail)), default=None)


def _judge_drop(rule: MaxDrop, evaluation: Evaluation) -> Gate:
    where, key, comparison = f"--max-drop {quoted(rule.text)}", rule.metric.key, evaluation.comparison
    if comparison is None:
        raise InputError(f"{where} needs a model to compare with. Add --baseline or --baseline-column.")
    _available(rule.metric, evaluation.metrics, evaluation, where)
    if key not in comparison.differences:
        lacking = (
            "comparable scores" if rule.metric.scope == "scores" else f"class {quoted(evaluation.positive)}"
        )
        raise InputError(f"{where} cannot be judged: the baseline has no {lacking}. Gate on another metric.")
    difference = comparison.differences[key]
    verdict, needed = _drop_outcome(rule, difference, min(evaluation.n, comparison.baseline_n))
    if comparison.changes[key] == "identical":
        verdict, needed = "pass", None
    return Gate(
        rule=rule.text,
        verdict=verdict,
        metric=key,
        operator="max_drop",
        limit=rule.margin,
        estimate=difference,
        not_passed=int(verdict != "pass"),
        rows_needed=needed,
    )
