"""The confusion matrix, whole or in part, and the commonest confusions in words."""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cmreport.card.blocks import Block, Bullets, Cell, Facts, Figure, Heading, Paragraph, Section, Table
from cmreport.card.grids import classes_involved, grid_figure, tint
from cmreport.card.narrator import Narrator
from cmreport.card.outcomes import outcome_of
from cmreport.card.plots import MOST_CLASSES_WITH_DETAIL, GridCell
from cmreport.core.results import ClassResult, Matrix
from cmreport.text.spans import Text, joined

MOST_CLASSES_WHOLE, MOST_CLASSES_IN_PART = 25, 14
MOST_CLASSES_WHOLE_IN_BRIEF, MOST_CLASSES_IN_PART_IN_BRIEF = 10, 6
CONFUSIONS_IN_WORDS, CONFUSIONS_IN_TABLE = 3, 10
# Without a floor, one slip in a thousand would get the darkest pink.
LEAST_SHARE_FOR_DARKEST_ERROR = 0.15


class Entry(NamedTuple):
    actual: int
    predicted: int
    amount: float


def confusion_matrix(narrator: Narrator) -> Section:
    evaluation, say = narrator.evaluation, narrator.say
    errors = (
        entry for entry in _entries(evaluation.matrix) if entry.actual != entry.predicted and entry.amount
    )
    confusions = heapq.nlargest(2 * MOST_CLASSES_IN_PART, errors, key=lambda entry: entry.amount)
    classes = len(evaluation.labels)
    whole = classes <= (MOST_CLASSES_WHOLE_IN_BRIEF if narrator.brief else MOST_CLASSES_WHOLE)
    shown = range(classes) if whole else _most_confused(narrator, confusions)
    blocks: list[Block] = [_figure(narrator, shown)]
    if not whole:
        key = "matrix.most_confused" if confusions else "matrix.first_few"
        blocks.append(
            Paragraph(say(key, shown=len(shown), classes=classes, left_out=classes - len(shown)), "note")
        )
    if narrator.positive and classes <= 2:
        blocks += [] if narrator.brief else [_outcomes(narrator, narrator.positive)]
    elif not confusions:
        blocks.append(Paragraph(say("matrix.no_confusions")))
    elif whole or narrator.brief:
        sentences = tuple(_in_words(narrator, entry) for entry in confusions[:CONFUSIONS_IN_WORDS])
        blocks += [Heading(say("matrix.confusions", count=len(sentences))), Bullets(sentences)]
    else:
        blocks += [Paragraph(_in_words(narrator, confusions[0])), _confusions_table(narrator, confusions)]
    return Section("matrix", say("matrix.title"), tuple(blocks))


def _entries(matrix: Matrix) -> Iterator[Entry]:
    return map(Entry, matrix.actual, matrix.predicted, matrix.weight or matrix.rows)


def _most_confused(narrator: Narrator, confusions: Sequence[Entry]) -> Sequence[int]:
    most = MOST_CLASSES_IN_PART_IN_BRIEF if narrator.brief else MOST_CLASSES_IN_PART
    return classes_involved(((entry.actual, entry.predicted) for entry in confusions), most) or range(most)


def _row_total(narrator: Narrator, actual: int) -> float:
    return narrator.evaluation.classes[actual].outcomes.positives


def _figure(narrator: Narrator, shown: Sequence[int]) -> Figure:
    evaluation, say = narrator.evaluation, narrator.say
    place = {code: position for position, code in enumerate(shown)}
    amounts = {
        (entry.actual, entry.predicted): entry.amount
        for entry in _entries(evaluation.matrix)
        if entry.actual in place and entry.predicted in place and entry.amount
    }
    shares = {cell: amount / (_row_total(narrator, cell[0]) or amount) for cell, amount in amounts.items()}
    darkest_error = max(
        [LEAST_SHARE_FOR_DARKEST_ERROR, *(shares[cell] for cell in shares if cell[0] != cell[1])]
    )
    names_outcomes = narrator.positive is not None and len(evaluation.labels) == 2

    def cell(actual: int, predicted: int) -> GridCell:
        amount, share = amounts.get((actual, predicted), 0), shares.get((actual, predicted), 0)
        shade = tint("good", share) if actual == predicted else tint("bad", math.sqrt(share / darkest_error))
        outcome = outcome_of(
            *(evaluation.labels[code] == evaluation.positive for code in (actual, predicted))
        )
        return GridCell(
            place[actual],
            place[predicted],
            narrator.numbers.amount(amount),
            shade if amount else None,
            detail=narrator.share(share, 1) if amount else None,
            tag=say(f"outcome.{outcome}.tag") if names_outcomes else None,
        )

    whole = len(shown) == len(evaluation.labels)
    # A zero is worth printing on the diagonal, and in a small matrix; elsewhere it is clutter.
    cells = [cell(a, p) for a in shown for p in shown if (a, p) in amounts or a == p or len(shown) <= 5]
    shares_note = say("matrix.row_shares") if len(shown) <= MOST_CLASSES_WITH_DETAIL else Text()
    return grid_figure(
        narrator,
        "confusion_matrix",
        joined([say("matrix.how_to_read"), shares_note]),
        [evaluation.labels[code] for code in shown],
        cells,
        title=say("matrix.figure" if whole else "matrix.figure_in_part"),
        empty=narrator.numbers.amount(0),
    )


def _outcomes(narrator: Narrator, positive: ClassResult) -> Facts:
    label = narrator.name(positive.label)
    return Facts(
        tuple(
            (
                narrator.say(f"outcome.{outcome}.name"),
                narrator.say(
                    f"outcome.{outcome}.meaning", count=getattr(positive.outcomes, outcome), label=label
                ),
            )
            for outcome in ("tp", "fn", "fp", "tn")
        )
    )


def _in_words(narrator: Narrator, entry: Entry) -> Text:
    labels, cases = narrator.evaluation.labels, _row_total(narrator, entry.actual)
    return narrator.say(
        "matrix.confusion",
        actual=narrator.name(labels[entry.actual]),
        predicted=narrator.name(labels[entry.predicted]),
        count=entry.amount,
        cases=cases,
        share=narrator.share(entry.amount, cases),
    )


def _confusions_table(narrator: Narrator, confusions: Sequence[Entry]) -> Table:
    labels, say = narrator.evaluation.labels, narrator.say
    rows = tuple(
        (
            Cell(narrator.name(labels[entry.actual])),
            Cell(narrator.name(labels[entry.predicted])),
            narrator.amount_cell(entry.amount),
            Cell(narrator.share(entry.amount, _row_total(narrator, entry.actual))),
        )
        for entry in confusions[:CONFUSIONS_IN_TABLE]
    )
    columns = (say("column.actual"), say("column.taken_for"), say("column.amount"), say("column.row_share"))
    return Table(say("matrix.confusions", count=len(rows)), columns, rows)
