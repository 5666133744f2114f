import re
from urllib.parse import unquote

import pytest

from cmreport.core.results import Run
from cmreport.errors import OutputError
from cmreport.publish import ci
from tests.formats import cards

COMMIT = "0123456789abcdef0123456789abcdef01234567"
GITHUB = {
    "GITHUB_ACTIONS": "true",
    "GITHUB_SHA": COMMIT,
    "GITHUB_SERVER_URL": "https://github.example",
    "GITHUB_REPOSITORY": "team/model",
    "GITHUB_RUN_ID": "7",
}


@pytest.mark.parametrize(
    ("environment", "run"),
    [
        ({}, None),
        ({"GITHUB_SHA": COMMIT, "GIT_COMMIT": COMMIT}, None),
        ({"GITHUB_ACTIONS": "true"}, None),
        (GITHUB, Run(COMMIT, "https://github.example/team/model/actions/runs/7")),
        (GITHUB | {"GITHUB_RUN_ID": ""}, Run(COMMIT)),
        (
            {"GITLAB_CI": "true", "CI_COMMIT_SHA": COMMIT, "CI_JOB_URL": "https://gitlab.example/-/jobs/7"},
            Run(COMMIT, "https://gitlab.example/-/jobs/7"),
        ),
        (
            {
                "JENKINS_URL": "x",
                "GIT_COMMIT": "secret",
                "BUILD_URL": "http://me:key@ci.example/7/?token=t#f",
            },
            Run(None, "http://ci.example/7/"),
        ),
        ({"JENKINS_URL": "x", "GIT_COMMIT": COMMIT, "BUILD_URL": "javascript:alert(1)"}, Run(COMMIT)),
        ({"JENKINS_URL": "x", "GIT_COMMIT": COMMIT, "BUILD_URL": "http://[broken"}, Run(COMMIT)),
    ],
)
def test_the_run_is_a_commit_and_a_link_without_secrets(monkeypatch, environment, run):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert ci.current_run() == run


@pytest.mark.parametrize(("allowed", "level"), [(False, "error"), (True, "warning")])
def test_unpassed_gates_are_annotated_with_failures_first(allowed, level):
    failed, unsettled = ci.gate_annotations(
        cards.three_verdicts(name="Net").summary, allow_inconclusive=allowed
    )
    assert failed.startswith("::error title=Failed%3A recall>=0.5::Net: Recall is 0")
    assert unsettled.startswith(f"::{level} title=Inconclusive%3A precision>=0.5::")


def test_there_are_no_more_annotations_than_github_shows():
    rules = tuple(f"recall>=0.99{digits}" for digits in range(30))
    assert len(ci.gate_annotations(cards.covid(require=rules).summary, allow_inconclusive=False)) == 10
    assert ci.gate_annotations(cards.covid().summary, allow_inconclusive=False) == []


@pytest.mark.parametrize("label", ["a\n::error::b", "a,file=b::c", "%0A::stop-commands::x", "##[error]a"])
def test_a_label_cannot_add_a_command_or_a_property(label):
    (line,) = ci.gate_annotations(cards.named_everywhere(label).summary, allow_inconclusive=False)
    found = re.fullmatch(r"::error title=([^:,\r\n]*)::([^\r\n]*)", line)
    assert found
    assert "##[" not in line
    assert "\n" not in unquote(line)


def test_a_long_name_leaves_room_for_the_finding():
    made = cards.covid(name="n" * 9000, require=("recall>=1",))
    (line,) = ci.gate_annotations(made.summary, allow_inconclusive=False)
    assert len(line) < 4096
    assert "Recall is 97.9" in line


@pytest.mark.parametrize(
    "text",
    ["::error::x", "a\n \t::error::x", ":::error::x", "a ##[error]x", "###[a]", "##vso[a]", "##teamcity[a]"],
)
def test_a_logged_line_is_no_command(text):
    for line in ci.inert(text).splitlines():
        assert not line.lstrip().startswith("::")
        assert not re.search(r"##\w*\[", line)


def test_the_step_summary_is_added_to_once(tmp_path):
    path = tmp_path / "summary"
    path.write_text("Earlier")
    for markdown in ("one", "two", "one"):
        ci.append_step_summary(path, markdown)
    assert path.read_text() == "Earlier\none\n\ntwo\n"


def test_the_step_summary_never_outgrows_its_limit(tmp_path):
    path = tmp_path / "summary"
    path.write_bytes(b"x" * (1024 * 1024 - 5))
    with pytest.raises(OutputError, match="1 MiB"):
        ci.append_step_summary(path, "éé")
    ci.append_step_summary(path, "abc")
    assert path.stat().st_size == 1024 * 1024
