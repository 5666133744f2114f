import math

import numpy as np
import pytest

from tests.inputs.counting.engines import cells, reading, refusal, result


def test_counts_stand_for_repeated_rows(save):
    found = reading(save("y_true,y_pred,k\na,a,3\na,b,0\nb,a,2.0\na,a,1e3\nc,c,0\n"), count="k")
    assert cells(found.counts) == {("a", "a"): 1003, ("b", "a"): 2}
    assert found.counts.labels == ("a", "b", "c")


@pytest.mark.parametrize("value", ["-1", "0.5", "", "many", "inf", "nan", "1e20", "1,000", "12.000"])
def test_a_bad_count_is_refused_with_its_line(save, value):
    message = refusal(save(f"y_true;y_pred;k\na;a;3\nb;b;{value}\n"), count="k")
    assert "The count in 'k' at line 3" in message


@pytest.mark.parametrize("value", [-1.0, None, math.nan, math.inf, 1e200])
def test_a_bad_weight_is_refused_with_its_place(table, value):
    message = refusal(table(y_true=["a", "b"], y_pred=["a", "b"], w=[1.0, value]), weight="w")
    assert any(f"The weight in 'w' at {place}" in message for place in ("line 3", "row 2", "position 1"))


def test_a_dropped_row_needs_no_weight(save):
    assert result(save("y_true;y_pred;w\na;a;0,5\nb;;\nb;a;1,5\n"), weight="w", missing="drop").metrics[
        "accuracy"
    ].value == pytest.approx(0.25)


def test_sums_of_weights_are_exact_whatever_the_order_and_the_scale():
    random = np.random.default_rng(0)
    label = random.integers(3, size=300_000)
    weight = random.lognormal(0, 2, len(label)) * np.array([1e-30, 1, 1e30])[label]

    def sums(order):
        tally = reading({"y_true": label[order], "y_pred": label[order], "w": weight[order]}, weight="w")
        return [*tally.counts.cells.tally.weight, *tally.counts.cells.tally.weight_squared]

    exact = [math.fsum(weight[label == at] ** power) for power in (1, 2) for at in range(3)]
    assert sums(slice(None)) == sums(random.permutation(len(label)))
    assert sums(slice(None)) == pytest.approx(exact, rel=1e-14, abs=0)


def test_a_long_matrix_without_its_counts_is_refused(save):
    path = save("Prediction,Reference,Freq\na,a,90\na,b,5\nb,a,3\nb,b,40\n")
    assert "--count 'Freq'" in refusal(path)
    assert result(path, count="Freq").n == 138


def test_totals_in_a_long_matrix_are_refused(save):
    text = "y_true,y_pred,k\na,a,9\na,b,1\nb,a,2\nb,b,8\nAll,a,11\nAll,b,9\n"
    assert "totals" in refusal(save(text), count="k")
    assert result(save(text.replace("11", "12")), count="k").n == 41
