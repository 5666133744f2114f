"""When two values, as files and frames hold them, are the same name; and how names sort."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from cmreport.errors import InputError, listed
from cmreport.settings import Settings

_INVISIBLE = r"\s\ufeff\u200b\u200e\u200f"
_EDGES = re.compile(rf"^[{_INVISIBLE}]+|(?<![{_INVISIBLE}])[{_INVISIBLE}]++$")
# 1.0 as pandas writes it and 1.000e+00 as NumPy does; never 01, 1.10 or 1e3, which may be codes.
_WHOLE = re.compile(r"-?(0|[1-9][0-9]*)\.0+|-?[0-9]\.[0-9]{6,}e[+-][01][0-9]|\+1(\.0+)?")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
_DIGITS = re.compile(r"([0-9]{1,100})")
_TRUTH = {"true": "1", "false": "0"}


def spelling(value: object) -> str | None:
    """A value as tidy text; None when it is missing."""
    if isinstance(value, float | np.floating):
        return None if value != value else str(int(value)) if value.is_integer() else str(value)
    if value is None:
        return None
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    text = text.strip() if text.isascii() else _EDGES.sub("", unicodedata.normalize("NFC", text))
    if _WHOLE.fullmatch(text) and (number := Decimal(text)) == number.to_integral_value():
        return f"{number.to_integral_value():f}" if number else "0"
    return text or None


def identity(name: str, *, ignore_case: bool = False) -> str:
    """Equal for spellings of one name."""
    folded = name.casefold()
    return _TRUTH.get(folded, folded if ignore_case else name)


def natural_order(name: str) -> tuple[object, ...]:
    """A sort key: numbers by value, then text with 2 before 10."""
    if _NUMBER.fullmatch(name):
        return 0, Decimal(name), name
    parts = _DIGITS.split(name.casefold())
    return 1, [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def common_names(spellings: Iterable[str], settings: Settings, what: str = "Labels") -> dict[str, str]:
    """The one name that each spelling goes by."""
    if settings.ignore_case and settings.match_case:
        raise InputError("--ignore-case and --match-case contradict each other. Give only one.")
    same: dict[str, list[str]] = {}
    for name in sorted(set(spellings)):
        same.setdefault(identity(name, ignore_case=not settings.match_case), []).append(name)
    names = {}
    only_truth = same.keys() <= {"0", "1"}
    has_digits = any(key in same.get(key, ()) for key in "01")
    for key, variants in same.items():
        name = variants[-1]
        if key in ("0", "1"):
            name = key if has_digits else name.capitalize() if only_truth else name
        elif len(variants) > 1 and not settings.ignore_case:
            raise InputError(
                f"{what} {listed(variants)} differ only by case. "
                "Use --ignore-case if they are the same, or --match-case if they are not."
            )
        names.update(dict.fromkeys(variants, name))
    return names
