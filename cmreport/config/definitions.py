"""Each option's name, type and help, as read from `Settings`."""

from functools import cache
from typing import Any, NamedTuple

from msgspec import inspect

from cmreport.settings import Settings, Topic

PATHS = ("baseline", "templates", "wording", "output", "huggingface")
# `from` is the natural word, but not a Python name.
SPELLINGS = {"from": "sender"}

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
