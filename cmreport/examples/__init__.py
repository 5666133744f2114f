"""The bundled examples. Each has its options and prose in a config file beside this one."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from cmreport.examples.synthetic import synthetic_csv
from cmreport.publish.files import temporary_folder

if TYPE_CHECKING:
    from cmreport.api.report import Report

__all__ = ["EXAMPLES", "example", "synthetic_csv"]

EXAMPLES = ("fraud", "covid", "iris")
MATRICES = {"covid": [[50, 2], [1, 47]], "iris": [[15, 0, 0], [0, 10, 1], [0, 0, 12]]}


def example(which: str = "fraud", /, **options: Any) -> Report:
    """The report of "fraud" (synthetic), "covid" or "iris"."""
    from cmreport.api.start import from_matrix, from_table

    config = Path(__file__).with_name(f"{which}.toml")
    if which in MATRICES:
        return from_matrix(MATRICES[which], config=config, **options)
    with temporary_folder() as folder:
        rows = folder / "predictions.csv"
        rows.write_bytes(synthetic_csv())
        return from_table(rows, config=config, **options)
