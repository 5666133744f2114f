"""A card's charts as SVG, drawn in this process or in a second one that starts while the data is read."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING

from cmreport.processes import start_module

if TYPE_CHECKING:
    from subprocess import Popen

    from cmreport.card.blocks import Card

Drawn = Callable[[], dict[str, str]]
_worker: ContextVar[Popen[bytes] | None] = ContextVar("worker", default=None)


def card_svgs(card: Card) -> dict[str, str]:
    """Each figure's chart, by the figure's key."""
    return drawing(card)()


def drawing(card: Card) -> Drawn:
    """Start on `card_svgs`, and return a function that waits for them. Call that before the next card."""
    figures, worker = card.figures(), _worker.get()
    plots, notation = [figure.plot for figure in figures.values()], card.wording.notation
    if worker and worker.stdin:
        with suppress(OSError):
            pickle.dump((plots, notation), worker.stdin)
            worker.stdin.flush()

    def drawn() -> list[str]:
        if worker and worker.stdout:
            # If the worker died, drawing here either works or shows why.
            with suppress(EOFError, pickle.UnpicklingError):
                return list(pickle.load(worker.stdout))

        from cmreport.charts.export import plot_svg

        return [plot_svg(plot, notation) for plot in plots]

    return lambda: dict(zip(figures, drawn(), strict=True))


@contextmanager
def started_early() -> Iterator[None]:
    """Start the second process now, for the charts drawn inside this block."""
    with start_module("cmreport.charts.worker") as worker:
        token = _worker.set(worker)
        try:
            yield
        finally:
            _worker.reset(token)
            worker.kill()
            # If the worker died early, closing tries again to send it what is left.
            with suppress(OSError):
                worker.communicate()


def stop_early_start() -> None:
    """For a run that has no charts left to draw."""
    if worker := _worker.get():
        worker.kill()


def svg_width(svg: str) -> float:
    return float(svg.split(' width="', 1)[1].split('"', 1)[0])
