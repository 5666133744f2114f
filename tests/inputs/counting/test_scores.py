import duckdb
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import cmreport
from cmreport.cli.hints import _on_reading
from tests.inputs.counting.engines import ENGINES, cells, notices, on, reading, refusal, result


def scores_of(found):
    ((label, tally),) = found.counts.scores.by_class.items()
    return label, tally.score.round(9).tolist()


def test_a_lone_probability_is_cut_at_one_half(save):
    found = reading(save("y_true,score\n1,0.5\n1,0.49\n0,1.00001\n0,-0.00001\n"))
    assert (found.threshold, found.source.decided_by, found.counts.scores.probabilities) == (
        0.5,
        "threshold",
        True,
    )
    assert cells(found.counts) == dict.fromkeys([("1", "1"), ("1", "0"), ("0", "1"), ("0", "0")], 1)


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        ("y_true,score\n1,3\n0,-2\n", {}, "--threshold"),
        ("y_true,score\ncat,0.9\ndog,0.2\n", {}, "--positive"),
        ("y_true,prob_cat,prob_dog\ncat,0.9,0.1\ndog,0.2,0.8\n", {"threshold": 0.3}, "--positive"),
        ("y_true,score\ncat,0.9\n", {"positive": "cat"}, "--labels"),
        ("y_true,score\na,0.9\nb,0.2\nc,0.4\n", {}, "cannot be matched"),
        ("y_true,score,prob\n1,0.9,0.8\n0,0.2,0.1\n", {}, "'score', 'prob'"),
        ("y_true,p_a,p_b,p_c\na,1,0,0\nb,0,.5,.5\nc,0,0,1\n", {"threshold": 0.3}, "two classes"),
        ("y_true,prediction\n1,0.9\n0,0.2\nNA,0.4\n", {}, "'NA' counts as a class"),
        ("y_true,score\n1,0.9\n0,high\n", {}, "at line 3 of"),
        ("y_true,score\n1,0.9\n0,-inf\n", {}, "not a finite number"),
        ("y_true,score\n1,0.9\n0,NaN\n", {}, "--missing drop"),
        ("y_true,y_pred,s\n1,1,0.9\n0,0,9%\n", {"score": ("s",)}, "'9%'"),
        ("y_true,y_pred,s\na,a,0.2\nb,b,0.3\na,a,0.4\n", {"score": ("s",)}, "--positive"),
    ],
)
def test_scores_that_cannot_be_used_as_they_are(save, text, options, said):
    assert said in refusal(save(text), **options)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("y_true,y_pred,score\n1,1,high\n0,0,low\n", ("score",)),
        ("y_true,y_pred,score,prob\n1,1,0.9,0.8\n0,0,0.1,0.2\n", ("score", "prob")),
        ("y_true,y_pred,confidence\na,a,0.9\nb,b,0.8\nc,c,0.7\n", ("confidence",)),
        ("y_true,y_pred,prob_x,prob_y\n0,0,0.9,0.1\n1,1,0.2,0.8\n", ("prob_x", "prob_y")),
        ("y_true,y_pred,score\na,a,0.2\nb,b,0.3\na,a,0.4\n", ("score",)),
    ],
)
def test_scores_that_were_only_found_are_set_aside_with_a_notice(save, text, columns):
    found = reading(save(text))
    assert (found.counts.scores, found.source.scores) == (None, ())
    assert notices(found)["scores_unused"].columns == columns


def test_an_empty_column_of_scores_is_said_to_be_missing(save):
    found = reading(save("y_true,y_pred,score\n1,1,\n0,0,\n"))
    assert (found.counts.scores, notices(found)["scores_missing"].count) == (None, 2)


def test_a_row_without_a_score_stays_in_the_matrix(save):
    found = reading(save("y_true,y_pred,score\n1,1,0.9\n0,0,NA\n0,0,0.1\n1,1,\n"))
    assert (found.counts.cells.tally.rows.sum(), notices(found)["scores_missing"].count) == (4, 2)
    assert scores_of(found) == ("1", [0.9, 0.1])


def test_nan_is_a_missing_score_or_label(table):
    nan = float("nan")
    source = table(y_true=[1.0, 0.0, nan, 1.0], y_pred=[1, 0, 0, 1], score=[0.9, 0.1, 0.3, nan])
    found = reading(source, missing="drop")
    assert (scores_of(found), notices(found)["scores_missing"].count) == (("1", [0.9, 0.1]), 1)


def test_an_infinite_score_is_refused(table):
    assert "is 'inf'" in refusal(table(y_true=[0, 1, 1], score=[0.1, np.nan, np.inf]), missing="drop")


