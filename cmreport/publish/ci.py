"""What cmreport takes from a CI system, and what it tells one."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit

from cmreport.card.blocks import Checks
from cmreport.core.results import Run
from cmreport.errors import OutputError

MOST_ANNOTATIONS = 10
LONGEST_ANNOTATION = 4000


def current_run() -> Run | None:
    """The commit and the link to the run. No other value of the environment is ever recorded."""
    given = os.environ.get
    if on_github_actions():
        parts = given("GITHUB_SERVER_URL"), given("GITHUB_REPOSITORY"), given("GITHUB_RUN_ID")
        commit, url = given("GITHUB_SHA"), "{}/{}/actions/runs/{}".format(*parts) if all(parts) else None
    elif given("GITLAB_CI"):
        commit, url = given("CI_COMMIT_SHA"), given("CI_JOB_URL")
    elif given("JENKINS_URL"):
        commit, url = given("GIT_COMMIT"), given("BUILD_URL")
    else:
        return None
    run = Run(
        commit if re.fullmatch(r"[0-9a-fA-F]{7,64}", commit or "") else None, _without_secrets(url or "")
    )
    return run if run != Run() else None


def on_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def step_summary_path() -> Path | None:
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    return Path(path) if path and on_github_actions() else None


def append_step_summary(path: Path, markdown: str) -> None:
    try:
        with path.open("a", encoding="utf-8") as summary:
            summary.write(f"\n{markdown}\n")
    except OSError as error:
        raise OutputError(f"Cannot write the GitHub step summary: {error.strerror}.") from None


def annotations(checks: Checks, *, allow_inconclusive: bool) -> list[str]:
    """A GitHub workflow command for each gate that did not pass, failures first."""
    unpassed = sorted(
        (check for check in checks.items if check.status != "pass"), key=lambda check: check.status
    )
    lines = []
    for check in unpassed[:MOST_ANNOTATIONS]:
        level = "warning" if check.status == "inconclusive" and allow_inconclusive else "error"
        title = _escaped(f"{check.status_word}: {check.rule}").replace(":", "%3A").replace(",", "%2C")
        lines.append(f"::{level} title={title}::{_escaped(str(check.finding))}")
    return lines


def inert(text: str) -> str:
    """Text for a log, in which no CI runner will see a command."""
    return re.sub(r"^(\s*):(?=:)", r"\1: ", re.sub(r"##(?=\w*\[)", "## ", text), flags=re.MULTILINE)


def _escaped(text: str) -> str:
    return inert(text[:LONGEST_ANNOTATION]).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _without_secrets(url: str) -> str | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https"):
        return None
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, "", ""))
