"""One model's scores, written in different ways, must give one result or a message."""

import numpy as np
import pandas as pd
import pytest

import cmreport
from tests.core.builders import scored_sample
from tests.inputs.counting.engines import assert_same, notices, refusal, result

IS_DOG, DOG = scored_sample(0, 300)
DOG = DOG.clip(0.01, 0.99).round(2)
CAT = (1 - DOG).round(2)
ACTUAL, PREDICTED = (np.where(each, "dog", "cat") for each in (IS_DOG, DOG >= 0.5))
UNSURE = np.where(np.arange(300) < 5, "unsure", PREDICTED)
SHIFT = np.random.default_rng(0).integers(-9, 9, 300)
LOGITS = {"y_true": ACTUAL, "logit_cat": SHIFT * 1.0, "logit_dog": SHIFT + (DOG * 100).round() - 50}
PLAIN = {"y_true": ACTUAL, "score": DOG}


def auc(columns, **options):
    return result(columns, **options).metrics["roc_auc"].value


@pytest.mark.parametrize("threshold", [0.1, 0.2, 0.3])
def test_the_other_class_s_probability_meets_the_threshold_exactly(table, threshold):
    options = {"positive": "dog", "threshold": threshold}
    assert threshold in DOG
    assert_same(result(table(y_true=ACTUAL, prob_cat=CAT), **options), result(PLAIN, **options))


def test_the_threshold_suggested_for_two_logits_can_be_used():
    suggestion = result(LOGITS, positive="dog").scores.suggestion
    followed = result(LOGITS, positive="dog", threshold=suggestion.point.threshold)
    assert followed.metrics["f1"].value == pytest.approx(suggestion.value)
    assert followed.metrics["roc_auc"].value == auc(PLAIN, positive="dog")


@pytest.mark.parametrize(("percent", "share"), [(None, 0.5), (30, 0.3)])
def test_two_percentages_are_cut_on_their_own_scale(percent, share):
    columns = {"y_true": ACTUAL, "prob_cat": (CAT * 100).round(), "prob_dog": (DOG * 100).round()}
    found = result(columns, positive="dog", threshold=percent)
    assert found.matrix == result(PLAIN, positive="dog", threshold=share).matrix


def test_scales_that_one_threshold_cannot_serve_are_refused():
    assert "only one's scores are probabilities" in refusal(PLAIN, LOGITS, positive="dog", threshold=0.4)
    percent = {"y_true": ACTUAL, "prob_cat": CAT * 100}
    assert "are not probabilities" in refusal(percent, positive="dog", threshold=50)


def test_a_third_answer_does_not_turn_a_score_round():
    answered = {"y_true": ACTUAL, "y_pred": UNSURE}
    assert auc(answered | {"prob_cat": CAT}, positive="dog") == auc(PLAIN, positive="dog")
    assert "scores_unused" in notices(result(answered | {"confidence": np.maximum(CAT, DOG)}, positive="dog"))
    compared = result(answered | {"old": DOG}, positive="dog", baseline_column="old").comparison
    assert compared.baseline_metrics["accuracy"].value == np.mean(ACTUAL == PREDICTED)


@pytest.mark.parametrize(("labels", "column"), [(["-1", "1"], "prob_1"), (["cat", "bobcat"], "prob_bobcat")])
@pytest.mark.parametrize("positive", [0, 1])
def test_a_column_whose_name_ends_like_both_classes(labels, column, positive):
    columns = {"y_true": np.array(labels)[IS_DOG * 1], column: DOG}
    assert auc(columns, positive=labels[positive]) == pytest.approx(auc(PLAIN, positive="dog"))


@pytest.mark.parametrize("start", [np.nan, 0.0])
@pytest.mark.parametrize("form", ["prob_", "p", "vector"])
def test_the_first_rows_need_not_show_the_scores(save, form, start):
    dog, actual = np.append(np.full(1100, start), DOG), np.append(np.zeros(1100, int), IS_DOG)
    vectors = {"probability": [None if np.isnan(p) else str([1 - p, p]) for p in dog.tolist()]}
    scores = vectors if form == "vector" else {f"{form}0": 1 - dog, f"{form}1": dog}
    frame = pd.DataFrame({"y_true": actual, "y_pred": (dog >= 0.5) * 1} | scores)
    forwards, backwards = (result(save(rows.to_csv(index=False))) for rows in (frame, frame[::-1]))
    assert "brier" in forwards.metrics
    assert_same(forwards, backwards)


def test_a_tie_does_not_depend_on_the_order_of_the_columns(table):
    columns = {
        "y_true": list("aab"),
        "prob_a": [0.5, 0.5, 0],
        "prob_b": [0.5, 0, 0.5],
        "prob_c": [0, 0.5, 0.5],
    }
    assert result(table(**dict(reversed(columns.items())))).metrics["accuracy"].value == 1


def test_a_baseline_s_vectors_are_in_the_candidate_s_order():
    both = dict.fromkeys(("scores", "baseline_scores"), np.column_stack([CAT, DOG]))
    comparison = cmreport.evaluate(
        ACTUAL, PREDICTED, labels=["dog", "cat"], positive="dog", **both
    ).comparison
    assert comparison.verdict == comparison.changes["roc_auc"] == "identical"


@pytest.mark.parametrize("paired", [True, False])
def test_one_score_is_not_compared_with_one_for_each_class(paired):
    three = {"y_true": ACTUAL, "prob_cat": CAT * 0.99, "prob_dog": DOG * 0.99, "prob_fox": np.full(300, 0.01)}
    baseline = PLAIN if paired else cmreport.from_table(PLAIN, positive="dog")
    report = cmreport.from_table(three, baseline=baseline, positive="dog")
    assert "brier" in report.metrics and "brier" not in report.comparison.differences


def test_display_names_match_columns_however_the_labels_are_spelt():
    columns = {"y_true": IS_DOG * 1, "prob_ham": CAT, "prob_spam": DOG}
    assert auc(columns, class_names={"False": "ham", "True": "spam"}) == auc(PLAIN, positive="dog")


def test_a_row_of_data_is_not_taken_for_the_header_of_a_matrix(save):
    rows = "".join(f"{at},{at > 2},0.{at + 1},3,7,{at > 2}\n" for at in range(8))
    assert result(save("id,y_true,prob_True,visits,age,old\n" + rows)).n == 8
