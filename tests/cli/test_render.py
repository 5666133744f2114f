import json
import re
import tomllib
from pathlib import Path

import pytest

from cmreport.config import read_config
from tests.command import run

ROWS = "id,y_true,y_pred,site\n" + "".join(
    f"patient-{n},{'well' if n % 3 else 'sick'},{'well' if n % 3 and n % 10 != 1 else 'sick'},s{n % 2}\n"
    for n in range(120)
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.csv").write_text(ROWS)


def results(*arguments, source="rows.csv"):
    finished = run("render", source, "-o", "out.json", *arguments)
    assert finished.exit_code in (0, 1), finished.stderr
    return json.loads(Path("out.json").read_text())


def refusal(*arguments):
    finished = run(*arguments)
    assert (finished.exit_code, finished.stdout) == (2, "")
    return finished.stderr


def test_the_default_output_is_a_card():
    assert run("render", "rows.csv").exit_code == 0
    assert "right on 112" in Path("model-card.html").read_text()


def test_saved_results_give_the_same_bytes_as_the_rows():
    Path("card.toml").write_text('name = "Triage"\nmodel_version = 1.10\n[about]\ncaveats = "*Adults* only."')
    formats = ["html", "md", "json", "xml", "svg"]
    options = [
        "--config",
        "card.toml",
        "--by",
        "site",
        "--positive",
        "sick",
        "--require",
        "recall>=0.9",
        "--date",
        "2026-03-31",
    ]
    assert run("render", "rows.csv", *options, *(f"--output=first.{x}" for x in formats)).exit_code == 0
    assert run("render", "first.json", *(f"--output=second.{x}" for x in formats)).exit_code == 0
    assert all(Path(f"first.{x}").read_bytes() == Path(f"second.{x}").read_bytes() for x in formats)
    assert all(
        part in Path("second.html").read_text()
        for part in ("Triage", "1.10", "<em>Adults</em>", "31 March 2026")
    )


def test_outputs_hold_no_row_id_or_path(tmp_path):
    names = ["a.html", "a.md", "a.json", "a.xml", "a.svg", "a.eml"]
    Path("older.csv").write_text(ROWS)
    arguments = [tmp_path / "rows.csv", "--baseline", tmp_path / "older.csv", "--id", "id", "--by", "id"]
    assert run("render", *arguments, *(f"--output={name}" for name in names)).exit_code == 0
    for name in names:
        assert not any(secret in Path(name).read_text() for secret in ("patient-", tmp_path.name))


def test_a_baseline_takes_its_files_name_unless_the_two_files_share_it():
    Path("old").mkdir()
    for baseline, name in (("older.csv", "older"), ("old/rows.csv", None)):
        Path(baseline).write_text(ROWS)
        assert results("--baseline", baseline)["comparison"].get("baseline_name") == name


@pytest.mark.parametrize("baseline", ["older.csv", "older.json"])
def test_a_baseline_changes_neither_the_marker_nor_the_suite_of_an_unnamed_model(baseline):
    def identity(*arguments):
        saved = results("-o", "out.md", "-o", "out.xml", *arguments)
        suite = re.findall(r'classname="(.*?)"', Path("out.xml").read_text())
        return saved.get("model", {}), Path("out.md").read_text().splitlines()[0], suite

    Path("older.csv").write_text(ROWS)
    assert identity("-o", "older.json") == identity("--baseline", baseline)


def test_a_matrix_compares_unpaired_with_predictions():
    Path("matrix.csv").write_text(",sick,well\nsick,30,10\nwell,8,72\n")
    Path("labelled.csv").write_text("actual\\predicted,sick,well\nsick,30,10\nwell,8,72\n")
    comparison = results("--baseline", "labelled.csv", "--by", "site")["comparison"]
    assert (comparison["paired"], comparison["baseline_n"]) == (False, 120)
    reverse = results("--baseline", "rows.csv", "--rows", "actual", source="matrix.csv")["comparison"]
    assert reverse["differences"]["accuracy"]["value"] == pytest.approx(-10 / 120)


def test_there_is_no_clock_unless_asked_for(monkeypatch):
    assert "date" not in results().get("model", {})
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1774915200")
    assert results()["model"]["date"] == "2026-03-31"
    assert results("--date", "2025-01-02")["model"]["date"] == "2025-01-02"


def test_flags_win_over_the_config():
    Path("cmreport.toml").write_text('name = "Config"\npositive = "sick"\ncost_fn = 5\ncost_fp = 1')
    saved = results("--name", "Flag", "--target-recall", "0.9")
    assert (saved["model"]["name"], saved["positive"], saved["use"]) == (
        "Flag",
        "sick",
        {"target_recall": 0.9},
    )


def test_a_config_that_is_only_found_does_not_rename_saved_results():
    results("--name", "Theirs", "--output", "theirs.json")
    Path("cmreport.toml").write_text(
        'name = "Ours"\nmodel_version = "9"\nby = "site"\nrequire = "accuracy>=0.99"'
    )
    saved = results(source="theirs.json")
    assert (saved["model"], saved["gates"][0]["verdict"]) == ({"name": "Theirs"}, "fail")
    assert results("--config", "cmreport.toml", source="theirs.json")["model"]["name"] == "Ours"


def test_saved_results_take_new_gates_but_no_option_about_rows():
    results("--positive", "sick", "--require", "recall>=0.5", "--output", "saved.json")
    gates = results("--positive", "sick", "--require", "precision>=0.99", source="saved.json")["gates"]
    assert [(gate["rule"], gate["verdict"]) for gate in gates] == [("precision>=0.99", "fail")]
    for extra in ([], ["--baseline", "rows.csv"]):
        assert "have no rows" in refusal("render", "saved.json", "--positive", "well", *extra)


def test_every_output_is_written_when_a_gate_fails():
    finished = run(
        "render", "rows.csv", "--require", "accuracy>=0.99", "-o", "a.md", "-o", "new/folder/a.json"
    )
    assert (finished.exit_code, Path("a.md").exists(), Path("new/folder/a.json").exists()) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.csv"], "nowhere.csv"),
        (["rows.csv", "-o", "card.pdf"], "print the HTML card"),
        (["rows.csv", "--date", "yesterday"], "not a date"),
        (["rows.csv", "--link", "javascript:alert(1)"], "https://"),
        (["rows.csv", "--prevalence", "5"], "--prevalence cannot be"),
        (["rows.csv", "--threshold", "nan"], "--threshold cannot be"),
        (["rows.csv", "--lang", "fr", "-o", "a.json"], "no wording"),
        (["rows.csv", "--config", "nowhere.toml"], "Cannot read nowhere.toml"),
        (["rows.csv", "--require", "recal>=0.9"], "Did you mean 'recall'"),
        (["rows.csv", "--name", "\udcff"], "UTF-8"),
    ],
)
def test_bad_usage_is_one_message_and_writes_nothing(arguments, message):
    assert message in refusal("render", *arguments)
    assert [path.name for path in Path().iterdir()] == ["rows.csv"]


