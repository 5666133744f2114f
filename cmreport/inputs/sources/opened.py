"""One file, opened far enough to be read either as a table or as a matrix."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from cmreport.errors import InputError, listed
from cmreport.inputs.roles import name_key
from cmreport.inputs.sources.delimited import GridPart
from cmreport.inputs.sources.dialect import TextFile, text_file
from cmreport.inputs.sources.documents import Document, record_layout
from cmreport.inputs.sources.duck import FileTable
from cmreport.inputs.sources.files import File, local_files
from cmreport.inputs.sources.grid import Grid, empty_input
from cmreport.inputs.sources.header import holds_predictions, role_columns
from cmreport.inputs.sources.parquet import ParquetPart
from cmreport.inputs.sources.part import Part
from cmreport.inputs.sources.printed import printed_grid
from cmreport.inputs.sources.records import RecordsPart
from cmreport.inputs.sources.scratch import Scratch
from cmreport.settings import Settings

GridTest = Callable[[Grid, Settings], bool]


class OpenedFile:
    grid: Grid | None = None
    """Its cells, unless it has named, typed columns."""

    def __init__(self, file: File, settings: Settings, scratch: Scratch, is_usable: GridTest) -> None:
        self.file, self._settings, self._scratch = file, settings, scratch
        self._text: TextFile | None = None
        self._document: Document | None = None
        self._layout = record_layout(file) if file.format == "json" else None
        if file.format in ("text", "json") and not self._layout and (printed := printed_grid(file)):
            self.grid = printed
        elif file.format == "text":
            self._text = text_file(file, settings)
            self.grid = self._text.grid(settings)
        elif file.format == "excel":
            from cmreport.inputs.sources.excel import sheet_grid

            self.grid = sheet_grid(file, settings.sheet, lambda grid: is_usable(grid, settings))
        elif file.format == "json" and self._layout is None:
            self._document = Document.load(file)
            self.grid = self._document.grid(settings)

    @property
    def empty(self) -> bool:
        if self._document:
            return not self._document.content
        return self.grid is not None and not self.grid.head

    @property
    def nested_counts(self) -> dict[str, dict[str, int]] | None:
        return self._document.nested_counts if self._document else None

    def part(self) -> Part:
        if self._document:
            return self._document.records(self._settings, self._scratch)
        if self._layout:
            return RecordsPart(self.file, self._layout, self._scratch)
        if self.grid:
            return GridPart(self.file, self.grid, self._settings, self._scratch, self._text)
        return ParquetPart(self.file)


def open_files(
    paths: list[str],
    settings: Settings,
    cleanup: ExitStack,
    *,
    peek: bool = False,
    is_usable: GridTest = holds_predictions,
) -> list[OpenedFile]:
    """The files that hold anything: Spark writes an empty part for an empty partition."""
    scratch = Scratch()
    cleanup.callback(scratch.close)
    files = local_files(paths, settings.encoding, scratch, peek)
    opened = [OpenedFile(file, settings, scratch, is_usable) for file in files]
    filled = [each for each in opened if not each.empty]
    for each in opened:
        if each.empty and not (filled and Path(each.file.name).name.startswith("part-")):
            raise empty_input(each.grid.name if each.grid else each.file.name)
    return filled


def file_table(files: list[OpenedFile], settings: Settings, cleanup: ExitStack) -> FileTable:
    parts = [file.part() for file in files]
    if len(parts) > 1:
        _align(parts, settings)
        _keep_values_apart(parts)
    others = f" and {len(parts) - 1:,} more" if len(parts) > 1 else ""
    return FileTable(parts[0].file.name + others, parts, cleanup)


def _align(parts: list[Part], settings: Settings) -> None:
    """Give a column one name in all files, and refuse a file that lacks the labels' columns."""
    first = list(parts[0].columns)
    needed = [first[at] for at in role_columns(first, settings)]
    spelled: dict[str, str] = {}
    for part in parts:
        keys = [name_key(name) for name in part.columns]
        if len(set(keys)) == len(keys):
            names = {
                name: spelled.setdefault(key, name) for key, name in zip(keys, part.columns, strict=True)
            }
            part.columns = {names[name]: sql for name, sql in part.columns.items()}
        has = [*part.columns, *(key for key, _ in part.file.partition)]
        if lacking := [name for name in needed if name not in has]:
            raise InputError(
                f"{part.file.name} lacks {listed(lacking)}, which {parts[0].file.name} has. "
                f"Its columns are {listed(has)}. Give every file the same header."
            )


def _keep_values_apart(parts: list[Part]) -> None:
    """A column whose type varies is read as text: a common numeric type could merge long codes."""
    types: dict[str, set[str | None]] = {}
    for part in parts:
        for name, sql in part.columns.items():
            types.setdefault(name, set()).add(part.types.get(sql))
    for part in parts:
        for name, sql in part.columns.items():
            if len(types[name]) > 1 and not part.types.get(sql, "]").endswith(("]", ")")):
                part.columns[name] = f"{sql}::VARCHAR"
