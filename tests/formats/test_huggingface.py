import pytest
import yaml
from huggingface_hub import ModelCard

import cmreport
from tests.awkward import HOSTILE
from tests.command import run

METADATA = """\
# Why this licence: ask legal.
license:   "mit"
pipeline_tag: text-classification
model-index:
  - name: org/screen
    results:
      - task: {type: text-classification}
        dataset: {type: imdb, name: IMDb, revision: 0123}
        metrics: [{type: accuracy, value: 0.50}]

# Keep these sorted.
tags: [a, b]
"""
BODY = "\n# My model\n\nMy own words.\n\n---\n\nMore of them."


def report(found=47, test_set="Clinic 2026", **options):
    matrix = [[50, 2], [48 - found, found]]
    options = {"labels": ["healthy", "sick"], "positive": "sick", "name": "Screen"} | options
    return cmreport.from_matrix(matrix, about={"test_set": test_set}, **options)


def results(path):
    parsed = ModelCard(path.read_text("utf-8")).data.eval_results
    return {(each.dataset_name, each.metric_type): each for each in parsed}


@pytest.fixture
def readme(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "README.md"


def test_the_hub_library_reads_a_new_readme(readme):
    report().save(huggingface=readme)
    found = results(readme)
    assert found["Clinic 2026", "accuracy"].metric_value == 0.97
    assert found["Clinic 2026", "recall"].metric_value == pytest.approx(47 / 48)
    assert found["Clinic 2026", "recall"].metric_args == {"pos_label": "sick"}
    assert ("Clinic 2026", "matthews_correlation") in found
    assert "\n# Screen\n" in readme.read_text("utf-8")
    assert [path.name for path in readme.parent.iterdir()] == ["README.md"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_update_keeps_the_authors_text_and_metadata(readme, line_end):
    readme.write_bytes(f"---\n{METADATA}---\n{BODY}".replace("\n", line_end).encode())
    report().save(huggingface=readme)
    readme.write_bytes(readme.read_bytes() + b"Added below.")
    report(found=24).save(huggingface=readme)

    text = readme.read_text("utf-8")
    assert text.startswith("---\n" + METADATA.split("model-index")[0])
    assert f"\n\n# Keep these sorted.\ntags: [a, b]\n---\n{BODY}\n\n<!-- cmreport:start" in text
    assert text.endswith("<!-- cmreport:end -->\nAdded below.")
    assert "revision: 0123" in text and "org/screen" in text
    assert "**found 24**" in text and "**found 47**" not in text
    assert readme.read_bytes().count(line_end.encode()) == text.count("\n")
    found = results(readme)
    assert found["IMDb", "accuracy"].metric_value == 0.5
    assert found["Clinic 2026", "recall"].metric_value == 0.5
    assert found["Clinic 2026", "recall"].task_type == "text-classification"


@pytest.mark.parametrize(
    "existing", ["", BODY, "---\n---\n", "---\nmodel-index: []\n---", "\ufeff---\na: b\n---\n"]
)
def test_a_second_run_changes_nothing(readme, existing):
    readme.write_text(existing, "utf-8")
    report().save(huggingface=readme)
    first = readme.read_bytes()
    report().save(huggingface=readme)
    assert readme.read_bytes() == first
    assert results(readme)["Clinic 2026", "accuracy"].metric_value == 0.97


def test_the_authors_data_set_id_lasts_as_long_as_the_test_set(readme):
    report().save(huggingface=readme)
    readme.write_text(readme.read_text("utf-8").replace("clinic-2026", "org/clinic"), "utf-8")
    report().save(huggingface=readme)
    assert {each.dataset_type for each in results(readme).values()} == {"org/clinic"}
    report(test_set="Other").save(huggingface=readme)
    assert {each.dataset_type for each in results(readme).values()} == {"other"}


def test_undefined_metrics_are_left_out(readme):
    cmreport.from_matrix([[5, 0], [3, 0]], labels=["a", "b"], positive="b").save(huggingface=readme)
    assert {"precision", "recall"} & {metric for _, metric in results(readme)} == {"recall"}


@pytest.mark.parametrize("text", [*HOSTILE[:3], "a: [b", "x\n---\n<!-- cmreport:end -->", "no"])
def test_names_stay_text(readme, text):
    for _ in range(2):
        report(test_set=text, name=text, labels=["ok", text], positive=text).save(huggingface=readme)
    metadata = yaml.safe_load(readme.read_text("utf-8").split("\n---\n")[0])
    assert metadata["model-index"][0]["name"] == text.replace("\n", "\\n")
    assert len(metadata["model-index"][0]["results"]) == 1


@pytest.mark.parametrize(
    "existing",
    [
        b"---\na: [\n---\n",
        b"---\n- a\n---\n",
        b"---\nmodel-index: soon\n---\n",
        b"---\n  a: b\n---\n",
        b"<!-- cmreport:start -->\nMine, with no end.",
        "caf\u00e9".encode("latin-1"),
    ],
)
def test_a_readme_that_cannot_be_updated_safely_is_left_alone(readme, existing):
    readme.write_bytes(existing)
    with pytest.raises(cmreport.InputError, match=r"Cannot add the results to .*README\.md"):
        report().save("card.json", huggingface=readme)
    assert readme.read_bytes() == existing and not readme.with_name("card.json").exists()


def test_the_flag(readme):
    result = run("demo", "iris", "--huggingface", "README.md")
    assert "Wrote README.md" in result.output and results(readme)
    result = run("demo", "iris", "--huggingface", "README.md", "-o", "README.md")
    assert result.exit_code == 2 and results(readme)
