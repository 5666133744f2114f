"""The small matrix beside each metric, which highlights the cells that it uses."""

from typing import Literal

from cmreport.card.blocks import Sketch, SketchCell
from cmreport.card.narrator import Narrator
from cmreport.card.outcomes import ERRORS, Outcome, outcome_grid, outcome_of
from cmreport.core.metrics import METRICS
from cmreport.text.spans import Text

Uses = tuple[tuple[Outcome, ...], tuple[Outcome, ...]]

# The cells that a metric counts, and the others that it compares them with.
CELLS_USED: dict[str, Uses] = {
    "recall": (("tp",), ("fn",)),
    "precision": (("tp",), ("fp",)),
    "f1": (("tp",), ("fn", "fp")),
    "specificity": (("tn",), ("fp",)),
    "npv": (("tn",), ("fn",)),
    "fpr": (("fp",), ("tn",)),
    "fnr": (("fn",), ("tp",)),
    "selection_rate": (("tp", "fp"), ("fn", "tn")),
}
WHOLE_MATRIX: Uses = (("tp", "tn"), ERRORS)
LARGEST_SCHEME = 3


def sketch(narrator: Narrator, key: str) -> Sketch | None:
    if METRICS[key].scope == "scores":
        return None
    per_class = (
        "recall" if key == "balanced_accuracy" else key.removesuffix("_macro").removesuffix("_weighted")
    )
    if per_class != key:
        return _scheme(narrator, CELLS_USED[per_class])
    if narrator.positive and (key in CELLS_USED or len(narrator.evaluation.labels) <= 2):
        uses, cells = CELLS_USED.get(key, WHOLE_MATRIX), narrator.positive.outcomes
        rows = tuple(
            tuple(
                SketchCell(
                    _role(outcome, uses),
                    narrator.numbers.amount(getattr(cells, outcome)),
                    narrator.say(f"outcome.{outcome}.short"),
                    outcome in ERRORS,
                )
                for outcome in row
            )
            for row in outcome_grid(narrator.evaluation)
        )
        return Sketch(rows, narrator.say("explain.sketch.outcomes"))
    return _scheme(narrator, None)


def _scheme(narrator: Narrator, uses: Uses | None) -> Sketch:
    """Cells without numbers: those of one class in an average, or with no `uses`, all of them."""

    def cell(row: int, column: int) -> SketchCell:
        if uses is None:
            role = _role("tp" if row == column else "fn", WHOLE_MATRIX)
        else:
            role = _role(outcome_of(row == 0, column == 0), uses)
        return SketchCell(role, Text(), Text(), row != column)

    places = range(max(2, min(len(narrator.evaluation.labels), LARGEST_SCHEME)))
    caption = narrator.say("explain.sketch.whole" if uses is None else "explain.sketch.each_class")
    return Sketch(tuple(tuple(cell(row, column) for column in places) for row in places), caption)


def _role(outcome: Outcome, uses: Uses) -> Literal["counted", "compared", "unused"]:
    counted, compared = uses
    return "counted" if outcome in counted else "compared" if outcome in compared else "unused"
