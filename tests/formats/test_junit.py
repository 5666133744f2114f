from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from cmreport.api.outputs import Documents
from cmreport.text.spans import visible
from tests.formats import cards


def suite_of(made):
    (suite,) = ElementTree.fromstring(made.junit().encode())
    assert int(suite.get("tests")) == len(suite)
    assert int(suite.get("failures")) == len(suite.findall("*/failure"))
    assert int(suite.get("skipped")) == len(suite.findall("*/skipped"))
    return suite


@pytest.mark.parametrize(("allowed", "inconclusive"), [(False, "failure"), (True, "skipped")])
def test_each_gate_is_a_case_that_fails_as_the_exit_code_does(allowed, inconclusive):
    suite = suite_of(cards.three_verdicts(allow_inconclusive=allowed))
    assert [(case.get("name"), case[0].tag) for case in suite] == [
        ("accuracy>=0.9", "system-out"),
        ("precision>=0.5", inconclusive),
        ("recall>=0.5", "failure"),
    ]
    failure = suite[2][0]
    assert failure.text == failure.get("message")
    assert "at least 50%" in failure.text


def test_without_gates_there_is_one_passing_case():
    (case,) = suite_of(cards.covid())
    assert "no gates" in case.get("name")
    assert [child.tag for child in case] == ["system-out"]


def test_names_hold_across_versions_and_differ_between_models():
    def names(**options):
        return [
            (case.get("classname"), case.get("name")) for case in suite_of(cards.three_verdicts(**options))
        ]

    assert names(name="net.v", model_version="1") == names(name="net.v", model_version="2")
    assert names(name="net.v")[0][0] == "cmreport.net_v" != names(name="other")[0][0]


def test_rules_that_read_alike_get_distinct_names():
    made = cards.covid(require=("recall>=0.5",))
    gates = tuple(replace(made.results.gates[0], rule=rule) for rule in ("a\nb", "a\\nb"))
    suite = suite_of(Documents(replace(made.results, gates=gates), made.settings))
    assert len({case.get("name") for case in suite}) == 2


@pytest.mark.parametrize("label", [*cards.AWKWARD[:3], "]]> \"q\" 'q' &amp;", "\x1b\x01\ufffe\x85a", "חולה"])
def test_any_label_gives_valid_xml(label):
    (case,) = suite_of(cards.named_everywhere(label))
    assert case.get("name") == f"recall[{visible(label)}]>=0.99"
    assert visible(label) in case[0].text
