"""What the person at the terminal could add to get a better card. Each hint shows only where it applies."""

from collections.abc import Iterator

from msgspec.structs import asdict

from cmreport.api.details import DETAILS
from cmreport.api.report import Report
from cmreport.api.saved import saved_rules
from cmreport.config import FILE_NAME, Given, options
from cmreport.core.results import Evaluation
from cmreport.errors import listed


def hints(report: Report, given: Given) -> Iterator[str]:
    results = report.results
    if report.was_loaded:
        if unapplied := _unapplied(report, given):
            yield (
                f"{FILE_NAME} differs from the saved results in {listed(unapplied)}, and the results were "
                f"kept as they are. To apply it, add --config {FILE_NAME}."
            )
    else:
        yield from _on_reading(results)
    if any(gate.estimate.reason == "too_few_rows" for gate in results.gates):
        yield (
            "A gate by group covers the pooled small groups too, and they have too few cases to show. "
            "Merge them with others or leave them out, or lower --min-group."
        )
    if not results.model.name:
        yield "Give the card a title with --name."


def _on_reading(results: Evaluation) -> Iterator[str]:
    if len(results.labels) == 2 and results.positive is None:
        yield (
            f"If the model looks for one of {listed(results.labels)}, name it with --positive "
            "to see misses and false alarms."
        )
    if not results.scores and (results.use.target_recall or results.use.target_precision):
        yield "A threshold can be suggested only from scores. Name their column with --score."
    for notice in results.notices:
        if notice.code == "scores_unused":
            remedy = (
                "Name the positive class's column with --score, or repeat --score once for each class."
                if len(results.labels) <= 2
                else "With more than two classes, each needs a column named after it; give each with --score."
            )
            yield f"No scores were read from {listed(notice.columns, 4)}. {remedy}"
        if notice.code == "weights_unused":
            yield f"If {listed(notice.columns)} holds sampling weights, name it with --weight."
    codes = {notice.code for notice in results.notices}
    has_one_score = len(results.labels) == 2 and results.source.scores and "confidence_converted" not in codes
    if "threshold_unused" in codes and has_one_score:
        yield "To ignore the predicted labels and apply the threshold to the scores, add --predicted none."


def _unapplied(report: Report, given: Given) -> list[str]:
    """The options of a config file that gave way to other values in the saved results."""
    wanted, applied, saved = given.settings(), report.documents.settings, _saved(report.results)
    return [
        options()[name].key
        for name in given.config
        if name in saved
        and getattr(wanted, name) != getattr(applied, name)
        and _comparable(getattr(wanted, name)) != _comparable(saved[name])
        and (name, getattr(wanted, name)) != ("date", "today")
    ]


def _saved(results: Evaluation) -> dict[str, object]:
    return {
        **{name: getattr(results.model, field) for name, field in DETAILS.items()},
        **asdict(results.use),
        "baseline_name": results.comparison and results.comparison.baseline_name,
        **saved_rules(results),
        "allow_inconclusive": results.allow_inconclusive,
    }


def _comparable(value: object) -> object:
    if isinstance(value, tuple):
        return {rule.strip() for rule in value}
    # Results hold class names under the labels as they were read, which the config may spell otherwise.
    return sorted(filter(None, value.values())) if isinstance(value, dict) else value
