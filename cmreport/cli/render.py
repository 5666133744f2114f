"""`cmreport render`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cmreport.api.outputs import all_written, check_outputs, needs_charts, output_paths
from cmreport.charts.svg import started_early
from cmreport.cli.flags import CommandWithOptions, given_by
from cmreport.config import Given
from cmreport.processes import defer_unused_numpy

if TYPE_CHECKING:
    from cmreport.api.report import Report


@click.command(cls=CommandWithOptions, without=("only_on_failure", "dry_run"))
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
def render(inputs: tuple[str, ...], **flags: Any) -> None:
    """Write a model card, by default to model-card.html.

    INPUT is a table of predictions (CSV, TSV, Parquet, JSON, JSON Lines, Excel, or - for standard
    input), a confusion matrix, or saved results. Several files, or a folder of parts, are one data set.
    """

    def evaluated(given: Given) -> Report:
        from cmreport.api.pipeline import of_source

        return of_source(list(inputs), given)

    write_report(evaluated, given_by(flags), inputs)


def write_report(evaluated: Callable[[Given], Report], given: Given, inputs: Sequence[str] = ()) -> None:
    settings = given.settings()
    outputs = output_paths(settings)
    check_outputs(outputs, settings, map(Path, inputs))
    with started_early() if needs_charts(outputs, settings) else nullcontext():
        defer_unused_numpy()
        report = evaluated(given)
        report.save(*outputs)

    from cmreport.cli.outcome import conclude

    done = [f"Wrote {path}" for path in all_written(outputs, settings)]
    conclude(report, given, done, is_example=not inputs)
