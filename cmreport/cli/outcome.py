"""What a run says when its work is done, and its exit code."""

from collections.abc import Sequence

import click

from cmreport.api.report import Report
from cmreport.cli.console import harmless, print_line, show, tell, terminal_width
from cmreport.cli.hints import hints
from cmreport.config import Given
from cmreport.errors import OutputError
from cmreport.formats import terminal
from cmreport.formats.plain import wrapped
from cmreport.formats.textual import stacked
from cmreport.publish import ci

GATE_NOT_PASSED = 1


def conclude(report: Report, given: Given, done: Sequence[str], *, is_example: bool = False) -> None:
    """`done` says what was written or sent. An example gets no hints, and is nothing to tell a CI system."""
    width = terminal_width()
    advice = [] if is_example else list(hints(report, given))
    lines = [line for hint in advice for line in wrapped(hint, width, click.style("Hint: ", fg="cyan"))]
    summary = terminal.summary(report.documents.summary, report.results, width)
    show(stacked([summary, "\n".join(lines), harmless("\n".join(done))]))
    if ci.on_github_actions() and not is_example:
        _tell_github(report)
    if not report.passed:
        raise click.exceptions.Exit(GATE_NOT_PASSED)


def _tell_github(report: Report) -> None:
    for line in ci.gate_annotations(
        report.documents.summary, allow_inconclusive=report.results.allow_inconclusive
    ):
        print_line(line)
    if path := ci.step_summary_path():
        try:
            ci.append_step_summary(path, report.documents.markdown())
        except OutputError as error:
            # Nobody asked for this output, so its loss does not fail the build.
            tell(f"Warning: {error}", error=True)
