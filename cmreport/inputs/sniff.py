"""Telling saved results from data, without loading an engine."""

import os
import re
from pathlib import Path

import msgspec

_MAX_REORDERED_BYTES = 64 << 20


class _Versioned(msgspec.Struct):
    format_version: msgspec.Raw


def is_results(path: str | os.PathLike[str]) -> bool:
    """Whether a file is a JSON object with a top-level `format_version`. A pipe is left unread."""
    file = Path(path)
    try:
        if not file.is_file():
            return False
        with file.open("rb") as stream:
            start = stream.read(4096).removeprefix(b"\xef\xbb\xbf")
            if re.match(rb'\s*\{\s*"format_version"\s*:', start):
                return True
            # A formatter may have sorted the keys.
            if not start.lstrip().startswith(b"{") or re.search(rb"\}\s*\n\{", start):
                return False
            msgspec.json.decode(start + stream.read(_MAX_REORDERED_BYTES), type=_Versioned)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return False
    return True
