"""The output folder, in which only the files that an earlier build wrote may be replaced or removed."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from cmreport.errors import OutputError
from cmreport.publish.files import write_all

RECORD = ".cmreport-site.json"

Files = dict[str, bytes]
"""By their paths within the site."""


class _Record(msgspec.Struct):
    parts: dict[str, dict[str, str]]
    """For a digest of all that went into a part of the site, the digest of each of its files."""


class SiteFolder:
    def __init__(self, root: Path) -> None:
        self._root = root
        with self._reading():
            self._parts = self._recorded()
        self._digests = {path: digest for files in self._parts.values() for path, digest in files.items()}

    def holds(self, key: str) -> bool:
        """Whether this part is already there, as it was written."""
        with self._reading():
            return key in self._parts and all(map(self._is_ours, self._parts[key]))

    def check_free(self, paths: Iterable[str]) -> None:
        with self._reading():
            for path in paths:
                target = self._root / path
                if not self._is_inside(path):
                    raise OutputError(f"Cannot write {target}: a link there leads out of {self._root}.")
                if os.path.lexists(target) and not self._is_ours(path):
                    fault = (
                        "was edited since cmreport wrote it" if path in self._digests else "is not cmreport's"
                    )
                    raise OutputError(
                        f"{target} {fault}, so the site was not written. "
                        "Move that file away, or choose another folder with -o."
                    )

    def update(self, kept: Iterable[str], made: Mapping[str, Files]) -> None:
        """Write the parts that were made, and remove what is left of parts that are neither made nor kept."""
        files = {path: content for part in made.values() for path, content in part.items()}
        self.check_free(files)
        parts = {key: self._parts[key] for key in kept}
        parts |= {
            key: {path: _digest(content) for path, content in part.items()} for key, part in made.items()
        }
        record = msgspec.json.format(msgspec.json.encode(_Record(parts), order="sorted")) + b"\n"
        write_all({self._root / path: content for path, content in (files | {RECORD: record}).items()})
        for path in self._digests.keys() - {path for part in parts.values() for path in part}:
            self._remove(path)

    def _recorded(self) -> dict[str, dict[str, str]]:
        record = self._root / RECORD
        if not os.path.lexists(record):
            return {}
        try:
            return msgspec.json.decode(record.read_bytes(), type=_Record).parts
        except msgspec.DecodeError:
            raise OutputError(
                f"{record} is damaged, so cmreport cannot tell its own files from yours. "
                "Restore it, or choose an empty folder with -o."
            ) from None

    def _is_inside(self, path: str) -> bool:
        return Path(os.path.realpath(self._root / path)).is_relative_to(os.path.realpath(self._root))

    def _is_ours(self, path: str) -> bool:
        file = self._root / path
        is_plain_file = file.is_file() and not file.is_symlink() and self._is_inside(path)
        return is_plain_file and self._digests.get(path) == _digest(file.read_bytes())

    def _remove(self, path: str) -> None:
        try:
            if not self._is_ours(path):
                return
            (self._root / path).unlink()
        except OSError as error:
            raise OutputError(f"Cannot remove the outdated {self._root / path}: {error.strerror}.") from None
        with suppress(OSError):
            for emptied in Path(path).parents[:-1]:
                (self._root / emptied).rmdir()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(f"Cannot read {error.filename}: {error.strerror}.") from None


def _digest(content: bytes) -> str:
    """Git on Windows changes line ends, which is no edit."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:32]
