"""Estimates as rows of a dot-and-interval chart."""

import math
from collections.abc import Sequence
from typing import Literal

from cmreport.card.plots import Axis, Guide, IntervalPlot, IntervalRow, Tone
from cmreport.core.results import Estimate
from cmreport.text.spans import Text


def interval_rows(label: Text, estimate: Estimate, text: Text, tone: Tone = "good") -> list[IntervalRow]:
    """One row, or none for an undefined estimate."""
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return []
    return [IntervalRow(label, estimate.value, estimate.low, estimate.high, text, tone)]


def interval_plot(
    rows: Sequence[IntervalRow], title: Text, guide: Guide, style: Literal["percent", "points"] = "percent"
) -> IntervalPlot:
    """The axis spans the intervals and the guide, out to round numbers."""
    low = min(guide.at, *(row.low for row in rows))
    high = max(guide.at, *(row.high for row in rows))
    step = 10 ** math.floor(math.log10(max(high - low, 1e-4) / 2))
    return IntervalPlot(
        tuple(rows), Axis(title, math.floor(low / step) * step, math.ceil(high / step) * step, style), guide
    )
