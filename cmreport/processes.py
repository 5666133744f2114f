"""Our own processes: starting another, and keeping start-up short."""

import importlib.util
import os
import subprocess
import sys
from contextlib import suppress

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


def load_less_of_scipy() -> None:
    """Serve `scipy.special` from its compiled part: the rest, which is not used, takes five times as long.

    The whole package loads as usual as soon as anything else is asked of it.
    """
    spec = None if "scipy.special" in sys.modules else importlib.util.find_spec("scipy.special")
    if not (spec and (loader := spec.loader)):
        return
    sys.modules[spec.name] = package = importlib.util.module_from_spec(spec)

    def find(name: str) -> object:
        if name.startswith("_"):  # the compiled part is looking for its siblings
            raise AttributeError(name)
        with suppress(ImportError, AttributeError):
            return getattr(importlib.import_module("scipy.special._ufuncs"), name)
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, name)

    vars(package)["__getattr__"] = find
