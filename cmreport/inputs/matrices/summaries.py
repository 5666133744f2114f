"""What people keep in place of a matrix: its four outcomes, or a report of metrics."""

from cmreport.errors import InputError
from cmreport.inputs.matrices.numbers import is_numeric
from cmreport.inputs.roles import name_key
from cmreport.inputs.sources.grid import Grid

_OUTCOMES = {
    spelled: f"{truth[0]}{side[0]}"
    for truth in ("true", "false")
    for side in ("positive", "negative")
    for spelled in (f"{truth[0]}{side[0]}", f"{truth}{side}", f"{truth}{side}s")
}


def from_outcomes(grid: Grid) -> Grid | None:
    """The matrix of a grid that holds just TP, FP, FN and TN, each above or beside its count."""
    rows = [[cell.strip() for cell in cells if cell.strip()] for _, cells in grid.head]
    if [len(row) for row in rows] == [4, 4]:
        rows = [list(pair) for pair in zip(*rows, strict=True)]
    if [len(row) for row in rows] != [2] * 4:
        return None
    count = {_OUTCOMES.get(name_key(name)): number for name, number in rows if is_numeric(number)}
    if count.keys() != {"tp", "fp", "fn", "tn"}:
        return None
    matrix = [["Actual", "0", "1"], ["0", count["tn"], count["fp"]], ["1", count["fn"], count["tp"]]]
    return Grid(grid.name, lambda: enumerate(matrix, 1), unit="row", semicolons=grid.semicolons)


def refuse_metrics(grid: Grid) -> None:
    for _, cells in grid.head[:3]:
        if {"precision", "recall", "f1score", "support"} <= set(map(name_key, cells[:6])):
            raise InputError(
                f"{grid.name} is a report of metrics, from which the counts cannot be recovered. "
                "Give the predictions, or the confusion matrix."
            )
