"""The group of commands, and how a run ends."""

import atexit
import gc
import os
import signal
import sys
import traceback
from contextlib import suppress
from typing import Any, NoReturn

import click

from cmreport.cli.bundled import schema, wording
from cmreport.cli.console import tell
from cmreport.cli.demo import demo
from cmreport.cli.init import init
from cmreport.cli.render import render
from cmreport.cli.send import send
from cmreport.cli.site import site
from cmreport.errors import CmreportError
from cmreport.processes import RARE_COLLECTION
from cmreport.version import __version__

FAULT, INTERRUPTED, TERMINATED = 70, 130, 143


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except CmreportError as error:
            tell(f"Error: {error}", error=True)
            context.exit(error.exit_code)
        except KeyboardInterrupt:
            # Click would exit with 1, which here means that a gate did not pass.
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


def main() -> NoReturn:
    """The whole process: most of a small run is imports, so nothing is spent on housekeeping."""
    gc.set_threshold(RARE_COLLECTION)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # As an exception, so that temporary files are removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    code = _exit_code()
    # Taking the libraries apart would add a twentieth to a small run.
    atexit._run_exitfuncs()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(code)


def _exit_code() -> int:
    try:
        cmreport(prog_name="cmreport")
    except SystemExit as ending:
        return int(ending.code or 0)
    except MemoryError:
        tell("Error: There is not enough memory for this input.", error=True)
    except Exception:
        # Python would exit with 1, and CI would take our fault for a gate that did not pass.
        tell(f"{traceback.format_exc()}This is a fault in cmreport, not in your input.", error=True)
    return FAULT
