"""What the options say about the model, put into its results."""

import os
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from pathlib import Path

from msgspec.structs import replace

from cmreport.core.results import Evaluation
from cmreport.errors import InputError, quoted
from cmreport.formats.prose import is_web_address
from cmreport.inputs.labels import label_finder
from cmreport.settings import About, Settings

DETAILS = {
    "name": "name",
    "model_version": "version",
    "date": "date",
    "lang": "lang",
    "link": "link",
    "class_names": "class_names",
    "about": "about",
}


def stamped(settings: Settings) -> Settings:
    """With the date of SOURCE_DATE_EPOCH, if it is set and no other date is given."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    if settings.date or not epoch:
        return settings
    try:
        return replace(settings, date=datetime.fromtimestamp(int(epoch), UTC).date().isoformat())
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f"SOURCE_DATE_EPOCH is {quoted(epoch)}, not a count of seconds since 1970."
        ) from None


def described(
    evaluation: Evaluation, settings: Settings, paths: Sequence[Path], baseline_paths: Sequence[Path]
) -> Evaluation:
    if settings.link and not is_web_address(settings.link):
        raise InputError(
            f"--link {quoted(settings.link)} is not an address that starts with https:// or http://."
        )
    class_names = _by_label(settings.class_names, evaluation.labels, settings)
    settings = replace(settings, date=_iso_date(settings.date), class_names=class_names)
    stated = {field: getattr(settings, name) for name, field in DETAILS.items()}
    model = replace(
        evaluation.model, **{key: value for key, value in stated.items() if value and value != About()}
    )
    comparison = evaluation.comparison
    if comparison:
        # Only the baseline takes its file's name: the model's marks its comment, with or without one.
        stem = _stem(baseline_paths)
        lent = None if stem == _stem(paths) else stem
        name = settings.baseline_name or comparison.baseline_name or settings.baseline_column or lent
        comparison = replace(comparison, baseline_name=name)
    return replace(evaluation, model=model, comparison=comparison)


def name_from_file(path: Path) -> str:
    return os.fsencode(Path(path.name.removesuffix(".gz")).stem).decode(errors="replace")


def _iso_date(given: str | None) -> str | None:
    if not given:
        return None
    try:
        return (date.today() if given == "today" else date.fromisoformat(given)).isoformat()
    except ValueError:
        raise InputError(f"--date {quoted(given)} is not a date such as 2026-03-31, or 'today'.") from None


def _by_label(names: Mapping[str, str], labels: Sequence[str], settings: Settings) -> dict[str, str]:
    if not names:
        return {}
    find = label_finder(labels, replace(settings, class_names={}))
    return {label: name for code, name in names.items() if name and (label := find(code)) is not None}


def _stem(paths: Sequence[Path]) -> str | None:
    return name_from_file(paths[0]) if len(paths) == 1 and paths[0].is_file() else None
