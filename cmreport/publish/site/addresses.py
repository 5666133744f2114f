"""Folder names that any file system and any address can hold, whatever a model is called."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from hashlib import sha256

from cmreport.card.collection.entries import Linker
from cmreport.formats.slugs import slug

HOME = "."
RANKINGS = "rankings"
LONGEST = 48
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def model_folders(names: Iterable[str]) -> dict[str, str]:
    return _distinct(names, lambda name: slug(name, LONGEST))


def version_folders(versions: Iterable[str]) -> dict[str, str]:
    """The "v" keeps each apart from the files of the model's history."""

    def folder(version: str) -> str:
        return "v" + re.sub(r"^v(?=\d)", "", slug(version, LONGEST, keep_dots=True)) if version else "card"

    return _distinct(versions, folder)


def page_path(folder: str, suffix: str) -> str:
    """Links name the file, so that they work from disk too."""
    return posixpath.normpath(f"{folder}/index{suffix}")


def linker(origin: str, suffix: str) -> Linker:
    return lambda folder: posixpath.relpath(f"/{page_path(folder, suffix)}", f"/{origin}")


def _distinct(texts: Iterable[str], readable: Callable[[str], str]) -> dict[str, str]:
    """All that would share a name get a digest, so that no address passes from one model to another."""
    names = {text: readable(text) for text in texts}
    uses = Counter(names.values())
    return {
        text: name
        if name and uses[name] == 1 and not _RESERVED_ON_WINDOWS.fullmatch(name)
        else f"{name or 'model'}_{sha256(text.encode()).hexdigest()[:12]}"
        for text, name in names.items()
    }
