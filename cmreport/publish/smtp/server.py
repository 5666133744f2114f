"""The mail server, as the environment describes it. No message here repeats a value: it may be a secret."""

import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field

from cmreport.errors import InputError

PREFIX = "CMREPORT_SMTP_"
USUAL_PORTS = {"starttls": 587, "tls": 465, "none": 25}
DEFAULT_TIMEOUT, LONGEST_TIMEOUT = 20, 3600


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: str
    timeout: float
    user: str = field(repr=False)
    password: str = field(repr=False)
    token: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.host} (port {self.port})"


def is_configured() -> bool:
    return bool(_setting("HOST"))


def from_environment() -> Server:
    if not is_configured():
        raise InputError(
            f"No mail server is set. Set {PREFIX}HOST to its name. To see the message without "
            "sending it, use --dry-run, or `cmreport render -o summary.eml`."
        )
    security = _setting("SECURITY").lower() or "starttls"
    if security not in USUAL_PORTS:
        raise InputError(f"{PREFIX}SECURITY must be starttls (the default), tls or none.")
    port = _port(USUAL_PORTS[security])
    if port == USUAL_PORTS["tls"] and not _setting("SECURITY"):
        raise InputError(f"Port {port} is for connections that start in TLS. Set {PREFIX}SECURITY=tls.")
    # Spaces may belong to a password. The line break that a file leaves after it does not.
    password = os.environ.get(f"{PREFIX}PASSWORD", "").rstrip("\r\n")
    server = Server(_host(), port, security, _timeout(), _setting("USER"), password, _setting("TOKEN"))
    _check_login(server)
    return server


def _setting(name: str) -> str:
    return os.environ.get(PREFIX + name, "").strip()


def _host() -> str:
    host = _setting("HOST")
    with suppress(ValueError):
        return str(ipaddress.ip_address(host.removeprefix("[").removesuffix("]")))
    if not re.fullmatch(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?", host, re.ASCII):
        raise InputError(
            f"{PREFIX}HOST must be only a name or an IP address, such as smtp.example.org. "
            f"The port goes in {PREFIX}PORT."
        )
    return host


def _port(usual: int) -> int:
    with suppress(ValueError):
        if 0 < (port := int(_setting("PORT") or usual)) < 2**16:
            return port
    raise InputError(f"{PREFIX}PORT must be a number from 1 to 65535.")


def _timeout() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(_setting("TIMEOUT") or DEFAULT_TIMEOUT)) <= LONGEST_TIMEOUT:
            return seconds
    raise InputError(f"{PREFIX}TIMEOUT must be a number of seconds, above 0 and at most {LONGEST_TIMEOUT}.")


def _check_login(server: Server) -> None:
    has_secret = bool(server.password or server.token)
    if server.security == "none" and (has_secret or server.user):
        raise InputError(
            f"{PREFIX}SECURITY is none, so the login would travel unencrypted. Use starttls or tls, "
            f"or unset {PREFIX}USER and its password or token."
        )
    if server.password and server.token:
        raise InputError(f"Both {PREFIX}PASSWORD and {PREFIX}TOKEN are set. Unset one.")
    if has_secret and not server.user:
        raise InputError(f"A password or token is set, but not whose it is. Set {PREFIX}USER.")
    if server.user and not has_secret:
        raise InputError(f"{PREFIX}USER is set, so set {PREFIX}PASSWORD or {PREFIX}TOKEN too.")
