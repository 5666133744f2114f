"""Excel and OpenDocument workbooks."""

from collections.abc import Callable, Iterator
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from cmreport.errors import InputError, listed, quoted, suggestion
from cmreport.inputs.sources.files import File
from cmreport.inputs.sources.grid import Grid, Row, cell_text, is_blank
from cmreport.inputs.sources.progress import progress


def sheet_grid(file: File, sheet: str | None, is_usable: Callable[[Grid], bool]) -> Grid:
    """The sheet that was named, or the only one that could be meant."""
    try:
        with progress(file.name), file.path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
            grids = {
                name: _grid(book.get_sheet_by_name(name, load_merged_cells=False), name, file)
                for name in _candidates(book, sheet, file.name)
            }
    except CalamineError as error:
        if str(error).startswith("Cell limit"):
            raise InputError(
                f"A sheet of {file.name} spans too many cells. "
                "Delete any stray cell far from the table, or save it as CSV."
            ) from None
        raise InputError(
            f"{file.name} is not a workbook that can be read: it is damaged, or has a password. "
            "Save it again without one, or as CSV."
        ) from None
    filled = [name for name, grid in grids.items() if grid.head]
    usable = [name for name in filled if len(filled) == 1 or is_usable(grids[name])]
    if not filled:
        return Grid(file.name if sheet is None else next(iter(grids.values())).name, lambda: iter(()))
    if len(usable) != 1:
        raise InputError(
            f"{file.name} has several sheets: {listed(usable or filled)}. Choose one with --sheet."
        )
    return grids[usable[0]]


def _candidates(book: CalamineWorkbook, sheet: str | None, name: str) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if sheet is None:
        return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    if found := [each for each in names if each.strip().casefold() == sheet.strip().casefold()]:
        return found[:1]
    raise InputError(
        f"{name} has no sheet {quoted(sheet)}. Its sheets are {listed(names)}.{suggestion(sheet, names)}"
    )


def _grid(sheet: Any, name: str, file: File) -> Grid:
    def rows() -> Iterator[Row]:
        for number, values in enumerate(sheet.iter_rows() if sheet.start else (), 1):
            cells = [value if type(value) is str else cell_text(value) for value in values]
            if not is_blank(cells):
                yield number, cells

    return Grid(f"sheet {quoted(name)} of {file.name}", rows, unit="row")
