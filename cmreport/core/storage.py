"""The results JSON: writing it, reading it back, and its schema."""

from __future__ import annotations

from typing import Any

import msgspec

from cmreport.core.consistency import first_fault
from cmreport.core.results import FORMAT_VERSION, Evaluation
from cmreport.errors import InputError

ONE_ITEM_A_LINE = frozenset({"metrics", "classes", "matrix", "slices", "comparison", "gates", "scores"})


class _Versioned(msgspec.Struct):
    format_version: int


def _lines(items: list[bytes], brackets: bytes, indent: bytes) -> bytes:
    inside = b",".join(b"\n  " + indent + item for item in items)
    return brackets[:1] + inside + b"\n" + indent + brackets[1:]


def _members(data: bytes, indent: bytes = b"") -> bytes:
    members = [
        msgspec.json.encode(key) + b": " + (_part(value) if not indent and key in ONE_ITEM_A_LINE else value)
        for key, raw in msgspec.json.decode(data, type=dict[str, msgspec.Raw]).items()
        for value in [bytes(raw)]
    ]
    return _lines(members, b"{}", indent)


def _part(data: bytes) -> bytes:
    if data.startswith(b'{"'):
        return _members(data, b"  ")
    if data.startswith(b"[{"):
        return _lines(
            [bytes(item) for item in msgspec.json.decode(data, type=list[msgspec.Raw])], b"[]", b"  "
        )
    return data


def encode(evaluation: Evaluation) -> bytes:
    """JSON with a line for each metric, class and group: easy to diff, and small at any size."""
    return _members(msgspec.json.encode(evaluation)) + b"\n"


def decode(data: bytes) -> Evaluation:
    """Saved results, checked so that whatever draws them can trust them."""
    try:
        text = data.decode("utf-8-sig")
        version = msgspec.json.decode(text, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise InputError(
                f"These results have format_version {version}, and this cmreport reads up to "
                f"{FORMAT_VERSION}. Upgrade cmreport, or make the results again with this version."
            )
        evaluation = msgspec.json.decode(text, type=Evaluation)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise _damaged(repr(str(error)[:200])[1:-1]) from error
    if fault := first_fault(evaluation):
        raise _damaged(fault)
    return evaluation


def _damaged(fault: str) -> InputError:
    return InputError(f"These are not whole cmreport results: {fault}. Make them again from the predictions.")


def schema() -> dict[str, Any]:
    """The JSON Schema of the results."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Evaluation)}
