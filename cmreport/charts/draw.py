"""The Altair chart of any plot."""

from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

from cmreport.card.plots import GridPlot, IntervalPlot, LinePlot, Plot
from cmreport.charts.curves import histogram_chart, line_chart
from cmreport.charts.grid import grid_chart
from cmreport.charts.intervals import interval_chart
from cmreport.text.numbers import Notation


def chart(plot: Plot, notation: Notation) -> alt.LayerChart:
    # Checking each part against the schema costs ten times the drawing; the tests do it instead.
    with debug_mode(False):
        if isinstance(plot, GridPlot):
            return grid_chart(plot, notation)
        if isinstance(plot, IntervalPlot):
            return interval_chart(plot, notation)
        if isinstance(plot, LinePlot):
            return line_chart(plot, notation)
        return histogram_chart(plot, notation)


def specification(plot: Plot, notation: Notation) -> dict[str, Any]:
    """Vega-Lite, untouched by any theme that the user has enabled in Altair."""
    layered = chart(plot, notation)
    # The rows are plain values already, and Altair would inspect each of them.
    datasets, layered.datasets = layered.datasets, alt.Undefined
    # The chart's own `to_dict` would apply that theme, and copy every layer twice.
    nested = {"top_level": False, "pre_transform": False}
    with debug_mode(False):
        parts = alt.SchemaBase.to_dict(layered, validate=False, context=nested)
    return {**parts, "datasets": datasets, "$schema": alt.SCHEMA_URL}
