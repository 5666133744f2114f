"""What a file holds, known by its first bytes, and a plain copy if it is compressed or not UTF-8."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import shutil
import zipfile
from pathlib import Path
from typing import IO, Any, Literal

from cmreport.errors import InputError, quoted
from cmreport.inputs.sources.paths import FORMATS, JSON_SUFFIXES
from cmreport.inputs.sources.scratch import Scratch

Format = Literal["text", "json", "parquet", "excel"]

_JSON_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[\[{\]])')


def copied(stream: Any, target: Path) -> Path:
    with target.open("wb") as copy:
        shutil.copyfileobj(stream, copy, 1 << 20)
    return target


def _start(path: Path, size: int = 4096) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def unpacked(name: str, path: Path, scratch: Scratch) -> Path:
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
        return copied(stream, scratch.path())


def binary_format(path: Path) -> Format | None:
    start = _start(path)
    if re.match(rb"PAR1(?![ -~\t\r\n])", start):
        return "parquet"
    return "excel" if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) else None


def as_utf8(name: str, path: Path, encoding: str, scratch: Scratch) -> Path:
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


def text_format(name: str, path: Path) -> Format:
    start = _start(path).removeprefix(codecs.BOM_UTF8)
    if b"\0" in start:
        raise InputError(
            f"{name} is not UTF-8 text. If it is text, name its encoding, such as --encoding utf-16. "
            f"Otherwise save it as {FORMATS}."
        )
    is_json = _JSON_START.match(start) or (start.strip() and Path(name).suffix.lower() in JSON_SUFFIXES)
    return "json" if is_json else "text"
