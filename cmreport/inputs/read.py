"""The ways in: from a file, a frame, a matrix or some arrays to counts."""

from collections.abc import Sequence
from contextlib import ExitStack

import narwhals as nw
import numpy as np
from msgspec.structs import replace

from cmreport.core.counts import Reading
from cmreport.errors import InputError
from cmreport.inputs.matrices import read_crosstabs
from cmreport.inputs.matrices.crosstab import Crosstab
from cmreport.inputs.matrices.layout import looks_like_matrix, read_crosstab
from cmreport.inputs.matrices.memory import crosstab_of, crosstab_of_table
from cmreport.inputs.predictions import read_predictions
from cmreport.inputs.roles import NO_PREDICTIONS, matching_column
from cmreport.inputs.sources import memory_table, paths_of
from cmreport.inputs.sources.files import forget_pipes
from cmreport.inputs.sources.grid import Grid
from cmreport.inputs.sources.header import holds_predictions, role_columns
from cmreport.inputs.sources.opened import OpenedFile, file_table, open_files
from cmreport.inputs.table import Table
from cmreport.settings import Settings


def read(source: object, settings: Settings, baseline: object = None) -> Reading:
    """Counts from predictions or a matrix. A baseline is paired only when both hold predictions."""
    with ExitStack() as cleanup:
        opened = _open(source, settings, cleanup)
        if isinstance(opened, list):
            return read_crosstabs(opened, settings)
        settings = _with_long_form(opened.frame.columns, settings)
        other = None if baseline is None else _open(baseline, settings, cleanup, peek=True)
        if isinstance(other, list):
            return read_predictions(opened, settings)
        cleanup.callback(forget_pipes)
        return read_predictions(opened, settings, other)


def read_matrix(values: object, settings: Settings) -> Reading:
    """The actual classes are on the rows, unless `settings.rows` or the axes' names say otherwise."""
    return read_crosstabs([crosstab_of(values)], settings, default="actual")


def read_arrays(
    actual: object,
    predicted: object,
    settings: Settings,
    *,
    scores: object = None,
    weights: object = None,
    counts: object = None,
    groups: object = None,
    baseline: object = None,
    baseline_scores: object = None,
) -> Reading:
    """Counts from sequences that pair by position."""
    from cmreport.inputs.sources.arrays import Arrays

    if isinstance(predicted, str) and predicted == NO_PREDICTIONS:
        predicted = None
    arrays = Arrays(actual, predicted, scores, weights, counts, groups, baseline, baseline_scores)
    with ExitStack() as cleanup:
        return read_predictions(*arrays.tables(settings, cleanup))


def column_names(source: object, settings: Settings) -> list[str]:
    """The columns of a table of predictions; none for a matrix."""
    with ExitStack() as cleanup:
        opened = _open(source, settings, cleanup)
        return [] if isinstance(opened, list) else opened.frame.columns


def _open(
    source: object, settings: Settings, cleanup: ExitStack, peek: bool = False
) -> Table | list[Crosstab]:
    if paths := paths_of(source):
        files = open_files(paths, settings, cleanup, peek=peek, is_usable=_is_usable)
        if grids := _matrix_grids(files, settings):
            return [_crosstab(file, grid) for file, grid in grids.items()]
        if settings.rows and not any(file.grid for file in files):
            tables = [file_table([file], settings, cleanup) for file in files]
            if _is_said_to_be_matrix(tables[0].frame.columns, settings):
                return [crosstab_of_table(table) for table in tables]
        return file_table(files, settings, cleanup)
    if _is_matrix_in_memory(source, settings):
        return [crosstab_of(source)]
    return memory_table(source, cleanup)


def _is_usable(grid: Grid, settings: Settings) -> bool:
    return holds_predictions(grid, settings) or looks_like_matrix(grid, settings)


def _is_said_to_be_matrix(columns: Sequence[str], settings: Settings) -> bool:
    """`--rows` may be meant for the other input of a comparison."""
    return bool(settings.rows and not settings.count and not role_columns(columns, settings))


def _with_long_form(columns: Sequence[str], settings: Settings) -> Settings:
    """In a matrix unrolled to `Var1, Var2, Freq`, the first column is that of the rows."""
    if not (settings.rows and settings.count) or settings.actual or role_columns(columns, settings):
        return settings
    count = matching_column(settings.count, columns)
    sides = [name for name in columns if name != count and not name.startswith("(column ")]
    if len(sides) != 2 or settings.predicted:
        return settings
    actual, predicted = sides if settings.rows == "actual" else sides[::-1]
    return replace(settings, actual=actual, predicted=predicted)


def _matrix_grids(files: Sequence[OpenedFile], settings: Settings) -> dict[OpenedFile, Grid]:
    told = settings.rows and not settings.count
    matrices = {
        file: grid
        for file in files
        if (grid := file.grid)
        and (looks_like_matrix(grid, settings) or (told and not holds_predictions(grid, settings)))
    }
    if matrices and (others := [file for file in files if file not in matrices]):
        raise InputError(
            f"{next(iter(matrices)).file.name} is a confusion matrix and {others[0].file.name} is not, "
            "so they cannot be one data set. Give files of one kind."
        )
    return matrices


def _crosstab(file: OpenedFile, grid: Grid) -> Crosstab:
    counts = file.nested_counts
    return replace(crosstab_of(counts), name=grid.name) if counts else read_crosstab(grid)


def _is_matrix_in_memory(source: object, settings: Settings) -> bool:
    if isinstance(source, list | tuple):
        return isinstance(source[0], list | tuple | np.ndarray)
    if isinstance(source, np.ndarray):
        return source.ndim == 2
    if isinstance(source, dict):
        return _is_said_to_be_matrix(list(map(str, source)), settings)
    frame = nw.from_native(source, pass_through=True) if settings.rows else None
    return isinstance(frame, nw.DataFrame) and _is_said_to_be_matrix(list(map(str, frame.columns)), settings)
