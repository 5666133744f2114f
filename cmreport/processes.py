"""Our own processes: starting another, and keeping start-up short."""

import importlib.util
import os
import subprocess
import sys

RARE_COLLECTION = 500_000
"""A garbage collection threshold for our own processes, whose imports make objects that never die."""


def start_module(name: str) -> "subprocess.Popen[bytes]":
    """A process with pipes in and out. A `multiprocessing` one would run the user's script again.

    Its errors are not shown: the caller does the work itself if it fails.
    """
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


def defer_unused_numpy() -> None:
    """SciPy imports every part of NumPy, and these, which nothing here uses, take a third of its time."""
    import numpy

    for name in ("f2py", "fft", "polynomial", "testing"):
        spec = None if name in vars(numpy) else importlib.util.find_spec(f"numpy.{name}")
        if spec and spec.loader:
            spec.loader = importlib.util.LazyLoader(spec.loader)
            sys.modules[spec.name] = vars(numpy)[name] = module = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
