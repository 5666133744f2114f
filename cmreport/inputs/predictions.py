"""From a table of predictions to counts."""

import narwhals as nw
import numpy as np

from cmreport.core.counts import Cells, Counts, Reading, Tally
from cmreport.core.results import Source
from cmreport.errors import InputError
from cmreport.inputs.labels import positive_class, resolve_labels
from cmreport.inputs.roles import find_roles, no_column
from cmreport.inputs.table import Table
from cmreport.settings import Settings


def read_predictions(table: Table, settings: Settings, baseline: Table | None = None) -> Reading:
    if baseline or settings.by or settings.baseline_column:
        raise InputError("Groups and paired baselines are not supported yet.")
    names = table.frame.columns
    roles = find_roles(names, settings)
    if roles.predicted is None:
        raise no_column("predicted", names)
    filled = table.filled()
    frame = table.frame if filled is None else table.frame.filter(filled)
    amounts = {key: name for key, name in (("count", roles.count), ("weight", roles.weight)) if name}
    keys = {"actual": nw.col(roles.actual), "predicted": nw.col(roles.predicted)}
    keys |= {key: nw.col(name).cast(nw.Float64) for key, name in amounts.items()}
    found = table.collect(frame.select(**keys).group_by(*keys).agg(rows=nw.len()))
    resolved = resolve_labels([*found["actual"], *found["predicted"]], settings)
    actual, predicted = resolved.codes.reshape(2, -1)
    rows = found["rows"].astype(np.float64) * found.get("count", 1.0)
    weight = found.get("weight")
    tally = Tally.unweighted(rows) if weight is None else Tally(rows, rows * weight, rows * weight**2)
    kept = (actual >= 0) & (predicted >= 0)
    dropped = int(rows[~kept].sum())
    if dropped and settings.missing != "drop":
        raise InputError(f"{dropped:,} rows lack a label. Fill them in, or use --missing drop.")
    counts = Counts(resolved.labels, Cells.of(actual[kept], predicted[kept], tally[kept]), weight is not None)
    source = Source(
        "predictions", roles.actual, roles.predicted, (), roles.count, roles.weight, rows_dropped=dropped
    )
    return Reading(counts, source, positive_class(resolved.labels, settings), None, resolved.notices)
