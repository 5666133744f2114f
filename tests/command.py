"""The command, run inside the test's own process."""

from click.testing import CliRunner

from cmreport.cli.commands import cmreport


def run(*arguments):
    return CliRunner().invoke(cmreport, list(map(str, arguments)), catch_exceptions=False)
