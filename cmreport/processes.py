"""Helper processes. Each runs a module by name: a `multiprocessing` one would run the user's script again."""

import os
import subprocess
import sys

RARE_COLLECTION = 500_000
"""A garbage collection threshold for our own processes, whose imports make objects that never die."""


def start_module(name: str) -> "subprocess.Popen[bytes]":
    """With pipes in and out. Its errors are not shown: the caller does the work itself if it fails."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
