"""Caps on the memory and the time that one input may take."""

import signal
import sys
import time
from contextlib import contextmanager

import duckdb
import psutil
import pytest

from cmreport.errors import InputError

LONGEST_MESSAGE = 5000
_TICK = 0.1
_WAITING_PER_SECOND = 30


@contextmanager
def capped(seconds=10, megabytes=1024):
    """The seconds are the processor's, so a busy machine does not use them up."""
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a limit on a process's memory")
    import resource

    started, worked = time.monotonic(), time.process_time()

    def check_time(*_):
        waited = (time.monotonic() - started) / _WAITING_PER_SECOND
        if max(time.process_time() - worked, waited) > seconds:
            signal.setitimer(signal.ITIMER_REAL, 0)
            pytest.fail(f"over the cap of {seconds} s")

    limits = resource.getrlimit(resource.RLIMIT_DATA)
    most = psutil.Process().memory_info().data + (megabytes << 20)
    resource.setrlimit(resource.RLIMIT_DATA, (most, limits[1]))
    handler = signal.signal(signal.SIGALRM, check_time)
    # A processor timer's signal goes to the thread at work, and would not wake one that waits for a query.
    signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        resource.setrlimit(resource.RLIMIT_DATA, limits)


@contextmanager
def result_or_message():
    """Within the caps, the block ends or raises an `InputError` of one readable line."""
    try:
        with capped():
            yield
    except InputError as error:
        assert not isinstance(error.__context__, duckdb.OutOfMemoryException), "over the cap on memory"
        assert str(error).isprintable() and len(str(error)) <= LONGEST_MESSAGE, str(error)
