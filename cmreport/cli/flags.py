"""Command-line flags, made from the options' one definition."""

from collections.abc import Collection, Mapping
from itertools import groupby
from typing import Any

import click
from msgspec import inspect

from cmreport.config import FILE_NAME, Given, Option, options
from cmreport.settings import Topic

TOPIC_TITLES: dict[Topic, str] = {
    "columns": "Columns (usual names are found without these)",
    "reading": "Reading",
    "use": "What matters in this use",
    "groups": "Groups",
    "comparison": "Comparison",
    "gates": "Gates",
    "card": "The card",
    "output": "Output",
    "mail": "E-mail",
}


class CommandWithOptions(click.Command):
    """A command that takes every option but those in `without`, or `only` some, and lists them by topic."""

    def __init__(
        self, *args: Any, without: Collection[str] = (), only: Collection[str] = (), **keywords: Any
    ) -> None:
        super().__init__(*args, **keywords)
        if "config" not in without:
            self.params.append(
                click.Option(
                    ["--config"], metavar="FILE", help=f"Read options from this file, not {FILE_NAME}."
                )
            )
        for option in (options()[name] for name in only or options()):
            is_table = isinstance(option.kind, inspect.DictType | inspect.StructType)
            if not (is_table or option.name in without or option.topic in without):
                self.params.append(_flag(option))

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        def title(flag: click.Parameter) -> str:
            option = options().get(flag.name or "")
            return TOPIC_TITLES[option.topic] if option else "Options"

        flags = [flag for flag in self.get_params(context) if isinstance(flag, click.Option)]
        for heading, alike in groupby(sorted(flags, key=lambda flag: flag.name in options()), title):
            with formatter.section(heading):
                formatter.write_dl(
                    [row for flag in alike if (row := flag.get_help_record(context))], col_max=24
                )


def given_by(flags: Mapping[str, Any], *, look: bool = True) -> Given:
    """What the flags and the config file say. Flags that were not typed say nothing."""
    typed = {
        name: value
        for name, value in flags.items()
        if name != "config" and value != () and value is not False
    }
    return Given.of(typed, flags.get("config"), look=look)


def _flag(option: Option) -> click.Option:
    names = [option.flag, option.name, *(["-o"] if option.name == "output" else [])]
    kind = option.kind
    if isinstance(kind, inspect.BoolType):
        return click.Option(names, is_flag=True, help=option.help)
    if isinstance(kind, inspect.LiteralType):
        return click.Option(names, type=click.Choice(kind.values), help=option.help)
    repeats = isinstance(kind, inspect.VarTupleType) and option.name != "labels"
    converter = (
        float if isinstance(kind, inspect.FloatType) else int if isinstance(kind, inspect.IntType) else str
    )
    text = option.help + (f" Default: {option.default}." if option.default else "")
    text += " Repeatable." if repeats and "repeat" not in text else ""
    return click.Option(names, type=converter, multiple=repeats, metavar=option.placeholder, help=text)
