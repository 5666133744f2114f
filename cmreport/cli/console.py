"""Lines for a terminal or a CI log."""

import os
import sys
from contextlib import suppress

import click

from cmreport.publish.ci import inert


def tell(text: str, *, error: bool = False) -> None:
    """Print text that may hold the user's labels."""
    print_line(inert(text), error=error)


def print_line(text: str, *, error: bool = False) -> None:
    """A closed pipe or a narrow encoding changes neither the files written nor the exit code."""
    stream = sys.stderr if error else sys.stdout
    if stream is None:
        return
    text = text if stream.isatty() and not os.environ.get("NO_COLOR") else click.unstyle(text)
    encoding = stream.encoding or "utf-8"
    with suppress(OSError):
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding) + "\n")
        stream.flush()
