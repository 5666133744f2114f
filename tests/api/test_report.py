import json
import subprocess
import sys
import warnings

import altair as alt
import numpy as np
import pandas as pd
import pytest

import cmreport
from cmreport.examples import example

COVID = {"matrix": [[50, 2], [1, 47]], "labels": ["healthy", "sick"], "positive": "sick"}
ACTUAL = np.repeat(["healthy", "healthy", "sick", "sick"], [50, 2, 1, 47])
PREDICTED = np.repeat(["healthy", "sick", "healthy", "sick"], [50, 2, 1, 47])


def test_every_way_in_gives_the_same_metrics(tmp_path):
    frame = pd.DataFrame({"truth": ACTUAL, "guess": PREDICTED})
    frame.to_csv(tmp_path / "rows.csv", index=False)
    first = cmreport.from_matrix(**COVID)
    first.save(tmp_path / "results.json")
    others = [
        cmreport.evaluate(ACTUAL, list(PREDICTED), positive="sick"),
        cmreport.from_table(frame, actual="truth", predicted="guess", positive="sick"),
        cmreport.from_table(tmp_path / "rows.csv", actual="truth", predicted="guess", positive="sick"),
        cmreport.load(tmp_path / "results.json"),
    ]
    assert first.metrics["recall"].value == pytest.approx(47 / 48)
    assert all(other.metrics == first.metrics for other in others)


def test_tables_come_out_as_pandas():
    report = example()
    assert report.to_frame().loc["recall", "value"] == report.metrics["recall"].value
    assert report.to_frame("matrix").loc["fraud", "legitimate"] == 129
    assert report.to_frame("classes").query("label == 'fraud' and metric == 'recall'").support.item() == 715
    assert set(report.to_frame("groups").query("weak").label) == {"phone"}


def test_an_undefined_metric_is_missing_in_a_table_and_keeps_its_reason():
    row = cmreport.evaluate([0, 1], [0, 0]).to_frame().loc["precision"]
    assert (np.isnan(row.value), row.reason) == (True, "never_predicted")


def test_charts_are_altair_and_an_unknown_one_lists_the_others():
    report = cmreport.from_matrix(**COVID)
    assert isinstance(report.chart("confusion_matrix"), alt.LayerChart)
    with pytest.raises(cmreport.InputError, match="There are 'confusion_matrix'"):
        report.chart("roc")


def test_assert_passed_says_which_gate_failed_and_why():
    cmreport.from_matrix(**COVID, require="recall>=0.95").assert_passed()
    with pytest.raises(AssertionError, match=r"(?s)recall>=0\.98.*97\.9%"):
        cmreport.from_matrix(**COVID, require=["recall>=0.98"]).assert_passed()


def test_assert_passed_cannot_pass_for_want_of_gates():
    with pytest.raises(cmreport.InputError, match="no gates"):
        cmreport.from_matrix(**COVID).assert_passed()


def test_a_baseline_may_be_labels_a_report_or_saved_results(tmp_path):
    older = np.where(np.arange(100) % 4, PREDICTED, "healthy")
    before = cmreport.evaluate(ACTUAL, older, positive="sick", name="Old")
    before.save(tmp_path / "old.json")
    paired, *unpaired = (
        cmreport.evaluate(ACTUAL, PREDICTED, positive="sick", baseline=baseline).comparison
        for baseline in (older, before, tmp_path / "old.json")
    )
    assert (paired.paired, paired.fixed, paired.broken) == (True, 11, 0)
    assert unpaired[0] == unpaired[1]
    assert (unpaired[0].paired, unpaired[0].baseline_name) == (False, "Old")
    assert unpaired[0].differences["recall"].value == pytest.approx(11 / 48)


def test_a_gate_on_one_grouping_keeps_the_others():
    groups = {"site": np.resize(["a", "b"], 100), "sex": np.repeat(["f", "m"], 50)}
    for given in (groups, pd.DataFrame(groups)):
        report = cmreport.evaluate(ACTUAL, PREDICTED, groups=given, require="accuracy>=0.5 by sex")
        assert [grouping.column for grouping in report.results.groupings] == ["site", "sex"]


def test_a_misspelt_option_suggests_the_right_one():
    with pytest.raises(cmreport.InputError, match="Did you mean 'positive'"):
        cmreport.evaluate(ACTUAL, PREDICTED, postive="sick")
    with pytest.raises(cmreport.InputError, match="Did you mean 'positive'"):
        cmreport.evaluate(ACTUAL, PREDICTED, pos_label="sick")


def test_class_names_may_be_listed_in_the_order_of_their_codes():
    report = cmreport.evaluate([0, 1], [0, 1], class_names=np.array(["benign", "malignant"]))
    assert report.results.model.class_names == {"0": "benign", "1": "malignant"}


def test_saving_takes_only_options_about_outputs(tmp_path):
    with pytest.raises(cmreport.InputError, match="when you make the report"):
        cmreport.from_matrix(**COVID).save(tmp_path / "card.html", positive="healthy")


def test_saving_never_overwrites_the_input(tmp_path):
    rows = tmp_path / "rows.json"
    rows.write_text(content := json.dumps([{"label": 1, "prediction": 0}]))
    with pytest.raises(cmreport.InputError, match="would overwrite an input"):
        cmreport.from_table(rows).save(rows)
    assert rows.read_text() == content


def test_python_reads_a_config_only_when_it_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cmreport.toml").write_text('name = "From the file"')
    assert cmreport.from_matrix(**COVID).results.model.name is None
    assert cmreport.from_matrix(**COVID, config="cmreport.toml").results.model.name == "From the file"


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import cmreport\nprint('ran')\ncmreport.evaluate([0, 1], [0, 1]).save('card.html')")
    finished = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert (finished.stdout, finished.stderr) == ("ran\n", "")
    assert "<svg" in (tmp_path / "card.html").read_text()


@pytest.mark.parametrize("classes", [["cat", "dog", "site"], ["actual", "predicted", "weights"]])
def test_a_class_may_have_the_name_of_a_group_or_an_argument(classes):
    scores = pd.DataFrame([[0.7, 0.2, 0.1], [0.2, 0.5, 0.3], [0.1, 0.1, 0.8]] * 4, columns=classes)
    actual, others = classes * 4, {"groups": {"site": ["a", "b"] * 6}, "weights": np.ones(12)}
    report = cmreport.evaluate(actual, actual, scores=scores, baseline_scores=scores, **others)
    assert report.metrics["roc_auc"].value == report.comparison.baseline_metrics["roc_auc"].value == 1


def test_a_gate_by_one_group_keeps_the_others():
    groups = pd.DataFrame({"site": ["a", "b"] * 50, "sex": ["f", "f", "m", "m"] * 25})
    report = cmreport.evaluate(ACTUAL, PREDICTED, groups=groups, require="accuracy >= 0.5 by sex")
    assert [each.column for each in report.results.groupings] == ["site", "sex"]


def test_series_in_another_order_pair_by_position_with_a_warning():
    actual = pd.Series([0, 0, 1, 1], [10, 11, 12, 13])
    with pytest.warns(UserWarning, match="same index in a different order") as caught:
        assert cmreport.evaluate(actual, actual[::-1]).metrics["accuracy"].value == 0
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert cmreport.evaluate(actual, pd.Series([0, 0, 1, 1])).metrics["accuracy"].value == 1
