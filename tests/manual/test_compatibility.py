"""The manual promises that what a release saved or read still opens in every later one.

Each release adds a folder to `releases/`, and no file there is ever edited.
"""

import json
from pathlib import Path

import pytest

import cmreport
from cmreport.config import read_config

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())


def test_this_release_has_its_folder():
    assert cmreport.__version__ in [release.name for release in RELEASES]


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_its_results_and_config_still_open(release):
    saved = json.loads((release / "results.json").read_text("utf-8"))
    report = cmreport.load(release / "results.json")
    assert {key: report.metrics[key].value for key in saved["metrics"]} == {
        key: estimate["value"] for key, estimate in saved["metrics"].items()
    }
    assert [gate.verdict for gate in report.gates] == [gate["verdict"] for gate in saved["gates"]]
    assert saved["model"]["name"] in report.to_html()
    assert read_config(release / "cmreport.toml")["name"] == saved["model"]["name"]
