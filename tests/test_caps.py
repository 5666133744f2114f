"""The caps can fail, and leave nothing in force."""

import re
import time

import duckdb
import pytest

from cmreport.errors import InputError
from cmreport.inputs.sources.engine import connection, fetch
from tests.caps import capped, result_or_message

SLOW = {
    "pattern": lambda: re.fullmatch("(a+)+b", "a" * 60),
    "query": lambda: fetch(connection().sql("SELECT max(hash(range)) FROM range(100000000000000)")),
    "wait": lambda: time.sleep(600),
}


@pytest.mark.parametrize(("name", "seconds"), [("pattern", 0.2), ("query", 0.5), ("wait", 0.01)])
def test_slow_work_is_stopped(name, seconds):
    with pytest.raises(pytest.fail.Exception, match="over the cap"), capped(seconds=seconds):
        SLOW[name]()


def test_memory_is_capped_only_inside():
    with pytest.raises(MemoryError), capped(megabytes=64):
        bytes(512 << 20)
    assert bytes(512 << 20)


def test_a_message_does_not_excuse_running_out_of_memory():
    with pytest.raises(AssertionError, match="cap on memory"), result_or_message():
        try:
            raise duckdb.OutOfMemoryException
        except duckdb.Error:
            raise InputError("There is too little memory.") from None
