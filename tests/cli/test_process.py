"""The command as a real process, in surroundings that fail."""

import gzip
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "cmreport"]
ROWS = "y_true,y_pred,score\n" + "".join(f"{n % 2},{int(n % 7 > 2)},{n % 7 / 7 + 0.1}\n" for n in range(200))
HEAVY = {"altair", "duckdb", "jinja2", "narwhals", "numpy", "pandas", "pyarrow", "scipy", "vl_convert"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.csv").write_text(ROWS)


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(path))
    return path


def run(*arguments, env=None, under=(), **options):
    return subprocess.run(
        [*under, *COMMAND, *arguments], capture_output=True, env=os.environ | (env or {}), **options
    )


def files_of_at_most(size):
    resource = pytest.importorskip("resource")
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def files():
    return sorted(path.name for path in Path().iterdir())


def imported(*command):
    finished = subprocess.run(
        [sys.executable, "-X", "importtime", *command], capture_output=True, text=True, check=True
    )
    return {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}


@pytest.mark.parametrize(
    "command",
    [["-c", "import cmreport"], ["-m", "cmreport", "--help"], ["-m", "cmreport", "render", "--help"]],
)
def test_help_and_import_load_no_heavy_library(command):
    modules = imported(*command)
    assert "cmreport.errors" in modules
    assert modules & HEAVY == set()


def test_output_without_charts_loads_neither_altair_nor_pandas():
    modules = imported(
        "-m", "cmreport", "render", "rows.csv", "-o", "a.json", "-o", "a.md", "-o", "a.xml", "-o", "a.svg"
    )
    assert "duckdb" in modules
    assert modules & {"altair", "vl_convert", "pandas", "pyarrow"} == set()


def test_runs_at_once_write_the_same_whole_bytes():
    arguments = [*COMMAND, "render", "rows.csv", "-o", "shared.html", "-o"]
    runs = [
        subprocess.Popen(
            [*arguments, f"{seed}.html"], stdout=subprocess.DEVNULL, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    ]
    assert [each.wait() for each in runs] == [0, 0]
    assert Path("1.html").read_bytes() == Path("2.html").read_bytes() == Path("shared.html").read_bytes()
    assert files() == ["1.html", "2.html", "rows.csv", "shared.html"]


def test_an_ascii_locale_changes_nothing():
    Path("rows.csv").write_text("y_true,y_pred\n猫,猫\n犬,猫\n", "utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    options = ["render", "rows.csv", "--positive", "猫", "--name", "Café", "-o"]
    assert run(*options, "ascii.html", env=ascii_only).stderr == b""
    assert run(*options, "usual.html").returncode == 0
    assert Path("ascii.html").read_bytes() == Path("usual.html").read_bytes()


def test_a_full_disk_leaves_every_earlier_file_whole():
    for name in ("a.svg", "a.json"):
        Path(name).write_text("earlier")
    finished = run("render", "rows.csv", "-o", "a.svg", "-o", "a.json", preexec_fn=files_of_at_most(3000))
    assert (finished.returncode, finished.stderr) == (3, b"Error: Cannot write a.json: File too large.\n")
    assert [Path(name).read_text() for name in ("a.svg", "a.json")] == ["earlier", "earlier"]
    assert files() == ["a.json", "a.svg", "rows.csv"]


@pytest.mark.parametrize("source", ["rows.csv.gz", "-"])
def test_a_full_temporary_disk_is_named(source, scratch):
    Path("rows.csv.gz").write_bytes(gzip.compress(ROWS.encode()))
    finished = run("render", source, "-o", "a.json", input=ROWS.encode(), preexec_fn=files_of_at_most(3000))
    assert (finished.returncode, list(scratch.iterdir())) == (2, [])
    assert b"no room for a temporary copy" in finished.stderr


def test_no_temporary_folder_at_all_is_a_clear_error():
    finished = run("render", "rows.csv", "-o", "a.json", preexec_fn=files_of_at_most(0))
    assert finished.returncode == 2
    assert b"Cannot make a temporary folder" in finished.stderr


@pytest.mark.parametrize(
    "command", [["render", "-o", "locked/a.svg"], ["site", "--markdown", "-o", "locked"]]
)
def test_a_read_only_folder_is_a_clear_error(command, bound_by_permissions):
    assert run("render", "rows.csv", "--name", "Pets", "-o", "a.json").returncode == 0
    Path("locked").mkdir(0o555)
    finished = run(*command, "a.json", under=bound_by_permissions)
    assert (finished.returncode, list(Path("locked").iterdir())) == (3, [])
    assert re.fullmatch(rb"Error: Cannot write locked/.*: Permission denied\.\n", finished.stderr)


def test_a_closed_pipe_changes_neither_the_files_nor_the_exit_code():
    arguments = [*COMMAND, "render", "rows.csv", "-o", "a.json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    assert (process.returncode, json.loads(Path("a.json").read_text())["n"]) == (0, 200)


def test_a_run_and_a_forked_worker_leave_no_temporary_folder(scratch):
    in_worker = (
        "import cmreport, multiprocessing; "
        "multiprocessing.get_context('fork').Process(target=cmreport.from_table, args=['rows.csv']).start()"
    )
    assert subprocess.run([sys.executable, "-c", in_worker], capture_output=True).stderr == b""
    assert run("render", "rows.csv", "-o", "a.json").returncode == 0
    assert list(scratch.iterdir()) == []


def test_a_kill_while_writing_leaves_the_earlier_file_whole():
    Path("a.json").write_text("earlier")
    killed_before_renaming = (
        "import os, sys; from cmreport.cli import main; "
        "sys.addaudithook(lambda event, _: event == 'os.rename' and os.kill(os.getpid(), 9)); main()"
    )
    finished = subprocess.run(
        [sys.executable, "-B", "-c", killed_before_renaming, "render", "rows.csv", "-o", "a.json"]
    )
    assert (finished.returncode, Path("a.json").read_text()) == (-9, "earlier")
    assert run("render", "rows.csv", "-o", "a.json").returncode == 0
    assert json.loads(Path("a.json").read_text())["n"] == 200


@pytest.mark.parametrize(("how", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_leaves_nothing_behind(how, code, scratch):
    with subprocess.Popen(
        [*COMMAND, "render", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(ROWS.encode())
        process.stdin.flush()
        while not any(path.is_file() for path in scratch.glob("*/*")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(how)
        assert process.wait() == code
        assert b"Traceback" not in process.stderr.read()
    assert (files(), list(scratch.iterdir())) == (["rows.csv"], [])


def test_a_fault_of_ours_does_not_look_like_a_failed_gate():
    broken = "import cmreport.api.pipeline as p; p.judge = None; from cmreport.cli import main; main()"
    arguments = ["render", "rows.csv", "-o", "a.json", "--require", "recall>0"]
    finished = subprocess.run([sys.executable, "-c", broken, *arguments], capture_output=True, text=True)
    assert finished.returncode == 70
    assert "a fault in cmreport" in finished.stderr
