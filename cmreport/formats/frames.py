"""Results as pandas tables."""

import numpy as np
import pandas as pd

from cmreport.core.results import Estimate, Evaluation
from cmreport.errors import InputError, quoted

_ESTIMATE = ["metric", "value", "low", "high", "reason"]


def frame(evaluation: Evaluation, part: str) -> pd.DataFrame:
    if part == "matrix":
        return _matrix(evaluation)
    if part == "metrics":
        return _estimates([], [((), evaluation.metrics)]).set_index("metric")
    if part == "classes":
        return _estimates(
            ["label", "support"], [((x.label, x.support), x.metrics) for x in evaluation.classes]
        )
    if part == "groups":
        groups = [((x.column, x.label, x.n, x.weak), x.metrics) for x in evaluation.slices]
        return _estimates(["column", "label", "n", "weak"], list(groups))
    raise InputError(
        f"There is no table {quoted(part)}. Choose from 'metrics', 'classes', 'groups', 'matrix'."
    )


def _estimates(
    columns: list[str], subjects: list[tuple[tuple[object, ...], dict[str, Estimate]]]
) -> pd.DataFrame:
    rows = [
        (*subject, key, estimate.value, estimate.low, estimate.high, estimate.reason)
        for subject, metrics in subjects
        for key, estimate in metrics.items()
    ]
    return pd.DataFrame(rows, columns=columns + _ESTIMATE).astype(
        dict.fromkeys(("value", "low", "high"), float)
    )


def _matrix(evaluation: Evaluation) -> pd.DataFrame:
    matrix, labels = evaluation.matrix, evaluation.labels
    amounts = np.array(matrix.weight or matrix.rows)
    cells = np.zeros((len(labels), len(labels)), amounts.dtype)
    cells[matrix.actual, matrix.predicted] = amounts
    return pd.DataFrame(
        cells, pd.Index(labels, name="actual"), pd.Index(labels, name="predicted"), copy=False
    )
