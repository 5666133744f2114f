"""A text file's scores come back with its census, and must give what a second pass would."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from cmreport.inputs.counting import census, rows
from tests.core.builders import scored_sample
from tests.inputs.counting.engines import assert_same, result

OPTIONS = {"positive": "spam", "missing": "drop", "by": ("site", "age:30,60", "site*age:50")}


def messy_rows(seed, size):
    random, (actual, score) = np.random.default_rng(seed), scored_sample(seed, size)
    score = np.where(random.random(size) < 0.3, score.round(1), score)
    frame = pd.DataFrame(
        {
            "y_true": np.where(actual, random.choice(["spam", " spam"], size), "ham"),
            "y_pred": np.where(score >= 0.5, "spam", "ham"),
            "score": score,
            "site": random.choice(["a", "b", "", "rare", "unscored"], size, p=[0.5, 0.3, 0.1, 0.005, 0.095]),
            "age": random.integers(10, 90, size),
        }
    )
    frame.loc[(random.random(size) < 0.05) | (frame.site == "unscored"), "score"] = np.nan
    frame.loc[random.random(size) < 0.05, "y_true"] = None
    return frame


@pytest.fixture
def second_passes(monkeypatch):
    calls, points = [], rows.Rows.points
    monkeypatch.setattr(rows.Rows, "points", lambda *given: calls.append(given) or points(*given))
    return calls


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
@pytest.mark.parametrize("unused", [[], ["y_pred"]], ids=["predictions", "scores alone"])
def test_one_pass_gives_what_two_do(tmp_path, monkeypatch, second_passes, name, unused):
    frame, path = messy_rows(len(name), 600).drop(columns=unused), tmp_path / name
    if path.suffix == ".csv":
        frame.to_csv(path, index=False)
    else:
        frame.to_json(path, orient="records", lines=True)
    kept = result(path, **OPTIONS)
    assert kept.metrics["roc_auc"].value > 0.5 and not second_passes
    monkeypatch.setattr(census, "MOST_KEPT", 500)
    assert_same(kept, result(path, **OPTIONS))
    assert second_passes


@pytest.mark.parametrize("positive", ["spam", "ham"])
def test_enough_scores_to_sort_in_threads(tmp_path, positive):
    frame = messy_rows(1, 130_000).dropna()
    frame.to_csv(tmp_path / "rows.csv", index=False)
    found = result(tmp_path / "rows.csv", positive=positive, score=("score",)).metrics
    actual = frame.y_true.str.strip() == positive
    assert len(frame) > 100_000
    assert found["roc_auc"].value == pytest.approx(roc_auc_score(actual, frame.score), abs=1e-11)
    wanted = average_precision_score(actual, frame.score)
    assert found["average_precision"].value == pytest.approx(wanted, abs=1e-11)
