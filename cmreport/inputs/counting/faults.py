"""Rows that cannot be counted: those that lack a label, or whose count or weight makes no sense."""

import operator
from collections.abc import Iterator, Sequence
from functools import reduce

import narwhals as nw
import numpy as np

from cmreport.errors import InputError
from cmreport.inputs.counting.amounts import LEAST_WEIGHT, MAX_COUNT, MAX_WEIGHT, is_count, is_weight
from cmreport.inputs.counting.census import Census, Mask, prepared
from cmreport.inputs.counting.rows import Fault, Rows, shown
from cmreport.inputs.counting.scoring import Model, Scoring
from cmreport.inputs.counting.values import coded
from cmreport.inputs.matrices.numbers import MAX_TOTAL
from cmreport.settings import Settings


def amount_faults(rows: Rows) -> Iterator[Fault]:
    count, weight = rows.amounts.count, rows.amounts.weight
    if count:
        valid = is_count(count.value)
        if rows.frame.collect_schema()[count.column] == nw.String:  # 1.000 and 1,000 could be a thousand
            valid &= ~nw.col(count.column).str.contains(r"^\s*[1-9][0-9]{0,2}[.,]000\s*$").fill_null(False)
        yield Fault(
            ~valid,
            (count.column,),
            lambda place, values: (
                f"The count in {shown(count.column)} at {place} is {values[0]}. A count is a whole number "
                f"from 0 to {MAX_COUNT:.0e}, written without separators. For sampling weights, use --weight."
            ),
        )
    if weight:
        yield Fault(
            ~is_weight(weight.value),
            (weight.column,),
            lambda place, values: (
                f"The weight in {shown(weight.column)} at {place} is {values[0]}. Every row needs a weight: "
                f"0, or a number from {LEAST_WEIGHT:.0e} to {MAX_WEIGHT:.0e}."
            ),
        )


def refuse_faults(rows: Rows, census: Census, faults: Sequence[Fault]) -> None:
    for fault, lines in zip(faults, census.faulty, strict=True):
        if lines.any():
            rows.refuse(fault)


def refuse_count_sum(rows: Rows, census: Census) -> None:
    total = census.tally.rows.sum()
    if not total:
        raise InputError(f"There is nothing to evaluate: every count in {rows.table.name} is 0.")
    if total >= MAX_TOTAL:
        raise InputError(f"The counts in {rows.table.name} add up to more than the limit of {MAX_TOTAL:,}.")


def unreadable_score(rows: Rows, scoring: Scoring) -> InputError | None:
    """The error for a score that is neither a number nor missing, if there is one."""
    numbers = {number.column: number for number in scoring.numbers}
    rows = scoring.prepared(rows).where(~scoring.present).reading(numbers.values())
    schema = rows.frame.collect_schema()
    conditions = {column: number.unreadable(schema[column]) for column, number in numbers.items()}
    names = {f"column {at}": column for at, column in enumerate(conditions)}
    flags = {name: conditions[column].cast(nw.Int32) for name, column in names.items()}
    found, _ = rows.count({"all": scoring.call(deciding=False)}, greatest=flags)
    for name, column in names.items():
        if found[name].any() and (first := rows.first(conditions[column], [column])):
            length = numbers[column].length
            wanted = "a finite number" if length is None else f"a vector of {length:,} numbers, as others are"
            return InputError(
                f"The score in {shown(column)} at {first[0]} is {first[1][0]}, which is not {wanted}. "
                "Correct it, or leave it empty."
            )
    return None


def without_missing(
    rows: Rows, census: Census, models: Sequence[Model], settings: Settings
) -> tuple[Rows, Census, int]:
    """The rows that have every label, their census, and the number of cases left out."""
    gaps = list(_gaps(rows, census, models))
    if not gaps:
        return rows, census, 0
    lacking = np.any([lines for _, lines, _ in gaps], axis=0)
    condition = reduce(operator.or_, (where for _, _, where in gaps))
    rows, dropped = prepared(rows, models), int(census.tally.rows[lacking].sum())
    columns = " or ".join(shown(column) for column, _, _ in gaps)
    if lacking.all():
        raise InputError(
            f"Every row of {rows.table.name} lacks a value in {columns}, so there is nothing to evaluate. "
            "Check that --actual and --predicted name the right columns."
        )
    if dropped and settings.missing != "drop":
        place, _ = rows.first(condition) or ("", [])
        size = int(census.lines[lacking].sum())
        raise InputError(
            f"{size:,} {'row has' if size == 1 else 'rows have'} a missing value in {columns}"
            f"{',' if size == 1 else '; the first is'} at {place}. "
            "Fill in what is missing, or leave such rows out with --missing drop."
        )
    return rows.where(~condition), census[~lacking], dropped


def _gaps(rows: Rows, census: Census, models: Sequence[Model]) -> Iterator[tuple[str, Mask, nw.Expr]]:
    """For each column that lacks a value: its name, the census's lines, and the condition on rows."""
    labels = {str(models[0].actual): census.actual}
    pairs = list(zip(models, census.answers, strict=True))
    labels |= {model.predicted: each.predicted for model, each in pairs if model.predicted and each.predicted}
    for column, values in labels.items():
        if values.missing.any():
            codes = [0 if name else -1 for name in values.spelled]
            yield column, values.missing, coded(rows.frame, rows.key(column), values, codes) < 0
    for model, answers in pairs:
        if model.scoring and not model.predicted and not answers.scored.all():
            yield model.scoring.columns[0], ~answers.scored, ~model.scoring.present
