"""Which side of a matrix is which, and the class that each of its lines stands for."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from cmreport.errors import InputError
from cmreport.inputs.matrices.crosstab import Crosstab, Side
from cmreport.inputs.roles import name_key, role_of
from cmreport.inputs.spelling import identity, spelling
from cmreport.settings import Axis

OTHER: dict[Axis, Axis] = {"actual": "predicted", "predicted": "actual"}
_WORDS = (
    r"(?:y_)?(?:(?P<actual>actual(?:ly)?|true|truth|ground[ _]truth|reference|observed|real|gold)"
    r"|predicted(?: as)?|predictions?|predict|pred|classified(?: as)?)"
    r"(?:[ _](?:class(?:es)?|labels?|values?|condition)(?=[\s:=)]|$))?"
)
_TITLE = re.compile(_WORDS, re.IGNORECASE)
_PREFIX = re.compile(rf"{_WORDS}(?:[\s:=_.]+|(?=\d))(?P<label>[^\s:=_.].*)", re.IGNORECASE | re.DOTALL)
_SUFFIX = re.compile(rf"(?P<label>.*[^\s_(])[\s_(]{{1,3}}{_WORDS}\)?", re.IGNORECASE | re.DOTALL)
_JSON_ROWS = " In nested objects the outer keys count as rows; pandas' to_json puts its columns there."
# Any column of labels could be headed so, whichever side it is.
_NEUTRAL = {"class", "label", "labels", "labelids", "y", "outcome", "output", "outputs"}


def axis_of(title: str) -> Axis | None:
    title = title.strip(" :↓→<>-")
    if match := _TITLE.fullmatch(title):
        return "actual" if match["actual"] else "predicted"
    role = role_of(title)
    return None if role == "score" or name_key(title) in _NEUTRAL else role


def split_label(label: str) -> tuple[Axis | None, str]:
    """`Predicted cat` is the class `cat` on the predicted side."""
    if len(label) < 300 and (match := _PREFIX.fullmatch(label) or _SUFFIX.fullmatch(label)):
        return "actual" if match["actual"] else "predicted", match["label"]
    return None, label


def label_key(label: str) -> str:
    """Equal for labels that could be one class."""
    return identity(spelling(label) or "", ignore_case=True)


def keys_of(labels: Sequence[str] | None) -> set[str]:
    return set(map(label_key, labels or ())) - {""}


def is_numbered(labels: Sequence[str]) -> bool:
    """As pandas and R label a side that was given no names."""
    return any(list(labels) == [str(start + at) for at in range(len(labels))] for start in (0, 1))


def without_axis_words(table: Crosstab) -> Crosstab:
    """Move words such as `Predicted` from the labels to the titles, if that makes the sides agree."""
    rows, columns = _plain(table.rows), _plain(table.columns)
    if not (rows.labels and columns.labels):
        return replace(table, rows=rows, columns=columns)
    options = [(table.rows, table.columns), (rows, table.columns), (table.rows, columns), (rows, columns)]
    rows, columns = max(options, key=lambda sides: len(keys_of(sides[0].labels) & keys_of(sides[1].labels)))
    return replace(table, rows=rows, columns=columns)


def _plain(side: Side) -> Side:
    split = [split_label(label) for label in side.labels or ()]
    marked = [axis for axis, _ in split if axis]
    if len(set(marked)) != 1 or 2 * len(marked) < len(split):
        return side
    return replace(side, labels=[label for _, label in split], titles=(*side.titles, marked[0]))


def axis_on_rows(table: Crosstab, given: Axis | None, default: Axis | None) -> Axis:
    stated = {axis for title in table.rows.titles if (axis := axis_of(title))}
    stated |= {OTHER[axis] for title in table.columns.titles if (axis := axis_of(title))}
    corner = _from_corner(table.corner)
    if "\\" in table.corner:
        stated |= corner
    if given and stated == {OTHER[given]}:
        raise InputError(
            f"The headers of {table.name} put the {OTHER[given]} classes on its rows, but --rows says "
            f"{given}. Leave out --rows, or correct the headers."
        )
    stated |= corner
    axis = given or (stated.pop() if len(stated) == 1 else None if stated else default)
    if axis is None:
        raise InputError(
            f"{table.name} is a confusion matrix, but does not say which way round it is. Add --rows actual "
            "if each row is a true class (as in scikit-learn), or --rows predicted if it is a prediction "
            "(as in R's caret)." + _JSON_ROWS * (".json" in table.name)
        )
    return axis


def _from_corner(corner: str) -> set[Axis]:
    """A corner heads the row labels, or names both sides as in `Actual \\ Predicted`."""
    found: set[Axis] = set()
    for position, part in enumerate(re.split(r"[\\/|]+", corner, maxsplit=1)):
        if axis := axis_of(part):
            names_rows = "↓" in part or (position == 0 and "→" not in part and "->" not in part)
            found.add(axis if names_rows else OTHER[axis])
    return found
