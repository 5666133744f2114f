"""Who a message is from and for, from the addresses as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from email.headerregistry import Address, HeaderRegistry
from typing import Any, NamedTuple

import idna

from cmreport.errors import InputError, quoted
from cmreport.settings import Settings
from cmreport.text.spans import visible

LONGEST_ADDRESS, LONGEST_NAME = 254, 200
# One entry of a list. Outlook parts its lists with semicolons.
_ENTRY = re.compile(r'(?:"(?:\\.|[^"\\])*"|\([^()]*\)|[^,;])+')
_LOCAL_PART = re.compile(r"[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*", re.ASCII)
_EXAMPLE = "Write ana@example.org, or Ana Lee <ana@example.org>; a name with a comma needs double quotes."


class Parties(NamedTuple):
    sender: Address | None
    to: tuple[Address, ...]
    cc: tuple[Address, ...]
    bcc: tuple[Address, ...]
    reply_to: tuple[Address, ...]

    @classmethod
    def of(cls, settings: Settings) -> "Parties":
        senders = _addresses("--from", [] if settings.sender is None else [settings.sender])
        if len(senders) > 1:
            raise InputError(f"--from takes one address, and {quoted(settings.sender)} holds {len(senders)}.")
        return cls(
            senders[0] if senders else None,
            _addresses("--to", settings.to),
            _addresses("--cc", settings.cc),
            _addresses("--bcc", settings.bcc),
            _addresses("--reply-to", settings.reply_to),
        )

    @property
    def recipients(self) -> tuple[str, ...]:
        """Each mailbox once, however often it is named."""
        return tuple(address.addr_spec for address in _distinct((*self.to, *self.cc, *self.bcc)))


def _addresses(flag: str, lists: Iterable[str]) -> tuple[Address, ...]:
    found = []
    for text in lists:
        entries = [entry.strip() for entry in _ENTRY.findall(text) if entry.strip()]
        if not entries:
            raise InputError(f"{flag} is empty. Give an address, or leave it out.")
        found += [_address(flag, entry) for entry in entries]
    return _distinct(found)


def _distinct(addresses: Iterable[Address]) -> tuple[Address, ...]:
    first: dict[str, Address] = {}
    for address in addresses:
        first.setdefault(address.addr_spec.lower(), address)
    return tuple(first.values())


def _address(flag: str, entry: str) -> Address:
    def refusal(advice: str) -> InputError:
        return InputError(f"{flag}: {quoted(entry)} is not an e-mail address. {advice}")

    if len(entry) > LONGEST_ADDRESS + LONGEST_NAME:
        raise refusal("It is too long.")
    # Direction marks come along when a name is copied from right-to-left text.
    text = re.sub("[\u200e\u200f\u202a-\u202e\u2066-\u2069]", "", unicodedata.normalize("NFC", entry))
    if visible(text) != text:
        raise refusal("It holds a line break or another invisible character.")
    parsed = _parsed(text)
    if parsed is None:
        raise refusal(_EXAMPLE)
    if not _LOCAL_PART.fullmatch(parsed.username):
        raise refusal("The part before the @ must be in ASCII, without spaces or quotes.")
    try:
        domain = idna.encode(parsed.domain, uts46=True).decode()
    except idna.IDNAError:
        raise refusal(f"{quoted(parsed.domain)} is not a domain name.") from None
    address = Address(visible(parsed.display_name), parsed.username, domain)
    if len(address.addr_spec) > LONGEST_ADDRESS or len(address.display_name) > LONGEST_NAME:
        raise refusal("It is too long.")
    return address


def _parsed(text: str) -> Address | None:
    try:
        header: Any = HeaderRegistry()("to", text)
    except Exception:  # On malformed text the parser raises errors of many kinds.
        return None
    if len(header.addresses) != 1:
        return None
    address: Address = header.addresses[0]
    # The parser repairs what it cannot read, and a repaired address may be someone else's.
    spec = f"{address.username}@{address.domain}"
    as_typed = text == spec or re.fullmatch(
        rf'("(\\.|[^"\\])*"\s*|[^<>@:"]*|{re.escape(spec)}\s*)<\s*{re.escape(spec)}\s*>', text
    )
    return address if as_typed and address.username and address.domain else None
