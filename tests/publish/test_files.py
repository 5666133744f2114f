import pytest

from cmreport.errors import InputError, OutputError
from cmreport.publish.files import check_not_inputs, write_all


def test_one_bad_target_stops_all_of_them(tmp_path):
    (tmp_path / "a.html").write_text("earlier")
    (tmp_path / "b.html").mkdir()
    with pytest.raises(OutputError, match="not a regular file"):
        write_all({tmp_path / "a.html": b"new", tmp_path / "b.html": b"new"})
    assert (tmp_path / "a.html").read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.html", "b.html"]


def test_a_failure_removes_only_the_folders_that_it_made(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(OutputError):
        write_all({tmp_path / "empty/new/newer/a.html": b"new", tmp_path: b"new"})
    assert list(tmp_path.rglob("*")) == [tmp_path / "empty"]


def test_links_and_permissions_survive(tmp_path):
    real, link = tmp_path / "real.html", tmp_path / "link.html"
    real.write_text("earlier")
    real.chmod(0o600)
    link.symlink_to(real)
    write_all({link: b"new"})
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_part_of_an_input_folder_is_an_input(tmp_path):
    (tmp_path / "part-0.json").write_text("{}")
    with pytest.raises(InputError, match="would overwrite an input"):
        check_not_inputs([tmp_path / "part-0.json"], [tmp_path])
