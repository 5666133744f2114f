"""Options as people give them, in `cmreport.toml`, as flags or in Python, made into `Settings`."""

import csv
import os
import tomllib
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from cmreport.errors import InputError, listed, quoted, suggestion
from cmreport.settings import About, Settings, Topic

FILE_NAME = "cmreport.toml"
PATHS = ("baseline", "templates", "wording", "output", "huggingface")
# `from` is the natural word, but not a Python name.
SPELLINGS = {"from": "sender"}
COSTS = {"cost_fn", "cost_fp"}
# A flag from one of these sets overrules the config's choice of any other.
RIVALS = (
    {"baseline", "baseline_column"},
    {"ignore_case", "match_case"},
    {*COSTS, "target_recall", "target_precision"},
)
MISPLACED = " Options go above the first [table]."
LIKELY_LABELS = (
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
)

Options = dict[str, Any]


class Option(NamedTuple):
    name: str
    topic: Topic
    placeholder: str
    help: str
    kind: inspect.Type
    default: Any

    @property
    def key(self) -> str:
        return next((spelling for spelling, name in SPELLINGS.items() if name == self.name), self.name)

    @property
    def flag(self) -> str:
        return "--" + self.key.replace("_", "-")


class Given(NamedTuple):
    """Options by where they came from, which decides what they may change in saved results."""

    flags: Options
    config: Options
    config_was_found: bool = False
    """Nobody named the config file: it lay in the working folder."""

    @classmethod
    def of(
        cls, flags: Mapping[str, object], path: str | os.PathLike[str] | None, *, look: bool = False
    ) -> "Given":
        found = path is None and look and Path(FILE_NAME).is_file()
        path = FILE_NAME if found else path
        return cls(checked(flags), {} if path is None else read_config(path), found)

    def settings(self) -> Settings:
        overruled = {name for rivals in RIVALS if rivals & self.flags.keys() for name in rivals}
        if self.flags.keys() & COSTS:
            overruled -= COSTS
        return Settings(
            **{name: value for name, value in self.config.items() if name not in overruled} | self.flags
        )


@cache
def options() -> dict[str, Option]:
    described = inspect.type_info(Settings)
    assert isinstance(described, inspect.StructType)
    found = {}
    for field in described.fields:
        about = field.type
        assert isinstance(about, inspect.Metadata) and about.extra and about.extra_json_schema
        kind = about.type.types[0] if isinstance(about.type, inspect.UnionType) else about.type
        text = about.extra_json_schema["description"]
        found[field.name] = Option(
            field.name, about.extra["topic"], about.extra["placeholder"], text, kind, field.default
        )
    return found


def checked(given: Mapping[str, object], place: str = "") -> Options:
    """The options under their own names and types. None stands for not given."""
    found = {}
    for key, value in given.items():
        name = SPELLINGS.get(key, key.replace("-", "_"))
        if name not in options():
            raise InputError(f"{place}There is no option {quoted(key)}.{_nearest(name)}")
        if value is not None:
            found[name] = _checked_value(options()[name], value, place, key)
    return found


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
    found = checked(table, f"{path}: ")
    for name in found.keys() & PATHS:
        value = found[name]
        found[name] = (
            str(path.parent / value) if isinstance(value, str) else tuple(str(path.parent / x) for x in value)
        )
    return found


def _nearest(name: str) -> str:
    if name in About.__struct_fields__:
        return " It belongs under [about]."
    return suggestion(name, (option.key for option in options().values()))


def _checked_value(option: Option, value: object, place: str, key: str) -> Any:
    if option.name == "about" and isinstance(value, Mapping):
        _check_about(value, place)
        if place:
            _check_no_options_in(value.get("details"), "about.details", place)
    if option.name == "class_names" and place:
        _check_no_options_in(value, "class_names", place, spared=LIKELY_LABELS)
    try:
        meant = _as_meant(option, value)
        settings = msgspec.convert(
            {option.name: meant if option.name in PATHS else _decoded(meant)}, Settings
        )
    except UnicodeError:
        raise InputError(f"{place}{key if place else option.flag} is not valid text in UTF-8.") from None
    except msgspec.ValidationError as error:
        problem = str(error).removesuffix(f" - at `$.{option.name}`").replace(" | null", "").replace("`", "")
        if isinstance(option.kind, inspect.LiteralType):
            problem = f"Choose from {listed(option.kind.values)}"
        raise InputError(
            f"{place}{key if place else option.flag} cannot be {quoted(value)}. {problem}."
        ) from None
    return getattr(settings, option.name)


def _check_about(table: Mapping[str, object], place: str) -> None:
    for key in table:
        if key not in About.__struct_fields__:
            hint = MISPLACED if key in options() else suggestion(key, About.__struct_fields__)
            raise InputError(f"{place}[about] has no key {quoted(key)}.{hint}")


def _check_no_options_in(table: object, name: str, place: str, *, spared: Collection[str] = ()) -> None:
    """A line added at the end of the file falls into its last table, where a gate would be lost."""
    for key in table if isinstance(table, Mapping) else ():
        if str(key).replace("-", "_") in options().keys() - spared:
            hint = " To show it as a detail, give it a capital letter." if name == "about.details" else ""
            raise InputError(f"{place}{quoted(key)} stands under [{name}].{MISPLACED}{hint}")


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
    if (
        isinstance(option.kind, inspect.FloatType)
        and hasattr(value, "__float__")
        and not isinstance(value, bool)
    ):
        return float(value)
    if (
        isinstance(option.kind, inspect.IntType)
        and hasattr(value, "__index__")
        and not isinstance(value, bool)
    ):
        return int(value)
    return (
        _as_text(value)
        if isinstance(option.kind, inspect.StrType | inspect.DictType | inspect.StructType)
        else value
    )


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
