"""Explained, standalone model cards for classifiers."""

from importlib import import_module
from typing import TYPE_CHECKING

from cmreport.errors import CmreportError, InputError, OutputError
from cmreport.version import __version__

if TYPE_CHECKING:
    from cmreport.api.report import Report
    from cmreport.api.start import build_site, evaluate, from_matrix, from_table, load

__all__ = [
    "CmreportError",
    "InputError",
    "OutputError",
    "Report",
    "__version__",
    "build_site",
    "evaluate",
    "from_matrix",
    "from_table",
    "load",
]


def __getattr__(name: str) -> object:
    """The API loads on first use, so that `import cmreport` and `--help` stay quick."""
    if name not in __all__:
        raise AttributeError(f"module 'cmreport' has no attribute {name!r}")
    return getattr(import_module("cmreport.api.start"), name)


def __dir__() -> list[str]:
    return __all__