def test_nan_in_a_relation_over_parquet_whose_statistics_leave_it_out(tmp_path):
    columns = {"y_true": [1.0, 0.0, np.nan, 1.0], "y_pred": [1, 0, 0, 1], "score": [0.9, 0.1, 0.3, np.nan]}
    found = reading(duckdb.read_parquet(str(on("parquet", columns, tmp_path))), missing="drop")
    assert scores_of(found) == ("1", [0.9, 0.1])


@pytest.mark.parametrize(
    "text", ["y_true,y_pred,score\n1,1,0.9\n0,0,0.1\n7,,0.3\n", "y_true,prediction\n1,0.9\n0,0.1\n7,\n"]
)
def test_a_label_seen_only_in_dropped_rows_does_not_cost_the_scores(save, text):
    found = reading(save(text), missing="drop")
    assert scores_of(found) == ("1", [0.9, 0.1])


def test_a_score_that_decides_can_be_dropped_when_missing(save):
    found = reading(save("y_true,score\n1,0.9\n0,nan\n0,0.1\n"), missing="drop")
    assert (found.source.rows_dropped, scores_of(found), found.notices) == (1, ("1", [0.9, 0.1]), ())


@pytest.mark.parametrize("plain_rows", [0, 1500])
def test_a_prediction_column_of_probabilities_is_a_score(save, plain_rows):
    found = reading(save("target,prediction\n" + "0,0.0\n" * plain_rows + "1,0.8\n0,0.6\n1,1.0\n"))
    assert (found.source.predicted, found.source.scores, found.threshold) == (None, ("prediction",), 0.5)
    assert cells(found.counts)["0", "1"] == 1


@pytest.mark.parametrize(
    ("scores", "options", "threshold", "noticed"),
    [
        ((0.2, 0.9), {}, 0.5, False),
        ((0.21, 0.34), {}, 0.3, False),
        ((0.21, 0.34), {"threshold": 0.25}, 0.25, False),
        ((0.2, 0.9), {"threshold": 0.1}, 0.5, True),
        ((-3, 2), {}, 0, False),
        ((0.4, 0.3), {}, None, False),
    ],
)
def test_the_threshold_that_reproduces_given_predictions(scores, options, threshold, noticed):
    found = reading({"y_true": [0, 1], "y_pred": [0, 1], "score": scores}, **options)
    assert (found.threshold, "threshold_unused" in notices(found)) == (threshold, noticed)
    assert cells(found.counts) == {("0", "0"): 1, ("1", "1"): 1}


def test_confidence_in_the_predicted_class_is_converted(table):
    source = table(y_true=[1, 0, 0, 1], y_pred=[1, 0, 0, 1], score=[0.9, 0.95, 0.6, 0.7])
    found = reading(source)
    assert (scores_of(found), found.threshold) == (("1", [0.9, 0.7, 0.4, 0.05]), 0.5)
    assert notices(found)["confidence_converted"].columns == ("score",)


def test_high_scores_that_a_cut_explains_are_left_alone():
    found = reading({"y_true": [1, 0, 0], "y_pred": [1, 0, 0], "score": [0.9, 0.6, 0.7]})
    assert (scores_of(found), found.threshold, found.notices) == (("1", [0.9, 0.7, 0.6]), 0.8, ())


@pytest.mark.parametrize(("scores", "label"), [([0.9, 0.2], "cat"), ([0.2, 0.9], "dog")])
def test_without_a_positive_class_the_predictions_show_whose_score_it_is(scores, label):
    found = reading({"y_true": ["cat", "dog"], "y_pred": ["cat", "dog"], "score": scores})
    assert (scores_of(found)[0], found.positive, found.threshold) == (label, None, None)


def test_the_other_class_s_probability_is_turned_round():
    found = reading({"y_true": [1, 0], "prob_0": [0.1, 0.7]})
    assert (scores_of(found), len(cells(found.counts))) == (("1", [0.9, 0.3]), 2)


def test_a_score_named_after_the_other_class_is_turned_round():
    found = reading({"y_true": ["sick", "well"], "well": [0.1, 0.7]}, score=("well",), positive="sick")
    assert scores_of(found) == ("sick", [0.9, 0.3])


def test_two_logits_are_compared_with_each_other():
    found = reading({"label": [1, 0, 1], "logit_0": [4.0, 9.0, -3.0], "logit_1": [5.0, 7.0, -1.0]})
    assert (scores_of(found), found.counts.scores.probabilities) == (("1", [2, 1, -2]), False)
    assert cells(found.counts) == {("1", "1"): 2, ("0", "0"): 1}


