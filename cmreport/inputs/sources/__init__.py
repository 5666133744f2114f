"""Files and frames, opened as tables."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from typing import Any

from cmreport.errors import InputError
from cmreport.inputs.table import Table


def paths_of(source: object) -> list[str] | None:
    if isinstance(source, Iterator):
        raise InputError(
            f"Cannot read a {type(source).__name__}. Give a path, a list of paths or a data frame."
        )
    given: list[Any] = list(source) if isinstance(source, list | tuple) else [source]
    if not given:
        raise InputError("The list of inputs is empty. Give at least one file.")
    return list(map(os.fsdecode, given)) if all(isinstance(p, str | os.PathLike) for p in given) else None


def memory_table(source: object, cleanup: ExitStack) -> Table:
    # These load PyArrow, which files do not need.
    from cmreport.inputs.sources.columns import columns_table
    from cmreport.inputs.sources.frames import frame_table

    if isinstance(source, list | tuple) and all(isinstance(record, Mapping) for record in source):
        keys = dict.fromkeys(key for record in source for key in record)
        source = {key: [record.get(key) for record in source] for key in keys}
    if isinstance(source, Mapping):
        return columns_table("the data", source, cleanup)
    return frame_table(source, cleanup)
