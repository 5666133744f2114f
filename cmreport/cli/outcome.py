"""What a run says when its work is done, and its exit code."""

from collections.abc import Sequence

import click

from cmreport.api.report import Report
from cmreport.cli.console import tell
from cmreport.config import Given


def conclude(report: Report, given: Given, done: Sequence[str]) -> None:
    tell("\n".join([str(report.documents.summary.headline), *done]))
    if not report.passed:
        raise click.exceptions.Exit(1)
