import gzip
import io
import os
import signal
import subprocess
import sys
import threading

import pytest

from cmreport.inputs.sources import progress


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.isatty = lambda: is_terminal
        self.showed = threading.Event()

    def write(self, text):
        if "42%" in text:
            self.showed.set()
        return super().write(text)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(monkeypatch, is_terminal):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", screen := Screen(is_terminal))
    with progress.progress("[red]big.csv", lambda: 42):
        screen.showed.wait(30 if is_terminal else 0.3)
    assert ("Reading [red]big.csv" in screen.getvalue()) == screen.showed.is_set() == is_terminal


ENDLESS = """if True:
    import sys, threading, time
    from contextlib import ExitStack
    import narwhals as nw
    from cmreport.inputs.sources.engine import connection
    from cmreport.inputs.sources.opened import file_table, open_files
    from cmreport.settings import Settings

    with ExitStack() as cleanup:
        table = file_table(open_files(sys.argv[1:], Settings(), cleanup), Settings(), cleanup)
        query = nw.from_native(connection().sql("SELECT max(hash(range)) FROM range(100000000000000)"))
        threading.Timer(0.3, lambda: print(flush=True)).start()
        try:
            table.collect(query)
        except KeyboardInterrupt:
            print("interrupted, then", table.collect(table.frame)["actual"][0])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_query_and_leaves_nothing_behind(save, tmp_path):
    path = save(gzip.compress(b"actual,predicted\ncat,cat\n"))
    (temporary := tmp_path / "tmp").mkdir()
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS, path], stdout=subprocess.PIPE, env=environment
    ) as run:
        try:
            run.stdout.readline()
            assert any(temporary.iterdir())
            run.send_signal(signal.SIGINT)
            assert run.communicate(timeout=60)[0] == b"interrupted, then cat\n"
        finally:
            run.kill()
    assert not any(temporary.iterdir())
