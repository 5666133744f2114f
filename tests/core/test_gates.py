import numpy as np
import pytest
from msgspec.structs import replace

from cmreport.core.comparison import compare_unpaired
from cmreport.core.gates import judge
from cmreport.core.results import Model
from cmreport.errors import InputError
from cmreport.settings import Settings
from tests.core.builders import (
    COVID,
    IRIS,
    covid,
    evaluation_of,
    grouped_evaluation,
    joint_evaluation,
    matrix_evaluation,
)


def require(evaluation, rule):
    (gate,) = judge(evaluation, Settings(require=(rule,)))
    return gate


def max_drop(evaluation, rule):
    (gate,) = judge(evaluation, Settings(max_drop=(rule,)))
    return gate


def changed(fixed, broken, n):
    return joint_evaluation([[[n // 2 - fixed - broken, broken], [fixed, 0]], [[0, 0], [0, n // 2]]])


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ("recall>=0.95", "pass"),
        ("recall>=0.98", "fail"),  # 97.9% prints as 98%
        ("recall>=0.97916667", "fail"),
        ("recall>=0.97916666", "pass"),
        ("accuracy>=0.97", "pass"),
        ("accuracy<=97%", "pass"),
        ("accuracy>0.97", "fail"),
        ("accuracy<0.97", "fail"),
        ("recall.low>=0.95", "fail"),
        ("recall.low>=0.88", "pass"),
        ("fpr.high<=0.1", "fail"),
        ("recall[healthy]>=0.97", "fail"),
        ("recall[ 'sick' ]>=0.97", "pass"),
    ],
)
def test_requirements_use_unrounded_values(rule, verdict):
    assert require(covid(), rule).verdict == verdict


def test_a_mean_that_equals_the_limit_meets_it():
    evaluation = matrix_evaluation([[9, 1, 0], [2, 8, 0], [3, 0, 7]])
    assert [require(evaluation, f"recall_macro{sign}0.8").verdict for sign in (">=", "<=")] == [
        "pass",
        "pass",
    ]


@pytest.mark.parametrize(
    "label",
    ["a[0]", "]", "<=50K", "x]>=0.5", "it's", '"q"', " pad ", "a by b", "a].low", "猫", "a\nb", "a]>0 by b"],
)
def test_a_label_may_hold_anything(label):
    gate = require(matrix_evaluation(COVID, ("other", label)), f"recall[{label}]>=0.97")
    assert (gate.label, gate.estimate.value) == (label, 47 / 48)


def test_a_class_named_star_is_written_in_quotes():
    assert require(matrix_evaluation(COVID, ("a", "*")), "recall['*']>=0.97").verdict == "pass"


def test_a_class_may_be_named_as_the_card_shows_it():
    evaluation = replace(matrix_evaluation(COVID), model=Model(class_names={"1": "sick"}))
    assert require(evaluation, "recall[sick]>=0.9").label == "1"


def test_every_class_reports_the_worst():
    gate = require(matrix_evaluation(IRIS), "recall[*]>=0.95")
    assert (gate.verdict, gate.label, gate.checked, gate.not_passed) == ("fail", "1", 3, 1)


def test_every_group_reports_the_worst_and_failure_outranks_undefined():
    evaluation = grouped_evaluation({"a": [[9, 1], [0, 5]], "b": [[6, 4], [0, 5]], "c": [[0, 0], [0, 5]]})
    gate = require(evaluation, "fpr<=0.1 by group")
    assert (gate.verdict, gate.column, gate.label, gate.not_passed) == ("fail", "group", "b", 2)
    assert require(evaluation, "fpr<=0.5 by group").verdict == "inconclusive"
    assert require(evaluation, "recall[1]>=1 by group").verdict == "pass"


def test_undefined_passes_only_when_allowed():
    evaluation = evaluation_of([1, 0], [0, 0], positive=1)
    evaluation = replace(evaluation, gates=(require(evaluation, "precision>=0"),))
    assert evaluation.gates[0].verdict == "inconclusive"
    assert not evaluation.passed and replace(evaluation, allow_inconclusive=True).passed


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("recall[sik]>=0.9", "Did you mean 'sick'"),
        ("recall[zzz]>=0.9", "The classes are 'healthy', 'sick'"),
        ("roc_auc>=0.9", "--score"),
        ("recall>=0.9", "Add --positive"),
        ("accuracy>=0.9 by site", "needs groups by 'site'"),
    ],
)
def test_what_the_results_lack_is_a_usage_error(rule, message):
    with pytest.raises(InputError, match=message):
        require(matrix_evaluation(COVID, ("healthy", "sick")), rule)


def test_a_rule_by_group_suggests_the_column_and_keeps_to_the_positive_class():
    evaluation = grouped_evaluation({"a": COVID})
    with pytest.raises(InputError, match="Did you mean 'group'"):
        require(evaluation, "recall>=0.5 by grop")
    with pytest.raises(InputError, match="positive class only"):
        require(evaluation, "recall[0]>=0.5 by group")


def test_max_drop_needs_a_baseline():
    with pytest.raises(InputError, match="--baseline"):
        max_drop(covid(), "accuracy=0.01")


@pytest.mark.parametrize(
    ("fixed", "broken", "n", "verdict"),
    [
        (184, 113, 6512, "pass"),
        (113, 184, 6512, "fail"),
        (10, 10, 200, "inconclusive"),
        (100, 300, 100_000, "pass"),  # clearly worse, but clearly by less than the margin
        (0, 0, 4, "pass"),
    ],
)
def test_max_drop_respects_the_metrics_direction(fixed, broken, n, verdict):
    evaluation = changed(fixed, broken, n)
    assert max_drop(evaluation, "accuracy=0.005").verdict == verdict
    assert max_drop(evaluation, "fpr=0.01").verdict == verdict


def test_an_unchanged_model_passes_against_its_saved_results():
    evaluation = replace(covid(), comparison=compare_unpaired(covid(), covid()))
    assert max_drop(evaluation, "accuracy=0").verdict == "pass"


def test_rows_needed_matches_the_power_formula_and_settles_the_gate():
    needed = max_drop(changed(50, 50, 1000), "accuracy=0.01").rows_needed
    assert needed == pytest.approx(7.85 * 0.1 / 0.01**2, rel=0.05)
    assert max_drop(changed(needed // 20, needed // 20, needed), "accuracy=0.01").verdict == "pass"


def test_rows_needed_by_a_limit_of_the_interval():
    times = require(covid(), "recall.low>=0.95").rows_needed // 100
    assert (
        require(matrix_evaluation(np.multiply(COVID, times), positive=1), "recall.low>=0.95").verdict
        == "pass"
    )
    assert require(covid(), "recall.low>=0.99").rows_needed is None
    assert require(covid(), "recall>=0.99").rows_needed is None
