import pytest

from tests.inputs.counting.engines import on, reading, refusal, result

NEW = "id,y_true,y_pred\n1,a,a\n2,a,b\n3,b,b\n4,b,b\n"


@pytest.mark.parametrize(
    ("old", "options", "by"),
    [
        ("y_true,y_pred\na,b\na,a\nb,a\n\nb,b\n", {}, "position"),
        ("ID,Truth,Prediction\n1.0,a,b\n2.0,a,a\n3.0,b,a\n4.0,b,b\n", {}, "position"),
        ("id,y_true,y_pred\n4,b,b\n 3,b,a\n2.0,a,a\n1,a,b\n", {"id": "id"}, "id"),
        ("id,y_pred\n4,b\n3,a\n2,a\n1,b\n", {"id": "id"}, "id"),
        ("id,prob_a,prob_b\n4,.1,.9\n3,.8,.2\n2,.7,.3\n1,.4,.6\n", {"id": "id"}, "id"),
    ],
)
def test_rows_are_paired(save, old, options, by):
    found = result(save(NEW, "new.csv"), save(old, "old.csv"), **options).comparison
    assert (found.fixed, found.broken, found.paired_by) == (2, 1, by)


def test_files_of_several_kinds_pair_in_their_order(tmp_path):
    """The first is the slowest to read, and the true labels could not show a mix-up."""
    parts = [
        on(engine, {"y_true": ["a"] * size, "y_pred": [label] * size}, tmp_path, label)
        for engine, label, size in (("csv", "a", 50_000), ("parquet", "b", 3), ("csv", "c", 5))
    ]
    whole = {"y_true": ["a"] * 50_008, "y_pred": ["a"] * 50_000 + ["b"] * 3 + ["c"] * 5}
    for new, old in [(parts, whole), (whole, parts)] * 5:
        pairs = reading(new, old).counts.pairs
        assert pairs.baseline.tolist() == pairs.candidate.tolist()


def test_a_file_pairs_with_a_frame_whose_ids_are_floats(save, table):
    old = table(id=[4.0, 3.0, 2.0, 1.0], y_true=list("bbaa"), y_pred=list("baab"))
    found = result(save(NEW, "new.csv"), old, id="id").comparison
    assert (found.fixed, found.broken) == (2, 1)


@pytest.mark.parametrize(
    ("old", "options", "said"),
    [
        ("y_true,y_pred\na,a\na,a\nb,b\n", {"missing": "drop"}, "has 4 rows and the baseline"),
        ("y_true,y_pred\na,a\na,a\nb,b\nb,b\nb,b\n", {}, "has 5"),
        ("y_true,y_pred\na,a\nb,a\na,b\nb,b\n", {}, "in 2 of 4 rows, paired by position. At line 3"),
        ("y_true,y_pred\na,a\na,a\nz,b\nb,b\n", {}, "the baseline's 'y_true' is 'z'"),
        ("id,y_true,y_pred\n2,a,b\n1,a,a\n3,b,b\n4,b,b\n", {}, "--id"),
        ("y_pred\na\na\nb\nb\n", {}, "no true labels"),
        ("y_true,y_pred\na,a\na,\nb,b\nb,b\n", {}, "the baseline's 'y_pred', at line 3"),
        ("y_true,y_pred\na,0\na,0\nb,1\nb,1\n", {}, "none in common"),
        ("y_true,y_pred\na,A\na,a\nb,b\nb,b\n", {}, "--ignore-case"),
        ("y_true,note\na,x\na,x\nb,x\nb,x\n", {}, "In the baseline"),
        ("id,y_true,y_pred\n1,a,a\n2,a,a\n3,b,b\n3,b,b\n", {"id": "id"}, "Ids repeat in the baseline"),
        ("id,y_true,y_pred\n1,a,a\n2,a,a\n", {"id": "id"}, ": '3', '4'."),
        (NEW + "5,a,a\n6,a,a\n7,a,a\n8,a,a\n", {"id": "id"}, ": '5', '6', '7' and 1 more."),
        (NEW + ",a,a\n", {"id": "id"}, "have no id"),
        (NEW.replace("4,b", "4,a"), {"id": "id"}, "paired by id. At line 5"),
        ("y_true,y_pred\na,a\n", {"id": "id"}, "old.csv: --id names 'id'"),
        (NEW, {"baseline_column": "id"}, "only one"),
    ],
)
def test_rows_that_are_not_the_same_cases_are_refused(save, old, options, said):
    assert said in refusal(save(NEW, "new.csv"), save(old, "old.csv"), **options)


def test_tables_of_different_counts_are_not_paired(save):
    new = save("y_true,y_pred,k\na,a,9\na,b,1\nb,b,5\n", "new.csv")
    old = save("y_true,y_pred,k\na,a,6\na,b,4\nb,b,5\n", "old.csv")
    assert "not the same cases" in refusal(new, old, count="k")


def test_a_row_that_either_model_lacks_is_dropped_from_both(save):
    old = save("y_true,y_pred\na,b\na,\nb,b\nb,b\n", "old.csv")
    found = result(save(NEW, "new.csv"), old, missing="drop")
    assert (found.n, found.comparison.baseline_n, found.metrics["accuracy"].value) == (3, 3, 1)


def test_a_label_that_only_the_baseline_predicts_leaves_the_candidate_alone():
    found = reading({"y_true": [0, 1], "y_pred": [0, 1], "old": ["unsure", "True"]}, baseline_column="old")
    assert (found.counts.labels, found.positive) == (("0", "1"), "1")
    assert (found.counts.pairs.labels, found.counts.pairs.baseline.tolist()) == (("0", "1", "unsure"), [2, 1])


def test_a_baseline_column_of_probabilities_gives_joint_scores():
    columns = {"y_true": [0, 1, 1], "score": [0.1, 0.9, 0.6], "old": [0.2, 0.7, 0.1]}
    pairs = reading(columns, baseline_column="old").counts.pairs
    joint = pairs.joint_scores
    assert pairs.by == "column"
    assert sorted(zip(joint.baseline.score, joint.candidate.score, joint.positive, strict=True)) == [
        (0.1, 0.6, True),
        (0.2, 0.1, False),
        (0.7, 0.9, True),
    ]


def test_scores_are_joined_on_the_rows_that_have_both(save):
    new = save("y_true,y_pred,score\n0,0,0.1\n1,1,0.9\n1,1,0.8\n", "new.csv")
    old = save("y_true,y_pred,score\n0,0,0.2\n1,1,\n1,1,0.7\n", "old.csv")
    counts = reading(new, old).counts
    assert sorted(counts.pairs.joint_scores.candidate.score) == [0.1, 0.8]
    assert counts.pairs.candidate_scores.by_class["1"].score.tolist() == [0.8, 0.1]
    assert counts.pairs.baseline_scores.by_class["1"].score.tolist() == [0.7, 0.2]
    assert counts.scores.by_class["1"].score.tolist() == [0.9, 0.8, 0.1]


def test_both_models_can_have_a_score_per_class():
    new = {"y_true": [0, 1, 2], "probability": [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]}
    old = {"y_true": [0, 1, 2], "p0": [0.5, 0.5, 0.5], "p1": [0.3, 0.3, 0.3], "p2": [0.2, 0.2, 0.2]}
    found = result(new, old).comparison
    assert (found.fixed, found.differences["roc_auc"].value) == (2, 0.5)
