"""Which files a path stands for: itself, or the parts of a data set in a folder."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from cmreport.errors import InputError, listed, quoted, suggestion

Partition = tuple[tuple[str, str | None], ...]

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
DATA_SUFFIXES = {".csv", ".tsv", ".parquet", ".pq", ".xlsx", ".xls", ".ods", *JSON_SUFFIXES}
FORMATS = "CSV, TSV, Parquet, JSON, JSON Lines or Excel"


def suffixes(name: str) -> set[str]:
    return {suffix.lower() for suffix in Path(name).suffixes[-2:]}


def shown(path: str) -> str:
    if path == "-":
        return "standard input"
    return path if path and path.isprintable() else quoted(path, 200)


def data_files(given: str) -> Iterator[tuple[str, Partition]]:
    path = Path(given)
    if given != "-" and not (given and path.exists()):
        if "://" in given:
            raise InputError("The input is a URL, and only local files are read. Download it first.")
        near = suggestion(path.name, (p.name for p in path.parent.glob("*")))
        raise InputError(f"{shown(given)} does not exist.{near}")
    if given == "-" or not path.is_dir():
        yield given, ()
        return
    found = list(_folder(path, ()))
    parts = [member for member in found if Path(member[0]).name.startswith("part-")]
    if not found:
        raise InputError(f"The folder {shown(given)} holds no {FORMATS} file.")
    kinds = sorted({suffix for name, _ in found for suffix in suffixes(name) & DATA_SUFFIXES})
    if len(kinds) > 1 and not parts:
        raise InputError(f"The folder {shown(given)} mixes {listed(kinds)} files. Name the ones to read.")
    yield from parts if len(kinds) > 1 else found


def _folder(folder: Path, partition: Partition) -> Iterator[tuple[str, Partition]]:
    for path in sorted(folder.iterdir(), key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p.name)):
        key, equals, value = path.name.partition("=")
        if path.name in ("_delta_log", ".hoodie"):
            raise InputError(
                f"{shown(str(folder))} is a versioned table, whose files include deleted rows. "
                "Load it with Spark and pass the data frame to cmreport.from_table."
            )
        if path.is_dir() and equals:
            cell = None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            yield from _folder(path, (*partition, (unquote(key), cell)))
        elif path.name.startswith((".", "_", "~$")) or path.suffix == ".crc":
            continue
        elif path.is_dir():
            if next(_folder(path, ()), None):
                raise InputError(
                    f"{shown(str(folder))} also has data in its subfolder {quoted(path.name)}. "
                    "Name the files or folders to read."
                )
        elif path.name.startswith("part-") or suffixes(path.name) & DATA_SUFFIXES:
            yield str(path), partition
