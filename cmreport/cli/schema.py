"""`cmreport schema`."""

import json

import click


@click.command()
def schema() -> None:
    """Print the JSON Schema of saved results."""
    from cmreport.core import storage

    click.echo(json.dumps(storage.schema(), indent=2))