def test_newer_results_are_refused():
    Path("newer.json").write_text(json.dumps(results() | {"format_version": 99}))
    assert "Upgrade cmreport" in refusal("render", "newer.json")


def test_an_output_never_replaces_an_input_by_any_name():
    saved = results()
    Path("alias.json").symlink_to("out.json")
    for arguments in (
        ["out.json", "-o", "alias.json"],
        ["rows.csv", "--baseline", "out.json", "-o", "./out.json"],
    ):
        assert "would overwrite an input" in refusal("render", *arguments)
    assert json.loads(Path("out.json").read_text()) == saved


def test_init_fills_in_columns_and_every_commented_line_works():
    Path("rows.csv").write_text(ROWS.replace("site", '"si""te\\"'))
    assert run("init", "rows.csv").exit_code == 0
    starter = Path("cmreport.toml").read_text()
    assert tomllib.loads(starter)["actual"] == "y_true"
    assert results()["n"] == 120
    lines = [
        line.removeprefix("# ") if " = " in line or "[[" in line else line for line in starter.splitlines()
    ]
    Path("all.toml").write_text("\n".join(lines))
    assert {"name", "require", "by", "class_names"} <= read_config("all.toml").keys()
    assert "exists already" in refusal("init")
    assert Path("cmreport.toml").read_text() == starter


@pytest.mark.parametrize(("which", "accuracy"), [("covid", 0.97), ("iris", 37 / 38)])
def test_the_worked_examples(which, accuracy):
    assert run("demo", which, "-o", "out.json").exit_code == 0
    assert json.loads(Path("out.json").read_text())["metrics"]["accuracy"]["value"] == pytest.approx(accuracy)


def test_the_demo_says_that_it_is_synthetic_and_keeps_a_users_file():
    assert "Synthetic" in run("demo", "-o", "demo.md").stdout
    assert "would overwrite" in refusal("demo", "--data", "rows.csv")
    assert Path("rows.csv").read_text() == ROWS


def test_a_column_named_like_weights_is_pointed_out_and_not_used():
    Path("rows.csv").write_text("y_true,y_pred,Sample Weight\n1,1,9\n0,1,1\n")
    assert "If 'Sample Weight' holds sampling weights" in run("render", "rows.csv", "-o", "a.md").stdout
    assert results()["metrics"]["accuracy"]["value"] == 0.5
    assert (
        "sampling weights," not in run("render", "rows.csv", "--weight", "Sample Weight", "-o", "a.md").stdout
    )
