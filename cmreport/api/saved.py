"""Saved results, and which options still apply to them."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from cmreport.api.details import DETAILS
from cmreport.config import Given, options
from cmreport.core.results import Evaluation, Use
from cmreport.core.storage import decode
from cmreport.errors import InputError
from cmreport.inputs.labels import label_finder
from cmreport.settings import About, Settings

_ROW_TOPICS = ("columns", "reading", "groups")
_ROW_OPTIONS = ("id", "baseline_column")
_OF_THESE_RESULTS = ("positive", "labels", "by", "min_group", *_ROW_OPTIONS)


def read_results(path: str | os.PathLike[str]) -> Evaluation:
    try:
        return decode(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def settings_for_saved(evaluation: Evaluation, given: Given, path: str | os.PathLike[str]) -> Settings:
    """Flags win, then a config file that was named, then the results, then a config file that was found."""
    stored = _as_stored(evaluation)
    for name, value in given.flags.items():
        is_for_baseline = "baseline" in given.flags and name not in _OF_THESE_RESULTS
        if _needs_rows(name) and not is_for_baseline and value != stored.get(name):
            raise InputError(
                f"{options()[name].flag} changes how rows are read, and {path} holds saved results, "
                "which have no rows. Give the predictions instead, or leave it out."
            )
    settled = _settled(evaluation) if given.config_was_found else set()
    config = {name: value for name, value in given.config.items() if name not in settled}
    return given._replace(config=config).settings()


def saved_rules(evaluation: Evaluation) -> dict[str, tuple[str, ...]]:
    """Its gates, as the options that made them."""
    return {
        "require": tuple(gate.rule for gate in evaluation.gates if gate.operator != "max_drop"),
        "max_drop": tuple(gate.rule for gate in evaluation.gates if gate.operator == "max_drop"),
    }


def respelled(evaluation: Evaluation, labels: Sequence[str], settings: Settings) -> Evaluation:
    """With the classes that it shares with `labels` written as they are there: `True` may have been `1`."""
    find = label_finder(labels, replace(settings, class_names={}))
    names = {label: find(label) or label for label in evaluation.labels}
    if len(set(names.values())) < len(names):
        return evaluation
    return replace(
        evaluation,
        labels=tuple(names.values()),
        positive=evaluation.positive and names[evaluation.positive],
        classes=tuple(replace(each, label=names[each.label]) for each in evaluation.classes),
    )


def _needs_rows(name: str) -> bool:
    return options()[name].topic in _ROW_TOPICS or name in _ROW_OPTIONS


def _as_stored(evaluation: Evaluation) -> dict[str, object]:
    """Saying again what the results were made with is harmless."""
    return {
        "actual": evaluation.source.actual,
        "predicted": evaluation.source.predicted,
        "positive": evaluation.positive,
        "threshold": evaluation.threshold,
        "labels": evaluation.labels,
        "by": tuple(grouping.column for grouping in evaluation.groupings),
    }


def _settled(evaluation: Evaluation) -> set[str]:
    names = {
        name for name, field in DETAILS.items() if getattr(evaluation.model, field) not in (None, {}, About())
    }
    if evaluation.model.name:
        # The config may be of another model, and half of its details would be worse than none.
        names |= {"model_version", "about", "link"}
    if evaluation.use != Use() or evaluation.scores:
        names |= {"cost_fn", "cost_fp", "target_recall", "target_precision"}
        names |= {name for name in ("priority", "prevalence") if getattr(evaluation.use, name)}
    if evaluation.comparison:
        names |= {"baseline", "baseline_name"}
    if evaluation.gates:
        names |= {"require", "max_drop", "allow_inconclusive"}
    return names
