"""Who a message is from and for, from the addresses as people type them.

The `email` package repairs an address that it cannot read, and the repaired one may be someone
else's. Here such an address is refused.
"""

import re
import unicodedata
from collections.abc import Iterable
from email.headerregistry import Address
from typing import NamedTuple

import idna

from cmreport.errors import InputError, quoted
from cmreport.settings import Settings
from cmreport.text.spans import visible

LONGEST_ADDRESS, LONGEST_NAME = 254, 200
_QUOTED = r'"(?:\\.|[^"\\])*"'
# One entry of a list. Outlook parts its lists with semicolons.
_ENTRY = re.compile(rf"(?:{_QUOTED}|[^,;\n])+")
_NAMED = re.compile(rf"(?P<name>{_QUOTED}\s*|[^<>]*)<(?P<mailbox>[^<>]*)>")
# These come along when a name is copied from right-to-left text.
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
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
    text = _DIRECTION_MARKS.sub("", unicodedata.normalize("NFC", entry)).strip()
    if visible(text) != text:
        raise refusal("It holds a line break or another invisible character.")
    named = _NAMED.fullmatch(text)
    name, mailbox = (named["name"].strip(), named["mailbox"].strip()) if named else ("", text)
    user, _, domain = mailbox.rpartition("@")
    is_quoted = re.fullmatch(_QUOTED, name)
    # In `a@x <b@y>` either could be meant.
    if not user or not domain or ("@" in name and not is_quoted and name != mailbox):
        raise refusal(_EXAMPLE)
    if not _LOCAL_PART.fullmatch(user) or "=?" in user:
        raise refusal(_EXAMPLE if user.isascii() else "The part before the @ must be in ASCII.")
    try:
        ascii_domain = ".".join(idna.alabel(x).decode() for x in idna.uts46_remap(domain).split("."))
    except idna.IDNAError:
        raise refusal(f"{quoted(domain)} is not a domain name.") from None
    address = Address(re.sub(r"\\(.)", r"\1", name[1:-1]) if is_quoted else name, user, ascii_domain)
    if len(address.addr_spec) > LONGEST_ADDRESS or len(name) > LONGEST_NAME:
        raise refusal("It is too long.")
    return address
