"""The stated use: whether it makes sense, and what precision would be in the field."""

from __future__ import annotations

import math

from msgspec import convert
from msgspec.structs import replace

from cmreport.core.deciding import decided
from cmreport.core.intervals import estimate, figures_of, undefined
from cmreport.core.results import AtPrevalence, Estimate, Evaluation, Outcomes, Reason, Use
from cmreport.errors import InputError, listed
from cmreport.settings import Settings

GOAL_OPTIONS = ("cost_fn", "cost_fp", "target_recall", "target_precision")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def stated_use(settings: Settings, positive: str | None, labels: tuple[str, ...]) -> Use:
    """The use in `settings`, refused if it makes no sense."""
    use = convert(settings, Use, from_attributes=True)
    if (use.cost_fn is None) != (use.cost_fp is None):
        raise InputError(
            "Give both --cost-fn (the cost of a miss) and --cost-fp (the cost of a false alarm). "
            "Only their ratio matters, so one of them can be 1."
        )
    goals = [_flag(name) for name in GOAL_OPTIONS if name != "cost_fp" and getattr(use, name) is not None]
    if len(goals) > 1:
        raise InputError(
            f"{' and '.join(goals)} each choose the threshold in their own way. Give one of them."
        )
    if positive is None and (goals or use.prevalence is not None):
        raise InputError(
            f"{goals[0] if goals else '--prevalence'} needs to know which class the model looks for. "
            f"Add --positive with one of {listed(labels)}."
        )
    return use


def with_use(evaluation: Evaluation, settings: Settings) -> Evaluation:
    """Apply the stated use, keeping what is stored wherever `settings` says nothing."""
    stated, use = stated_use(settings, evaluation.positive, evaluation.labels), evaluation.use
    goal = {name: getattr(stated, name) for name in GOAL_OPTIONS}
    changed = [name for name, value in goal.items() if value not in (None, getattr(use, name))]
    if changed and evaluation.scores:
        raise InputError(
            f"{_flag(changed[0])} differs from what these saved results were made with, and choosing "
            "a threshold needs every score. Give the predictions instead of the results."
        )
    use = replace(
        use,
        priority=stated.priority or use.priority,
        prevalence=stated.prevalence or use.prevalence,
        **(goal if changed else {}),
    )
    return evaluation if use == evaluation.use else for_its_use(replace(evaluation, use=use))


def for_its_use(evaluation: Evaluation) -> Evaluation:
    prevalence = evaluation.use.prevalence
    return replace(
        evaluation,
        at_prevalence=_at_prevalence(evaluation.metrics, prevalence) if prevalence else None,
        comparison=evaluation.comparison and decided(evaluation.comparison, evaluation),
    )


def _at_prevalence(metrics: dict[str, Estimate], prevalence: float) -> AtPrevalence | None:
    recall, fpr = (metrics.get(key, undefined(None)).value for key in ("recall", "fpr"))
    if recall is None or fpr is None:
        return None
    others = 1 - prevalence
    return AtPrevalence(
        precision=_predictive_value(metrics["recall"], metrics["fpr"], prevalence, "never_predicted"),
        npv=_predictive_value(metrics["specificity"], metrics["fnr"], others, "always_predicted"),
        shares=Outcomes(prevalence * recall, prevalence * (1 - recall), others * fpr, others * (1 - fpr)),
    )


def _predictive_value(right: Estimate, wrong: Estimate, prior: float, reason: Reason) -> Estimate:
    """Bayes' rule on two independent rates, whose limits are combined on the log scale."""
    rights, wrongs = figures_of(right), figures_of(wrong)
    if rights is None or wrongs is None or rights[0] == wrongs[0] == 0:
        return undefined(reason)

    def posterior(right_rate: float, wrong_rate: float) -> float:
        for_it = prior * right_rate
        return for_it / (for_it + (1 - prior) * wrong_rate) if for_it else 0.0

    def limit(right_limit: float, wrong_limit: float, direction: int) -> float:
        if 0 in (rights[0], wrongs[0], right_limit, wrong_limit):
            return posterior(right_limit, wrong_limit)
        spread = math.hypot(math.log(right_limit / rights[0]), math.log(wrong_limit / wrongs[0]))
        return posterior(rights[0] * math.exp(direction * min(spread, 700)), wrongs[0])

    value = posterior(rights[0], wrongs[0])
    return estimate(value, limit(rights[1], wrongs[2], -1), limit(rights[2], wrongs[1], 1))
