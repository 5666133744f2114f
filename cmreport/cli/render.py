"""`cmreport render`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cmreport.api.outputs import all_written, check_outputs, needs_charts, output_paths
from cmreport.charts.svg import stop_early_start
from cmreport.cli.flags import CommandWithOptions, given_by
from cmreport.config import Given
from cmreport.processes import load_less_of_scipy
from cmreport.settings import Settings

if TYPE_CHECKING:
    from cmreport.api.report import Report


@click.command(cls=CommandWithOptions, without=("only_on_failure", "dry_run"))
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
def render(inputs: tuple[str, ...], **flags: Any) -> None:
    """Write a model card, by default to model-card.html.

    INPUT is a table of predictions (CSV, TSV, Parquet, JSON, JSON Lines, Excel, or - for standard
    input), a confusion matrix, or saved results. Several files, or a folder of parts, are one data set.
    """

    write_report(partial(from_inputs, inputs), given_by(flags), inputs)


def from_inputs(inputs: Sequence[str], given: Given) -> Report:
    from cmreport.api.pipeline import of_source

    return of_source(list(inputs), given)


def prepare(
    outputs: Sequence[Path], settings: Settings, inputs: Sequence[str], *, attaching: bool = False
) -> None:
    """Refuse outputs that cannot be right before the data is read, and load only what they need."""
    check_outputs(outputs, settings, map(Path, inputs))
    if not (attaching or needs_charts(outputs, settings)):
        stop_early_start()
    load_less_of_scipy()


def written(outputs: Sequence[Path], settings: Settings) -> list[str]:
    return [f"Wrote {path}" for path in all_written(outputs, settings)]


def write_report(evaluated: Callable[[Given], Report], given: Given, inputs: Sequence[str] = ()) -> None:
    settings = given.settings()
    outputs = output_paths(settings)
    prepare(outputs, settings, inputs)
    report = evaluated(given)
    report.save(*outputs)
    stop_early_start()

    from cmreport.cli.outcome import conclude

    conclude(report, given, written(outputs, settings), is_example=not inputs)
