"""Files and frames, opened as tables."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from cmreport.errors import InputError
from cmreport.inputs.sources.delimited import GridPart
from cmreport.inputs.sources.dialect import text_file
from cmreport.inputs.sources.duck import FileTable
from cmreport.inputs.sources.files import local_files
from cmreport.inputs.sources.grid import no_rows
from cmreport.inputs.sources.parquet import ParquetPart
from cmreport.inputs.sources.part import Part
from cmreport.inputs.sources.scratch import Scratch
from cmreport.inputs.table import Table
from cmreport.settings import Settings


@contextmanager
def open_table(source: object, settings: Settings) -> Iterator[Table]:
    with ExitStack() as cleanup:
        if isinstance(source, str | os.PathLike):
            source = [source]
        if isinstance(source, Mapping):
            from cmreport.inputs.sources.columns import columns_table

            yield columns_table("the data", source, cleanup)
        elif isinstance(source, Sequence):
            scratch = Scratch()
            cleanup.callback(scratch.close)
            parts: list[Part] = []
            for file in local_files([os.fspath(p) for p in source], settings.encoding, scratch):
                if file.format == "parquet":
                    parts.append(ParquetPart(file))
                else:
                    text = text_file(file, settings)
                    parts.append(GridPart(file, text.grid(settings), settings, scratch, text))
            yield FileTable(parts[0].file.name, parts, cleanup)
        else:
            from cmreport.inputs.sources.frames import frame_table

            yield frame_table(source, cleanup)
