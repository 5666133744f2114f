"""JSON records, one to a line or in an array, which DuckDB streams."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from cmreport.errors import InputError, listed
from cmreport.inputs.roles import role_of
from cmreport.inputs.sources.engine import SPARK_VECTOR, identifier, literal, spark_vector
from cmreport.inputs.sources.files import File, reading
from cmreport.inputs.sources.grid import unique_names
from cmreport.inputs.sources.part import Part
from cmreport.inputs.sources.scratch import Scratch
from cmreport.inputs.sources.unpacking import copied

Layout = Literal["newline_delimited", "array", "unstructured"]
SAMPLE_SIZE = 1 << 20
MAX_RECORD = 16 << 20
_BETWEEN = re.compile(r"[\s,]*")
_MAX_CHECKED_WHOLE = 64 << 20
_SHORTEST_RECORD = 20


def json_start(file: File, size: int = SAMPLE_SIZE) -> str:
    with reading(file.name), file.path.open(encoding="utf-8-sig") as text:
        return text.read(size).lstrip()


def leading_values(text: str) -> Iterator[Any]:
    """The whole JSON values at the start of `text`."""
    decoder, at = json.JSONDecoder(), 0
    try:
        while True:
            value, at = decoder.raw_decode(text, _BETWEEN.match(text, at).end())  # type: ignore[union-attr]
            yield value
    except (ValueError, RecursionError):
        return


def parse_json(text: str, name: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON at line {first_line + error.lineno - 1} of {name} is faulty or cut short "
            f"({error.msg.removesuffix(' at')} at column {error.colno}). Correct it, or write the file again."
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{name} is nested too deeply, or holds too long a number, to be a table.") from None


class RecordsPart(Part):
    """Scalars are read as text, so `"01"`, `1` and a 30-digit code all keep their spelling."""

    function = "read_json"

    def __init__(self, file: File, layout: Layout, scratch: Scratch, rewritten: Path | None = None) -> None:
        super().__init__(file)
        self._layout, self._rewritten = layout, rewritten is not None
        self.path = rewritten or _without_byte_order_mark(file, scratch)
        self.text_rows = self.path.stat().st_size // _SHORTEST_RECORD
        records = self._sample()
        by_key = _by_key(records, file.name) if all(isinstance(record, dict) for record in records) else {}
        if not by_key:
            self._check_syntax()
            raise InputError(
                f"{file.name} does not hold records, which are JSON objects with keys for columns."
            )
        fields: list[tuple[str, str]] = []
        types = []
        for key, values in by_key.items():
            types.append(
                f"{identifier(key)}: {literal(_type(values, key, identifier(key), fields, file.name))}"
            )
        names = unique_names([name for name, _ in fields])
        self.columns = dict(zip(names, (sql for _, sql in fields), strict=True))
        self.options = (
            f"format = '{layout}', records = true, compression = 'uncompressed', "
            f"maximum_object_size = {MAX_RECORD}, columns = {{{', '.join(types)}}}"
        )

    def _sample(self) -> list[Any]:
        for size in (SAMPLE_SIZE, MAX_RECORD):
            start = json_start(File(self.file.name, self.path, "json"), size)
            if records := list(islice(leading_values(start[self._layout == "array" :]), 5000)):
                break
        return records

    def _lines(self) -> Iterator[tuple[int, str]]:
        with reading(self.file.name), self.path.open(encoding="utf-8") as text:
            yield from ((number, line) for number, line in enumerate(text, 1) if not line.isspace())

    def place(self, row: int) -> str:
        if self._layout == "newline_delimited" and not self._rewritten:
            for number, _ in islice(self._lines(), row, None):
                return f"line {number} of {self.file.name}"
        return f"record {row + 1} of {self.file.name}"

    def recover(self, message: str) -> bool:
        if str(self.path.absolute()) in message:
            self._check_syntax()
        return False

    def _check_syntax(self) -> None:
        if self._layout == "newline_delimited":
            for number, line in self._lines():
                if not isinstance(parse_json(line.rstrip(), self.file.name, number), dict):
                    raise InputError(f"Line {number} of {self.file.name} is not a JSON object. Remove it.")
        elif self._layout == "array" and self.path.stat().st_size < _MAX_CHECKED_WHOLE:
            with reading(self.file.name):
                parse_json(self.path.read_text(encoding="utf-8"), self.file.name)

    def failure(self, reason: str) -> InputError:
        reason = re.sub(r'^.*? in file ".*?",', "there is a fault", reason).partition(". Try ")[0].strip(". ")
        return InputError(f"Cannot read {self.file.name}: {reason[:200]}. Give all records the same form.")


def _without_byte_order_mark(file: File, scratch: Scratch) -> Path:
    with reading(file.name), file.path.open("rb") as stream:
        if stream.read(3) != codecs.BOM_UTF8:
            return file.path
        return copied(stream, scratch.path())


def _by_key(records: Iterable[dict[str, Any]], name: str) -> dict[str, list[Any]]:
    values: dict[str, list[Any]] = {}
    for record in records:
        for key, value in record.items():
            if key and key.isprintable():
                values.setdefault(key, []).append(value)
    # DuckDB cannot read both of two keys that differ only by case.
    times = Counter(key.lower() for key in values)
    if clashing := [key for key in values if times[key.lower()] > 1 and role_of(key)]:
        raise InputError(f"The keys {listed(clashing)} of {name} differ only by case. Rename one.")
    return {key: found for key, found in values.items() if times[key.lower()] == 1}


def _type(values: list[Any], name: str, sql: str, fields: list[tuple[str, str]], file: str) -> str:
    """The DuckDB type of a key. Its columns are added to `fields`: an object's are named `key.inner`."""
    present = [value for value in values if value is not None]
    if present and all(isinstance(value, dict) for value in present) and name.count(".") < 2:
        keys = {key for value in present for key in value}
        if {"type", "values"} <= keys <= SPARK_VECTOR.keys() and all(
            v.get("type") in (0, 1) for v in present
        ):
            fields.append((name, spark_vector(f"({sql})")))
            return f"STRUCT({', '.join(f'{identifier(key)} {kind}' for key, kind in SPARK_VECTOR.items())})"
        if 0 < len({key.lower() for key in keys if key and key.isprintable()}) == len(keys) <= 2000:
            members = (
                f"{identifier(key)} "
                + _type(inner, f"{name}.{key}", f"({sql}).{identifier(key)}", fields, file)
                for key, inner in _by_key(present, file).items()
            )
            return f"STRUCT({', '.join(members)})"
    if present and all(isinstance(value, list) for value in present):
        fields.append((name, sql))
        numbers = all(item is None or type(item) in (int, float) for value in present for item in value)
        return "DOUBLE[]" if numbers else "VARCHAR[]"
    # Python writes a missing number as a bare NaN, which reads the same as the label "NaN".
    fields.append((name, sql if "NaN" in present else f"nullif({sql}, 'NaN')"))
    return "VARCHAR"
