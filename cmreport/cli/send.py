"""`cmreport send`."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from cmreport.cli.flags import CommandWithOptions, given_by
from cmreport.cli.render import from_inputs, prepare, written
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
    settings = given.settings()
    Plan.of(settings, may_have_gates=bool(settings.require or settings.max_drop or is_results(inputs[0])))
    outputs = [Path(path) for path in settings.output]
    prepare(outputs, settings, inputs, attaching=not settings.no_attachment)
    report = from_inputs(inputs, given)
    if outputs or settings.huggingface:
        report.save(*outputs)

    from cmreport.cli.outcome import conclude

    try:
        delivery = report.send()
    except OutputError:
        # The results still belong in the log, but a failure to send decides the exit code.
        with suppress(click.exceptions.Exit):
            conclude(report, given, written(outputs, settings))
        raise
    conclude(report, given, [*written(outputs, settings), *delivery.description.splitlines()])
