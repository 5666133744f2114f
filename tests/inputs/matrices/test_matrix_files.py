import json

import numpy as np
import pandas as pd
import pytest

from cmreport.errors import InputError
from cmreport.inputs.read import read
from cmreport.settings import Settings
from tests.inputs.sources.saved import counted

PETS = {("cat", "cat"): 50, ("cat", "dog"): 3, ("dog", "cat"): 7, ("dog", "dog"): 40}
CODED = {("0", "0"): 50, ("0", "1"): 3, ("1", "0"): 7, ("1", "1"): 40}

STATED = {
    "corner": "Actual,cat,dog\ncat,50,3\ndog,7,40\n",
    "corner for predictions": "y_pred,cat,dog\ncat,50,7\ndog,3,40\n",
    "both in the corner": "Predicted \\ Actual,cat,dog\ncat,50,7\ndog,3,40\n",
    "slash in the corner": "Actual/Predicted,cat,dog\ncat,50,3\ndog,7,40\n",
    "arrows in the corner": "Predicted → / Actual ↓,cat,dog\ncat,50,3\ndog,7,40\n",
    "prefixes": ",Predicted: dog,Predicted: cat\nActual: cat,3,50\nActual: dog,40,7\n",
    "prefixes on one side": ",pred_cat,pred_dog\ncat,50,3\ndog,7,40\n",
    "suffixes": ",cat (true),dog (true)\ncat (pred),50,7\ndog (pred),3,40\n",
    "merged titles": ",,Predicted,\n,,cat,dog\nActual,cat,50,3\n,dog,7,40\n",
    "merged titles and totals": (
        "Pet model,,,,\n,,,,\n,,Actual class,,\n,,cat,dog,Total\nPredicted class,cat,50,7,57\n"
        ",dog,3,40,43\n,Total,53,47,100\n"
    ),
    "both titles above": "Actual,Predicted,\n,cat,dog\ncat,50,3\ndog,7,40\n",
    "printed by pandas": "Predicted  cat  dog\nActual\ncat         50    3\ndog          7   40\n",
    "pasted from a notebook": "Predicted\tcat\tdog\nActual\t\t\ncat\t50\t3\ndog\t7\t40\n",
    "printed by caret": (
        "Confusion Matrix and Statistics\n\n          Reference\nPrediction cat dog\n"
        "       cat  50   7\n       dog   3  40\n    \n  Accuracy : 0.9\n  95% CI : (0.8238, 0.951)\n"
    ),
    "printed by R": "     predicted\nactual cat dog\n   cat  50   3\n   dog   7  40\n",
    "Markdown": "| Actual | cat | dog |\n|:--|--:|--:|\n| cat | 50 | 3 |\n| dog | 7 | 40 |\n",
    "RapidMiner": (
        ",true cat,true dog,class precision\npred. cat,50,7,87.72%\npred. dog,3,40,93.02%\n"
        "class recall,94.34%,85.11%,\n"
    ),
    "Weka": (
        "=== Confusion Matrix ===\n\n  a  b   <-- classified as\n 50  3 |  a = cat\n  7 40 |  b = dog\n"
    ),
    "pivot table": (
        "Count of id,Predicted,,\nActual,cat,dog,Grand Total\ncat,50,3,53\ndog,7,40,47\n"
        "Grand Total,57,43,100\n"
    ),
}

