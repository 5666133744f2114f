"""Message catalogues: TOML files of whole sentences. A user's own is checked when it is loaded."""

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
FORMS = ("by", "weighted", "none", "zero", "one", "two", "few", "many", "other")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")

Message = str | Mapping[str, Any]
"""A sentence, or a table of its forms. A table of forms always has `other`."""


def languages() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def bundled(language: str) -> dict[str, Message]:
    return _read(FOLDER / f"{language}.toml")


def messages(language: str, own_file: str | None = None) -> Mapping[str, Message]:
    """English, overlaid with the language, overlaid with the user's own file."""
    if language not in languages() and own_file is None:
        raise InputError(
            f"There is no wording for the language {quoted(language)}. Choose from {listed(languages())}, "
            "or give a catalogue of your own with --wording FILE."
        )
    translated = bundled(language) if language in languages() else {}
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
    except OSError as error:
        raise InputError(f"--wording: cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise InputError(f"--wording: {path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"--wording: {path} is not valid TOML: {error}.") from None
    english = bundled("en")
    for key, message in own.items():
        if key not in english:
            raise InputError(f"{path}: {_unknown(key, english)}")
        if fault := next(_faults(message, placeholders(english[key])), None):
            raise InputError(f"{path}: {key} {fault}")
    return own


def _unknown(key: str, english: Mapping[str, Message]) -> str:
    owner = next((known for known in english if key.startswith(known + ".")), None)
    if owner:
        return f"{owner} needs a form named 'other'. A message is replaced whole, with all of its forms."
    return f"there is no message {quoted(key)}.{suggestion(key, english)}"


def _faults(message: object, known: set[str]) -> Iterator[str]:
    offered = f"It can use {listed(sorted(known))}." if known else "It has no placeholders."
    if isinstance(message, str):
        for name in sorted(placeholders(message) - known):
            yield f"has no placeholder {quoted(name)}. {offered}"
        if set("{}") & set(PLACEHOLDER.sub("", message)):
            yield f"has a brace that is not part of a placeholder such as {{name}}. {offered}"
        if message.count("**") % 2:
            yield "opens bold text with ** and does not close it."
        if _CONTROL.search(message):
            yield "holds a line break or a control character. To wrap a long line, end it with a backslash."
    elif not isinstance(message, dict):
        yield "must be a sentence in quotes, or a table of its forms."
    else:
        yield from _faults_of_forms(message, known, offered)


def _faults_of_forms(table: Mapping[str, object], known: set[str], offered: str) -> Iterator[str]:
    for name in sorted(table.keys() - FORMS):
        yield f"has no form {quoted(name)}. Choose from {listed(FORMS)}."
    if "other" not in table:
        yield "needs a form named 'other' in each of its tables."
    if "by" not in table and table.keys() - {"weighted", "other"}:
        yield f"needs 'by', the placeholder whose number chooses the form. {offered}"
    for name, form in table.items():
        if name != "by":
            yield from _faults(form, known)
        elif not isinstance(form, str) or form not in known:
            yield f"cannot choose its form by {quoted(form)}. {offered}"
