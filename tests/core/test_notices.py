from typing import get_args

import numpy as np
import pytest
from msgspec.structs import replace

from cmreport.core.evaluate import evaluate
from cmreport.core.notices import MOST_SERIOUS_FIRST
from cmreport.core.results import Notice, NoticeCode
from cmreport.settings import Settings
from tests.core.builders import COVID, evaluation_of, matrix_evaluation, matrix_reading, scored_sample


@pytest.mark.parametrize(
    ("matrix", "codes"),
    [
        (COVID, []),
        ([[20, 2], [1, 20]], ["small_sample"]),
        ([[900, 10], [10, 80]], ["imbalance"]),
        ([[100, 5], [0, 0]], ["one_class", "only_predicted", "undefined_in_average"]),
        ([[28, 22], [22, 28]], ["not_clearly_better_than_guessing"]),
        (
            [[990, 0], [10, 0]],
            ["no_better_than_guessing", "never_predicted", "imbalance", "undefined_in_average"],
        ),
        ([[40, 0, 0], [0, 60, 0], [0, 0, 3]], ["imbalance", "rare_classes"]),
        ([[60, 1, 0], [1, 60, 0], [0, 0, 0]], []),
    ],
)
def test_notices_of_a_matrix(matrix, codes):
    assert [notice.code for notice in matrix_evaluation(matrix).notices] == codes


def test_a_notice_counts_every_class_and_names_a_few():
    (notice,) = (n for n in matrix_evaluation(np.eye(200)).notices if n.code == "rare_classes")
    assert (notice.count, len(notice.labels)) == (200, 5)


def test_a_class_that_weighs_nothing_counts_in_averages_and_is_said_to():
    evaluation = evaluation_of([0, 1, 2], [0, 1, 2], weights=[1, 1, 0])
    assert evaluation.metrics["f1_macro"].value == 2 / 3
    assert Notice("undefined_in_average", labels=("2",), count=1) in evaluation.notices


def test_reversed_scores_are_noticed_and_not_flipped():
    actual, score = scored_sample(0)
    evaluation = evaluation_of(actual, actual, 1 - score, positive=1)
    assert evaluation.notices[0] == Notice("scores_reversed", value=evaluation.metrics["roc_auc"].value)


def test_notices_from_reading_take_their_place_by_seriousness():
    given = (Notice("scores_unused", columns=("p",)), Notice("missing_like_labels", labels=("NA",)))
    evaluation = evaluate(replace(matrix_reading([[20, 2], [1, 20]]), notices=given), Settings())
    assert [notice.code for notice in evaluation.notices] == [
        "missing_like_labels",
        "small_sample",
        "scores_unused",
    ]
    assert set(MOST_SERIOUS_FIRST) == set(get_args(NoticeCode))
