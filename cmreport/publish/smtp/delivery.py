"""Deliver a message to each recipient at most once, and say exactly who did not get it."""

import time
from collections.abc import Mapping, Sequence

from cmreport.errors import OutputError
from cmreport.publish.smtp.conversation import Failure, attempt
from cmreport.publish.smtp.server import Server

SECONDS_BEFORE_RETRIES = (1, 4)


class DeliveryError(OutputError):
    """The server did not take the message for every recipient."""

    def __init__(self, text: str, accepted: Sequence[str] = (), failed: Sequence[str] = ()) -> None:
        super().__init__(text)
        self.accepted = tuple(accepted)
        self.failed = tuple(failed)


def deliver(server: Server, sender: str, recipients: Sequence[str], message: bytes) -> None:
    failures = attempt(server, sender, recipients, message)
    for pause in SECONDS_BEFORE_RETRIES:
        waiting = [recipient for recipient, failure in failures.items() if failure.kind == "temporary"]
        if not waiting:
            break
        time.sleep(pause)
        settled = {recipient: failure for recipient, failure in failures.items() if recipient not in waiting}
        failures = settled | attempt(server, sender, waiting, message)
    if failures:
        accepted = [recipient for recipient in recipients if recipient not in failures]
        raise DeliveryError(_account(server, failures, len(accepted)), accepted, list(failures))


def _account(server: Server, failures: Mapping[str, Failure], accepted: int) -> str:
    by_failure: dict[Failure, list[str]] = {}
    for recipient, failure in failures.items():
        by_failure.setdefault(failure, []).append(recipient)
    lines = [
        f"{server} took the message for {accepted} of {accepted + len(failures)} recipients, but not for:"
        if accepted
        else f"Sending through {server} failed."
    ]
    for failure, recipients in by_failure.items():
        tries = f" Tried {len(SECONDS_BEFORE_RETRIES) + 1} times." if failure.kind == "temporary" else ""
        # When one cause stopped everything, the log has no need of the hidden recipients' names.
        is_for_all = not accepted and len(by_failure) == 1 and not failure.is_of_address
        whom = "" if is_for_all else f"{', '.join(recipients)}: "
        lines.append(f"  {whom}{failure.reason}{tries}")
    return "\n".join(lines)
