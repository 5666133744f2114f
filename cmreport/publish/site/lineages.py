"""Results sorted into models and versions, each with its place in the site."""

import unicodedata
from collections.abc import Iterable

from cmreport.card.collection.entries import Entry, Lineage
from cmreport.core.results import Evaluation
from cmreport.core.versions import natural, oldest_first
from cmreport.errors import InputError, quoted
from cmreport.publish.site.addresses import model_folders, version_folders


def lineages(results: Iterable[tuple[str, Evaluation]]) -> list[Lineage]:
    """From named evaluations, each with where it came from. The order given makes no difference."""
    models: dict[str, dict[str, tuple[str, Evaluation]]] = {}
    for origin, evaluation in results:
        name, version = _as_read(evaluation.model.name), _as_read(evaluation.model.version)
        versions = models.setdefault(name, {})
        if version in versions:
            which = f"version {quoted(version)}" if version else "with no version"
            raise InputError(
                f"{versions[version][0]} and {origin} are both {quoted(name)}, {which}. "
                "Leave one out, or save it again with another --name or --model-version."
            )
        versions[version] = origin, evaluation
    folders = model_folders(models)
    return [
        _lineage({version: found for version, (_, found) in models[name].items()}, f"models/{folders[name]}")
        for name in sorted(models, key=natural)
    ]


def _as_read(text: str | None) -> str:
    """Names that a reader cannot tell apart are one name."""
    return " ".join(unicodedata.normalize("NFC", text or "").split())


def _lineage(versions: dict[str, Evaluation], folder: str) -> Lineage:
    folders = version_folders(versions)
    entries = [Entry(evaluation, f"{folder}/{folders[version]}") for version, evaluation in versions.items()]
    return Lineage(tuple(entries[at] for at in oldest_first([e.evaluation.model for e in entries])), folder)
