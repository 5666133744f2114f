"""Past the limit on distinct scores, which is lowered here, the stated error must hold."""

import numpy as np
import pyarrow as pa
import pytest

from cmreport.inputs.counting import class_scores, many_scores, rows, score_rows, summary
from tests.core.builders import scored_sample
from tests.inputs.counting.engines import assert_same, notices, on, refusal, result

KEYS = ("roc_auc", "average_precision", "log_loss", "brier")
ACTUAL, SCORE = scored_sample(0, 30_000)
SITE = np.arange(len(ACTUAL)) % 3


@pytest.fixture
def both_ways(monkeypatch):
    def evaluate(source, **options):
        exact = result(source, **options)
        monkeypatch.setattr(score_rows, "MAX_EXACT", 3000)
        monkeypatch.setattr(class_scores, "_LEAST_RUNGS", 500)
        return exact, result(source, **options)

    return evaluate


def largest_error(exact, binned):
    return max(
        abs(exact.metrics[key].value - binned.metrics[key].value) for key in KEYS if key in exact.metrics
    )


@pytest.mark.parametrize(
    ("score", "options"),
    [
        (SCORE, {}),
        (SCORE, {"weight": "w"}),
        (np.where(SCORE < 0.2, 0, SCORE), {}),
        (0.5 + (SCORE - 0.5) * 1e-6, {}),
        (np.append(SCORE[1:], 1e4), {"threshold": 0.5}),
    ],
    ids=["plain", "weighted", "many ties", "crowded", "an outlier"],
)
def test_one_score_in_bins(both_ways, score, options):
    exact, binned = both_ways({"y_true": ACTUAL, "score": score, "w": SITE + 0.5}, **options)
    assert exact.scores.max_error == 0
    assert largest_error(exact, binned) <= notices(binned)["scores_binned"].value < 1e-4
    current = next(point for point in binned.scores.points if point.threshold == 0.5)
    assert current.outcomes == exact.classes[1].outcomes


def test_bins_do_merge_scores(both_ways, monkeypatch):
    monkeypatch.setattr(many_scores.ManyScores, "_first_resolution", 8.0)
    monkeypatch.setattr(many_scores, "_MOST_BINS", 100)
    exact, binned = both_ways({"y_true": ACTUAL, "score": SCORE})
    assert 1e-4 < largest_error(exact, binned) <= binned.scores.max_error


def test_groups_in_bins(both_ways):
    exact, binned = both_ways(pa.table({"y_true": ACTUAL, "score": SCORE, "site": SITE}), by=("site",))
    assert all(largest_error(*pair) < 1e-4 for pair in zip(exact.slices, binned.slices, strict=True))


def test_many_rows_with_few_distinct_scores_stay_exact(both_ways):
    assert_same(*both_ways({"y_true": ACTUAL, "score": SCORE.round(2), "site": SITE}, by=("site",)))


def per_class():
    scores = np.exp(np.random.default_rng(0).normal(size=(len(SITE), 3)) + np.eye(3)[SITE])
    return scores / scores.sum(axis=1, keepdims=True)


def test_a_score_per_class_with_fewer_rungs(both_ways):
    exact, binned = both_ways({"y_true": SITE, "probability": per_class()})
    assert 0 < largest_error(exact, binned) <= binned.scores.max_error < 0.01


def test_rounded_scores_per_class_stay_exact(both_ways):
    assert_same(*both_ways({"y_true": SITE, "probability": per_class().round(2)}))


def test_streamed_scores_per_class_are_exact(monkeypatch):
    source = {"y_true": SITE, "probability": per_class(), "site": ACTUAL, "w": SCORE}
    held = result(source, by=("site",), weight="w")
    monkeypatch.setattr(rows, "_MOST_HELD", 0)
    monkeypatch.setattr(rows, "_BATCH", 20_000)
    assert_same(result(source, by=("site",), weight="w"), held)


def wide(form, faulty=None):
    """Twenty classes, in an order that is not the labels', with ties and a missing score."""
    rng = np.random.default_rng(0)
    scores = rng.integers(1, 9, (200, 20)).astype(float)
    scores = (scores / scores.sum(axis=1, keepdims=True)).tolist()
    scores[3][5] = faulty
    forms = {
        "columns": {f"prob_c{at}": [row[at] for row in scores] for at in range(19, -1, -1)},
        "lists": {"score": scores},
        "text": {"score": [str(row).replace("None", "nan") for row in scores]},
    }
    return {"y_true": [f"c{at % 20}" for at in range(200)], "site": SITE[:200], **forms[form]}


@pytest.mark.parametrize("held", [0, 10**6])
@pytest.mark.parametrize(("engine", "form"), [("csv", "columns"), ("csv", "text"), ("parquet", "lists")])
def test_scores_in_one_list_count_as_they_do_apart(tmp_path, monkeypatch, engine, form, held):
    source, options = on(engine, wide(form), tmp_path), {"missing": "drop", "by": ("site",)}
    monkeypatch.setattr(rows, "_MOST_HELD", held)
    listed = result(source, **options)
    monkeypatch.setattr(summary, "MOST_APART", 100)
    assert (listed.source.rows_dropped, listed.metrics["log_loss"].value > 0) == (1, True)
    assert_same(listed, result(source, **options))


def test_an_infinite_score_among_many_is_refused(tmp_path):
    assert "'prob_c5' at line 5" in refusal(on("csv", wide("columns", np.inf), tmp_path), missing="drop")
