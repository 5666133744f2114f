"""Options checked, and brought to their own names and types."""

import csv
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, SupportsFloat, SupportsIndex

import msgspec
from msgspec import inspect

from cmreport.config.definitions import PATHS, SPELLINGS, Option, Options, options
from cmreport.errors import InputError, listed, quoted, suggestion
from cmreport.settings import About, Settings

MISPLACED = " Options go above the first [table]."
FROM_SCIKIT_LEARN = {
    "pos_label": "positive",
    "target_names": "class_names",
    "sample_weight": "weights",
    "y_score": "scores",
    "y_proba": "scores",
}


def checked(given: Mapping[str, object], place: str = "") -> Options:
    """The options under their own names and types. None stands for not given."""
    found = {}
    for key, value in given.items():
        name = _name_of(key)
        if name not in options():
            raise InputError(f"{place}There is no option {quoted(key)}.{_nearest(name)}")
        if value is not None:
            found[name] = _checked_value(options()[name], value, place, key)
    return found


def _name_of(key: str) -> str:
    return SPELLINGS.get(key, key.replace("-", "_"))


def _nearest(name: str) -> str:
    if name in About.__struct_fields__:
        return " It belongs under [about]."
    if name in FROM_SCIKIT_LEARN:
        return f" Did you mean {quoted(FROM_SCIKIT_LEARN[name])}?"
    return suggestion(name, (option.key for option in options().values()))


def _checked_value(option: Option, value: object, place: str, key: str) -> Any:
    if option.name == "about" and isinstance(value, Mapping):
        _check_about(value, place)
    subject = place + key if place else option.flag
    try:
        shown = quoted(value)
        meant = _as_meant(option, value)
        settings = msgspec.convert(
            {option.name: meant if option.name in PATHS else _decoded(meant)}, Settings
        )
    except UnicodeError:
        raise InputError(f"{subject} is not valid text in UTF-8.") from None
    except msgspec.ValidationError as error:
        problem = str(error).removesuffix(f" - at `$.{option.name}`").replace(" | null", "").replace("`", "")
        if isinstance(option.kind, inspect.LiteralType):
            problem = f"Choose from {listed(option.kind.values)}"
        problem = problem if problem.isprintable() else quoted(problem, 200)
        raise InputError(f"{subject} cannot be {shown}. {problem}.") from None
    except (ValueError, OverflowError, RecursionError, csv.Error):
        raise InputError(f"{subject} is too large, or nested too deeply.") from None
    return getattr(settings, option.name)


def _check_about(table: Mapping[str, object], place: str) -> None:
    for key in table:
        if key not in About.__struct_fields__:
            hint = MISPLACED if _name_of(key) in options() else suggestion(key, About.__struct_fields__)
            raise InputError(f"{place}[about] has no key {quoted(key)}.{hint}")


def _as_meant(option: Option, value: Any) -> object:
    """Accept the natural ways to give a value: a number as a label, one item for a list, and so on."""
    if isinstance(option.kind, inspect.VarTupleType):
        if option.name == "labels" and isinstance(value, str):
            return next(csv.reader([value.replace("\n", " ").replace("\r", " ")], skipinitialspace=True))
        if isinstance(value, Mapping):
            return [f"{metric}={margin}" for metric, margin in value.items()]
        return (
            [_as_text(x) for x in value]
            if isinstance(value, Iterable) and not isinstance(value, str)
            else [_as_text(value)]
        )
    if option.name == "class_names" and isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        value = dict(value.items() if hasattr(value, "items") else enumerate(value))
    if isinstance(option.kind, inspect.StrType | inspect.DictType | inspect.StructType):
        return _as_text(value)
    if isinstance(value, bool):
        return value
    if isinstance(option.kind, inspect.FloatType) and isinstance(value, SupportsFloat):
        return float(value)
    if isinstance(option.kind, inspect.IntType) and isinstance(value, SupportsIndex):
        return int(value)
    return value


def _as_text(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(key): _as_text(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_text(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()[:10]
    if isinstance(value, msgspec.Struct):
        return value
    return str(value)


def _decoded(value: object) -> object:
    """In an ASCII locale, Python hands over a flag's other characters as escaped bytes."""
    if isinstance(value, dict):
        return {_decoded(key): _decoded(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_decoded, value))
    return value.encode(errors="surrogateescape").decode() if isinstance(value, str) else value
