"""The delta method on a smoothed table. Gradients come from the formulas, by a complex step."""

from __future__ import annotations

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cmreport.core.counts import Floats
from cmreport.core.metrics import ClassMetric, OverallMetric
from cmreport.core.tables import Four, Fourfold, Tables

STEP = 1e-30


class Gradient(Struct, frozen=True):
    """For each table: the smoothed value, and the parts of its variance."""

    value: Floats
    by_cell: Floats
    """The derivative by each cell: the tables' own cells, or a row for each of the four outcomes."""
    variance: Floats
    shrink: Floats
    """The share of the smoothed table that is real."""
    one_flip: Floats
    """The mean squared change when a right prediction turns wrong."""


def overall_gradient(metric: OverallMetric, tables: Tables) -> Gradient:
    """Smoothing gives each class half a right prediction, and half a wrong one spread over the others."""
    real, table, unit = tables.margins(), tables.table, tables.unit
    others, added = tables.classes[table] - 1, tables.per_table(unit)
    smooth = replace(
        real,
        tp=real.tp + unit / 2,
        actual=real.actual + unit,
        predicted=real.predicted + unit / 2 + (added[table] - unit) / (2 * others),
    )
    step = STEP * unit
    stepped = [
        metric.formula(replace(smooth, **{name: getattr(smooth, name) + 1j * step}))
        for name in ("tp", "actual", "predicted")
    ]
    diagonal, row, column = (result.imag / step for result in stepped)

    # A wrong cell's derivative is row[i] + column[j], so these two stand in for the dense matrix.
    mean_column = (tables.per_table(column)[table] - column) / others
    column_spread = np.maximum((tables.per_table(column**2)[table] - column**2) / others - mean_column**2, 0)
    right, wrong = diagonal + row + column, row + mean_column

    by_cell = (
        tables.correct * diagonal[tables.cell_actual]
        + row[tables.cell_actual]
        + column[tables.cell_predicted]
    )
    variance = np.bincount(tables.cell_table, tables.cells.weight_squared * by_cell**2)
    return Gradient(
        value=stepped[0].real[tables.first_entry],
        by_cell=by_cell,
        variance=variance + tables.per_table(unit**2 * (right**2 + wrong**2 + column_spread) / 2),
        shrink=tables.total.weight / (tables.total.weight + added),
        one_flip=tables.per_table(unit**2 * ((right - wrong) ** 2 + column_spread)) / tables.classes,
    )


def class_gradient(metric: ClassMetric, fourfold: Fourfold) -> Gradient:
    """Smoothing adds half a row to each of the four outcomes."""
    amounts, units = np.array(fourfold.amounts), np.array(fourfold.units)
    smooth, step = amounts + units / 2, STEP * units.min(axis=0)
    by_cell = np.array(
        [metric.formula(Four(*(smooth + 1j * step * chosen[:, None]))).imag / step for chosen in np.eye(4)]
    )
    squares = np.array([tally.weight_squared for tally in fourfold]) + units**2 / 2
    tp, fn, fp, tn = by_cell * units
    return Gradient(
        value=metric.formula(Four(*smooth)),
        by_cell=by_cell,
        variance=(squares * by_cell**2).sum(axis=0),
        shrink=amounts.sum(axis=0) / smooth.sum(axis=0),
        one_flip=((tp - fn) ** 2 + (tn - fp) ** 2) / 2,
    )
