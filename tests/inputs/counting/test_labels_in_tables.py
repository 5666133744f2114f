import numpy as np
import pandas as pd
import polars as pl
import pytest

from cmreport.inputs.counting import census
from cmreport.inputs.sources.duck import DuckTable
from tests.inputs.counting.engines import cells, notices, reading, refusal


def rows(pairs, header="y_true,y_pred"):
    return "\n".join([header, *(",".join(map(str, pair)) for pair in pairs)]) + "\n"


def test_spellings_of_a_label_are_counted_together(save):
    found = reading(save("y_true,y_pred\n1,1.0\nTrue, 1\n0.0,FALSE\n0,1\n"))
    assert cells(found.counts) == {("1", "1"): 2, ("0", "0"): 1, ("0", "1"): 1}
    assert found.positive == "1"


def test_whole_numbers_with_a_decimal_comma(save):
    found = reading(save("y_true;y_pred\n1,0;1\n0,0;0\n"))
    assert cells(found.counts) == {("1", "1"): 1, ("0", "0"): 1}
    assert reading(save("y_true;y_pred\n1,0;1,5\n1,5;1\n")).counts.labels == ("1", "1,5")


def test_na_is_a_label_with_a_notice(save):
    found = reading(save("y_true,y_pred\nNA,NA\nEU,NA\n"))
    assert notices(found)["missing_like_labels"].labels == ("NA",)


def test_long_integer_codes_stay_apart(table):
    found = reading(table(y_true=[2**60, 2**60 + 1], y_pred=[2**60, 2**60]))
    assert found.counts.labels == (str(2**60), str(2**60 + 1))


def test_weka_labels_lose_their_index_and_confidence_is_converted(save):
    text = (
        "inst#,actual,predicted,error,prediction\n1,1:yes,1:yes,,0.9\n2,2:no,2:no,,0.75\n3,2:no,1:yes,+,0.8\n"
    )
    found = reading(save(text))
    assert (found.counts.labels, found.positive) == (("no", "yes"), "yes")
    assert found.counts.scores.by_class["yes"].score.tolist() == [0.9, 0.8, 0.25]


def test_a_declared_order_is_kept():
    sizes = ["small", "medium", "large"]
    ordered = pd.Categorical(["large", "small", "medium"], sizes, ordered=True)
    assert reading(pd.DataFrame({"y_true": ordered, "y_pred": sizes})).counts.labels == tuple(sizes)
    frame = pl.DataFrame({"y_true": sizes, "y_pred": sizes}).cast({"y_pred": pl.Enum(sizes)})
    assert reading(frame).counts.labels == tuple(sizes)


def test_missing_labels_are_refused_with_their_count_and_first_line(save):
    message = refusal(save("y_true,y_pred,note\na,a,\n\nb, ,x\n,a,\nb,b,\n", "p.csv"))
    assert "2 rows have a missing value" in message
    assert "line 4 of" in message
    assert "--missing drop" in message


def test_a_label_seen_only_in_dropped_rows_is_no_class(save):
    found = reading(save("y_true,y_pred,k\n0,0,1\n1,1,1\n7,,5\n"), missing="drop", count="k")
    assert (found.counts.labels, found.positive, found.source.rows_dropped) == (("0", "1"), "1", 5)


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        ("y_true,y_pred\n", {}, "no rows"),
        ("y_true,y_pred\na,\nb,\n", {"missing": "drop"}, "Every row"),
        ("y_true,y_pred,k\na,a,0\n", {"count": "k"}, "every count"),
        ("y_true,y_pred,k\n" + "a,a,1e14\n" * 100, {"count": "k"}, "more than the limit"),
        ("y_true,note\na,x\n", {}, "--predicted"),
        ("y_true,y_pred\ncat,0\ndog,1\n", {}, "'y_true' holds 'cat', 'dog', and 'y_pred' holds '0', '1'"),
    ],
)
def test_nothing_to_evaluate(save, text, options, said):
    assert said in refusal(save(text), **options)


