"""Lines for a terminal or a CI log."""

import os
import re
import shutil
import sys
from typing import TextIO

import click

from cmreport.publish.ci import inert

WIDEST = 100
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_IN_ASCII = str.maketrans("“”’–−·×", '""\'--|x') | {ord("…"): "..."} | dict.fromkeys(range(0x2066, 0x206A))


def tell(text: str, *, error: bool = False) -> None:
    """Print text that may hold the user's labels or file names."""
    show(harmless(text), error=error)


def harmless(text: str) -> str:
    """With no character that a terminal would obey."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def show(styled: str, *, error: bool = False) -> None:
    """Print harmless text, in its colours if a terminal wants them."""
    in_colour = _is_terminal(sys.stderr if error else sys.stdout) and _wants_colour()
    print_line(inert(styled if in_colour else click.unstyle(styled)), error=error)


def terminal_width() -> int | None:
    """None for a pipe or a log, where a sentence on one line is easier to search for."""
    return min(shutil.get_terminal_size().columns, WIDEST) if _is_terminal(sys.stdout) else None


def print_line(text: str, *, error: bool = False) -> None:
    """A closed pipe or a narrow encoding changes neither the files written nor the exit code."""
    stream = sys.stderr if error else sys.stdout
    if stream is None:
        return
    encoding = stream.encoding or "utf-8"
    text = text if encoding.lower().startswith("utf") else text.translate(_IN_ASCII)
    try:
        click.echo(text.encode(encoding, "backslashreplace").decode(encoding), stream, color=True)
    except OSError:
        # Python flushes once more as it exits, and would fail again.
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), stream.fileno())


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def _wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
