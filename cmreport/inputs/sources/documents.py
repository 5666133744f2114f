"""What a JSON file holds: records to stream, or one document in any of the usual shapes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeGuard

import msgspec

from cmreport.errors import InputError, listed, quoted
from cmreport.inputs.sources.files import File, reading
from cmreport.inputs.sources.grid import MAX_COLUMNS, Grid, Row, cell_text, is_blank, unique_names
from cmreport.inputs.sources.header import role_columns
from cmreport.inputs.sources.paths import suffixes
from cmreport.inputs.sources.records import Layout, RecordsPart, json_start, leading_values, parse_json
from cmreport.inputs.sources.scratch import Scratch
from cmreport.settings import Settings

MAX_DOCUMENT_BYTES = 1 << 30
_FEW_CELLS = 1_000_000


def record_layout(file: File) -> Layout | None:
    """How the records of a file follow each other; None if it is a single document."""
    start = json_start(file)
    if re.match(r"\[\s*\{", start):
        return "array"
    if not start.startswith("{"):
        return None
    first, _, rest = start.partition("\n")
    if suffixes(file.name) & {".jsonl", ".ndjson"} and not (first.rstrip() == "{" and rest):
        return "newline_delimited"
    if rest.strip() and next(leading_values(first), None) is not None:
        return "newline_delimited"
    return "unstructured" if len(list(islice(leading_values(start), 2))) == 2 else None


@dataclass
class Document:
    file: File
    content: Any

    @classmethod
    def load(cls, file: File) -> "Document":
        with reading(file.name):
            if file.path.stat().st_size > MAX_DOCUMENT_BYTES:
                raise InputError(
                    f"{file.name} is a single JSON document of more than 1 GB, which is the limit. "
                    "Save it as JSON Lines or Parquet."
                )
            content = parse_json(file.path.read_text(encoding="utf-8-sig"), file.name)
        if isinstance(content, dict) and "format_version" in content:
            raise InputError(f"{file.name} holds saved results. Give them alone, as an uncompressed file.")
        return cls(file, content)

    def grid(self, settings: Settings) -> Grid | None:
        """The document as cells, if it has a shape that a matrix can have. Outer keys are rows."""
        keys = list(islice(self.content, MAX_COLUMNS + 1)) if isinstance(self.content, dict) else []
        if len(keys) > MAX_COLUMNS or role_columns(keys, settings) or _cells(self.content) is None:
            return None

        def rows() -> Iterator[Row]:
            texts = ([cell_text(value) for value in row] for row in _cells(self.content) or ())
            return ((number, row) for number, row in enumerate(texts, 1) if not is_blank(row))

        return Grid(self.file.name, rows, unit="row")

    @property
    def nested_counts(self) -> dict[str, dict[str, int]] | None:
        """Such a matrix may leave out its zeros, and be far smaller than its grid."""
        rows = list(self.content.values()) if isinstance(self.content, dict) else []
        are_counts = _all(rows, dict) and all(type(cell) is int for row in rows for cell in row.values())
        return self.content if are_counts else None

    def records(self, settings: Settings, scratch: Scratch) -> RecordsPart:
        path = scratch.path()
        with reading(self.file.name), path.open("wb") as lines:
            records = self._records(self.content, settings)
            lines.writelines(msgspec.json.encode(record) + b"\n" for record in records)
        return RecordsPart(self.file, "newline_delimited", scratch, rewritten=path)

    def _records(self, content: Any, settings: Settings) -> Iterator[dict[str, Any]]:
        if _all(content, dict):
            return iter(content)
        if _all(content, list):
            return self._zipped(content[0], content[1:])
        if not isinstance(content, dict) or not content:
            raise self._no_table()
        if isinstance(content.get("columns"), list) and isinstance(content.get("data"), list):
            return self._zipped(content["columns"], content["data"])
        values = list(content.values())
        if _all(values, dict):
            if not role_columns(list(content), settings) and role_columns(list(values[0]), settings):
                return iter(values)
            if len(values) > 1:  # pandas' default: each column maps the index to its values
                index = dict.fromkeys(key for column in values for key in column)
                if len(index) * len(values) > max(100 * sum(map(len, values)), _FEW_CELLS):
                    raise self._no_table()  # its columns share almost no rows
                return ({name: column.get(key) for name, column in content.items()} for key in index)
        lists = {name: value for name, value in content.items() if isinstance(value, list)}
        if keys := role_columns(list(lists), settings):
            return self._from_columns(lists, [list(lists)[key] for key in keys])
        tables = [name for name, value in lists.items() if _all(value, dict)]
        if len(tables) > 1:
            tables = [name for name in tables if role_columns(list(lists[name][0]), settings)] or tables
        if len(tables) > 1:
            raise InputError(f"{self.file.name} holds several tables: {listed(tables)}. Save one by itself.")
        if tables:
            return iter(lists[tables[0]])
        if len(values) == 1 and isinstance(values[0], dict):
            return self._records(values[0], settings)
        return self._from_columns(lists, list(lists)) if len(lists) > 1 else iter([content])

    def _from_columns(self, lists: dict[str, list[Any]], needed: list[str]) -> Iterator[dict[str, Any]]:
        first = needed[0]
        for name in needed:
            if len(lists[name]) != len(lists[first]):
                raise InputError(
                    f"In {self.file.name}, {quoted(first)} has {len(lists[first]):,} values but "
                    f"{quoted(name)} has {len(lists[name]):,}. Each needs one for every case."
                )
        columns = {name: values for name, values in lists.items() if len(values) == len(lists[first])}
        return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))

    def _zipped(self, header: Sequence[Any], rows: Sequence[Any]) -> Iterator[dict[str, Any]]:
        names = unique_names([cell_text(name) for name in header])
        for number, row in enumerate(rows, 1):
            if not isinstance(row, list) or len(row) != len(names):
                raise InputError(
                    f"Record {number} of {self.file.name} is not a list of {len(names):,} values, "
                    "one for each column. Complete it or remove it."
                )
            yield dict(zip(names, row, strict=True))

    def _no_table(self) -> InputError:
        return InputError(
            f"{self.file.name} holds no table. Save the predictions as a list of records, "
            'such as [{"actual": "cat", "predicted": "dog"}].'
        )


def _all(values: Any, kind: type) -> TypeGuard[list[Any]]:
    return isinstance(values, list) and bool(values) and all(isinstance(value, kind) for value in values)


def _cells(content: Any) -> Iterator[list[Any]] | None:
    if _all(content, list):
        return iter(content)
    if not isinstance(content, dict):
        return None
    values = list(content.values())
    if _all(values, dict):
        columns = list(dict.fromkeys(key for row in values for key in row))
        return _labelled(columns, list(content), ([row.get(key) for key in columns] for row in values))
    if all(type(value) is int for value in values):
        return iter([list(content), values])
    key = next((k for k in ("confusion_matrix", "matrix", "cm", "data") if k in content), None)
    if key is None:
        return None
    names = (content.get(k) for k in ("columns", "labels", "classes", "class_names", "target_names"))
    header = next((each for each in names if isinstance(each, list)), None)
    if header is None or not _all(content[key], list):
        return _cells(content[key])
    index = content.get("index", None if "columns" in content else header)
    if isinstance(index, list) and len(index) == len(content[key]):
        return _labelled(header, index, iter(content[key]))
    return iter([header, *content[key]])


def _labelled(columns: list[Any], index: list[Any], rows: Iterator[list[Any]]) -> Iterator[list[Any]]:
    yield ["", *columns]
    for label, row in zip(index, rows, strict=True):
        yield [label, *row]