SCORES = np.array([[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.2, 0.1, 0.7]])


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (["cat", "dog", "eel"], ["cat", "dog", "eel"]),
        (["cat", "dog", "eel"], [".pred_cat", ".pred_dog", ".pred_eel"]),
        (["cat", "dog", "eel"], ["Cat probability", "Dog probability", "Eel probability"]),
        (["cat", "dog", "eel"], ["P(cat)", "P(dog)", "P(eel)"]),
        (["cat", "dog", "eel"], ["prediction_cat", "prediction_dog", "prediction_eel"]),
        ([0, 1, 2], ["p0", "p1", "p2"]),
        ([0, 1, 10], ["proba_0.0", "proba_1.0", "proba_10.0"]),
        ([-1, 1, 0], ["prob_-1", "prob_1", "prob_0"]),
        (["<=5", ">5", "no idea"], ["prob_<=5", "prob_>5", "prob_no.idea"]),
    ],
)
def test_probability_columns_are_matched_by_name(labels, names):
    columns = {"y_true": labels} | {names[at]: SCORES[:, at] for at in (1, 2, 0)}
    found = result(columns)
    assert found.metrics["accuracy"].value == found.metrics["roc_auc"].value == 1
    assert found.metrics["log_loss"].value == pytest.approx(-np.log([0.7, 0.6, 0.7]).mean())


def test_display_names_match_columns_to_coded_labels():
    columns = {"y_true": [2, 0, 1]} | dict(zip(["prob_eel", "prob_cat", "prob_dog"], SCORES.T, strict=True))
    assert result(columns, class_names={"0": "cat", "1": "dog", "2": "eel"}).metrics["accuracy"].value == 1


@pytest.mark.parametrize(
    "features",
    [
        {"x0": [0.3, 0.9], "x1": [0.1, 0.5]},
        {"0": [1, 0], "1": [0, 1]},
        {"label_0": [1, 0], "label_1": [0, 1]},
        {"problem_1": [0.2, 0.7]},
    ],
)
def test_features_and_one_hot_labels_are_not_scores(features):
    assert reading({"y_true": [0, 1], "y_pred": [0, 1]} | features).counts.scores is None


def test_a_class_with_a_column_but_no_row_can_be_predicted():
    found = reading(
        {"y_true": list("aab")} | dict(zip(["prob_a", "prob_b", "prob_c"], SCORES.T, strict=True))
    )
    assert cells(found.counts) == {("a", "a"): 1, ("a", "b"): 1, ("b", "c"): 1}


def test_a_like_named_column_that_is_no_class_is_ignored():
    columns = {"y_true": ["a", "b"], "prob_a": [0.9, 0.2], "prob_b": [0.1, 0.8], "prob_max": [0.9, 0.8]}
    assert reading(columns).counts.labels == ("a", "b")


@pytest.mark.parametrize("names", [["a", "b", "c"], ["prob_a", "prob_b", "prob_c"]])
def test_a_file_sorted_by_class_reads_like_a_shuffled_one(names):
    actual = np.repeat([0, 1, 2], 1200)
    scores = np.random.default_rng(0).dirichlet([1, 1, 1], len(actual))
    found = result({"y_true": np.array(list("abc"))[actual]} | dict(zip(names, scores.T, strict=True)))
    assert found.metrics["roc_auc"].value == pytest.approx(roc_auc_score(actual, scores, multi_class="ovr"))


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        ([0, 1, 2], {}),
        ([2, 10, 30], {}),
        (["Zebra", "c10", "c9"], {}),
        (["low", "mid", "high"], {"labels": ("low", "mid", "high")}),
    ],
)
def test_a_vector_is_in_class_index_order(labels, options):
    assert result({"y_true": labels, "probability": SCORES}, **options).metrics["accuracy"].value == 1


def test_a_vector_may_cover_numbered_classes_that_no_row_has():
    found = reading({"label": [0, 0, 2], "predictions": SCORES})
    assert cells(found.counts) == {("0", "0"): 1, ("0", "1"): 1, ("2", "2"): 1}


def test_predictions_settle_the_order_of_a_vector():
    labels = ["high", "low", "mid"]
    found = result({"y_true": labels, "y_pred": labels, "probability": SCORES}, labels=("low", "mid", "high"))
    assert found.metrics["roc_auc"].value == 1


def test_a_vector_in_an_unknown_order_is_not_used():
    labels = ["mid", "high", "low"] * 10
    found = reading({"y_true": labels, "y_pred": labels, "probability": np.tile(SCORES, (10, 1))})
    assert "scores_unused" in notices(found)


def test_a_vector_of_another_length_is_refused():
    message = refusal({"y_true": [0, 1, 2], "probability": [[0.5, 0.3, 0.2], [0.5, 0.5], [0.1, 0.1, 0.8]]})
    assert "position 1" in message
    assert "vector of 3 numbers" in message


def test_scores_that_do_not_add_up_are_ranked_but_have_no_loss():
    found = result({"y_true": [0, 1, 2], "logits": SCORES * 10})
    assert (found.metrics["roc_auc"].value, "log_loss" in found.metrics) == (1, False)


