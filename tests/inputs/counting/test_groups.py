import numpy as np
import pandas as pd
import pytest

from cmreport.inputs.counting import groups
from tests.inputs.counting.engines import reading, refusal, result


def with_labels(**columns):
    labels = np.arange(len(next(iter(columns.values())))) % 2
    return {"y_true": labels, "y_pred": labels, "score": labels * 0.5 + 0.25, **columns}


def sizes(columns, by, min_group=1, **options):
    (grouping,) = reading(with_labels(**columns), by=(by,), min_group=min_group, **options).counts.groupings
    for counts in grouping.groups.values():
        tally = counts.scores.by_class["1"]
        assert counts.cells.tally.rows.sum() == (tally.positive + tally.negative).rows.sum()
    return [(name, counts.cells.tally.rows.sum()) for name, counts in grouping.groups.items()]


def test_groups_are_tidied_and_in_natural_order():
    found = sizes({"site": ["s10", " s2", None, "s2", "", "NA"]}, "site")
    assert found == [("NA", 1), ("s2", 2), ("s10", 1), ("(missing)", 2)]


def test_groups_that_differ_by_case():
    columns = {"site": ["North", "north", "south"]}
    assert "--ignore-case" in refusal(with_labels(**columns), by=("site",))
    assert sizes(columns, "site", ignore_case=True) == [("north", 2), ("south", 1)]


def test_an_ordered_categorical_keeps_its_order():
    band = pd.Categorical(["old", "young"], ["young", "old"], ordered=True)
    assert sizes({"band": band}, "band") == [("young", 1), ("old", 1)]


def test_a_crossing_with_ranges():
    columns = {"sex": ["f", "m", "f", "f", None], "age": [17, 18, 39, 18, 40]}
    found = sizes(columns, "sex * age:18,40")
    assert found == [("f × < 18", 1), ("f × 18–39", 2), ("m × 18–39", 1), ("(missing) × ≥ 40", 1)]


def test_ranges_of_fractions_say_which_edge_they_include():
    found = sizes({"dose": ["0.5", "1", "2.25", "NA", "2.5"]}, "dose:1,2.5")
    assert found == [("< 1", 1), ("≥ 1, < 2.5", 2), ("≥ 2.5", 1), ("(missing)", 1)]


def test_a_quantity_with_many_values_is_cut_near_its_quartiles():
    assert sizes({"age": np.arange(2000) // 25}, "age") == [
        ("< 20", 500),
        ("20–39", 500),
        ("40–59", 500),
        ("≥ 60", 500),
    ]


@pytest.mark.parametrize(
    ("columns", "by"),
    [
        ({"store_id": np.arange(50)}, "store_id"),
        ({"age": np.arange(50)}, "age:each"),
        ({"where": [f"{at:05}" for at in range(50)]}, "where"),
        ({"size": [str(at % 49) for at in range(1500)] + ["large"]}, "size"),
        ({"a*b:c": [f"x{at}" for at in range(50)]}, "a*b:c"),
    ],
)
def test_codes_get_a_group_each(columns, by):
    assert len(sizes(columns, by)) == 50


def test_hashes_as_groups(table):
    hashes = np.array([2**63 + 1, 2**63 + 2, 5, 5], np.uint64)
    found = result(table(**with_labels(origin=hashes)), by=("origin",), min_group=1)
    assert [(each.label, each.n) for each in found.slices] == [
        ("5", 2),
        (str(2**63 + 1), 1),
        (str(2**63 + 2), 1),
    ]


def test_small_groups_are_pooled_before_they_are_tallied():
    columns = {"user": [f"u{at}" for at in range(20_000)] + ["regular"] * 5 + ["(small groups)"] * 5}
    assert sizes(columns, "user", min_group=5) == [("regular", 5), ("(small groups)", 20_005)]
    assert result(with_labels(**columns), by=("user",)).groupings[0].pooled_groups == 20_001


def test_group_sizes_go_by_counts():
    assert sizes({"g": ["a", "b", "c"], "k": [9, 0, 2]}, "g", 5, count="k") == [
        ("a", 9),
        ("(small groups)", 2),
    ]


def test_several_groupings_of_one_column_keep_distinct_titles():
    found = reading(with_labels(age=[1, 5], g=["a", "b"]), by=("g", "age:2", "age:3", "g*age:2", "g"))
    assert [(each.column, each.ordered) for each in found.counts.groupings] == [
        ("g", False),
        ("age:2", True),
        ("age:3", True),
        ("g*age", False),
    ]


@pytest.mark.parametrize(
    ("by", "said"),
    [
        ("regoin", "Did you mean 'region'?"),
        ("age:40,18", "rising numbers"),
        ("age:old", "rising numbers"),
        ("region:1,2", "at position 0 of the data it holds 'north'"),
        ("tags", "holds lists"),
        ("age*age*age*age", "three at most"),
    ],
)
def test_faulty_groupings(by, said):
    source = with_labels(region=["north", "south"], age=[1, 2], tags=[["a", "b"], []])
    assert said in refusal(source, by=(by,))


def test_ids_and_too_many_groups_are_refused(monkeypatch):
    assert "100,000 different values" in refusal(with_labels(user_id=np.arange(400_000)), by=("user_id",))
    monkeypatch.setattr(groups, "MAX_GROUPS", 2)
    assert "2 groups" in refusal(with_labels(g=list("abc")), by=("g",), min_group=1)