def test_a_model_can_be_wrong_every_time(save):
    assert cells(reading(save("y_true,y_pred\n1,0\n1,0\n")).counts) == {("1", "0"): 2}
    assert cells(reading(save("y_true,y_pred\na,b\n"), labels=("a", "b")).counts) == {("a", "b"): 1}


def quantities(digits, true_digits):
    random = np.random.default_rng(0)
    actual = random.normal(100, 25, 1500)
    predicted = actual + random.normal(0, 8, len(actual))
    return list(zip(actual.round(true_digits), predicted.round(digits), strict=True))


@pytest.mark.parametrize(
    "pairs",
    [
        quantities(6, 6),
        quantities(1, 1),
        quantities(0, 0),
        quantities(3, 0),
        [(1, 1.2), (3, 2.7), (5, 4.4)],
        [(0, 0.2)] * 1200 + [(3, 2.7), (5, 4.4)],
    ],
)
def test_regression_is_refused(save, pairs):
    assert "regression" in refusal(save(rows(pairs)))


def test_numbered_classes_are_not_regression(save):
    random = np.random.default_rng(0)
    assert len(reading(save(rows(random.integers(100, size=(2000, 2))))).counts.labels) == 100
    codes = [(f"{250 + at / 100:.2f}", f"{250 + (at + at % 2) / 100:.2f}") for at in range(1, 61)]
    assert len(reading(save(rows(codes))).counts.labels) == 60
    assert reading(save(rows([(0.5, 0.5), (1.5, 1), (1, 2.5)]))).counts.labels == ("0.5", "1", "1.5", "2.5")


def test_half_grades_are_classes_even_when_the_first_rows_look_like_scores(save):
    pairs = [(0, 0), (0, 0.5)] * 600 + [(0.5, 0.5), (1, 1)]
    assert reading(save(rows(pairs))).counts.labels == ("0", "0.5", "1")
    assert reading(save(rows(pairs[:2])), labels=("0", "0.5", "1")).source.predicted == "y_pred"


@pytest.mark.parametrize(
    "labels",
    [
        [["a", "b"], ["a"]],
        [[0, 1], [1, 0]],
        ["['a', 'b']", "['a']"],
        ["[1 0 1]", "[0 0 1]"],
        ["a;b", "b;c", "a", "b", "c"],
    ],
)
def test_several_labels_for_a_case_are_refused(labels):
    assert "multi-label" in refusal(pl.DataFrame({"y_true": labels, "y_pred": labels}))


@pytest.mark.parametrize("labels", [["a|b", "a", "b"], ["[0, 10]", "[10, inf]"], ["(none)", "[x]"]])
def test_labels_with_punctuation_are_still_labels(labels):
    assert len(reading({"y_true": labels, "y_pred": labels}).counts.labels) == len(labels)


def test_25_000_classes_stay_sparse():
    labels = np.arange(25_000)
    counts = reading({"y_true": labels, "y_pred": labels}).counts
    assert len(counts.labels) == len(counts.cells.actual) == 25_000


@pytest.fixture
def fetched(monkeypatch):
    """The number of lines in each result that comes from DuckDB."""
    sizes, collect = [], DuckTable.collect

    def counting(self, query):
        found = collect(self, query)
        sizes.append(len(next(iter(found.values()))))
        return found

    monkeypatch.setattr(DuckTable, "collect", counting)
    return sizes


def test_ids_are_refused_from_the_first_rows(fetched):
    ids = np.arange(1_000_000)
    assert "more than 50,000 different values" in refusal({"y_true": ids, "y_pred": ids % 2})
    assert max(fetched) <= 150_000


def test_plain_labels_take_a_sample_and_one_pass(save, fetched):
    reading(save(rows([("a", "a", "x"), ("b", "a", "y")] * 2000, "y_true,y_pred,site")), by=("site",))
    assert fetched == [2, 2, 2]  # the first groups, the first labels, then everything


def test_too_many_combinations_are_refused_and_not_cut_off(monkeypatch):
    monkeypatch.setattr(census, "MAX_CELLS", 5)
    assert "combinations" in refusal({"y_true": list("aaabbbccc"), "y_pred": list("abcabcabc")})
