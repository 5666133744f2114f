"""From any input to a report: read, evaluate, compare, describe and judge."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from cmreport.api.details import described, stamped
from cmreport.api.report import Report
from cmreport.api.saved import read_results, respelled, saved_rules, settings_for_saved
from cmreport.config import Given
from cmreport.core.comparison import compare_unpaired
from cmreport.core.evaluate import evaluate
from cmreport.core.gates import check_rules, group_columns, judge
from cmreport.core.results import Evaluation
from cmreport.core.use import with_use
from cmreport.errors import InputError
from cmreport.inputs.sniff import is_results
from cmreport.publish.ci import current_run
from cmreport.settings import Settings

if TYPE_CHECKING:
    from cmreport.core.counts import Reading

Reader = Callable[[Settings], "Reading"]


class _Baseline(Struct, frozen=True):
    """The model to compare with, if any: as results, or as a table or matrix that is yet to be read."""

    results: Evaluation | None
    source: Any
    paths: list[Path]

    @classmethod
    def of(cls, given: Any, settings: Settings) -> _Baseline:
        given = settings.baseline if given is None else given
        if isinstance(given, Report):
            return cls(given.results, None, [])
        if isinstance(given, str | os.PathLike) and is_results(given):
            return cls(read_results(given), None, _paths(given))
        return cls(None, given, _paths(given))

    def evaluation(self, settings: Settings, candidate: Evaluation) -> Evaluation | None:
        if self.source is None:
            return self.results

        from cmreport.inputs.read import read

        # One of the two is a matrix, so the options about rows and about axes each fit only the other.
        if candidate.source.kind == "matrix":
            settings = replace(settings, id=None)
        else:
            settings = replace(settings, by=(), score=(), threshold=None, weight=None, count=None)
        return evaluate(read(self.source, settings), settings)


def of_source(source: Any, given: Given, baseline: Any = None) -> Report:
    paths = _paths(source)
    if saved := [path for path in paths if is_results(path)]:
        if len(paths) > 1:
            raise InputError(
                f"{saved[0]} holds saved results, which cannot be added to other inputs. "
                "To compare two models use --baseline; to list many, use `cmreport site`."
            )
        return of_results(saved[0], given, baseline)

    from cmreport.inputs.read import read

    settings = given.settings()
    other = _Baseline.of(baseline, settings)
    return _report(lambda settings: read(source, settings, other.source), settings, other, paths)


def of_arrays(
    actual: Any, predicted: Any, others: Mapping[str, Any], settings: Settings, baseline: Any
) -> Report:
    from cmreport.inputs.read import read_arrays
    from cmreport.inputs.sources.arrays import named_groups

    # Set here, before the gates add the groupings that they need.
    settings = replace(settings, by=settings.by or tuple(named_groups(others["groups"])))

    def read(settings: Settings) -> Reading:
        reading = read_arrays(actual, predicted, settings, **others)
        # Arrays have no column names to report.
        source = replace(reading.source, actual=None, predicted=None, scores=(), count=None, weight=None)
        return replace(reading, source=source)

    return _report(read, settings, _Baseline.of(baseline, settings), [])


def of_matrix(values: Any, settings: Settings, baseline: Any = None) -> Report:
    from cmreport.inputs.read import read_matrix

    return _report(partial(read_matrix, values), settings, _Baseline.of(baseline, settings), [])


def of_results(path: str | os.PathLike[str], given: Given, baseline: Any = None) -> Report:
    evaluation = read_results(path)
    settings = settings_for_saved(evaluation, given, path)
    check_rules(settings)
    other = _Baseline.of(baseline, settings)
    report = _finished(with_use(evaluation, settings), settings, other, [Path(path)], compare=True)
    report.was_loaded = True
    return report


def _report(read: Reader, settings: Settings, baseline: _Baseline, paths: list[Path]) -> Report:
    settings = stamped(settings)
    check_rules(settings)
    settings = replace(settings, by=tuple(dict.fromkeys((*settings.by, *group_columns(settings)))))
    evaluation = replace(evaluate(read(settings), settings), run=current_run())
    return _finished(evaluation, settings, baseline, paths, compare=evaluation.comparison is None)


def _finished(
    evaluation: Evaluation, settings: Settings, baseline: _Baseline, paths: list[Path], *, compare: bool
) -> Report:
    if settings.lang or settings.wording:
        from cmreport.text.wording import Wording

        # Refuse a bad language now, before any output is written.
        Wording(settings.lang or "en", settings.wording)
    if compare and (other := baseline.evaluation(settings, evaluation)):
        other = respelled(other, evaluation.labels, settings)
        evaluation = replace(evaluation, comparison=compare_unpaired(evaluation, other))
        if not (settings.require or settings.max_drop):  # saved gates were judged against another baseline
            settings = replace(settings, **saved_rules(evaluation))
    evaluation = described(evaluation, settings, paths, baseline.paths)
    if settings.require or settings.max_drop:
        evaluation = replace(evaluation, gates=judge(evaluation, settings))
    if settings.allow_inconclusive:
        evaluation = replace(evaluation, allow_inconclusive=True)
    return Report(evaluation, settings, [*paths, *baseline.paths])


def _paths(source: Any) -> list[Path]:
    given = source if isinstance(source, list | tuple) else [source]
    return [Path(path) for path in given if isinstance(path, str | os.PathLike)]
