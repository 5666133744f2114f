"""One conversation with a mail server.

smtplib's `sendmail` cannot say whether a connection broke before or after the message went out,
which decides whether another try is safe. So the steps are taken here one by one.
"""

import os
import re
import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Literal, NamedTuple

from cmreport.publish.smtp.server import PREFIX, Server
from cmreport.text.spans import visible

LONGEST_REPLY = 300
# Servers scan a message before they answer, and giving up then leaves its fate unknown.
PATIENCE_AFTER_MESSAGE = 6
GO_ON_WITH_LOGIN, LOGGED_IN, GO_ON_WITH_MESSAGE, CLOSING, TOO_LARGE = 334, 235, 354, 421, 552
LOGIN_NEEDED = 530

Reply = tuple[int, bytes]


class Failure(NamedTuple):
    kind: Literal["temporary", "permanent", "unknown"]
    """When it is unknown, the message may have been delivered."""
    reason: str
    is_of_address: bool = False


class _Stop(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def attempt(server: Server, sender: str, recipients: Sequence[str], message: bytes) -> dict[str, Failure]:
    """Why it failed, for each recipient that the server did not take the message for."""
    refused: dict[str, Failure] = {}
    try:
        # The sender's domain stands in for this machine's name.
        with _connected(server, sender.rpartition("@")[2]) as smtp:
            if server.user:
                _log_in(smtp, server)
            size = [f"SIZE={len(message)}"] if smtp.has_extn("size") else []
            _expect(server, "the message", smtp.mail(sender, size))
            for recipient in recipients:
                reply = smtp.rcpt(recipient)
                if reply[0] // 100 != 2:
                    refused[recipient] = _refusal(server, "the address", reply)._replace(is_of_address=True)
                if reply[0] == CLOSING:
                    raise _Stop(_refusal(server, "the message", reply))
            if len(refused) < len(recipients):
                _hand_over(smtp, server, message)
    except _Stop as stop:
        return {recipient: refused.get(recipient, stop.failure) for recipient in recipients}
    except OSError as error:
        return {recipient: refused.get(recipient, _broken(server, error)) for recipient in recipients}
    return refused


@contextmanager
def _connected(server: Server, own_name: str) -> Iterator[smtplib.SMTP]:
    # Without this context, smtplib accepts any certificate.
    context = ssl.create_default_context()
    smtp = (
        smtplib.SMTP_SSL(server.host, server.port, own_name, timeout=server.timeout, context=context)
        if server.security == "tls"
        else smtplib.SMTP(server.host, server.port, own_name, timeout=server.timeout)
    )
    with closing(smtp):
        _expect(server, "the connection", smtp.ehlo())
        if server.security == "starttls":
            if not smtp.has_extn("starttls"):
                reason = (
                    "The server does not offer STARTTLS, so the message would travel unencrypted. "
                    f"Check {PREFIX}PORT; for a relay that you trust, set {PREFIX}SECURITY=none."
                )
                raise _Stop(Failure("permanent", reason))
            smtp.starttls(context=context)
            _expect(server, "the connection", smtp.ehlo())
        yield smtp
        # The message's fate is settled, whatever becomes of the goodbye.
        with suppress(OSError):
            smtp.quit()


def _log_in(smtp: smtplib.SMTP, server: Server) -> None:
    """smtplib's own `login` takes only ASCII, and tries a wrong password once for each method."""
    offered = smtp.esmtp_features.get("auth", "").upper().split()
    secret = "TOKEN" if server.token else "PASSWORD"
    logins = _logins(server)
    method = next((method for method in logins if method in offered), None)
    if method is None:
        reason = (
            f"The server offers no login by {secret.lower()} ({' or '.join(logins)}). Check {PREFIX}PORT."
        )
        raise _Stop(Failure("permanent", reason))
    code, text = smtp.docmd("AUTH", method)
    # A server that rejects a token explains first, and waits for an empty line.
    for answer in (*logins[method], ""):
        if code == GO_ON_WITH_LOGIN:
            code, text = smtp.docmd(answer)
    if code != LOGGED_IN:
        # Only the codes: the words may repeat part of what was sent.
        status = re.match(rb"[45]\.\d{1,3}\.\d{1,3}\b", text)
        failure = _refusal(server, "the login", (code, status[0] if status else b""))
        raise _Stop(failure._replace(reason=f"{failure.reason} Check {PREFIX}USER and {PREFIX}{secret}."))


def _logins(server: Server) -> dict[str, list[str]]:
    """The lines to send, for each method that suits the secret."""
    user, password = server.user, server.password
    methods = (
        {"XOAUTH2": [f"user={user}\1auth=Bearer {server.token}\1\1"]}
        if server.token
        else {"PLAIN": [f"\0{user}\0{password}"], "LOGIN": [user, password]}
    )
    return {name: [b64encode(os.fsencode(x)).decode() for x in lines] for name, lines in methods.items()}


def _hand_over(smtp: smtplib.SMTP, server: Server, message: bytes) -> None:
    reply = smtp.docmd("DATA")
    if reply[0] != GO_ON_WITH_MESSAGE:
        raise _Stop(_refusal(server, "the message", reply))
    assert smtp.sock
    smtp.sock.settimeout(server.timeout * PATIENCE_AFTER_MESSAGE)
    unconfirmed = Failure(
        "unknown",
        "The message went out, but the server did not confirm it. It may have been delivered, "
        "so it was not sent again. Check before you resend it.",
    )
    try:
        smtp.send(re.sub(rb"(?m)^\.", b"..", message) + b".\r\n")
        reply = smtp.getreply()
    except OSError:
        raise _Stop(unconfirmed) from None
    if reply[0] // 100 not in (2, 4, 5):
        raise _Stop(unconfirmed)
    _expect(server, "the message", reply)
    smtp.sock.settimeout(server.timeout)


def _expect(server: Server, subject: str, reply: Reply) -> None:
    if reply[0] // 100 != 2:
        raise _Stop(_refusal(server, subject, reply))


def _refusal(server: Server, subject: str, reply: Reply) -> Failure:
    code, text = reply[0], reply[1].decode(errors="replace")
    if code < 0:
        return Failure(
            "permanent", f"The answer is not a mail server's. Check {PREFIX}HOST and {PREFIX}PORT."
        )
    if server.user:
        for secret in (*(lines[-1] for lines in _logins(server).values()), server.password or server.token):
            text = text.replace(secret, "***")
    said = visible(" ".join(f"{code} {text}".split()))[:LONGEST_REPLY].rstrip(".")
    advice = ""
    if code == TOO_LARGE and subject == "the message":
        advice = " If it is too large or its attachment is blocked, use --no-attachment and --link."
    elif code == LOGIN_NEEDED and not server.user:
        advice = f" Check {PREFIX}SECURITY, and set {PREFIX}USER with a password or token."
    return Failure(
        "temporary" if code // 100 == 4 else "permanent", f"The server refused {subject}: {said}.{advice}"
    )


def _broken(server: Server, error: OSError) -> Failure:
    """For an error before the message went out."""
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        return _refusal(server, "the connection", (error.smtp_code, os.fsencode(said)))
    if isinstance(error, ssl.SSLCertVerificationError):
        reason = (
            f"The server's certificate is not trusted: {error.verify_message.rstrip('.')}. If your "
            "organisation has its own certificate authority, set SSL_CERT_FILE to its PEM file."
        )
        return Failure("permanent", reason)
    check = f"Check {PREFIX}HOST, {PREFIX}PORT and {PREFIX}SECURITY."
    if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError):
        return Failure("permanent", f"TLS could not be set up ({error.reason}). {check}")
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return Failure("temporary", f"The server did not answer in {server.timeout:g} seconds. {check}")
    return Failure("temporary", f"The connection failed: {error.strerror or 'the server closed it'}. {check}")
