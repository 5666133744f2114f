"""The text of gates, parsed and never evaluated."""

from __future__ import annotations

import math
import re
import sys
from typing import Literal, cast

from msgspec import Struct

from cmreport.core.metrics import METRICS, WITHOUT_DIRECTION, Metric, RankingMetric
from cmreport.errors import InputError, listed, quoted, suggestion

Operator = Literal[">=", ">", "<=", "<"]
Part = Literal["value", "low", "high"]

LONGEST_RULE = 1000
_LIMIT = r"(?P<digits>[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))(?:e(?P<exponent>[-+]?[0-9]{1,3}))?\s*(?P<percent>%)?"
_PART = r"(?a:low|high|value)"  # or İ would pass for i
_REQUIREMENT = re.compile(
    rf"(?P<metric>\w[\w-]*)(?:\.(?P<early_part>{_PART}))?\s*(?:\[(?P<label>.+)\])?(?:\.(?P<part>{_PART}))?"
    rf"\s*(?P<operator>[<>]=?|[≥≤])\s*{_LIMIT}(?:\s+by\s+(?P<column>.+))?",
    re.IGNORECASE | re.DOTALL,
)
_MAX_DROP = re.compile(rf"(?P<metric>\w[\w-]*)\s*=\s*{_LIMIT}", re.IGNORECASE)
_OTHER_NAMES = {
    "auc": "roc_auc",
    "sensitivity": "recall",
    "tpr": "recall",
    "ppv": "precision",
    "tnr": "specificity",
}


class Requirement(Struct, frozen=True):
    text: str
    metric: Metric
    operator: Operator
    limit: float
    part: Part
    label: str | None
    """As written between the brackets; `*` is every class."""
    column: str | None


class MaxDrop(Struct, frozen=True):
    text: str
    metric: Metric
    margin: float


def _match(pattern: re.Pattern[str], flag: str, text: str, examples: str) -> re.Match[str]:
    if len(text) > LONGEST_RULE:
        raise InputError(f"{flag} {quoted(text)} is longer than {LONGEST_RULE:,} characters. Shorten it.")
    if match := pattern.fullmatch(text.strip()):
        return match
    advice = ""
    if re.search(r"[0-9],[0-9]", text):
        advice = " Write decimals with a point, and give each rule its own flag."
    elif pattern is _REQUIREMENT and not re.search("[<>=≥≤]", text):
        advice = " Put the rule in quotes: a shell takes > and < for redirections."
    raise InputError(f"{flag} {quoted(text)} cannot be read. Write it like {examples}.{advice}")


def _metric(match: re.Match[str], where: str) -> Metric:
    name = match["metric"].lower().replace("-", "_")
    if name in METRICS:
        return METRICS[name]
    near = suggestion(_OTHER_NAMES.get(name, name), METRICS)
    raise InputError(
        f"{where} names an unknown metric, {quoted(match['metric'])}."
        + (near or f" The metrics are {listed(list(METRICS), len(METRICS))}.")
    )


def _limit(match: re.Match[str], where: str, lowest: float, highest: float) -> float:
    # Shifting the exponent, unlike dividing by 100, gives exactly the float that 0.97 does.
    limit = float(f"{match['digits']}e{int(match['exponent'] or 0) - 2 * bool(match['percent'])}") + 0.0
    if lowest <= limit <= highest and math.isfinite(limit):
        return limit
    allowed = (
        f"from {lowest:g} to {highest:g}" if math.isfinite(highest) else f"finite and at least {lowest:g}"
    )
    advice = f" For a percentage, write {limit:g}%." if 1 < limit <= 100 and not match["percent"] else ""
    raise InputError(f"{where} has a limit out of range: it must be {allowed}.{advice}")


def parse_requirement(text: str) -> Requirement:
    examples = "'recall>=0.95', 'recall[sick]>=90%', 'f1.low>=0.8' or 'fpr<=0.1 by region'"
    match, where = _match(_REQUIREMENT, "--require", text, examples), f"--require {quoted(text)}"
    metric = _metric(match, where)
    if match["label"] and metric.scope != "class" and not isinstance(metric, RankingMetric):
        raise InputError(
            f"{where} names a class, but {metric.key} is of all classes together. "
            "Remove the brackets, or use a metric such as recall."
        )
    if match["early_part"] and match["part"]:
        raise InputError(f"{where} names a limit of the interval twice. Keep one of them.")
    column = match["column"] and unquoted(match["column"])
    if column == "":
        raise InputError(f"{where} names no column after 'by'. Write it like 'fpr<=0.1 by region'.")
    return Requirement(
        text=text.strip(),
        metric=metric,
        operator=cast(Operator, {"≥": ">=", "≤": "<="}.get(match["operator"], match["operator"])),
        limit=_limit(match, where, metric.lowest, metric.highest),
        # The results omit a default only when it is the very same object.
        part=cast(Part, sys.intern((match["part"] or match["early_part"] or "value").lower())),
        label=match["label"],
        column=column,
    )


def parse_max_drop(text: str) -> MaxDrop:
    match = _match(_MAX_DROP, "--max-drop", text, "accuracy=0.01 or recall=2%")
    where = f"--max-drop {quoted(text)}"
    metric = _metric(match, where)
    if metric.key in WITHOUT_DIRECTION:
        raise InputError(f"{where} cannot be judged: no {metric.key} is worse than another. Use --require.")
    return MaxDrop(text.strip(), metric, _limit(match, where, 0, metric.highest - metric.lowest))


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
