"""Send the summary, or show what would be sent."""

from __future__ import annotations

from email.headerregistry import Address
from typing import TYPE_CHECKING, Literal, NamedTuple

from cmreport.errors import InputError
from cmreport.formats.mail.addresses import Parties
from cmreport.publish.smtp.server import PREFIX, Server, from_environment, is_configured
from cmreport.settings import Settings

if TYPE_CHECKING:
    from email.message import EmailMessage

    from cmreport.api.outputs import Documents


class Delivery(NamedTuple):
    status: Literal["sent", "dry_run", "not_needed"]
    recipients: tuple[str, ...]
    """Who got the message, or in a dry run who would."""
    description: str

    def __str__(self) -> str:
        return self.description


class Plan(NamedTuple):
    """Everything about sending that can be checked before any data is read."""

    sender: Address
    parties: Parties
    server: Server | None
    """A dry run needs none."""

    @classmethod
    def of(cls, settings: Settings, *, may_have_gates: bool) -> Plan:
        parties = Parties.of(settings)
        if parties.sender is None:
            raise InputError("Say who the message is from, with --from ADDRESS.")
        if not parties.recipients:
            raise InputError("Say who gets the message, with --to ADDRESS.")
        if settings.only_on_failure and not may_have_gates:
            raise InputError(
                "--only-on-failure would never send, as there are no gates. Add --require or --max-drop."
            )
        server = None if settings.dry_run and not is_configured() else from_environment()
        return cls(parties.sender, parties, server)


def send(documents: Documents) -> Delivery:
    from cmreport.formats.mail.message import as_sent
    from cmreport.publish.smtp.delivery import deliver

    settings, results = documents.settings, documents.results
    plan = Plan.of(settings, may_have_gates=bool(results.gates))
    if settings.only_on_failure and results.passed:
        return Delivery("not_needed", (), "Nothing was sent, as no gate failed.")
    recipients, content = plan.parties.recipients, as_sent(documents.message, plan.sender)
    if settings.dry_run or plan.server is None:
        return Delivery("dry_run", recipients, _preview(plan, documents.message, len(content)))
    deliver(plan.server, plan.sender.addr_spec, recipients, content)
    return Delivery("sent", recipients, f"Sent to {_named_openly(plan.parties)}")


def _named_openly(parties: Parties) -> str:
    """A log may have many readers, so hidden copies are only counted."""
    shown = parties._replace(bcc=()).recipients
    hidden = len(parties.recipients) - len(shown)
    return ", ".join([*shown, *([f"{hidden} hidden recipient{'s' * (hidden > 1)}"] if hidden else [])])


def _preview(plan: Plan, message: EmailMessage, size: int) -> str:
    parties, server = plan.parties, plan.server
    lists = {"To": parties.to, "Cc": parties.cc, "Bcc": parties.bcc, "Reply-To": parties.reply_to}
    facts = {
        "Server": f"{server}, security {server.security}" if server else f"none yet; set {PREFIX}HOST",
        "From": str(plan.sender),
        **{name: ", ".join(map(str, addresses)) for name, addresses in lists.items()},
        "Subject": message["Subject"],
        "Attached": ", ".join(part.get_filename("") for part in message.iter_attachments()),
        "Size": f"{size / 1000:,.0f} kB",
    }
    body = message.get_body(("plain",))
    assert body
    lines = [f"{name + ':':<10}{value}" for name, value in facts.items() if value]
    text = [f"  | {line}".rstrip() for line in body.get_content().splitlines()]
    return "\n".join(["Dry run: nothing was sent.", *lines, *text])
