"""Private temporary files, all under one folder that is removed when the process ends."""

import os
import shutil
import tempfile
from functools import cache
from itertools import count
from multiprocessing.util import Finalize
from pathlib import Path

from cmreport.errors import InputError

_serial = count()


@cache
def _root(process: int) -> Path:
    try:
        root = Path(tempfile.mkdtemp(prefix="cmreport-"))
    except OSError as error:
        raise InputError(
            f"Cannot make a temporary folder: {error.strerror}. Set TMPDIR to a folder that can be written."
        ) from None
    # Unlike `atexit`, this also runs when a pool's worker ends, and never for the parent's folder.
    Finalize(None, shutil.rmtree, (root, True), exitpriority=0)
    return root


def new_path() -> Path:
    root = _root(os.getpid())
    root.mkdir(mode=0o700, exist_ok=True)  # a long-lived notebook can outlast the system's clean-up
    return root / str(next(_serial))


class Scratch:
    """The temporary files of one input."""

    def __init__(self) -> None:
        self._paths: list[Path] = []

    def adopt(self, path: Path) -> Path:
        self._paths.append(path)
        return path

    def release(self, path: Path) -> Path:
        self._paths.remove(path)
        return path

    def path(self) -> Path:
        return self.adopt(new_path())

    def close(self) -> None:
        while self._paths:
            self._paths.pop().unlink(missing_ok=True)
