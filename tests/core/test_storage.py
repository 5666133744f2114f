import json
import random
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from msgspec.structs import replace

from cmreport.core.comparison import compare_unpaired
from cmreport.core.gates import judge
from cmreport.core.storage import decode, encode, schema
from cmreport.core.use import with_use
from cmreport.errors import InputError
from cmreport.settings import Settings
from tests.caps import capped, result_or_message
from tests.core.builders import covid, matrix_evaluation, rich_evaluation


@pytest.mark.parametrize("make", [covid, rich_evaluation])
def test_results_round_trip_and_fit_the_schema(make):
    evaluation = make()
    data = encode(evaluation)
    assert decode(data) == evaluation and encode(decode(data)) == data
    jsonschema.validate(json.loads(data), schema())


def test_the_schema_requires_the_fixed_keys():
    for key in [
        "format_version",
        "n",
        "labels",
        "positive",
        "threshold",
        "metrics",
        "classes",
        "slices",
        "gates",
    ]:
        document = json.loads(encode(covid()))
        del document[key]
        assert not jsonschema.Draft202012Validator(schema()).is_valid(document)


def test_estimates_have_one_of_two_shapes():
    metrics = json.loads(encode(matrix_evaluation([[1, 0], [1, 0]], positive=1)))["metrics"]
    assert metrics["precision"] == {"value": None, "reason": "never_predicted"}
    assert metrics["recall"] == {"value": 0.0, "low": 0.0, "high": 0.975}


def test_labels_may_hold_anything():
    labels = ('"},\n{', "猫\\", "\u2028", "")
    assert decode(encode(matrix_evaluation([[1] * 4] * 4, labels))).labels == labels


def test_results_saved_again_by_an_editor_still_load():
    text = json.dumps(json.loads(encode(covid())) | {"note": "mine"}, indent=4, sort_keys=True)
    assert decode(text.replace("\n", "\r\n").encode("utf-8-sig")) == covid()


def test_a_newer_format_is_refused_whatever_it_holds():
    with pytest.raises(InputError, match=r"format_version 2.*Upgrade cmreport"):
        decode(b'{"format_version": 2, "metrics": "changed"}')


@pytest.mark.parametrize(
    "data",
    [b"", b"[]", b"{}", b"\xff", b'{"format_version": 1}', b'{"a":' + b"[" * 10**5, encode(covid())[:-50]],
    ids=len,
)
def test_other_files_are_refused(data):
    with pytest.raises(InputError, match="not whole cmreport results"), capped():
        decode(data)


@pytest.mark.parametrize(("old", "new"), [(b'"n": 100', b'"n": 101'), (b'"value":0.97,', b'"value":0.98,')])
def test_figures_that_contradict_the_matrix_are_refused(old, new):
    with pytest.raises(InputError, match="matrix"):
        decode(encode(covid()).replace(old, new, 1))


@pytest.mark.parametrize(
    "damage",
    [
        lambda results: results.update(positive=None),
        lambda results: results["comparison"].pop("paired_by"),
        lambda results: results["gates"][0].update(limit=1e308),
    ],
    ids=["positive", "pairing", "limit"],
)
def test_results_that_no_card_could_describe_are_refused(damage):
    results = json.loads((Path(__file__).parents[1] / "manual/releases/0.1.0/weighted.json").read_bytes())
    results.pop("at_prevalence")
    results["scores"].pop("prevalence")
    assert decode(json.dumps(results).encode())
    damage(results)
    with pytest.raises(InputError, match="not whole"):
        decode(json.dumps(results).encode())


def mutated(data, chance):
    document = parent = json.loads(data)
    while True:
        key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (isinstance(parent[key], dict | list) and parent[key]) or chance.random() < 0.15:
            break
        parent = parent[key]
    if chance.random() < 0.25:
        del parent[key]
    else:
        parent[key] = chance.choice(
            [None, 0, -1, 1, 0.5, 2, 10**30, 1e308, 5e-324, True, "", "x\n", "0", [], {}]
        )
    return json.dumps(document).encode()


def test_damaged_results_are_refused_or_usable():
    whole, chance, usable = rich_evaluation(), random.Random(0), 0
    data = encode(whole)
    settings = Settings(
        require=("recall[*].low>0.6", "roc_auc.low>0.7 by group"), max_drop=("f1=0.01",), prevalence=0.01
    )
    for _ in range(700):
        with result_or_message():
            evaluation = decode(mutated(data, chance))
            judge(with_use(evaluation, settings), settings)
            for pair in ((evaluation, whole), (whole, evaluation)):
                compared = replace(pair[0], comparison=compare_unpaired(*pair))
                judge(compared, settings)
            usable += decode(encode(evaluation)) == evaluation
    assert 50 < usable < 500


def test_saved_results_are_loaded_and_judged_without_scipy():
    modules = "cmreport.core.storage, cmreport.core.gates, cmreport.core.comparison"
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; assert 'scipy' not in sys.modules"], check=True
    )
