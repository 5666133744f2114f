"""A sign of life on the terminal during a long read."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 1.5


@contextmanager
def progress(name: str, percent: Callable[[], float] = lambda: -1) -> Iterator[None]:
    """Show progress on standard error if the block runs long. A negative `percent` is unknown."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    done = threading.Event()
    thread = threading.Thread(target=_show, args=(name, percent, done), daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _show(name: str, percent: Callable[[], float], done: threading.Event) -> None:
    if done.wait(QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    title = TextColumn("Reading {task.description}", markup=False)
    columns = (title, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(name, total=None)
        while not done.wait(0.1):
            if (share := percent()) > 0:
                bar.update(task, total=100, completed=min(share, 99))
