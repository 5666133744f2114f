"""`cmreport schema` and `cmreport wording`, which print what comes with the package."""

import json

import click


@click.command()
def schema() -> None:
    """Print the JSON Schema of saved results."""
    from cmreport.core import storage

    click.echo(json.dumps(storage.schema(), indent=2))


@click.command()
@click.argument("lang", default="en")
def wording(lang: str) -> None:
    """Print a language's catalogue, to reword or translate it.

    LANG is en, the default, or he.
    """
    from cmreport.text.catalogue import FOLDER, languages

    click.echo((FOLDER / f"{click.Choice(languages())(lang)}.toml").read_bytes(), nl=False)
