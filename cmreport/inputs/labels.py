"""From the distinct values of the label columns to classes: their names, order and positive class."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from cmreport.core.counts import Codes
from cmreport.core.results import Notice
from cmreport.errors import InputError, listed, quoted, suggestion
from cmreport.inputs.spelling import common_names, identity, natural_order, spelling
from cmreport.settings import Settings

MAX_CLASSES = 50_000
MISSING_LIKE = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "none", "null"})
_NEGATIVE_AND_POSITIVE = (("0", "1"), ("-1", "1"), ("no", "yes"), ("negative", "positive"))


class ResolvedLabels(Struct, frozen=True):
    labels: tuple[str, ...]
    """May hold classes that no value has: those of `--labels`, or the other half of a 0/1 pair."""
    codes: Codes
    """For each raw value, its index in `labels`; -1 when it is missing."""
    notices: tuple[Notice, ...] = ()


def resolve_labels(
    raw: Sequence[object], settings: Settings, declared_order: Sequence[object] = ()
) -> ResolvedLabels:
    """Classes from raw values, which may repeat. `declared_order` is an ordered categorical's."""
    spellings = [spelling(value) for value in raw]
    name_of = common_names(filter(None, spellings), settings)
    found = sorted(set(name_of.values()), key=natural_order)
    if len(found) > MAX_CLASSES:
        raise InputError(
            f"There are more than {MAX_CLASSES:,} classes, which is the limit. "
            "If a column of ids was taken for labels, name the right ones with --actual and --predicted."
        )
    labels = _as_listed(found, settings) if settings.labels else _as_declared(found, declared_order, settings)
    if len(labels) == 1:
        labels = _with_other_half(labels[0])
    code_of = {label: code for code, label in enumerate(labels)}
    codes = np.array([-1 if name is None else code_of[name_of[name]] for name in spellings], np.intp)
    suspect = tuple(label for label in found if label.casefold() in MISSING_LIKE)
    notices = (Notice("missing_like_labels", labels=suspect),) if suspect else ()
    return ResolvedLabels(tuple(labels), codes, notices)


def label_finder(labels: Sequence[str], settings: Settings) -> Callable[[object], str | None]:
    """A look-up of a class by any spelling of its label or of its display name."""

    def key(value: object) -> str:
        return identity(spelling(value) or "", ignore_case=settings.ignore_case)

    by_label = {key(label): label for label in labels}
    by_display = {
        key(name): by_label[key(code)] for code, name in settings.class_names.items() if key(code) in by_label
    }
    known = by_display | by_label
    return lambda value: known.get(key(value))


def positive_class(labels: Sequence[str], settings: Settings) -> str | None:
    """The class that the user named, or that of a conventional pair. Never a guess."""
    if settings.positive is not None:
        label = label_finder(labels, settings)(settings.positive)
        if label is None:
            raise InputError(
                f"--positive {quoted(settings.positive)} is not one of the classes, which are "
                f"{listed(labels)}.{suggestion(settings.positive, labels)}"
            )
        return label
    return conventional_positive(labels)


def conventional_positive(labels: Sequence[str]) -> str | None:
    by_key = {identity(label, ignore_case=True): label for label in labels}
    for pair in _NEGATIVE_AND_POSITIVE:
        if len(labels) == 2 and by_key.keys() == set(pair):
            return by_key[pair[1]]
    return None


def _as_listed(found: list[str], settings: Settings) -> list[str]:
    find = label_finder(found, settings)
    labels = [label for value in settings.labels if (label := find(value) or spelling(value))]
    if len({identity(label, ignore_case=settings.ignore_case) for label in labels}) < len(labels):
        raise InputError(f"--labels names a class twice: {listed(settings.labels)}. List each once.")
    if left_out := sorted(set(found) - set(labels), key=natural_order):
        raise InputError(
            f"The data holds {listed(left_out)}, which --labels does not list. "
            "List every class: --labels sets their order and never leaves rows out."
        )
    return labels


def _as_declared(found: list[str], declared_order: Sequence[object], settings: Settings) -> list[str]:
    if not len(declared_order):
        return found
    first = filter(None, map(label_finder(found, settings), declared_order))
    return list(dict.fromkeys([*first, *found]))


def _with_other_half(label: str) -> list[str]:
    """A batch that is all 0 still comes from a 0/1 problem, whose recall is undefined here."""
    for pair in (*_NEGATIVE_AND_POSITIVE, ("false", "true")):
        if label.casefold() in pair:
            cased = str.upper if label.isupper() else str.capitalize if label.istitle() else str.lower
            return [label if half == label.casefold() else cased(half) for half in pair]
    return [label]
