"""The time and the memory of a whole process, its children included."""

import os
import platform
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

CMREPORT = Path(sys.executable).with_name("cmreport")
SAMPLE_EVERY = 0.02


class Run(NamedTuple):
    seconds: float
    megabytes: float


def hardware():
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"


def run(command, timeout=600, cwd=None, *, memory=True):
    """None if it takes too long. Memory is the highest sampled sum over the process and its children.

    Sampling takes time from a tool that uses every core, so a fair race is run without it.
    """
    peak, finished = 0, threading.Event()

    def watch(process):
        nonlocal peak
        while not finished.wait(SAMPLE_EVERY if memory else timeout):
            if time.perf_counter() - start > timeout:
                process.kill()
            with suppress(psutil.Error, OSError):
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                family = [psutil.Process(int(pid)) for pid in (process.pid, *children)]
                peak = max(peak, sum(member.memory_info().rss for member in family))

    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=cwd) as process:
        watcher = threading.Thread(target=watch, args=[process])
        watcher.start()
        code = process.wait()
        seconds = time.perf_counter() - start
        finished.set()
        watcher.join()
    if seconds > timeout:
        return None
    if code:
        raise subprocess.CalledProcessError(code, command)
    return Run(seconds, peak / 1e6)
