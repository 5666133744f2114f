"""Whatever the input, the evaluation is sound and survives being saved."""

import numpy as np
import pytest
from msgspec.structs import replace

from cmreport.core.comparison import compare_unpaired
from cmreport.core.consistency import first_fault
from cmreport.core.storage import decode, encode
from cmreport.errors import InputError
from cmreport.settings import Settings
from tests.core.builders import evaluation_of, matrix_evaluation, scored_sample
from tests.core.cases import noisy_copy, random_case, random_scores

USES = [
    {},
    {"cost_fn": 20, "cost_fp": 1, "priority": "recall"},
    {"target_recall": 0.9, "prevalence": 0.001},
    {"target_precision": 1, "priority": "precision", "prevalence": 0.999},
]


def assert_sound(evaluation):
    """Decoding also checks that every interval holds its value and lies within the metric's range."""
    assert first_fault(evaluation) is None
    assert decode(encode(evaluation)) == evaluation


def with_everything(case, seed):
    random = np.random.default_rng(seed)
    return case.evaluation(
        groups=random.integers(0, 4, len(case.actual)),
        baseline=noisy_copy(random, case.predicted, case.classes + seed % 2, 0.7),
        baseline_scores=random_scores(random, case.actual, case.classes),
        threshold=0.5,
        settings=Settings(min_group=1 + seed % 5, **USES[seed % 4]),
    )


@pytest.mark.parametrize("seed", range(120))
def test_awkward_inputs_with_every_feature(seed):
    evaluation = with_everything(random_case(seed), seed)
    assert_sound(evaluation)
    assert all(e.low < e.high for e in evaluation.metrics.values() if e.value is not None)
    other = random_case(seed + 1).evaluation(positive=seed % 2)
    assert_sound(replace(evaluation, comparison=compare_unpaired(evaluation, other)))


@pytest.mark.parametrize("seed", range(40))
def test_weights_of_wildly_different_sizes(seed):
    case = random_case(seed)
    case.weights = 10.0 ** np.random.default_rng(seed).choice(
        [-49, -30, -16, -8, 0, 12, 40], len(case.actual)
    )
    case.weights[0] = 1
    assert_sound(with_everything(case, seed))


@pytest.mark.parametrize(
    "matrix",
    [
        [[0, 0], [0, 1]],
        [[0, 1], [0, 0]],
        [[9, 0], [0, 9]],
        [[0, 9], [9, 0]],
        [[10**9, 3], [2, 1]],
        [[10**15, 0], [1, 0]],
        [[10**15, 1], [1, 1]],
        [[10**14, 10**13], [10**13, 10**14]],
    ],
)
def test_awkward_matrices(matrix):
    assert_sound(matrix_evaluation(matrix, positive=1, settings=Settings(prevalence=0.01)))


@pytest.mark.parametrize("negatives", [10**6, 10**9, 10**12])
def test_extreme_imbalance_loses_no_digits(negatives):
    metrics = matrix_evaluation([[negatives, 3], [2, 7]], positive=1).metrics
    assert metrics["mcc"].value == pytest.approx(7 / np.sqrt(9 * 10), abs=1e-5)
    assert metrics["kappa"].value == pytest.approx(14 / 19, abs=1e-5)
    assert metrics["mcc"].low == pytest.approx(
        matrix_evaluation([[10**5, 3], [2, 7]]).metrics["mcc"].low, abs=1e-3
    )


@pytest.mark.parametrize(
    "scores",
    [
        [0.5] * 4,
        [0.0] * 4,
        [1.0] * 4,
        [7.0] * 4,
        [-np.inf, 0, 1, np.inf],
        [np.inf] * 4,
        [-1.7e308, -1, 1, 1.7e308],
        [0, 5e-324, 1e-323, 1e-320],
        [1 - 3e-16, 1 - 2e-16, 1 - 1e-16, 1],
        [1e15, 1e15 + 1, 1e15 + 2, 1e15 + 3],
    ],
)
@pytest.mark.parametrize("use", USES)
def test_awkward_scores(scores, use):
    for actual in ([0, 0, 1, 1], [1, 0, 1, 0]):
        assert_sound(evaluation_of(actual, actual, scores, positive=1, settings=Settings(**use)))


def test_one_label():
    evaluation = evaluation_of(["a"], ["a"], [0.9], positive="a")
    assert_sound(evaluation)
    assert evaluation.metrics["accuracy"].low == 0.025


def test_weights_that_are_all_zero_are_refused():
    with pytest.raises(InputError, match="all weigh 0"):
        evaluation_of([0, 1], [0, 1], weights=[0, 0])


@pytest.mark.parametrize("weight", [1e-200, 1e-80, 1e80, 1e150])
def test_weights_too_far_from_one_to_multiply_are_refused(weight):
    with pytest.raises(InputError, match="Rescale"):
        evaluation_of([0, 1], [0, 1], weights=[weight, weight])


def test_the_order_of_rows_changes_no_byte():
    actual, score = scored_sample(0)
    random = np.random.default_rng(0)
    score = score.round(2)
    columns = actual, 1 * (score > 0.5), score, random.lognormal(0, 1, 400), random.integers(0, 3, 400)
    columns += (noisy_copy(random, actual, 2, 0.6),)
    orders = [random.permutation(400) for _ in range(4)]
    assert len({encode(evaluation_of(*(c[order] for c in columns), positive=1)) for order in orders}) == 1