UNSTATED = {
    "pandas": ",cat,dog\ncat,50,3\ndog,7,40\n",
    "other orders": ",dog,cat\ncat,3,50\ndog,40,7\n",
    "neutral corner": "class,cat,dog\ncat,50,3\ndog,7,40\n",
    "R's write.table": '"cat" "dog"\n"cat" 50 3\n"dog" 7 40\n',
    "no corner": "cat,dog\ncat,50,3\ndog,7,40\n",
    "floats": ",cat,dog\ncat,50.0,3.0\ndog,7.0,40.0\n",
    "decimal commas": ";cat;dog\r\ncat;50,0;3,0\r\ndog;7,0;40,0\r\n",
    "title and notes": "\ufeffPet model,,\n,,\n,cat,dog\ncat,50,3\n,,\ndog,7,40\n,,\nSource: March test,,\n",
    "indented": ",,,\n,,cat,dog\n,cat,50,3\n,dog,7,40\n",
    "spare separators": ",cat,dog,\ncat,50,3,\ndog,7,40,\n",
    "spaces": " , cat , dog\n cat , 50 , 3\n dog , 7 , 40\n",
    "margins": "row_0,cat,dog,All\ncat,50,3,53\ndog,7,40,47\nAll,57,43,100\n",
    "row totals": ",cat,dog,Sum\ncat,50,3,53\ndog,7,40,47\n",
    "column totals": ",cat,dog\ncat,50,3\ndog,7,40\nTotal,57,43\n",
    "totals first": ",Total,cat,dog\nTotal,100,57,43\ncat,53,50,3\ndog,47,7,40\n",
    "totals in Hebrew": ",cat,dog,סך הכל\ncat,50,3,53\ndog,7,40,47\nסך הכל,57,43,100\n",
    "no grand total": ",cat,dog,Total\ncat,50,3,53\ndog,7,40,47\nTotal,57,43,\n",
    "unnamed totals": ",cat,dog,\ncat,50,3,53\ndog,7,40,47\n,57,43,100\n",
    "randomForest": '"","cat","dog","class.error"\n"cat",50,3,0.0566\n"dog",7,40,0.1489\n',
    "H2O": (
        ",cat,dog,Error,Rate\ncat,50,3,0.0566,(3.0/53.0)\ndog,7,40,0.1489,(7.0/47.0)\n"
        "Total,57,43,0.1,(10.0/100.0)\n"
    ),
    "remarks": ",cat,dog,Remarks\ncat,50,3,checked\ndog,7,40,\n",
    "figures below": ",cat,dog\ncat,50,3\ndog,7,40\n\nAccuracy,0.9,\nOverall kappa,0.8,\n",
    "dict of dicts": json.dumps({"cat": {"cat": 50, "dog": 3}, "dog": {"dog": 40, "cat": 7}}),
    "labels and counts": json.dumps({"labels": ["cat", "dog"], "confusion_matrix": [[50, 3], [7, 40]]}),
    "split JSON": json.dumps(
        {"columns": ["dog", "cat"], "index": ["cat", "dog"], "data": [[3, 50], [40, 7]]}
    ),
    "no row labels": "cat,dog\n50,3\n7,40\n",
    "no column labels": "cat,50,3\ndog,7,40\n",
    "numbered rows": ",cat,dog\n0,50,3\n1,7,40\n",
    "NumPy with a header": "# cat,dog\n50,3\n7,40\n",
}

BARE = {
    "commas": "50,3\n7,40\n",
    "savetxt": "5.000000000000000000e+01 3.000000000000000000e+00\n7.000000000000000000e+00 4.0e+01\n",
    "JSON": "[[50, 3], [7, 40]]",
    "printed by NumPy": "[[50  3]\n [ 7 40]]\n",
    "under a heading": "Confusion matrix:\n [[50  3]\n [ 7 40]]\n",
    "shown by NumPy": "array([[50,  3],\n       [ 7, 40]])\n",
    "pandas": ",0,1\n0,50,3\n1,7,40\n",
    "pandas without its index": "0,1\n50,3\n7,40\n",
    "Spark's crosstab": "label_prediction,1.0,0.0\n0.0,3,50\n1.0,40,7\n",
}


@pytest.mark.parametrize("text", STATED.values(), ids=STATED)
def test_headers_state_the_orientation(save, text):
    assert counted(save(text)) == PETS


@pytest.mark.parametrize("text", UNSTATED.values(), ids=UNSTATED)
def test_rows_settles_the_orientation(save, text):
    assert counted(save(text), rows="actual") == PETS
    assert counted(save(text), rows="predicted") == {(b, a): n for (a, b), n in PETS.items()}
    with pytest.raises(InputError, match="--rows"):
        counted(save(text))


