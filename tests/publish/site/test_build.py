import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import cmreport
from cmreport import InputError, OutputError, build_site
from cmreport.publish.site import workers
from cmreport.publish.site.addresses import model_folders, version_folders
from cmreport.publish.site.folder import RECORD
from tests.command import run
from tests.core.builders import covid
from tests.publish.site.samples import saved, screening

THREE = (screening("Triage", "1.9", 80), screening("Triage", "1.10"), screening("Other"))


@pytest.fixture
def results(tmp_path):
    return saved(tmp_path / "results", *THREE)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "public"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_command_writes_a_site_whose_download_is_the_standalone_card(results, out):
    result = run("site", *results.iterdir(), "-o", out)
    assert (result.exit_code, result.output) == (0, f"Wrote {out / 'index.html'} (3 cards of 2 models)\n")
    download = out / "models/triage/v1.10/triage-v1.10.html"
    assert download.read_text("utf-8") == cmreport.load(results / "1.json").to_html()
    assert "newer version" in (out / "models/triage/v1.9/index.html").read_text("utf-8")
    assert "newer version" not in (out / "models/triage/v1.10/index.html").read_text("utf-8")
    assert not any(str(results.parent).encode() in content for content in contents(out).values())


def test_a_rebuild_redoes_only_what_changed_and_equals_a_fresh_build(results, out, tmp_path):
    build_site(results, out)
    assert build_site(results, out).reused == 3
    saved(results, THREE[0], screening("Triage", "1.11", 95), THREE[2])
    (out / "models/other/card/other-card.html").unlink()
    assert build_site(results, out).reused == 1
    build_site(sorted(results.iterdir(), reverse=True), tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")
    assert not (out / "models/triage/v1.10").exists()


def test_changed_wording_and_templates_are_not_reused(tmp_path, out):
    results, wording = saved(tmp_path / "results", THREE[2]), tmp_path / "own" / "words.toml"
    wording.parent.mkdir()
    for footer, kicker in [("One", "Fiche"), ("Two", "Fiche"), ("Two", "Karte")]:
        wording.write_text(f'page.kicker = "{kicker}"')
        wording.with_name("footer.html").write_text(f"<p>{footer}</p>")
        flags = ["-o", out, "--wording", wording, "--templates", wording.parent, "--lang", "fr"]
        assert run("site", results, *flags).exit_code == 0
        page = (out / "models/other/card/index.html").read_text("utf-8")
        assert f"<p>{footer}</p>" in page and kicker in page


def test_workers_make_the_same_site(results, out, tmp_path, monkeypatch):
    build_site(results, tmp_path / "alone")
    own_shares, make = [], workers._make
    monkeypatch.setattr(workers, "PARTS_WORTH_A_WORKER", 1)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    monkeypatch.setattr(workers, "_make", lambda site, parts: own_shares.append(parts) or make(site, parts))
    build_site(results, out)
    assert [len(share) for share in own_shares] == [3]
    assert contents(out) == contents(tmp_path / "alone")


def test_no_worker_starts_for_a_core_that_the_process_may_not_use(results, out, monkeypatch):
    monkeypatch.setattr(workers, "PARTS_WORTH_A_WORKER", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0}, raising=False)
    monkeypatch.setattr(workers, "start_module", lambda name: pytest.fail("A worker was started."))
    assert build_site(results, out, markdown=True).cards == 3


@pytest.mark.parametrize(
    "path", ["index.html", "assets/site.css", "models/other/card/other-card.html", RECORD]
)
def test_a_file_in_the_way_stops_the_build_before_anything_is_written(tmp_path, out, path):
    (out / path).parent.mkdir(parents=True)
    (out / path).write_text("mine")
    with pytest.raises(OutputError, match=re.escape(path)):
        build_site(saved(tmp_path / "results", THREE[2]), out)
    assert contents(out) == {path: b"mine"}


def test_only_untouched_files_of_an_earlier_build_are_removed(results, out):
    build_site(results, out)
    mine = ["CNAME", "models/triage/v1.9/notes.txt", "models/triage/v1.10/index.html"]
    for path in mine:
        (out / path).write_text("mine")
    with pytest.raises(OutputError, match="was edited since"):
        build_site(results, out)
    build_site(results / "2.json", out)
    left = contents(out)
    assert {path for path in left if "triage" in path or left[path] == b"mine"} == set(mine)


