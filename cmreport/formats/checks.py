"""A card's gates, for the formats that show little else."""

from cmreport.card.blocks import Card, Check, Checks
from cmreport.card.sections.gates import WORST_FIRST


def checks_of(card: Card) -> Checks | None:
    blocks = (block for section in card.sections for block in section.blocks)
    return next((block for block in blocks if isinstance(block, Checks)), None)


def worst_first(checks: Checks) -> list[Check]:
    return sorted(checks.items, key=lambda check: WORST_FIRST.index(check.status))


def unpassed(checks: Checks) -> tuple[Check, ...]:
    return tuple(check for check in worst_first(checks) if check.status != "pass")
