"""Shared by the tests of the readers."""

from tests.inputs.counting import engines


def cells(reading):
    """{(actual, predicted): rows}"""
    return engines.cells(reading.counts)


def counted(source, **options):
    return cells(engines.reading(source, **options))
