"""One file of a data set, as the pieces of a DuckDB query."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cmreport.errors import InputError
from cmreport.inputs.sources.files import File


class Part:
    function: str
    """DuckDB's reader, to be called with `path` and `options`."""
    options: str
    columns: dict[str, str]
    """The SQL for each column, by its name."""
    types: Mapping[str, str] = {}
    """DuckDB's type for each column's SQL, if it is not text."""
    condition = "true"
    """Which of the rows read are data."""
    decimal_comma = False
    text_rows: int | None = None

    def __init__(self, file: File) -> None:
        self.file = file
        self.path: Path = file.path

    def place(self, row: int) -> str:
        """Where the row with this index is, not counting blank rows."""
        return f"row {row + 1} of {self.file.name}"

    def declared_order(self, column: str) -> Sequence[object]:
        return ()

    def recover(self, message: str) -> bool:
        """After DuckDB failed: raise the fault in the user's terms, or say whether to try again."""
        return False

    def failure(self, reason: str) -> InputError:
        return InputError(f"Cannot read {self.file.name}: {reason}")
