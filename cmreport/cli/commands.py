"""The group of commands."""

from typing import Any

import click

from cmreport.cli.bundled import schema, wording
from cmreport.cli.console import tell
from cmreport.cli.demo import demo
from cmreport.cli.init import init
from cmreport.cli.render import render
from cmreport.cli.send import send
from cmreport.cli.site import site
from cmreport.errors import INTERRUPTED, CmreportError
from cmreport.version import __version__


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except CmreportError as error:
            tell(f"Error: {error}", error=True)
            context.exit(error.exit_code)
        except KeyboardInterrupt:
            tell("Interrupted.", error=True)
            context.exit(INTERRUPTED)


@click.group(
    cls=Commands,
    commands=[render, site, send, demo, init, schema, wording],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="cmreport")
def cmreport() -> None:
    """Explained, standalone model cards for classifiers.

    Exit codes: 0 fine, 1 a gate did not pass, 2 bad usage or input, 3 writing or sending failed.
    """
