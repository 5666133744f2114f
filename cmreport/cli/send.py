"""`cmreport send`."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from cmreport.api.outputs import all_written, check_outputs, needs_charts
from cmreport.charts.svg import started_early
from cmreport.cli.flags import CommandWithOptions, given_by
from cmreport.errors import OutputError


@click.command(cls=CommandWithOptions)
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
def send(inputs: tuple[str, ...], **flags: Any) -> None:
    """E-mail the summary, with the full card attached.

    INPUT is as for render. The mail server comes from the environment:

    \b
      CMREPORT_SMTP_HOST      its name
      CMREPORT_SMTP_SECURITY  starttls (the default), tls or none
      CMREPORT_SMTP_PORT      by default 587, 465 or 25, to match
      CMREPORT_SMTP_USER      with CMREPORT_SMTP_PASSWORD or CMREPORT_SMTP_TOKEN
      CMREPORT_SMTP_TIMEOUT   seconds to wait for each answer
    """
    from cmreport.api.sending import Plan
    from cmreport.inputs.sniff import is_results

    given = given_by(flags)
    settings, paths = given.settings(), [Path(path) for path in inputs]
    Plan.of(settings, may_have_gates=bool(settings.require or settings.max_drop or is_results(paths[0])))
    outputs = [Path(path) for path in settings.output]
    check_outputs(outputs, settings, paths)
    surely_attaches = not (settings.no_attachment or settings.only_on_failure)
    with started_early() if surely_attaches or needs_charts(outputs, settings) else nullcontext():
        from cmreport.api.pipeline import of_source
        from cmreport.cli.outcome import conclude

        report = of_source(list(inputs), given)
        if outputs or settings.huggingface:
            report.save(*outputs)
        written = [f"Wrote {path}" for path in all_written(outputs, settings)]
        try:
            delivery = report.send()
        except OutputError:
            # The results still belong in the log, but a failure to send decides the exit code.
            with suppress(click.exceptions.Exit):
                conclude(report, given, written)
            raise
    conclude(report, given, [*written, *delivery.description.splitlines()])
