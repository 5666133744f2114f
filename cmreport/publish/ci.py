"""What cmreport takes from a CI system, and what it tells one."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit, urlunsplit

from cmreport.core.results import Run
from cmreport.errors import OutputError

if TYPE_CHECKING:
    from cmreport.card.blocks import Card

MOST_ANNOTATIONS = 10
LONGEST_TITLE, LONGEST_ANNOTATION = 200, 4000
MOST_SUMMARY_BYTES = 1024 * 1024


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
    """Once, though a step may both render and send the same results."""
    addition = f"\n{markdown}\n".encode()
    try:
        earlier = path.read_bytes() if path.is_file() else b""
        if addition in earlier:
            return
        if len(earlier) + len(addition) > MOST_SUMMARY_BYTES:
            raise OutputError(
                "The GitHub step summary was left as it is, because GitHub drops one that is over 1 MiB. "
                "Spread the reports over more steps."
            )
        with path.open("ab") as summary:
            summary.write(addition)
    except OSError as error:
        raise OutputError(f"Cannot write the GitHub step summary: {error.strerror}.") from None


def gate_annotations(card: Card, *, allow_inconclusive: bool) -> list[str]:
    """A GitHub workflow command for each gate that did not pass, failures first."""
    from cmreport.formats.checks import checks_of, unpassed

    checks = checks_of(card)
    lines = []
    for check in unpassed(checks)[:MOST_ANNOTATIONS] if checks else ():
        level = "warning" if check.status == "inconclusive" and allow_inconclusive else "error"
        titled = card.wording.say("summary.titled", title=check.status_word, text=check.rule)
        title = _escaped(str(titled)[:LONGEST_TITLE]).replace(":", "%3A").replace(",", "%2C")
        # A job may check several models, and its annotations are listed together.
        message = card.wording.say("summary.titled", title=card.title, text=check.finding)
        text = message.plain(card.wording.right_to_left)
        lines.append(f"::{level} title={title}::{_escaped(text[-LONGEST_ANNOTATION:])}")
    return lines


def inert(text: str) -> str:
    """Text for a log, in which no CI runner will see a command."""
    return re.sub(r"^(\s*):(?=:)", r"\1: ", re.sub(r"##(?=\w*\[)", "## ", text), flags=re.MULTILINE)


def _escaped(text: str) -> str:
    return inert(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _without_secrets(url: str) -> str | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https"):
        return None
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, "", ""))