@pytest.mark.parametrize("text", BARE.values(), ids=BARE)
def test_bare_counts_are_numbered_or_named_by_labels(save, text):
    assert counted(save(text), rows="actual") == CODED
    if "label_" not in text:
        assert counted(save(text), rows="actual", labels=("cat", "dog")) == PETS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",a,b\na,5,\nb,-,4\n", {"aa": 5, "bb": 4}),
        (",a,b\na,5,1\nb,2,4\nc,1,9\n", {"aa": 5, "ab": 1, "ba": 2, "bb": 4, "ca": 1, "cb": 9}),
        (",a,b,c\na,5,1,1\nb,2,4,0\n", {"aa": 5, "ab": 1, "ac": 1, "ba": 2, "bb": 4}),
        (",a\na,5\nb,2\n", {"aa": 5, "ba": 2}),
        (",a,b\na,5,2\n", {"aa": 5, "ab": 2}),
        (',a,b\na,"1,200",3\nb,4,"12,000"\n', {"aa": 1200, "ab": 3, "ba": 4, "bb": 12000}),
        (";a;b\na;1.200;3\nb;4;12 000\n", {"aa": 1200, "ab": 3, "ba": 4, "bb": 12000}),
        (",a,n\na,5,1\nn,2,4\n", {"aa": 5, "an": 1, "na": 2, "nn": 4}),
        (",a,n\na,5,5\nn,5,5\n", {"aa": 5, "an": 5, "na": 5, "nn": 5}),
        (",a,b\na,1,0\nb,0,1\n", {"aa": 1, "bb": 1}),
    ],
)
def test_blanks_absent_lines_and_thousands(save, text, expected):
    assert counted(save(text), rows="actual") == {tuple(pair): n for pair, n in expected.items()}


@pytest.mark.parametrize("name", ["ALL", "Total", "error", "support", "Recall"])
def test_a_class_may_be_named_like_a_margin(save, name):
    text = f",AML,CML,{name}\nAML,30,2,1\nCML,3,25,0\n{name},1,4,28\n"
    found = counted(save(text), rows="actual")
    assert (sum(found.values()), found[name, "CML"]) == (94, 4)


@pytest.mark.parametrize("name", ["ALL", "error", "support", "tech support", "Recall", "N"])
def test_such_a_class_is_not_lost_when_it_was_never_predicted(save, name):
    path = save(f",AML,CML\nAML,30,2\nCML,3,25\n{name},1,4\n")
    try:
        assert counted(path, rows="actual")[name, "CML"] == 4
    except InputError as error:
        assert "--labels" in str(error)
    assert counted(path, rows="actual", labels=("AML", "CML", name))[name, "CML"] == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\na,5,-1\nb,2,4\n", "'-1' at line 2, column 'b'.*negative"),
        (",a,b\na,0.9,0.1\nb,0.2,0.8\n", "normalised"),
        (",a,b\na,90%,10%\nb,20%,80%\n", "normalised"),
        (",a,b\na,1.0,0.0\nb,0.0,1.0\n", "normalised"),
        (",a,b\na,90.0,10.0\nb,22.5,77.5\n", "normalised"),
        (",a,b\na,5,x\nb,2,4\n", "'x' at line 2"),
        ("n/a,1\n2,4\n", "'n/a' at line 1"),
        (",precision,recall,f1-score,support\na,0.5,1,0.67,1\n", "report of metrics"),
        (",a,b\na,0,0\nb,0,0\n", "no cases"),
        (",a,b\na,5,1\nb,2\n", "ragged row at line 3"),
        (",a,b\na,5,1\nb,2,4,9\n", "line 3"),
        (",a,b\na,5,1\nb,2,4\na,1,1\n", "twice"),
        (",x,y\na,5,1\nb,2,4\n", "no label in common"),
        ("5,1,3\n2,4,1\n", "square"),
        (",a,b,Total\na,50,3,53\nb,7,40,48\n", "not the sums"),
        (",a,b,Total\na,50,3,53\nb,7,40,47\nTotal,57,44,100\n", "not the sums"),
        (",a,b,c\na,1,1,2\nb,1,2,3\nc,2,3,5\n", "unclear whether"),
        (",a,b\na,1.200,3\nb,4,5\n", "decimal or a number in the thousands"),
        (",a,b\na,1e300,3\nb,4,5\n", "limit"),
        ("Predicted \\ Actual,a,b\na,5,1\nb,2,4\n", "--rows says actual"),
    ],
)
def test_refusals_name_the_cause(save, text, message):
    with pytest.raises(InputError, match=message):
        counted(save(text), rows="actual")


