"""The config file."""

import os
import tomllib
from collections.abc import Collection, Mapping
from decimal import Decimal, InvalidOperation
from pathlib import Path

from cmreport.config.definitions import PATHS, Options, options
from cmreport.config.values import MISPLACED, checked
from cmreport.errors import InputError, quoted

FILE_NAME = "cmreport.toml"
# Options that may as well be the label of a class.
LIKELY_LABELS = {
    "positive",
    "missing",
    "baseline",
    "name",
    "date",
    "id",
    "link",
    "to",
    "by",
    "count",
    "weight",
}


def read_config(path: str | os.PathLike[str]) -> Options:
    """The options in a file. Its paths are relative to the file."""
    path = Path(path)
    try:
        # Decimals keep a version typed as 1.10 from becoming 1.1.
        table = tomllib.loads(path.read_text("utf-8-sig"), parse_float=Decimal)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}. Put text in double quotes.") from None
    except InvalidOperation:
        raise InputError(f"{path} holds a number whose exponent is too large.") from None
    place, about = f"{path}: ", table.get("about")
    _check_no_options_in(about.get("details") if isinstance(about, Mapping) else None, "about.details", place)
    for key in table.keys() & {"class_names", "class-names"}:
        _check_no_options_in(table[key], "class_names", place, spared=LIKELY_LABELS)
    found = checked(table, place)
    for name in found.keys() & PATHS:
        value = found[name]
        found[name] = (
            str(path.parent / value) if isinstance(value, str) else tuple(str(path.parent / x) for x in value)
        )
    return found


def _check_no_options_in(table: object, name: str, place: str, *, spared: Collection[str] = ()) -> None:
    """A line added at the end of the file falls into its last table, where a gate would be lost."""
    for key in table if isinstance(table, Mapping) else ():
        if str(key).replace("-", "_") in options().keys() - spared:
            hint = " To show it as a detail, give it a capital letter." if name == "about.details" else ""
            raise InputError(f"{place}{quoted(key)} stands under [{name}].{MISPLACED}{hint}")