def test_the_positive_class_of_many_keeps_every_threshold():
    found = reading({"y_true": [0, 1, 2], "probability": SCORES}, positive="1")
    assert found.counts.scores.by_class["1"].score.tolist() == [0.6, 0.2, 0.1]


BOTH = "y_true,y_pred,score\n1,1,0.9\n1,0,0.4\n0,0,0.35\n0,0,0.1\n"
AT_LOWER_THRESHOLD = {("1", "1"): 2, ("0", "1"): 1, ("0", "0"): 1}


@pytest.mark.parametrize(
    "text",
    [
        BOTH,
        "y_true,y_pred,prediction,score\n1,1,a,0.9\n1,,b,0.4\n0,0,c,0.35\n0,0,d,0.1\n",
        "y_true,y_pred,p_0,p_1\n1,1,0.1,0.9\n1,0,0.6,0.4\n0,0,0.65,0.35\n0,0,0.9,0.1\n",
        BOTH.replace("y_pred,score", "Label,Score"),
    ],
)
def test_predicted_none_lets_the_scores_decide(save, text):
    found = reading(save(text), predicted="none", threshold=0.3)
    assert (found.source.predicted, found.source.decided_by, found.notices) == (None, "threshold", ())
    assert cells(found.counts) == AT_LOWER_THRESHOLD


def test_predicted_none_in_python_and_for_a_baseline(save):
    options = {"predicted": "none", "threshold": 0.3}
    paired = cmreport.from_table(save(BOTH), baseline=save(BOTH, "old.csv"), **options).results
    arrays = cmreport.evaluate([1, 1, 0, 0], scores=[0.9, 0.4, 0.35, 0.1], **options).results
    assert paired.metrics["recall"].value == arrays.metrics["recall"].value == 1
    assert paired.comparison.verdict == "identical"


def test_a_column_named_none_is_still_a_column(save):
    assert reading(save(BOTH.replace("y_pred", "None")), predicted="none").source.predicted == "None"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("y_true,y_pred\n1,1\n0,0\n", "Name it with --score"),
        ("y_true,prediction_label,prediction_score\n1,1,0.9\n0,0,0.95\n1,0,0.6\n", "confidence in the"),
    ],
)
def test_predicted_none_needs_scores_that_stand_alone(save, text, said):
    assert said in refusal(save(text), predicted="none")


WITH_PLAIN_TEXT = [name for name in ENGINES if name not in ("pandas categorical", "polars lazy")]


@pytest.mark.parametrize("engine", WITH_PLAIN_TEXT)
@pytest.mark.parametrize("column", ["probabilities", "prediction"])
@pytest.mark.parametrize(
    "written", ["[{}, {}, {}]", "[{}  {}\n {} ]", "[np.float32({}), np.float32({}), np.float32({})]"]
)
def test_vectors_written_as_text(table, column, written):
    vectors = [[0.7, 0.2, 0.1], [0.5, 0.49999, 1e-05], [0.1, 0.1, 0.8], [0.2, 0.6, 0.2]]
    texts = [written.format(*vector) for vector in vectors]
    found = reading(table(y_true=["a", "b", "c", "b"], **{column: texts}))
    assert cells(found.counts) == {("a", "a"): 1, ("b", "a"): 1, ("b", "b"): 1, ("c", "c"): 1}
    wanted = reading({"y_true": ["a", "b", "c", "b"], "score": vectors})
    assert found.counts.scores.brier == wanted.counts.scores.brier


@pytest.mark.parametrize("engine", WITH_PLAIN_TEXT)
def test_text_vectors_that_are_missing_or_faulty(table):
    labels = {"y_true": [1, 0, 0, 1, 1], "y_pred": [1, 0, 0, 1, 1]}
    found = reading(table(**labels, proba=["[0.1 0.9]", "[0.8 0.2]", None, "NA", "[nan nan]"]))
    assert (scores_of(found), notices(found)["scores_missing"].count) == (("1", [0.9, 0.2]), 3)
    faulty = table("faulty", **labels, proba=["[0.1 0.9]"] * 4 + ["[0.1]"])
    assert "not a vector of 2 numbers" in refusal(faulty, score=("proba",))


def test_columns_named_like_patterns(table):
    source = table(**{"^a$": [1, 0], "^.*$": [0.9, 0.2], "^g$": ["x", "y"], "^unused($": [1, 2]})
    found = reading(source, actual="^a$", score=("^.*$",), by=("^g$",), min_group=1)
    assert (scores_of(found), list(found.counts.groupings[0].groups)) == (("1", [0.9, 0.2]), ["x", "y"])


def test_the_terminal_offers_predicted_none_for_an_unused_threshold(save):
    def hinted(**options):
        report = cmreport.from_table(save(BOTH), threshold=0.3, **options)
        return any("--predicted none" in hint for hint in _on_reading(report.results))

    assert (hinted(), hinted(predicted="none")) == (True, False)
