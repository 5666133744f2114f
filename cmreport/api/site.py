"""A site from saved results or from reports."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cmreport.api.details import name_from_file
from cmreport.api.report import Report
from cmreport.api.saved import read_results
from cmreport.config import Given
from cmreport.core.results import Evaluation
from cmreport.errors import InputError
from cmreport.inputs.sniff import is_results
from cmreport.settings import Settings

if TYPE_CHECKING:
    from cmreport.publish.site.build import Built

PathLike = str | os.PathLike[str]


def build_site(
    results: PathLike | Report | Iterable[PathLike | Report],
    folder: PathLike,
    *,
    title: str | None = None,
    markdown: bool = False,
    lang: str | None = None,
    wording: PathLike | None = None,
    templates: PathLike | None = None,
    config: PathLike | None = None,
) -> Built:
    """Write a site of many cards into `folder`, from results files, folders of them, or reports.

    With `markdown`, the pages are plain Markdown and the charts are SVG files.
    """
    settings = Given.of({"lang": lang, "wording": wording, "templates": templates}, config).settings()
    sources = [results] if isinstance(results, str | os.PathLike | Report) else list(results)
    return site_of(sources, Path(folder), settings, title, markdown)


def site_of(
    sources: Iterable[PathLike | Report], folder: Path, settings: Settings, title: str | None, markdown: bool
) -> Built:
    from cmreport.publish.site.build import build

    results = [
        (
            origin,
            replace(found, model=replace(found.model, name=name, lang=settings.lang or found.model.lang)),
        )
        for origin, name, found in _named(sources)
    ]
    if not results:
        raise InputError("There are no results to build a site from.")
    return build(results, folder, settings, title, markdown)


def _named(sources: Iterable[PathLike | Report]) -> Iterator[tuple[str, str, Evaluation]]:
    """Where each evaluation came from, its name on the site, and itself."""
    seen = set()
    for position, source in enumerate(sources, 1):
        if isinstance(source, Report):
            if not (name := (source.results.model.name or "").strip()):
                raise InputError(f"Report {position} has no name. Give `name` when you make it.")
            yield f"report {position}", name, source.results
            continue
        for path in _files(Path(source)):
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                evaluation = read_results(path)
                yield str(path), (evaluation.model.name or "").strip() or name_from_file(path), evaluation


def _files(path: Path) -> list[Path]:
    if path.is_dir():
        found = sorted(filter(is_results, path.rglob("*.json")))
        if not found:
            raise InputError(
                f"{path} holds no results. Write some with `cmreport render INPUT -o NAME.json`."
            )
        return found
    if path.is_file() and not is_results(path):
        raise InputError(
            f"{path} does not hold saved results. Make them first: `cmreport render INPUT -o NAME.json`."
        )
    return [path]
