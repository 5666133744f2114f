"""Shared by the tests of the readers."""

from cmreport.inputs.read import read
from cmreport.settings import Settings


def cells(reading):
    """{(actual, predicted): rows}"""
    labels, found = reading.counts.labels, reading.counts.cells
    triples = zip(found.actual, found.predicted, found.tally.rows, strict=True)
    return {(labels[actual], labels[predicted]): int(rows) for actual, predicted, rows in triples}


def counted(source, **options):
    return cells(read(source, Settings(**options)))
