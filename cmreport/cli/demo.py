"""`cmreport demo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cmreport.cli.console import tell
from cmreport.cli.flags import CommandWithOptions, given_by
from cmreport.cli.render import write_report
from cmreport.config import Given
from cmreport.examples import EXAMPLES, example, synthetic_csv
from cmreport.publish.files import write_all

if TYPE_CHECKING:
    from cmreport.api.report import Report

NOT_FOR_EXAMPLES = ("columns", "reading", "groups", "comparison", "mail", "config")


@click.command(cls=CommandWithOptions, without=NOT_FOR_EXAMPLES)
@click.argument("which", type=click.Choice(EXAMPLES), default=EXAMPLES[0])
@click.option("--data", metavar="FILE.csv", help="Write the synthetic predictions to try other commands on.")
def demo(which: str, data: str | None, **flags: Any) -> None:
    """Write a card from a bundled example.

    fraud, the default, is synthetic and shows scores, groups, a baseline and gates.
    covid and iris are two small confusion matrices.
    """
    given = given_by(flags, look=False)
    if data:
        path, rows = Path(data), synthetic_csv()
        if path.is_file() and path.read_bytes() != rows:
            raise click.UsageError(f"{data} exists, and the demo would overwrite it. Choose another name.")
        write_all({path: rows})
        tell(f"Wrote {data}")
        if not given.flags.keys() & {"output", "huggingface"}:
            return

    def evaluated(given: Given) -> Report:
        return example(which, **given.flags)

    write_report(evaluated, given)
