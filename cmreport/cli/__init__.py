"""The `cmreport` command."""

from cmreport.cli.main import main

__all__ = ["main"]
