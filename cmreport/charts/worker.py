"""The second process: it loads Altair and the chart engine, then draws each list of plots it is sent."""

import gc
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from cmreport.processes import RARE_COLLECTION

# Sample data, notebook widgets and HTML export. Were one needed, the first process would draw instead.
_UNUSED = {
    "altair.datasets": (),
    "altair.jupyter": ("JupyterChart",),
    "altair.utils.html": ("spec_to_html",),
}


def _load_less() -> None:
    os.environ["FONTCONFIG_FILE"] = str(Path(__file__).with_name("fonts.conf"))
    for name, contents in _UNUSED.items():
        sys.modules[name] = module = ModuleType(name)
        vars(module).update(dict.fromkeys(contents))


def serve() -> None:
    gc.set_threshold(RARE_COLLECTION)
    _load_less()

    from cmreport.card.plots import Axis, Dot, LinePlot, Series
    from cmreport.charts.export import plot_svg
    from cmreport.text.numbers import Notation, Numbers
    from cmreport.text.spans import number

    # The engine's first chart of a kind takes twice as long as later ones.
    label = number("1")
    sample = LinePlot(Axis(label), Axis(label), (Series(label, (0, 1), (0, 1)),), (Dot(0, 0, 0, 1),))
    plot_svg(sample, Notation(Numbers(".", ","), right_to_left=False))
    with suppress(EOFError):
        while True:
            plots, notation = pickle.load(sys.stdin.buffer)
            pickle.dump([plot_svg(plot, notation) for plot in plots], sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
