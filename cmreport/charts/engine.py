"""Vega-Lite to SVG, in this process or in a second one that starts while the data is read.

The second process runs this file as a script, so it imports nothing else from cmreport, and
a program that uses it needs no `__main__` guard.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

Specification = dict[str, Any]

_WARM_UP: Specification = {"data": {"values": [{}]}, "mark": "point"}
_worker: ContextVar[subprocess.Popen[bytes] | None] = ContextVar("worker", default=None)


def converting(specifications: Iterable[Specification]) -> Callable[[], list[str]]:
    """Hand over the charts, and return a function that waits for their SVG. Call it before the next."""
    worker, sent = _worker.get(), []
    for specification in specifications:
        sent.append(specification)
        _send(worker, json.dumps(specification) if worker else "")
    _send(worker, "")

    def drawn() -> list[str]:
        answer = worker and worker.stdout and worker.stdout.readline()
        # If the worker died, converting here either works or shows why.
        svgs: list[str] = json.loads(answer) if answer else list(map(_convert, sent))
        return svgs

    return drawn


def _send(worker: subprocess.Popen[bytes] | None, line: str) -> None:
    if worker and worker.stdin:
        with suppress(OSError):
            worker.stdin.write(f"{line}\n".encode())
            worker.stdin.flush()


@contextmanager
def started_early() -> Iterator[None]:
    """Start the engine on another core now, for the charts drawn inside this block."""
    command = [sys.executable, "-P", __file__]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as worker:
        token = _worker.set(worker)
        try:
            yield
        finally:
            _worker.reset(token)
            worker.kill()
            # If the worker died early, closing tries again to send it what is left.
            with suppress(OSError):
                worker.communicate()


def _convert(specification: Specification) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(specification)


def _serve() -> None:
    """Read one chart a line. At an empty line, answer with all since the last, so no pipe can fill."""
    _convert(_WARM_UP)
    svgs = []
    for line in sys.stdin.buffer:
        if line.strip():
            svgs.append(_convert(json.loads(line)))
        else:
            print(json.dumps(svgs), flush=True)
            svgs.clear()
    os._exit(0)


if __name__ == "__main__":
    _serve()
