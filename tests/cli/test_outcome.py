import os
import subprocess
import sys
from pathlib import Path

import click
import pytest

from cmreport.cli.commands import cmreport
from cmreport.formats import terminal
from cmreport.formats.plain import columns_taken
from tests.command import run
from tests.formats import cards

ROWS = "truth,guess\n" + "cat,cat\n" * 40 + "cat,dog\n" * 10 + "dog,dog\n" * 50
COLUMNS = ["--actual", "truth", "--predicted", "guess"]
COMMAND = [sys.executable, "-m", "cmreport", "render", "rows.csv", *COLUMNS, "-o", "out.json"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.csv").write_text(ROWS)


@pytest.fixture
def step_summary(monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "step")
    return Path("step")


def render(*arguments):
    return run("render", "rows.csv", *COLUMNS, "-o", "out.json", *arguments)


def hints(result):
    return [line for line in result.stdout.splitlines() if line.startswith("Hint:")]


def test_the_summary_says_what_was_found_read_and_written():
    Path("rows.csv").write_text(ROWS + "cat,\n")
    result = render("--positive", "cat", "--name", "Pets", "--missing", "drop", "--require", "recall>=0.8")
    assert result.exit_code == 0
    for expected in ("Pets", "found 40", "80.0%  likely 66.3–90.0%", "The gate passed", "“truth”", "“guess”"):
        assert expected in result.stdout
    assert "Rows left out: 1" in result.stdout
    assert result.stdout.endswith("\nWrote out.json\n")
    assert not hints(result)


def test_a_failed_gate_exits_with_1_after_writing_everything():
    result = render("--require", "accuracy>=0.95", "-o", "a.md", "-o", "a.xml", "-o", "a.svg")
    assert result.exit_code == 1
    assert "Accuracy is 90.0%. The rule asks for at least 95%." in result.stdout
    assert all(Path(name).stat().st_size for name in ("out.json", "a.md", "a.xml", "a.svg"))
    assert "::error" not in result.stdout


def test_serious_notices_are_given_in_full():
    made = cards.three_verdicts()
    assert "Always answering “healthy”" in terminal.summary(made.summary, made.results)


def test_the_summary_is_short_and_fits_the_terminal():
    made = cards.everything(require=tuple(f"recall>=0.9{digits}" for digits in range(200)))
    lines = terminal.summary(made.summary, made.results, 60).splitlines()
    assert max(map(columns_taken, lines)) <= 60
    assert len(lines) < 65
    assert "189 more gates" in click.unstyle(" ".join(lines))


def test_hints_ask_for_a_positive_class_and_a_name():
    positive, name = hints(render())
    assert "--positive" in positive and "'cat', 'dog'" in positive
    assert "--name" in name


def test_three_classes_need_no_positive_one():
    Path("rows.csv").write_text(ROWS + "eel,eel\n")
    assert not hints(render("--name", "Pets"))


def test_unused_score_columns_get_a_hint():
    Path("rows.csv").write_text("truth,guess,score\ncat,cat,0.9\ndog,dog,0.2\neel,cat,0.6\n")
    (hint,) = hints(render("--name", "Pets"))
    assert "'score'" in hint and "--score" in hint


def test_a_found_config_that_gave_way_to_saved_results_gets_a_hint():
    config = Path("cmreport.toml")
    config.write_text('name = "Pets"\ndate = "today"\nrequire = ["accuracy>=0.5 "]\n')
    render()
    assert not hints(run("render", "out.json", "-o", "a.md"))

    config.write_text('name = "Pets"\nrequire = ["accuracy>=0.99"]\n')
    kept = run("render", "out.json", "-o", "a.md")
    (hint,) = hints(kept)
    assert kept.exit_code == 0
    assert "'require'" in hint and "'name'" not in hint and "--config cmreport.toml" in hint

    applied = run("render", "out.json", "-o", "a.md", "--config", "cmreport.toml")
    assert (applied.exit_code, hints(applied)) == (1, [])
    assert not hints(run("render", "out.json", "-o", "a.md", "--require", "accuracy>=0.6"))


def test_github_gets_the_summary_and_annotations(step_summary, monkeypatch):
    monkeypatch.setenv("GITHUB_SHA", "abcdef0123")
    for name in ("GITHUB_TOKEN", "GITHUB_ACTOR", "GITHUB_REF", "GITHUB_WORKSPACE"):
        monkeypatch.setenv(name, "private-value")
    result = render("--require", "accuracy>=0.95", "-o", "a.md")
    assert result.stdout.splitlines()[-1].startswith("::error title=Failed")
    assert step_summary.read_text("utf-8").strip() == Path("a.md").read_text("utf-8").strip()
    assert "abcdef0123" in Path("out.json").read_text()
    assert not any(b"private-value" in path.read_bytes() for path in Path().iterdir())


def test_the_demo_tells_github_nothing(step_summary):
    result = run("demo", "covid", "-o", "a.md", "--require", "recall>=1")
    assert result.exit_code == 1
    assert "::" not in result.stdout
    assert not step_summary.exists()


def test_a_step_summary_that_cannot_be_written_is_a_warning(step_summary):
    step_summary.mkdir()
    result = render()
    assert result.exit_code == 0
    assert "step summary" in result.stderr


def test_names_cannot_command_a_runner_or_a_terminal(step_summary):
    Path("rows.csv").write_text(ROWS.replace("cat", "##[error]\x1b]0;x"))
    result = render("--name", "::error::x", "-o", "a\r::error::\x1b]0;y.md")
    assert result.exit_code == 0
    assert not any(line.lstrip().startswith("::") for line in result.stdout.splitlines())
    assert "##[" not in result.stdout
    assert "\x1b" not in result.stdout


@pytest.mark.parametrize(("rule", "code"), [("accuracy>=0.5", 0), ("accuracy>=0.99", 1)])
def test_a_closed_pipe_changes_nothing(step_summary, rule, code):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, "--require", rule], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (code, b"")
    assert Path("out.json").exists() and step_summary.exists()


