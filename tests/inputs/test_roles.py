import pytest

from cmreport.errors import InputError
from cmreport.inputs.roles import find_roles
from cmreport.settings import Settings


@pytest.mark.parametrize(
    ("header", "roles"),
    [
        ("y_test,y_pred,y_proba", ("y_test", "y_pred", ("y_proba",))),
        ("text,True Label,Predicted Label", ("True Label", "Predicted Label", ())),
        ("truth,.pred_class,.pred_a", ("truth", ".pred_class", ())),
        ("obs,pred,Resample", ("obs", "pred", ())),
        ("features,label,rawPrediction,probability,prediction", ("label", "prediction", ("probability",))),
        ("target,prediction_label,prediction_score", ("target", "prediction_label", ("prediction_score",))),
        ("target,Label,Score", ("target", "Label", ("Score",))),
        ("inst#,actual,predicted,error,prediction", ("actual", "predicted", ("prediction",))),
        ("class,y,y_true,predict", ("y_true", "predict", ())),
        ("label,score", ("label", None, ("score",))),
    ],
)
def test_usual_names(header, roles):
    found = find_roles(header.split(","), Settings())
    assert (found.actual, found.predicted, found.scores) == roles


def test_named_columns_win_and_may_differ_by_case_or_spacing():
    found = find_roles(
        ["y_true", "My Truth", "y_pred", "pred"], Settings(actual="my_truth", baseline_column="pred")
    )
    assert (found.actual, found.predicted, found.others) == ("My Truth", "y_pred", ("y_true",))


@pytest.mark.parametrize(
    ("header", "options", "said"),
    [
        ("label,target,y_pred", {}, "'label', 'target'. Choose one with --actual"),
        ("label,pred,prediction", {}, "Choose one with --predicted"),
        ("a,b", {}, "The columns are 'a', 'b'. Name it with --actual"),
        ("diagnosis,y_pred", {"actual": "diagnsis"}, "Did you mean 'diagnosis'"),
        ("a,b", {"actual": "a", "predicted": "a"}, "two roles"),
    ],
)
def test_unclear_roles_are_refused(header, options, said):
    with pytest.raises(InputError, match=said):
        find_roles(header.split(","), Settings(**options))