@pytest.mark.parametrize(
    "text",
    [
        "TP,FP,FN,TN\n40,3,7,50\n",
        "True negatives,50\nFalse positives,3\nFalse negatives,7\nTrue positives,40\n",
        '{"tp": 40, "tn": 50, "fp": 3, "fn": 7}',
    ],
)
def test_the_four_outcomes(save, text):
    assert counted(save(text)) == CODED
    assert counted(save(text), labels=("cat", "dog")) == PETS


def test_options_that_need_rows_are_refused(save):
    with pytest.raises(InputError, match="--by needs one row per prediction"):
        counted(save(STATED["corner"]), by=("site",))


def test_the_matrices_of_folds_add_up(save):
    paths = [save(STATED["corner"], "a.csv"), save(STATED["corner for predictions"], "b.csv")]
    assert counted(paths) == {pair: 2 * n for pair, n in PETS.items()}
    with pytest.raises(InputError, match="one kind"):
        counted([*paths, save("actual,predicted\ncat,cat\n")])


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_a_crosstab_saved_by_pandas(tmp_path, suffix):
    frame = pd.DataFrame([[50, 3], [7, 40]], pd.Index(["cat", "dog"], name="truth"), ["cat", "dog"])
    path = tmp_path / f"matrix.{suffix}"
    frame.to_excel(path) if suffix == "xlsx" else frame.to_parquet(path)
    assert counted(path, rows="actual") == PETS


def test_json_from_pandas_is_not_read_the_wrong_way_round(save):
    frame = pd.DataFrame([[50, 3], [7, 40]], ["cat", "dog"], ["cat", "dog"])
    with pytest.raises(InputError, match="outer keys"):
        counted(save(frame.to_json(), "matrix.json"))


def test_long_form(save):
    rows = '"1","cat","cat",50\n"2","dog","cat",3\n"3","cat","dog",7\n"4","dog","dog",40\n'
    assert counted(save('"","Prediction","Reference","Freq"\n' + rows), count="Freq") == PETS
    assert counted(save('"","Var1","Var2","Freq"\n' + rows), count="Freq", rows="predicted") == PETS


@pytest.mark.parametrize("labelled", [True, False])
def test_a_matrix_longer_than_the_sample(tmp_path, labelled):
    counts = np.random.default_rng(0).poisson(0.1, (260, 260)) + 9 * np.eye(260, dtype=int)
    pd.DataFrame(counts).to_csv(tmp_path / "m.csv", header=labelled, index=labelled)
    expected = {(str(a), str(p)): counts[a, p] for a, p in np.argwhere(counts)}
    assert counted(tmp_path / "m.csv", rows="actual") == expected


@pytest.mark.parametrize(
    "text",
    [
        "truth,prediction,0,1\n0,0,1,0\n1,1,0,1\n",
        "cat,dog,truth,predicted\n1,0,cat,cat\n0,1,dog,dog\n",
        "y_true,y_pred\n0,0\n1,1\n",
        ",actual,predicted\n0,NA,NA\n1,NA,01\n",
        "label,cat,dog\ncat,0.9,0.1\ndog,0.2,0.8\ncat,0.4,0.6\n",
    ],
)
def test_a_few_predictions_are_not_taken_for_a_matrix(save, text):
    assert read(save(text), Settings()).source.kind == "predictions"
