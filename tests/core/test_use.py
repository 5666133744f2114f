import pytest
from pytest import approx

from cmreport.core.use import with_use
from cmreport.errors import InputError
from cmreport.settings import Settings
from tests.core.builders import COVID, covid, matrix_evaluation, rich_evaluation


def test_precision_at_a_prevalence_is_bayes_rule():
    field = covid(prevalence=0.001).at_prevalence
    found, false_alarms = 0.001 * 47 / 48, 0.999 * 2 / 52
    assert (field.shares.tp, field.shares.fp) == approx((found, false_alarms))
    assert field.precision.value == approx(found / (found + false_alarms))
    assert field.precision.low < 0.01 and field.precision.high > 0.1


def test_the_test_sets_own_prevalence_changes_nothing():
    evaluation = covid(prevalence=0.48)
    assert evaluation.at_prevalence.precision.value == approx(evaluation.metrics["precision"].value)
    assert evaluation.at_prevalence.npv.value == approx(evaluation.metrics["npv"].value)


def test_no_false_alarm_in_a_small_test_promises_little():
    evaluation = matrix_evaluation([[50, 0], [1, 47]], positive=1, settings=Settings(prevalence=0.001))
    assert evaluation.at_prevalence.precision.value == 1 and evaluation.at_prevalence.precision.low < 0.02


@pytest.mark.parametrize(
    ("use", "message"),
    [
        ({"cost_fn": 5}, "Give both"),
        ({"target_recall": 0.9, "target_precision": 0.9}, "Give one of them"),
        ({"prevalence": 0.1}, "Add --positive"),
        ({"target_recall": 0.9}, "Add --positive"),
    ],
)
def test_a_use_that_makes_no_sense_is_refused(use, message):
    with pytest.raises(InputError, match=message):
        matrix_evaluation(COVID, settings=Settings(**use))


def test_saved_results_keep_their_use_until_another_is_stated():
    saved = rich_evaluation()
    assert with_use(saved, Settings()) == with_use(saved, Settings(cost_fn=5, cost_fp=1)) == saved
    restated = with_use(saved, Settings(priority="precision", prevalence=0.2))
    assert (restated.use.cost_fn, restated.comparison.deciding_metric) == (5, "precision")
    assert restated.at_prevalence.precision.value > saved.at_prevalence.precision.value
    with pytest.raises(InputError, match="needs every score"):
        with_use(saved, Settings(target_recall=0.9))
