"""The manual promises that what a release saved or read still opens in every later one.

Each release adds a folder to `releases/`, and no file there is ever edited.
"""

import json
import tomllib
from pathlib import Path

import pytest

import cmreport
from cmreport.config import read_config

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())


def test_this_release_has_its_folder():
    assert cmreport.__version__ in [release.name for release in RELEASES]


def holds(new, old):
    """Whether every saved value is still there. Later releases may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == pytest.approx(old) if isinstance(old, float) else new == old


@pytest.mark.parametrize(
    "path",
    [path for release in RELEASES for path in sorted(release.glob("*.json"))],
    ids=lambda path: path.name,
)
def test_its_results_still_open_whole(path):
    saved, report = json.loads(path.read_text("utf-8")), cmreport.load(path)
    assert holds(json.loads(report.to_json()), saved)
    assert saved["model"]["name"] in report.to_html()


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_its_config_still_opens_whole(release):
    path = release / "cmreport.toml"
    assert len(read_config(path)) == len(tomllib.loads(path.read_text("utf-8")))
