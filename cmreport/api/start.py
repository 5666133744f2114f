"""The four ways to get a report in Python."""

import os
from typing import Any

from cmreport.api import pipeline
from cmreport.api.report import Report
from cmreport.api.site import PathLike, build_site
from cmreport.config import Given
from cmreport.errors import InputError

__all__ = ["Report", "build_site", "evaluate", "from_matrix", "from_table", "load"]


def evaluate(
    y_true: Any,
    y_pred: Any = None,
    *,
    scores: Any = None,
    weights: Any = None,
    counts: Any = None,
    groups: Any = None,
    baseline: Any = None,
    baseline_scores: Any = None,
    config: PathLike | None = None,
    **options: Any,
) -> Report:
    """A report from lists, arrays or Series, which pair by position.

    `scores` holds one score for each case, or a row of probabilities as `predict_proba` gives.
    `weights` are sampling weights; `counts` say how many cases each position stands for.
    `groups` maps a name to each case's group. `baseline` is another model's predicted labels,
    its `Report`, or the path of its saved results.

    >>> report = evaluate(["sick", "sick", "well"], ["sick", "well", "well"], positive="sick")
    >>> report.metrics["recall"].value
    0.5
    """
    is_summary = isinstance(baseline, Report | str | os.PathLike)
    arrays = {"scores": scores, "weights": weights, "counts": counts, "groups": groups}
    arrays |= {"baseline": None if is_summary else baseline, "baseline_scores": baseline_scores}
    given = Given.of(options, config)
    return pipeline.of_arrays(y_true, y_pred, arrays, given.settings(), baseline if is_summary else None)


def from_table(
    source: Any, *, baseline: Any = None, config: PathLike | None = None, **options: Any
) -> Report:
    """A report from a file, several files, a folder of parts, or a data frame.

    The frame may be pandas, Polars, PyArrow, DuckDB or PySpark; its own engine does the counting.
    `baseline` is another such table, a `Report`, or the path of saved results.

    >>> report = from_table({"label": [1, 0, 1, 1], "prediction": [1, 0, 0, 1]})
    >>> report.metrics["accuracy"].value
    0.75
    """
    return pipeline.of_source(source, Given.of(options, config), baseline)


def from_matrix(
    matrix: Any, *, baseline: Any = None, config: PathLike | None = None, **options: Any
) -> Report:
    """A report from a confusion matrix, with actual classes on its rows unless `rows="predicted"`.

    `baseline` is a `Report` or a path.

    >>> report = from_matrix([[50, 2], [1, 47]], labels=["healthy", "sick"], positive="sick")
    >>> report.metrics["accuracy"].value
    0.97
    """
    if isinstance(matrix, str | os.PathLike):
        return pipeline.of_source(matrix, Given.of(options, config), baseline)
    return pipeline.of_matrix(matrix, Given.of(options, config).settings(), baseline)


def load(path: PathLike, *, baseline: Any = None, config: PathLike | None = None, **options: Any) -> Report:
    """The report in a saved results file. Options that need no rows, such as gates, apply to it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"load() takes the path of a results file, not a {type(path).__name__}.")
    return pipeline.of_results(path, Given.of(options, config), baseline)
