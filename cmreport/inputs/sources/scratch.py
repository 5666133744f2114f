"""Private temporary files, all under one folder that is removed when the process ends."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

_serial = count()


@cache
def _root(process: int) -> Path:
    root = Path(tempfile.mkdtemp(prefix="cmreport-"))
    atexit.register(_remove, root, process)
    return root


def _remove(root: Path, process: int) -> None:
    if os.getpid() == process:  # a forked child inherits the handler
        shutil.rmtree(root, ignore_errors=True)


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

    def path(self) -> Path:
        return self.adopt(new_path())

    def close(self) -> None:
        while self._paths:
            self._paths.pop().unlink(missing_ok=True)