def test_nothing_outside_the_folder_is_touched(tmp_path, out):
    results, elsewhere = saved(tmp_path / "results", THREE[2]), tmp_path / "elsewhere"
    build_site(results, out)
    (out / "models").rename(elsewhere)
    (out / "models").symlink_to(elsewhere)
    before = contents(elsewhere)
    with pytest.raises(OutputError, match="leads out of"):
        build_site(results, out)

    (out / "models").unlink()
    record = (out / RECORD).read_text()
    (out / RECORD).write_text(record.replace('"models/', '"../elsewhere/'))
    build_site(saved(results, THREE[0]), out)
    assert contents(elsewhere) == before


@given(st.sets(st.text(max_size=80) | st.sampled_from(["..", "a", "A", "á", "a/", "CON", "1", "v1", ""])))
def test_folders_are_safe_and_distinct(names):
    for folders in (model_folders(names), version_folders(names)):
        assert len(set(folders.values())) == len(names)
        for folder in folders.values():
            assert re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,70}(?<!\.)", folder) and folder != "con"


def test_one_name_and_version_twice_is_an_error(tmp_path, out):
    results = saved(tmp_path / "results", screening("Café", "1"), screening("Cafe\u0301 ", "1", 50))
    with pytest.raises(InputError, match=r"0\.json and .*1\.json are both 'Café', version '1'"):
        build_site(results, out)
    assert not out.exists()


def test_an_unnamed_file_is_named_after_its_stem_and_counts_once(tmp_path, out):
    results = saved(tmp_path / "results", covid())
    (results / "0.json").rename(results / "night shift.json")
    (results / "params.json").write_text("{}")
    assert build_site([results, results / "night shift.json"], out).cards == 1
    assert "<h1><bdi>night shift</bdi></h1>" in (out / "models/night-shift/card/index.html").read_text(
        "utf-8"
    )


def test_reports_make_a_site_too(out):
    reports = [cmreport.from_matrix([[5, 1], [1, 5]], name="m", model_version=v) for v in ("small", "big")]
    assert build_site(reports, out, markdown=True).unordered == ("m",)
    with pytest.raises(InputError, match="Report 1 has no name"):
        build_site(cmreport.from_matrix([[5, 1], [1, 5]]), out)


@pytest.mark.parametrize(
    ("name", "message"),
    [("rows.csv", "does not hold saved results"), ("gone.json", "Cannot read"), (".", "holds no results")],
)
def test_other_inputs_are_refused(tmp_path, out, name, message):
    (tmp_path / "rows.csv").write_text("a,b\n1,1\n")
    result = run("site", tmp_path / name, "-o", out)
    assert result.exit_code == 2 and message in result.output


def test_markdown_pages_build_in_another_generator(tmp_path):
    nasty = '<img src=x onerror="a()"> *b* [c](d) {{ e }} | ../f'
    results = saved(tmp_path / "results", *THREE, screening(nasty, nasty), screening(nasty, "2"))
    build_site(results, tmp_path / "docs", markdown=True, title=nasty)
    for page in (tmp_path / "docs").rglob("*.md"):
        assert "<" not in yaml.safe_load(page.read_text("utf-8").split("\n---\n")[0])["title"]
    pictures = list((tmp_path / "docs/models/triage").rglob("*.svg"))
    assert len(pictures) >= 6
    assert {ElementTree.parse(each).getroot().tag for each in pictures} == {"{http://www.w3.org/2000/svg}svg"}

    checks = {"unrecognized_links": "warn", "absolute_links": "warn", "anchors": "warn"}
    (tmp_path / "mkdocs.yml").write_text(json.dumps({"site_name": "x", "validation": checks}))
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "-q"], cwd=tmp_path, check=True)
    for page in (tmp_path / "site").rglob("*.html"):
        assert not re.search(r'<img src=x|<em>b|href="d"', page.read_text("utf-8")), page
