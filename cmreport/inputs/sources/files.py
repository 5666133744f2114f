"""From the paths that a user gives to plain local files of a known format."""

import bz2
import codecs
import errno
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal
from urllib.parse import unquote

from msgspec import Struct

from cmreport.errors import InputError, listed, quoted, suggestion
from cmreport.inputs.sources.progress import progress
from cmreport.inputs.sources.scratch import Scratch

Format = Literal["text", "json", "parquet", "excel"]
Partition = tuple[tuple[str, str | None], ...]

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
DATA_SUFFIXES = {".csv", ".tsv", ".parquet", ".pq", ".xlsx", ".xls", ".ods", *JSON_SUFFIXES}
FORMATS = "CSV, TSV, Parquet, JSON, JSON Lines or Excel"
_JSON_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[\[{\]])')
_DAMAGED = "is cut short or damaged. Copy or write it again."
_peeked_pipes: dict[str, Path] = {}


class File(Struct, frozen=True):
    name: str
    """For messages."""
    path: Path
    """A regular, uncompressed file; UTF-8 if it is text."""
    format: Format
    partition: Partition = ()
    """The values that folders such as `site=north` give to all its rows."""


def local_files(paths: Sequence[str], encoding: str, scratch: Scratch, peek: bool = False) -> list[File]:
    """With `peek`, what a pipe held is kept for the next call, as it cannot be read twice."""
    files: list[File] = []
    seen: set[str] = set()
    for given in paths:
        with reading(_shown(given)):
            members = list(_members(given))
        for path, partition in members:
            name, real = _shown(path), os.path.realpath(path)
            if real in seen:
                raise InputError(f"{name} is given twice, which would count its rows twice. Give it once.")
            seen.add(real)
            with reading(name), progress(name):
                local = _unpacked(name, _regular(path, scratch, peek), scratch)
                kind = _binary_format(local)
                if kind is None:
                    local = _as_utf8(name, local, encoding, scratch)
                    kind = _text_format(name, local)
            files.append(File(name, local, kind, partition))
    return files


