"""Two tables joined by a column of ids, each of which must be once in both."""

import narwhals as nw
import numpy as np
from msgspec.structs import replace

from cmreport.errors import InputError, listed
from cmreport.inputs.counting.numbers import flag
from cmreport.inputs.counting.rows import BASELINE, Rows
from cmreport.inputs.roles import find_column
from cmreport.inputs.table import Frame, Table

_ID = "__id"
UNPAIRED = "To compare on different cases, save the baseline's results as JSON and pass that as --baseline."


def marked_as_baseline(frame: Frame) -> Frame:
    return frame.rename({name: BASELINE + name for name in frame.columns if name != _ID})


def id_text(frame: Frame, column: str) -> nw.Expr:
    """One table may hold as a number, or as `7.0`, the id that the other holds as `7`."""
    cell = nw.col(column)
    if (kind := frame.collect_schema()[column]).is_integer():
        return cell.cast(nw.String)
    if kind.is_float():
        is_whole = ((cell.abs() < 2.0**63) & (cell == cell.floor())).fill_null(False)
        whole = nw.when(is_whole).then(cell).otherwise(0.0).cast(nw.Int64).cast(nw.String)
        return nw.when(is_whole).then(whole).otherwise(cell.fill_nan(None).cast(nw.String))
    text = cell.cast(nw.String)
    tidied = text.str.strip_chars().str.replace_all(r"\.0$", "")
    if not frame.implementation.is_duckdb():
        return tidied
    is_tidy = (text >= "!") & (text.str.slice(-1, 1) >= "!") & ~text.str.ends_with(".0")  # trimming is slow
    return nw.when(is_tidy).then(text).otherwise(tidied)


def joined(table: Table, baseline: Table, wanted: str) -> Rows:
    own, other = (_with_id(each, wanted) for each in (table, baseline))
    by_hash = own.implementation.is_duckdb() and _hashes_match(table, own, other)
    if not by_hash:
        _refuse_unmatched(table, baseline, own, other)
    column = find_column(wanted, table.frame.columns, "--id")

    def join(frame: Frame) -> Frame:
        sides = frame.with_columns(id_text(frame, column).alias(_ID)), marked_as_baseline(other)
        left, right = map(_hashed, sides) if by_hash else sides
        return left.join(right, on=_ID)

    return replace(Rows.of(table).then(join), order=_ID)


def _hashed(frame: Frame) -> Frame:
    """A blank id becomes 0."""
    code = f"CASE WHEN {_ID} <> '' THEN hash({_ID}) ELSE 0 END"
    hashed: Frame = nw.from_native(frame.to_native().project(f"* REPLACE ({code} AS {_ID})"))
    return hashed


def _hashes_match(table: Table, own: Frame, other: Frame) -> bool:
    """Whether 64-bit hashes pair the rows one to one. Sorting them is far cheaper than grouping text."""
    ours, theirs = (table.collect(_hashed(frame.select(_ID)))[_ID] for frame in (own, other))
    ours.sort()
    theirs.sort()
    return bool(np.array_equal(ours, theirs) and ours.all() and (ours[1:] != ours[:-1]).all())


def _with_id(table: Table, wanted: str) -> Frame:
    try:
        column = find_column(wanted, table.frame.columns, "--id")
    except InputError as error:
        raise InputError(f"In {table.name}: {error}") from None
    return table.frame.with_columns(id_text(table.frame, column).alias(_ID))


def _refuse_unmatched(table: Table, baseline: Table, own: Frame, other: Frame) -> None:
    sides = [
        frame.select(nw.col(_ID).fill_null(""), own=nw.lit(1 - at), other=nw.lit(at))
        for at, frame in enumerate((own, other))
    ]
    times = nw.concat(sides).group_by(_ID).agg(nw.col("own").sum(), nw.col("other").sum())
    ours, theirs, is_blank = nw.col("own"), nw.col("other"), nw.col(_ID) == ""
    once = "Each case needs an id of its own."
    problems = {
        f"Some rows of {table.name} have no id. {once}": is_blank & (ours > 0),
        f"Some rows of the baseline, {baseline.name}, have no id. {once}": is_blank,
        f"Ids repeat in {table.name}: \0. {once}": ours > 1,
        f"Ids repeat in the baseline, {baseline.name}: \0. {once}": theirs > 1,
        f"Ids in {table.name} are not in the baseline, {baseline.name}: \0. {UNPAIRED}": theirs == 0,
        f"Ids in the baseline, {baseline.name}, are not in {table.name}: \0. {UNPAIRED}": ours == 0,
    }
    sums = {str(at): flag(condition).sum() for at, condition in enumerate(problems.values())}
    found = table.collect(times.select(**sums))
    for at, (message, condition) in enumerate(problems.items()):
        if (size := found[str(at)][0]) and size > 0:
            examples = table.collect(times.filter(condition).select(_ID).sort(_ID).head(3))[_ID].tolist()
            more = f" and {int(size) - len(examples):,} more" if size > len(examples) else ""
            raise InputError(message.replace("\0", listed(examples) + more))
