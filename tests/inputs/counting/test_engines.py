"""Every engine gives what the slow reference builder, and scikit-learn, give."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from sklearn import metrics

from tests.core.builders import evaluation_of, scored_sample
from tests.inputs.counting.engines import (
    ENGINES,
    TYPED,
    assert_same,
    cells,
    notices,
    on,
    reading,
    refusal,
    result,
)

ANIMALS = np.array(["ant", "bee", "cat", "dog"])
SITES = np.array(["east", "north", "west", "x1", "x2", "x3"])


def two_classes(seed, n=300):
    random = np.random.default_rng(seed)
    actual, score = scored_sample(seed, n)
    old = np.clip(score + random.normal(0, 0.2, n), 0.01, 0.99).round(2)
    site = random.choice(SITES, n, p=[0.5, 0.3, 0.17, 0.01, 0.01, 0.01])
    return actual, score, old, site, random.lognormal(0, 3, n), random.integers(0, 3, n)


def many_classes(seed, n=300):
    random = np.random.default_rng(seed)
    actual = random.integers(4, size=n)
    scores = np.exp(random.normal(size=(n, 4)) + np.eye(4)[actual])
    site = random.choice(SITES, n, p=[0.5, 0.3, 0.17, 0.01, 0.01, 0.01])
    return ANIMALS[actual], scores / scores.sum(axis=1, keepdims=True), site, random.lognormal(0, 1, n)


def check_two_classes(put):
    actual, score, old, site, weight, count = two_classes(1)
    ids = np.arange(len(actual))
    own = put({"id": ids, "y_true": actual, "score": score, "site": site, "w": weight, "k": count}, "new")
    other = put({"id": ids[::-1], "y_true": actual[::-1], "prediction": old[::-1]}, "old")
    found = result(own, other, id="id", by=("site",), weight="w", count="k")
    predicted, before = (score >= 0.5) * 1, (old >= 0.5) * 1
    options = {"baseline_scores": old, "frequencies": count, "positive": 1, "threshold": 0.5}
    expected = evaluation_of(actual, predicted, score, weight, {"site": site}, before, **options)
    assert found.comparison.paired_by == "id"
    assert_same(found, _paired_by_id(expected))


def _paired_by_id(evaluation):
    return replace(evaluation, comparison=replace(evaluation.comparison, paired_by="id"))


def check_many_classes(put, as_vector):
    actual, scores, site, weight = many_classes(2)
    named = {f"prob_{ANIMALS[k]}": scores[:, k] for k in (2, 0, 3, 1)}
    columns = {"label": actual, "site": site, "w": weight}
    source = put(columns | ({"probability": scores.tolist()} if as_vector else named), "many")
    found = result(source, by=("site",), weight="w")
    expected = evaluation_of(actual, ANIMALS[scores.argmax(axis=1)], scores, weight, {"site": site})
    assert found.source.decided_by == "top_class"
    assert_same(_without_curves(found), _without_curves(expected))


def _without_curves(evaluation):
    """The same curve may be thinned to other points."""
    return replace(evaluation, scores=replace(evaluation.scores, curves=()))


def check_gaps(put):
    columns = {
        "y_true": ["a", "b", None, "b", " a", "b", "a"],
        "y_pred": ["a", "b", "a", " ", "b", "b", "a"],
        "prob_b": ["0.1", " 0.8", "0.3", "0.3", "NA", "7e-1", "0.2"],
        "age": [10.0, 30.0, 30.0, 30.0, None, 50.0, float("nan")],
        "vip": [True, None, True, True, False, True, None],
    }
    source = put(columns, "gaps")
    assert "2 rows have a missing value in 'y_true' or 'y_pred'" in refusal(source)
    found = reading(source, missing="drop", by=("age:18,40", "vip"), min_group=1)
    assert cells(found.counts) == {("a", "a"): 2, ("a", "b"): 1, ("b", "b"): 2}
    assert (found.source.rows_dropped, notices(found)["scores_missing"].count) == (2, 1)
    scores = [
        {name: group.scores.by_class["b"].score.tolist() for name, group in grouping.groups.items()}
        for grouping in found.counts.groupings
    ]
    assert scores[0] == {"< 18": [0.1], "18–39": [0.8], "≥ 40": [0.7], "(missing)": [0.2]}
    assert scores[1] == {"False": [], "True": [0.7, 0.1], "(missing)": [0.8, 0.2]}


def test_two_classes_with_weights_groups_and_a_baseline(engine, tmp_path):
    check_two_classes(lambda columns, name: on(engine, columns, tmp_path, name))


def test_a_probability_column_for_each_class(engine, tmp_path):
    check_many_classes(lambda columns, name: on(engine, columns, tmp_path, name), as_vector=False)


@pytest.mark.parametrize("engine", TYPED)
def test_a_vector_of_probabilities(engine, tmp_path):
    check_many_classes(lambda columns, name: on(engine, columns, tmp_path, name), as_vector=True)


def test_missing_labels_scores_and_groups(engine, tmp_path):
    check_gaps(lambda columns, name: on(engine, columns, tmp_path, name))


def test_spark(spark):
    spark.conf.set("spark.sql.codegen.wholeStage", "false")  # compiling takes longer than these few rows

    def put(columns, name):
        return spark.createDataFrame(pa.table(columns))

    check_two_classes(put)
    check_many_classes(put, as_vector=True)
    check_gaps(put)


def test_a_baseline_by_position(table):
    actual, score, old, *_ = two_classes(3)
    predicted, before = (score >= 0.5) * 1, (old >= 0.5) * 1
    own = table("new", y_true=actual, y_pred=predicted, score=score)
    other = table("old", truth=actual * 1.0, predicted=before == 1, prob_1=old)
    options = {"baseline_scores": old, "positive": 1, "threshold": 0.5}
    assert_same(result(own, other), evaluation_of(actual, predicted, score, None, None, before, **options))


def test_names_that_engines_could_take_for_syntax(table):
    columns = {
        "a.b": ["x'", "y", "y"],
        '^p"': ["x'", "y", "x'"],
        ".pred_y": [0.1, 0.9, 0.4],
        "count": [1, 1, 2],
    }
    options = {"actual": "a.b", "predicted": '^p"', "score": (".pred_y",), "positive": "y", "count": "count"}
    found = result(table(**columns), by=("a.b",), min_group=1, **options)
    assert (found.n, found.metrics["roc_auc"].value, len(found.slices)) == (4, 1, 2)


ROW = st.tuples(
    st.sampled_from("abc"),
    st.sampled_from("abc"),
    st.lists(st.integers(1, 4), min_size=3, max_size=3),
    st.sampled_from([0.001, 0.3, 1.0, 256.0, 1e9]),
    st.sampled_from("xy"),
)


@settings(max_examples=25)
@given(rows=st.lists(ROW, min_size=1, max_size=30), engine=st.sampled_from(ENGINES))
def test_tied_scores_and_weights_agree_with_scikit_learn(rows, engine, tmp_path_factory):
    rows += [(label, label, [1, 2, 1], 1.0, group) for label in "abc" for group in "xy"]
    actual, predicted, votes, weight, group = map(np.array, zip(*rows, strict=True))
    scores = votes / votes.sum(axis=1, keepdims=True)
    columns = {"y_true": actual, "y_pred": predicted, "w": weight, "g": group}
    columns |= {f"p_{label}": scores[:, at] for at, label in enumerate("abc")}
    found = result(on(engine, columns, tmp_path_factory.mktemp("rows")), weight="w", by=("g",), min_group=1)
    parts = [(found.metrics, group != ""), *((each.metrics, group == each.label) for each in found.slices)]
    for estimates, chosen in parts:
        y, p, weights = actual[chosen], scores[chosen], {"sample_weight": weight[chosen]}
        expected = {
            "f1_macro": metrics.f1_score(y, predicted[chosen], average="macro", **weights),
            "roc_auc": metrics.roc_auc_score(y, p, multi_class="ovr", **weights),
            "average_precision": metrics.average_precision_score(y, p, **weights),
            "log_loss": metrics.log_loss(y, p, **weights),
            "brier": metrics.brier_score_loss(y, p, **weights),
            "top_2_accuracy": metrics.top_k_accuracy_score(y, p, k=2, **weights),
        }
        assert {key: estimates[key].value for key in expected} == pytest.approx(expected, abs=1e-6)
