"""Which columns hold a score for each class, going by their names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from cmreport.inputs.counting.rows import BASELINE
from cmreport.inputs.roles import name_key
from cmreport.inputs.spelling import identity, spelling
from cmreport.settings import Settings

_PROBABILITY = re.compile(r"prob(?!lem|e|ation)")
_SCORE = re.compile(_PROBABILITY.pattern + r"|logit|score|confidence|decision")
_MAYBE_SCORE = re.compile(r"(y?pred(s|ict|icted|ictions?)?)?(p|pr|x|class|conf)?")
_TRUTH = {"1": "true", "0": "false"}
_LONGEST_NAME = 2_000
_CLOSERS = ")]\"'"


class Family(Struct, frozen=True):
    """Columns whose names differ only in the class, such as `prob_cat` and `prob_dog`."""

    prefix: str
    suffix: str
    classes: dict[str, str]
    """By column, in the table's order."""

    @property
    def is_bare(self) -> bool:
        return not (self.prefix or self.suffix)

    @property
    def says_probability(self) -> bool:
        return bool(_PROBABILITY.search(name_key(self.prefix + self.suffix)))

    @property
    def says_score(self) -> bool:
        """The names leave no doubt. Bare `cat` and `dog`, or `x0` and `x1`, could be features."""
        return bool(_SCORE.search(name_key(self.prefix + self.suffix)))

    @property
    def is_plausible(self) -> bool:
        return self.says_score or bool(_MAYBE_SCORE.fullmatch(name_key(self.prefix + self.suffix)))

    def extended(self, columns: Sequence[str]) -> "Family":
        """With the like-named columns of classes that no row has."""
        classes = {}
        for column in columns:
            name = column.removeprefix(BASELINE)
            if name.startswith(self.prefix) and name.endswith(self.suffix):
                own = spelling(name.removeprefix(self.prefix).removesuffix(self.suffix))
                if label := self.classes.get(column, own):
                    classes[column] = label
        return Family(self.prefix, self.suffix, classes)


def families(columns: Sequence[str], labels: Sequence[str], settings: Settings) -> list[Family]:
    label_of = _spellings(labels, settings)
    found: dict[tuple[str, str], dict[str, str]] = {}
    for column in columns:
        for prefix, name, suffix in _splits(column.removeprefix(BASELINE)):
            if label := label_of.get(name) or label_of.get(name.casefold()):
                found.setdefault((prefix, suffix), {})[column] = label
    return [
        Family(*ends, classes) for ends, classes in found.items() if len({*classes.values()}) == len(classes)
    ]


def look_like_scores(columns: Sequence[str]) -> tuple[str, ...]:
    """Columns such as `prob_a` and `prob_b`, whatever the classes are."""
    starts = {column: re.match(r"\W*([^\W_]+)[\W_]+\w", column.removeprefix(BASELINE)) for column in columns}
    words = {column: start[1].casefold() for column, start in starts.items() if start}
    times = Counter(words.values())
    return tuple(
        column
        for column, word in words.items()
        if times[word] > 1 and re.fullmatch(r"prob(s|a|ability)?|pred(ict|iction)?|logit", word)
    )


def _splits(name: str) -> Iterator[tuple[str, str, str]]:
    if len(name) > _LONGEST_NAME:
        return
    for end in {len(name), len(name.rstrip(_CLOSERS))}:
        yield from ((name[:start], name[start:end], name[end:]) for start in range(end))
    yield from (("", name[:end], name[end:]) for end in range(1, len(name)) if not name[end].isalnum())


def _spellings(labels: Sequence[str], settings: Settings) -> dict[str, str]:
    """The ways in which a column's name may write each label, less those that two labels share."""
    displayed = {identity(spelling(code) or ""): name for code, name in settings.class_names.items()}
    loose: dict[str, set[str]] = {}
    for label in labels:
        names = {label.casefold(), displayed.get(identity(label), label).casefold()}
        names |= {_TRUTH.get(label, label), f"{label}.0"}
        names |= {digit for digit, word in _TRUTH.items() if word == label.casefold()}
        names |= {re.sub(r"\W", mark, name) for name in names for mark in ("_", ".", "")}
        for name in names:
            loose.setdefault(name, set()).add(label)
    return {name: min(owners) for name, owners in loose.items() if len(owners) == 1} | {x: x for x in labels}
