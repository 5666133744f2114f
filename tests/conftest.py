import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

IN_CI = bool(os.environ.get("CI"))


def _program(*names):
    """The path of a program that tests need. Its absence skips on a user's machine and fails in CI."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if IN_CI else pytest.skip)(f"{names[0]} is not installed")
    return path


@pytest.fixture(scope="session")
def java():
    return _program("java")


@pytest.fixture(scope="session")
def bound_by_permissions():
    """What to put before a command so that permissions stop it. They do not stop root, as CI often is."""
    return (
        [_program("setpriv"), "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    )


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = _program("chromium", "chromium-browser", "google-chrome")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=quiet)
        yield chromium
        chromium.close()


@pytest.fixture(autouse=True)
def outside_any_ci_system(monkeypatch):
    """Results record the CI run and the date, so the host's own must not reach the tests."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GITLAB_", "CI_", "JENKINS_", "CMREPORT_", "SOURCE_DATE_EPOCH")):
            monkeypatch.delenv(name)
