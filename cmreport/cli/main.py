"""How the program starts and ends. Most of a small run is imports, so nothing is spent on housekeeping."""

import atexit
import gc
import os
import signal
import sys
from contextlib import nullcontext, suppress
from typing import NoReturn

from cmreport.charts.svg import started_early
from cmreport.errors import FAULT, INTERRUPTED, TERMINATED
from cmreport.processes import RARE_COLLECTION

_DRAWING = {"render", "send", "demo"}


def main() -> NoReturn:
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
        # The chart side takes the longest to load, so it starts before the options are even read.
        with started_early() if _DRAWING.intersection(sys.argv[1:2]) else nullcontext():
            from cmreport.cli.commands import cmreport

            cmreport(prog_name="cmreport")
    except SystemExit as ending:
        return int(ending.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        _report(error)
    return FAULT


def _report(error: Exception) -> None:
    import traceback

    from cmreport.cli.console import tell

    if isinstance(error, MemoryError):
        tell("Error: There is not enough memory for this input.", error=True)
    else:
        tell(f"{traceback.format_exc()}This is a fault in cmreport, not in your input.", error=True)
