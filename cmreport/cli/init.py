"""`cmreport init`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from cmreport.cli.console import tell
from cmreport.config import FILE_NAME
from cmreport.errors import InputError
from cmreport.publish.files import write_all
from cmreport.settings import Settings


@click.command()
@click.argument("source", required=False, metavar="[INPUT]")
@click.option(
    "-o", "--output", default=FILE_NAME, metavar="FILE", help=f"Where to write. Default: {FILE_NAME}."
)
def init(source: str | None, output: str) -> None:
    """Write a commented cmreport.toml, with the columns of INPUT filled in."""
    from cmreport.formats.templating import environment

    if os.path.lexists(output):
        raise InputError(f"{output} exists already. Edit it, or name another file with -o.")
    columns = _columns(source) if source else []
    with environment() as jinja:
        text = jinja.get_template("starter.toml").render(
            columns=list(map(_toml_string, columns)), roles=_roles(columns)
        )
    write_all({Path(output): f"{text}\n".encode()})
    tell(f"Wrote {output}. Fill in what you know, then run: cmreport render {source or 'INPUT'}")


def _columns(source: str) -> list[str]:
    from cmreport.inputs.read import column_names

    return column_names(source, Settings())


def _roles(columns: Sequence[str]) -> dict[str, str]:
    """Only a role with one candidate is filled in."""
    from cmreport.inputs.roles import candidates

    found = {"actual": candidates("actual", columns), "predicted": candidates("predicted", columns)}
    return {role: _toml_string(names[0]) for role, names in found.items() if len(names) == 1}


def _toml_string(text: str) -> str:
    return (
        '"'
        + "".join(
            char if char.isprintable() and char not in '"\\' else f"\\U{ord(char):08X}" for char in text
        )
        + '"'
    )
