"""Message catalogues: TOML files of whole sentences, checked when they are loaded."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from cmreport.errors import InputError, listed, quoted, suggestion

FOLDER = Path(__file__).parent / "catalogues"
PLACEHOLDER = re.compile(r"\{(\w+)\}")
FORMS = {"by", "weighted", "none", "zero", "one", "two", "few", "many", "other"}

Message = str | Mapping[str, Any]
"""A sentence, or a table of its forms. A table of forms always has `other`."""


def languages() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def bundled(lang: str) -> dict[str, Message]:
    return _read(FOLDER / f"{lang}.toml")


def messages(lang: str, own_file: str | None = None) -> Mapping[str, Message]:
    """English, overlaid with the language, overlaid with the user's own file."""
    if lang not in languages() and own_file is None:
        raise InputError(
            f"There is no wording for the language {quoted(lang)}. Choose from {listed(languages())}, "
            "or give a catalogue of your own with --wording FILE."
        )
    translated = bundled(lang) if lang in languages() else {}
    own = _read_own(Path(own_file)) if own_file else {}
    return {**bundled("en"), **translated, **own}


def placeholders(message: Message) -> set[str]:
    if isinstance(message, str):
        return set(PLACEHOLDER.findall(message))
    return set().union(*({form} if name == "by" else placeholders(form) for name, form in message.items()))


def _read(path: Path) -> dict[str, Message]:
    return dict(_flattened(tomllib.loads(path.read_text("utf-8-sig"))))


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Message]]:
    for name, value in table.items():
        if isinstance(value, dict) and "other" not in value:
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _read_own(path: Path) -> dict[str, Message]:
    try:
        own = _read(path)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the wording in {path}: {error}") from None
    english = bundled("en")
    for key, message in own.items():
        if key not in english:
            raise InputError(f"{path}: there is no message {quoted(key)}.{suggestion(key, english)}")
        if not _is_message(message):
            raise InputError(f"{path}: {key} must be a sentence, or a table of {listed(sorted(FORMS))}.")
        known = placeholders(english[key])
        if unknown := placeholders(message) - known:
            offered = f"It can use {listed(sorted(known))}." if known else "It has no placeholders."
            raise InputError(f"{path}: {key} has no placeholder {quoted(min(unknown))}. {offered}")
    return own


def _is_message(value: object) -> bool:
    if not isinstance(value, dict):
        return isinstance(value, str)
    is_table_of_forms = "other" in value and value.keys() <= FORMS and isinstance(value.get("by", ""), str)
    return is_table_of_forms and all(map(_is_message, value.values()))