def test_a_narrow_encoding_gets_plain_punctuation():
    result = subprocess.run(COMMAND, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert b'"cat"' in result.stdout
    assert b"\\u" not in result.stdout


@pytest.mark.parametrize(
    ("is_terminal", "environment", "coloured"),
    [(True, {}, True), (True, {"NO_COLOR": "1"}, False), (True, {"TERM": "dumb"}, False), (False, {}, False)],
)
def test_colour_is_for_terminals_that_want_it(capsys, monkeypatch, is_terminal, environment, coloured):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    for name, value in ({"NO_COLOR": "", "TERM": "xterm"} | environment).items():
        monkeypatch.setenv(name, value)
    cmreport(["demo", "covid", "-o", "a.md"], standalone_mode=False)
    assert ("\x1b[" in capsys.readouterr().out) == coloured


def test_a_gate_that_meets_a_withheld_pool_says_what_to_do():
    Path("rows.csv").write_text("truth,guess,site\n" + "cat,cat,a\ndog,dog,a\n" * 10 + "cat,cat,b\n")
    result = render("--require", "accuracy >= 0.5 by site")
    assert result.exit_code == 1
    assert any("--min-group" in hint for hint in hints(result))


def test_a_target_without_scores_says_that_it_needs_them():
    assert any("--score" in hint for hint in hints(render("--positive", "cat", "--target-recall", "0.9")))


@pytest.mark.parametrize("command", [["demo"], ["site", "out.json", "-o", "public"]])
def test_a_missing_temporary_folder_is_named(command, monkeypatch):
    render()
    monkeypatch.setattr("tempfile.tempdir", "nowhere")
    result = run(*command)
    assert (result.exit_code, "Set TMPDIR" in result.stderr) == (3, True)


def test_the_smallest_prevalence_can_be_shown():
    assert render("--positive", "cat", "--prevalence", "5e-324", "-o", "card.html").exit_code == 0
