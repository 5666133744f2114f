"""The candidate's rows, with the baseline's answer for each when there is one."""

from __future__ import annotations

from collections.abc import Iterator

import narwhals as nw
from msgspec import Struct
from msgspec.structs import replace

from cmreport.core.results import PairedBy
from cmreport.errors import InputError
from cmreport.inputs.counting.amounts import Amounts
from cmreport.inputs.counting.census import Census
from cmreport.inputs.counting.classes import Classes
from cmreport.inputs.counting.ids import UNPAIRED, id_text, joined, marked_as_baseline
from cmreport.inputs.counting.numbers import Number
from cmreport.inputs.counting.rows import BASELINE, Fault, Rows, shown
from cmreport.inputs.counting.scoring import Model
from cmreport.inputs.counting.values import coded
from cmreport.inputs.roles import Roles, candidates, find_column, find_roles, matching_column, name_key
from cmreport.inputs.table import Table
from cmreport.settings import Settings

_ID_NAMES = frozenset({"id", "uid", "uuid", "rowid", "caseid", "sampleid", "exampleid", "recordid"})
_USE_ID = "If the rows are the same cases in another order, name the column that identifies them with --id."


class Pairing(Struct, frozen=True):
    rows: Rows
    models: tuple[Model, ...]
    """The candidate, then any baseline."""
    alone: tuple[Rows, ...]
    """Each model's rows without the other's, where they can be had: their start is quicker to reach."""
    by: PairedBy | None = None
    faults: tuple[Fault, ...] = ()


def pair(table: Table, roles: Roles, baseline: Table | None, settings: Settings) -> Pairing:
    for column in filter(None, (roles.count, roles.weight)):
        if table.frame.collect_schema()[column].is_nested():
            raise InputError(f"The column {shown(column)} holds lists. A row has one count, and one weight.")
    amounts = Amounts(*(Number(name) if name else None for name in (roles.count, roles.weight)))
    candidate, own_rows = _model(roles, settings), Rows.of(table)
    if baseline is None:
        if settings.baseline_column is None:
            return Pairing(own_rows.weighed(amounts), (candidate,), (own_rows,))
        column = find_column(settings.baseline_column, table.frame.columns, "--baseline-column")
        return Pairing(own_rows.weighed(amounts), (candidate, Model(None, column)), (own_rows,) * 2, "column")
    if settings.baseline_column is not None:
        raise InputError("--baseline and --baseline-column each name a model to compare with. Give only one.")
    models = candidate, _baseline_model(baseline, roles, settings)
    if settings.id is not None:
        rows = joined(*table.together(baseline), settings.id)
    elif models[1].actual is None:
        raise InputError(
            f"{baseline.name} has no true labels, so nothing shows that its rows are the same cases in the "
            "same order. Name the column that identifies the cases with --id."
        )
    else:
        rows = Rows.of(table.beside(baseline, BASELINE))
    by: PairedBy = "position" if settings.id is None else "id"
    faults = list(_different_ids(rows, table, baseline)) if by == "position" else []
    if roles.count and (theirs := matching_column(roles.count, baseline.frame.columns)):
        own, other = Number(roles.count), Number(BASELINE + theirs)
        rows = rows.reading([own, other])
        faults.append(Fault(own.value != other.value, (own.column, other.column), _different_counts))
    other_rows = Rows.of(baseline).then(marked_as_baseline) if models[1].actual else rows
    return Pairing(rows.weighed(amounts), models, (own_rows, other_rows), by, tuple(faults))


def _model(roles: Roles, settings: Settings, prefix: str = "") -> Model:
    def marked(columns: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(prefix + column for column in columns)

    predicted = roles.predicted and prefix + roles.predicted
    scores, others = marked(roles.scores), marked(roles.others)
    named, ignored = bool(settings.score), roles.predictions_ignored
    return Model(prefix + roles.actual, predicted, scores, named, others, roles.weka, ignored)


def _baseline_model(baseline: Table, own: Roles, settings: Settings) -> Model:
    """The baseline's columns have the names that the candidate's do, or else usual ones."""
    names = baseline.frame.columns
    actual = matching_column(own.actual, names)
    lacks_actual = actual is None and not candidates("actual", names)
    predicted = own.predicted and matching_column(own.predicted, names)
    settings = replace(
        settings,
        actual=own.actual if lacks_actual else actual,
        predicted=settings.predicted if own.predictions_ignored else predicted,
        score=settings.score if all(matching_column(name, names) for name in settings.score) else (),
        count=None,
        weight=None,
    )
    try:
        roles = find_roles([*names, own.actual] if lacks_actual else names, settings)
    except InputError as error:
        raise InputError(f"In {baseline.name}: {error}") from None
    model = _model(roles, settings, BASELINE)
    return replace(model, actual=None) if lacks_actual else model


def _different_ids(rows: Rows, table: Table, baseline: Table) -> Iterator[Fault]:
    """Files sorted by class have the same labels in the same order, however their cases are shuffled."""
    for own in table.frame.columns:
        if name_key(own) in _ID_NAMES and (theirs := matching_column(own, baseline.frame.columns)):
            yield Fault(
                id_text(rows.frame, own) != id_text(rows.frame, BASELINE + theirs),
                (own, BASELINE + theirs),
                lambda place, ids: (
                    f"The id at {place} is {ids[0]}, but the baseline's in the same position is {ids[1]}. "
                    f"{_USE_ID} {UNPAIRED}"
                ),
            )


def _different_counts(place: str, counts: list[str]) -> str:
    return (
        f"The count at {place} is {counts[0]}, but the baseline's is {counts[1]}, so these rows are not the "
        f"same cases. {UNPAIRED}"
    )


def refuse_uneven(pairing: Pairing, census: Census) -> None:
    """The shorter of two tables side by side is padded, so only missing labels can hide a difference."""
    if pairing.by == "position" and any(each.actual and each.actual.missing.any() for each in census.answers):
        table, baseline = (rows.table for rows in pairing.alone)
        own, other = (int(each.collect(each.frame.select(n=nw.len()))["n"][0]) for each in (table, baseline))
        if own != other:
            raise InputError(
                f"{table.name} has {own:,} rows and the baseline, {baseline.name}, has {other:,}, so they "
                f"cannot be paired, by position or with --id. {UNPAIRED}"
            )


def refuse_other_truth(pairing: Pairing, rows: Rows, census: Census, classes: Classes) -> None:
    own, other = pairing.models[0].actual, pairing.models[-1].actual
    theirs = census.answers[-1].actual
    if pairing.by is None or own is None or other is None or theirs is None:
        return
    differing = classes.of_lines(census.actual) != classes.of_lines(theirs)
    if differing.any():
        first, second = (
            coded(rows.frame, rows.key(column), values, classes.codes(values.spelled))
            for column, values in ((own, census.actual), (other, theirs))
        )
        size, advice = int(census.lines[differing].sum()), _USE_ID if pairing.by == "position" else ""
        place, labels = rows.first(first != second, (own, other)) or ("", ["", ""])
        raise InputError(
            f"The true labels differ from the baseline's in {size:,} of {census.size:,} rows, paired by "
            f"{pairing.by}. At {place}, {shown(own)} is {labels[0]} and {shown(other)} is {labels[1]}. "
            f"{advice or 'Evaluate both models against the same labels.'} {UNPAIRED}"
        )
