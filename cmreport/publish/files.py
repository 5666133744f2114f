"""Write files whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from cmreport.errors import InputError, OutputError


def check_not_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    existing = [path for path in inputs if os.path.exists(path)]  # noqa: PTH110 - false on any error
    for output in filter(os.path.exists, outputs):
        for source in existing:
            if output.samefile(source) or source.resolve() in output.resolve().parents:
                raise InputError(f"Writing {output} would overwrite an input. Choose another name with -o.")


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Nothing is replaced until every file is safely on disk under a temporary name."""
    drafts: dict[Path, Path] = {}
    new_folders: set[Path] = set()
    path = Path()
    try:
        for path, content in contents.items():
            target = Path(os.path.realpath(path))
            if target.exists() and not target.is_file():
                raise OutputError(f"Cannot write {path}: it is not a regular file.")
            new_folders.update(takewhile(lambda folder: not folder.exists(), target.parents))
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = draft = target.with_name(f".cmreport-{secrets.token_hex(8)}.tmp")
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(content)
        for path, draft in drafts.items():
            draft.replace(path)
        new_folders.clear()
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
        for folder in sorted(new_folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """For work that touches no other file, so that any failure to write is this folder's."""
    try:
        with TemporaryDirectory() as folder:
            yield Path(folder)
    except OSError as error:
        raise OutputError(
            f"Cannot write to a temporary folder: {error.strerror}. Set TMPDIR to one that has room."
        ) from None
