"""`cmreport site`."""

from pathlib import Path
from typing import Any

import click

from cmreport.cli.console import tell
from cmreport.cli.flags import CommandWithOptions, given_by
from cmreport.errors import listed


@click.command(cls=CommandWithOptions, only=("lang", "templates", "wording"))
@click.argument("results", nargs=-1, required=True, metavar="RESULTS...")
@click.option(
    "-o", "--output", "folder", metavar="DIR", default="public", help="Where to write. Default: public."
)
@click.option("--title", metavar="TEXT", help="The site's name.")
@click.option("--markdown", is_flag=True, help="Write Markdown pages and SVG files, for another generator.")
def site(results: tuple[str, ...], folder: str, title: str | None, markdown: bool, **flags: Any) -> None:
    """Write a site of many cards, with histories, rankings and search.

    RESULTS are JSON files saved by `cmreport render`, or folders of them. Files in DIR that
    cmreport did not write are never changed.
    """
    from cmreport.api.site import site_of

    built = site_of(results, Path(folder), given_by(flags).settings(), title, markdown)
    if built.unordered:
        tell(
            f"Hint: the versions of {listed(built.unordered)} do not tell which is the latest. "
            "Save each with a numbered --model-version, or with its own --date."
        )
    reused = f", {built.reused} unchanged" if built.reused else ""
    cards, models = "card" + "s" * (built.cards > 1), "model" + "s" * (built.models > 1)
    tell(f"Wrote {built.home} ({built.cards} {cards} of {built.models} {models}{reused})")
