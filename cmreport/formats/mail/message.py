"""The MIME message: headers, a plain and an HTML body, and the full card attached."""

from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from email import policy
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime
from uuid import uuid4

from cmreport.card.blocks import Card
from cmreport.core.results import Evaluation
from cmreport.formats.mail.addresses import Parties
from cmreport.formats.mail.body import html_body, plain_body
from cmreport.formats.mail.text import header_text
from cmreport.formats.slugs import slug
from cmreport.text.shorten import shortened

LONGEST_NAME_IN_SUBJECT, LONGEST_VERSION_IN_SUBJECT, LONGEST_FILE_STEM = 60, 24, 40
# Headers are set ready-made and never refolded. Python's own folding decodes `=?...?=` in a name,
# line breaks included, and can drop the quotes and commas that part one address from the next.
_POLICY = policy.SMTP.clone(cte_type="7bit", refold_source="none")


def compose(summary: Card, results: Evaluation, parties: Parties, full_card: str | None) -> EmailMessage:
    """What a draft and a sent message have in common. It never holds Bcc."""
    message = EmailMessage(_POLICY)
    visible_parties = {
        "From": [parties.sender] if parties.sender else [],
        "To": parties.to,
        "Cc": parties.cc,
        "Reply-To": parties.reply_to,
    }
    for name, addresses in visible_parties.items():
        if addresses:
            message.set_raw(name, _address_list(addresses))
    message.set_raw("Subject", _encoded(_subject(summary, results.model.version), "Subject"))

    file_name = None if full_card is None else _file_name(results)
    link = results.model.link
    message.set_content(plain_body(summary, link, file_name), cte="quoted-printable")
    message.add_alternative(html_body(summary, link, file_name), subtype="html", cte="quoted-printable")
    # Neither quoted-printable nor base64 can hold "=_", so a boundary need not be random.
    message.set_boundary("=_bodies")
    if full_card is not None:
        message.add_attachment(
            full_card.encode(), "text", "html", filename=file_name, params={"charset": "utf-8"}
        )
        message.set_boundary("=_parts")
    message["Content-Language"] = summary.wording.lang
    return message


def as_draft(message: EmailMessage) -> bytes:
    """A file that a mail program opens ready to send."""
    draft = deepcopy(message)
    draft["X-Unsent"] = "1"
    draft["X-Uniform-Type-Identifier"] = "com.apple.mail-draft"
    return draft.as_bytes()


def as_sent(message: EmailMessage, sender: Address) -> bytes:
    """With a date and an identifier that tell nothing of this machine."""
    sent = deepcopy(message)
    if "To" not in sent and "Cc" not in sent:
        sent.set_raw("To", "undisclosed-recipients:;")
    sent["Date"] = format_datetime(datetime.now(UTC))
    sent.set_raw("Message-ID", f"<{uuid4().hex}@{sender.domain}>")
    # Spares the sender out-of-office replies.
    sent["Auto-Submitted"] = "auto-generated"
    return sent.as_bytes()


def _subject(summary: Card, version: str | None) -> str:
    short_name = shortened([str(summary.title)], LONGEST_NAME_IN_SUBJECT)[0]
    model = " ".join([short_name, *shortened([version] if version else [], LONGEST_VERSION_IN_SUBJECT)])
    subject = summary.wording.say("mail.subject", model=model, verdict=summary.headline)
    return header_text(subject, summary.wording.right_to_left)


def _file_name(results: Evaluation) -> str:
    stem = slug(f"{results.model.name or ''} {results.model.version or ''}", LONGEST_FILE_STEM)
    return f"{stem}-model-card.html".lstrip("-")


def _address_list(addresses: Sequence[Address]) -> str:
    return ",\n ".join(
        str(address)
        if _is_plain(address.display_name)
        else f"{_encoded(address.display_name, 'Reply-To')}\n <{address.addr_spec}>"
        for address in addresses
    )


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable() and "=?" not in text


def _encoded(text: str, header_name: str) -> str:
    return Header(text, "ascii" if _is_plain(text) else "utf-8", 76, header_name).encode()
