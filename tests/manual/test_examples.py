"""Each page is followed from top to bottom in an empty folder, as a reader would.

`sh` and `python` blocks are run, and a block with `title="NAME"` is saved as that file.
"""

import doctest
import inspect
import os
import subprocess
import sysconfig
import tomllib
from pathlib import Path

import pytest
import yaml

import cmreport
from cmreport.config import options, read_config
from tests.manual.pages import PAGES, blocks_of, name_of

RUN = {"sh", "python"}
SHOWN = {"console", "text", "toml", "yaml", "json", "csv", "html", "xml", "css", "markdown", "groovy"}
OPTION_KEYS = {option.key for option in options().values()}


def run_shell(block, page):
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", block.code],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, f"{name_of(page)}:{block.line}\n{block.code}\n{done.stdout}\n{done.stderr}"


def run_python(block, page, names):
    exec(compile("\n" * block.line + block.code, page, "exec"), names)
    for test in [name for name in names if name.startswith("test_")]:
        names.pop(test)()


def check_toml(block, scratch):
    if tomllib.loads(block.code).keys() & OPTION_KEYS and "wording" not in (block.title or ""):
        scratch.write_text(block.code, "utf-8")
        read_config(scratch)


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks_of(page))], ids=name_of)
def test_a_reader_can_follow_the_page(page, tmp_path, monkeypatch):
    (tmp_path / "reader").mkdir()
    monkeypatch.chdir(tmp_path / "reader")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    names = {}
    for block in blocks_of(page):
        assert block.language in RUN | SHOWN, f"{name_of(page)}:{block.line} would be neither run nor checked"
        if block.title:
            Path(block.title).parent.mkdir(parents=True, exist_ok=True)
            Path(block.title).write_text(block.code, "utf-8")
        if block.language == "sh":
            run_shell(block, page)
        elif block.language == "python":
            run_python(block, page, names)
        elif block.language == "toml":
            check_toml(block, tmp_path / "shown.toml")
        elif block.language == "yaml":
            yaml.compose(block.code)


def test_the_examples_in_docstrings_hold():
    modules = {inspect.getmodule(getattr(cmreport, name)) for name in cmreport.__all__} - {None}
    outcomes = [doctest.testmod(module) for module in modules]
    assert sum(outcome.attempted for outcome in outcomes) > 0
    assert not any(outcome.failed for outcome in outcomes)