def forget_pipes() -> None:
    while _peeked_pipes:
        _peeked_pipes.popitem()[1].unlink(missing_ok=True)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn the ways in which reading a file can fail into messages."""
    try:
        yield
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "").upper().replace("CHARMAP", "") or "the given encoding's"
        raise InputError(
            f"{name} is not {encoding} text. Name its encoding with --encoding, "
            "such as --encoding cp1252 or --encoding utf-16, or save it as UTF-8."
        ) from None
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile):
        raise InputError(f"{name} {_DAMAGED}") from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise InputError(
                f"There is no room for a temporary copy of {name}. Set TMPDIR to a larger disk."
            ) from None
        if error.errno is None:  # a decompressor's complaint, not the system's
            raise InputError(f"{name} {_DAMAGED}") from None
        raise InputError(f"Cannot read {name}: {error.strerror or error}.") from None


def suffixes(name: str) -> set[str]:
    return {suffix.lower() for suffix in Path(name).suffixes[-2:]}


def _shown(path: str) -> str:
    if path == "-":
        return "standard input"
    return path if path and path.isprintable() else quoted(path, 200)


def _members(given: str) -> Iterator[tuple[str, Partition]]:
    path = Path(given)
    if given != "-" and not (given and path.exists()):
        if "://" in given:
            raise InputError("The input is a URL, and only local files are read. Download it first.")
        near = suggestion(path.name, (p.name for p in path.parent.glob("*")))
        raise InputError(f"{_shown(given)} does not exist.{near}")
    if given == "-" or not path.is_dir():
        yield given, ()
        return
    found = list(_folder(path, ()))
    parts = [member for member in found if Path(member[0]).name.startswith("part-")]
    if not found:
        raise InputError(f"The folder {_shown(given)} holds no {FORMATS} file.")
    kinds = sorted({suffix for name, _ in found for suffix in suffixes(name) & DATA_SUFFIXES})
    if len(kinds) > 1 and not parts:
        raise InputError(f"The folder {_shown(given)} mixes {listed(kinds)} files. Name the ones to read.")
    yield from parts if len(kinds) > 1 else found


def _folder(folder: Path, partition: Partition) -> Iterator[tuple[str, Partition]]:
    for path in sorted(folder.iterdir(), key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p.name)):
        key, equals, value = path.name.partition("=")
        if path.name in ("_delta_log", ".hoodie"):
            raise InputError(
                f"{_shown(str(folder))} is a versioned table, whose files include deleted rows. "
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
                    f"{_shown(str(folder))} also has data in its subfolder {quoted(path.name)}. "
                    "Name the files or folders to read."
                )
        elif path.name.startswith("part-") or suffixes(path.name) & DATA_SUFFIXES:
            yield str(path), partition


def _copy(stream: Any, target: Path) -> Path:
    with target.open("wb") as copy:
        shutil.copyfileobj(stream, copy, 1 << 20)
    return target


def _regular(given: str, scratch: Scratch, peek: bool) -> Path:
    path = Path(given)
    if given != "-" and path.is_file():
        spelled = str(path.absolute())
        if spelled.isprintable() and (os.sep == "\\" or "\\" not in spelled):
            return path
        return Path(shutil.copyfile(path, scratch.path()))  # DuckDB cannot spell this name
    if given in _peeked_pipes:
        copy = scratch.adopt(_peeked_pipes.pop(given))
    elif given == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Nothing is piped to standard input. Pipe the data in, or name a file.")
        copy = _copy(sys.stdin.buffer, scratch.path())
    else:
        with path.open("rb") as pipe:
            copy = _copy(pipe, scratch.path())
    if peek:
        _peeked_pipes[given] = scratch.release(copy)
    return copy


def _start(path: Path, size: int = 4096) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def _unpacked(name: str, path: Path, scratch: Scratch) -> Path:
    """DuckDB would read a gzip file on one core, and without checking that it is whole."""
    start = _start(path)
    stream: IO[bytes] | io.BufferedIOBase
    if start.startswith(b"\x1f\x8b"):
        stream = gzip.open(path)  # noqa: SIM115
    elif re.match(rb"BZh\d(1AY&SY|\x17rE8P)", start):
        stream = bz2.open(path)  # noqa: SIM115
    elif start.startswith(b"\xfd7zXZ\0"):
        stream = lzma.open(path)  # noqa: SIM115
    elif start.startswith(b"\x28\xb5\x2f\xfd"):
        import pyarrow as pa

        stream = pa.input_stream(str(path), compression="zstd")
    elif start.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            members = [m for m in archive.namelist() if not m.endswith("/") and "__MACOSX/" not in m]
            if {"[Content_Types].xml", "mimetype"} & set(members):
                return path
            if len(members) != 1 or archive.getinfo(members[0]).flag_bits & 1:
                raise InputError(
                    f"{name} is an archive of several files, or has a password. Unpack it first."
                )
            stream = archive.open(members[0])
    else:
        return path
    with stream:
        return _copy(stream, scratch.path())


def _binary_format(path: Path) -> Format | None:
    start = _start(path)
    if re.match(rb"PAR1(?![ -~\t\r\n])", start):
        return "parquet"
    return "excel" if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) else None


def _as_utf8(name: str, path: Path, encoding: str, scratch: Scratch) -> Path:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {quoted(encoding)} is not a known encoding. Try utf-8, utf-16, cp1252 or latin-1."
        ) from None
    if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig"):
        return path
    if _start(path).startswith(codecs.BOM_UTF8):
        raise InputError(f"{name} is marked as UTF-8, not {encoding}. Leave out --encoding.")
    copy = scratch.path()
    with (
        path.open(encoding=encoding, newline="") as text,
        copy.open("w", encoding="utf-8", newline="") as out,
    ):
        shutil.copyfileobj(text, out, 1 << 20)
    return copy


def _text_format(name: str, path: Path) -> Format:
    start = _start(path).removeprefix(codecs.BOM_UTF8)
    if b"\0" in start:
        raise InputError(
            f"{name} is not UTF-8 text. If it is text, name its encoding, such as --encoding utf-16. "
            f"Otherwise save it as {FORMATS}."
        )
    is_json = _JSON_START.match(start) or (start.strip() and Path(name).suffix.lower() in JSON_SUFFIXES)
    return "json" if is_json else "text"
