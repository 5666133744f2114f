"""Real mail servers on loopback, which can be told to refuse, stall or hang up."""

import asyncio
import ssl
import threading
from base64 import b64encode
from collections import defaultdict

import pytest
import trustme
from aiosmtpd.smtp import SMTP, AuthResult

from cmreport.publish.smtp import delivery


class Mailbox:
    """`script[step]` lists what happens the next few times: a reply, "drop" or "stall"."""

    def __init__(self):
        self.script = defaultdict(list)
        self.messages, self.logins, self.greetings = [], [], []
        self.connections = 0
        self.password, self.token = "pässwörd 1", "ya29.token"

    @property
    def delivered_to(self):
        return sorted(recipient for message in self.messages for recipient in message.rcpt_tos)

    async def _scripted(self, step, server):
        action = self.script[step].pop(0) if self.script[step] else None
        if action == "drop":
            server.transport.abort()
        if action in ("drop", "stall"):
            await asyncio.Event().wait()
        return action

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        self.greetings.append(hostname)
        reply = await self._scripted("EHLO", server)
        return [reply] if reply else responses

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return await self._scripted("MAIL", server) or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if reply := await self._scripted(address, server):
            return reply
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if reply := await self._scripted("before storing", server):
            return reply
        envelope.encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.messages.append(envelope)
        return await self._scripted("after storing", server) or "250 OK"

    async def handle_QUIT(self, server, session, envelope):
        return await self._scripted("QUIT", server) or "221 Bye"

    def authenticate(self, server, session, envelope, method, given):
        self.logins.append((method, given.login.decode()))
        if given.password.decode() == self.password:
            return AuthResult(success=True)
        return AuthResult(
            success=False, handled=False, message=f"535 5.7.8 Not {given.password.decode()[:-1]}"
        )

    async def auth_XOAUTH2(self, server, args):
        given = await server.challenge_auth("")
        self.logins.append(("XOAUTH2", given.split(b"\1")[0].decode()))
        if given == f"user=ana\1auth=Bearer {self.token}\1\1".encode():
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False, message=f"535 5.7.8 {b64encode(given).decode()}")


class Conversation(SMTP):
    async def smtp_DATA(self, arg):
        if reply := await self.event_handler._scripted("DATA", self):
            return await self.push(reply)
        return await super().smtp_DATA(arg)


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def start_server(authority, monkeypatch, tmp_path):
    """Starts a server and points the environment at it."""
    loop, listeners = asyncio.new_event_loop(), []
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setattr(delivery, "SECONDS_BEFORE_RETRIES", (0, 0))

    def start(offers="starttls", certificate=None, without=(), **environment):
        mailbox, context = Mailbox(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        (certificate or authority.issue_cert("127.0.0.1")).configure_cert(context)

        def conversation():
            mailbox.connections += 1
            return Conversation(
                mailbox,
                hostname="mail.example.org",
                tls_context=context if offers == "starttls" else None,
                authenticator=mailbox.authenticate,
                auth_require_tls=False,
                auth_exclude_mechanism=without,
                loop=loop,
            )

        listening = loop.create_server(conversation, "127.0.0.1", 0, ssl=context if offers == "tls" else None)
        listeners.append(asyncio.run_coroutine_threadsafe(listening, loop).result())
        port = listeners[-1].sockets[0].getsockname()[1]
        for name, value in ({"host": "127.0.0.1", "port": port} | environment).items():
            monkeypatch.setenv(f"CMREPORT_SMTP_{name.upper()}", str(value))
        return mailbox

    async def stop():
        for listener in listeners:
            listener.close()
        conversations = asyncio.all_tasks() - {asyncio.current_task()}
        for task in conversations:
            task.cancel()
        await asyncio.gather(*conversations, return_exceptions=True)

    yield start
    asyncio.run_coroutine_threadsafe(stop(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
