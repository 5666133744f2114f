"""The errors that users see. Each message says what is wrong, where, and what to do."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

FAULT, INTERRUPTED, TERMINATED = 70, 130, 143
"""Exit codes. Python and Click would use 1, which here means that a gate did not pass."""


class CmreportError(Exception):
    """A problem that the user can fix; the command line prints it without a traceback."""

    exit_code = 2


class InputError(CmreportError, ValueError):
    """The data or the options cannot be used as given."""


class OutputError(CmreportError):
    """Writing or sending failed."""

    exit_code = 3


def quoted(value: object, most: int = 60) -> str:
    """A user's value for a message: quoted, shortened, and with control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= most else text[: most - 1] + "…")


def listed(values: Sequence[object], most: int = 12) -> str:
    shown = ", ".join(quoted(value) for value in values[:most])
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, with a leading space; empty if none is near."""
    by_folded = {word.casefold(): word for word in known}
    nearest = get_close_matches(wrong[:200].casefold(), by_folded, n=1)
    return f" Did you mean {quoted(by_folded[nearest[0]])}?" if nearest else ""
