"""From the paths that a user gives to plain local files of a known format."""

import errno
import gzip
import lzma
import os
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from cmreport.errors import InputError
from cmreport.inputs.sources.paths import Partition, data_files, shown
from cmreport.inputs.sources.progress import progress
from cmreport.inputs.sources.scratch import Scratch
from cmreport.inputs.sources.unpacking import Format, as_utf8, binary_format, copied, text_format, unpacked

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
        with reading(shown(given)):
            members = list(data_files(given))
        for path, partition in members:
            name, real = shown(path), os.path.realpath(path)
            if real in seen:
                raise InputError(f"{name} is given twice, which would count its rows twice. Give it once.")
            seen.add(real)
            with reading(name), progress(name):
                local = unpacked(name, _regular(path, scratch, peek), scratch)
                kind = binary_format(local)
                if kind is None:
                    local = as_utf8(name, local, encoding, scratch)
                    kind = text_format(name, local)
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
        copy = copied(sys.stdin.buffer, scratch.path())
    else:
        with path.open("rb") as pipe:
            copy = copied(pipe, scratch.path())
    if peek:
        _peeked_pipes[given] = scratch.release(copy)
    return copy
