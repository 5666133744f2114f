"""The Altair chart of any plot."""

from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

from cmreport.card.plots import GridPlot, IntervalPlot, LinePlot, Plot
from cmreport.charts.curves import histogram_chart, line_chart
from cmreport.charts.grid import grid_chart
from cmreport.charts.intervals import interval_chart


def chart(plot: Plot, right_to_left: bool = False) -> alt.LayerChart:
    # Checking each part against the schema costs ten times the drawing; the tests do it instead.
    with debug_mode(False):
        if isinstance(plot, GridPlot):
            return grid_chart(plot, right_to_left)
        if isinstance(plot, IntervalPlot):
            return interval_chart(plot, right_to_left)
        if isinstance(plot, LinePlot):
            return line_chart(plot, right_to_left)
        return histogram_chart(plot, right_to_left)


def specification(plot: Plot, right_to_left: bool = False) -> dict[str, Any]:
    """Vega-Lite, untouched by any theme or data transformer that the user has enabled in Altair."""
    with debug_mode(False), alt.theme.enable("none"), alt.data_transformers.enable("default"):
        return chart(plot, right_to_left).to_dict(validate=False)
