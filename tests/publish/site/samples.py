"""Results of made-up models, for the site's tests and its benchmark."""

import numpy as np
from msgspec.structs import replace

from cmreport.core.gates import judge
from cmreport.core.results import Model
from cmreport.core.storage import encode
from cmreport.settings import About, Settings
from tests.core.builders import evaluation_of, matrix_evaluation


def named(evaluation, name, version=None, test_set="", require=(), date=None, **about):
    model = Model(name, version, date, about=About(test_set=test_set, **about))
    return replace(evaluation, model=model, gates=judge(evaluation, Settings(require=tuple(require))))


def screening(name, version=None, found=90, *, sick=100, alarms=10, positive="sick", **details):
    """Judged by its recall, on 200 healthy cases."""
    matrix = [[200 - alarms, alarms], [sick - found, found]]
    evaluation = matrix_evaluation(matrix, ("healthy", "sick"), positive, Settings(priority="recall"))
    return named(evaluation, name, version, **details)


def spam_filter(seed, skill, *, with_scores, rows=1000):
    actual = np.where(np.arange(rows) % 10 < 3, "spam", "ham")
    evidence = np.random.default_rng(seed).normal(np.where(actual == "spam", skill, -skill) / 2) * skill
    scores = 1 / (1 + np.exp(-evidence) * 7 / 3)
    predicted = np.where(scores >= 0.5, "spam", "ham")
    return evaluation_of(actual, predicted, scores if with_scores else None, positive="spam")


def saved(folder, *evaluations):
    folder.mkdir(parents=True, exist_ok=True)
    for position, evaluation in enumerate(evaluations):
        (folder / f"{position}.json").write_bytes(encode(evaluation))
    return folder
