"""JUnit XML with one test case for each gate, in the subset that Jenkins and GitLab both read."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cmreport.card.blocks import Card, Check
from cmreport.formats.checks import checks_of
from cmreport.formats.templating import environment
from cmreport.text.spans import visible

Outcome = Literal["passed", "failure", "skipped"]


class Case(NamedTuple):
    name: str
    outcome: Outcome
    message: str
    status: str = "pass"


def report(card: Card, name: str | None, *, allow_inconclusive: bool) -> str:
    """Cases are named by the rule and the model's `name` alone, so that their history holds together."""
    cases = list(_cases(card, allow_inconclusive))
    # Jenkins splits a class name at its last dot.
    suite = "cmreport." + visible(name or "model").replace(".", "_")
    with environment() as jinja:
        counts = Counter(case.outcome for case in cases)
        return jinja.get_template("junit.xml").render(suite=suite, cases=cases, counts=counts) + "\n"


def _cases(card: Card, allow_inconclusive: bool) -> Iterator[Case]:
    checks, right_to_left = checks_of(card), card.wording.right_to_left
    if checks is None:
        # Jenkins rejects a report without a case.
        yield Case(str(card.wording.say("junit.no_gates")), "passed", card.headline.plain(right_to_left))
        return
    seen: Counter[str] = Counter()
    for check in checks.items:
        rule = str(check.rule)
        seen[rule] += 1
        # GitLab drops a case whose name it has seen.
        name = rule if seen[rule] == 1 else f"{rule} #{seen[rule]}"
        message = card.wording.say("summary.titled", title=check.status_word, text=check.finding)
        outcome = _outcome(check, allow_inconclusive)
        yield Case(name, outcome, message.plain(right_to_left), check.status)


def _outcome(check: Check, allow_inconclusive: bool) -> Outcome:
    if check.status == "pass":
        return "passed"
    return "skipped" if check.status == "inconclusive" and allow_inconclusive else "failure"
