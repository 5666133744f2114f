import os
import socket
import traceback
from base64 import b64encode

import pytest
import trustme

from cmreport.publish.smtp.delivery import DeliveryError, deliver
from cmreport.publish.smtp.server import from_environment

ANA, BO, CY = "ana@example.org", "bo@example.org", "cy@example.org"
MESSAGE = b"Subject: Hello\r\n\r\nOne\r\n.\r\n..two\r\n"
PASSWORD, TOKEN = "pässwörd 1", "ya29.token"


def send(*recipients):
    deliver(from_environment(), "ci@example.com", recipients or [ANA], MESSAGE)


def failure(*recipients):
    with pytest.raises(DeliveryError) as caught:
        send(*recipients)
    assert caught.value.exit_code == 3
    return caught.value


@pytest.mark.parametrize(
    ("offers", "environment", "encrypted"),
    [("starttls", {}, True), ("tls", {"security": "TLS"}, True), ("nothing", {"security": "none"}, False)],
)
def test_the_message_arrives_unchanged(start_server, offers, environment, encrypted):
    mailbox = start_server(offers, **environment)
    send(ANA, BO)
    [envelope] = mailbox.messages
    assert (envelope.mail_from, envelope.rcpt_tos) == ("ci@example.com", [ANA, BO])
    assert envelope.content == MESSAGE
    assert envelope.encrypted is encrypted
    assert set(mailbox.greetings) == {"example.com"}


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize("fault", ["unknown authority", "another name"])
def test_a_bad_certificate_stops_everything(start_server, authority, security, fault):
    certificate = (
        authority.issue_cert("other.example.org")
        if fault == "another name"
        else trustme.CA().issue_cert("127.0.0.1")
    )
    mailbox = start_server(security, certificate, security=security, user="ana", password=PASSWORD)
    assert "certificate is not trusted" in str(failure())
    assert (mailbox.logins, mailbox.messages, mailbox.connections) == ([], [], 1)


@pytest.mark.parametrize(
    ("security", "said"), [("starttls", "does not offer STARTTLS"), ("tls", "TLS could")]
)
def test_there_is_no_fall_back_to_plain_text(start_server, security, said):
    mailbox = start_server("nothing", security=security, user="ana", password=PASSWORD)
    assert said in str(failure())
    assert (mailbox.logins, mailbox.messages, mailbox.connections) == ([], [], 1)


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize(
    ("secret", "without", "login"),
    [
        ({"password": PASSWORD + "\n"}, [], ("PLAIN", "ana")),
        ({"password": PASSWORD}, ["PLAIN"], ("LOGIN", "ana")),
        ({"token": TOKEN}, [], ("XOAUTH2", "user=ana")),
    ],
)
def test_logins(start_server, security, secret, without, login):
    mailbox = start_server(security, without=without, security=security, user="ana", **secret)
    send()
    assert (mailbox.logins, mailbox.delivered_to) == ([login], [ANA])


@pytest.mark.parametrize("secret", ["password", "token"])
def test_a_wrong_secret_is_tried_once_and_never_shown(start_server, secret):
    mailbox = start_server(user="ana", **{secret: "hunter22"})
    error = failure()
    assert str(error).endswith(
        f"refused the login: 535 5.7.8. Check CMREPORT_SMTP_USER and CMREPORT_SMTP_{secret.upper()}."
    )
    assert "hunter" not in "".join(traceback.format_exception(error)) + repr(from_environment())
    assert (len(mailbox.logins), mailbox.messages) == (1, [])


def test_a_secret_that_the_server_repeats_later_is_hidden(start_server):
    mailbox = start_server(user="ana", password=PASSWORD)
    encoded = b64encode(f"\0ana\0{PASSWORD}".encode()).decode()
    mailbox.script["MAIL"] = [f"550 {PASSWORD} or {encoded}\x1b[2J".encode()]
    assert str(failure()).endswith(r"550 *** or ***\x1b[2J.")


def test_a_server_without_the_right_login_gets_no_secret(start_server):
    mailbox = start_server(without=["XOAUTH2"], user="ana", token=TOKEN)
    assert "no login by token" in str(failure())
    assert (mailbox.logins, mailbox.messages) == ([], [])


def test_refused_recipients_are_listed_and_the_rest_get_it(start_server):
    mailbox = start_server()
    mailbox.script[BO] = ["550 5.1.1 No such user"]
    error = failure(ANA, BO, CY)
    assert (error.accepted, error.failed) == ((ANA, CY), (BO,))
    assert "2 of 3 recipients" in str(error)
    assert f"{BO}: The server refused the address: 550 5.1.1 No such user." in str(error)
    assert (mailbox.delivered_to, mailbox.connections) == ([ANA, CY], 1)


def test_when_all_are_refused_all_are_listed(start_server):
    mailbox = start_server()
    mailbox.script.update({ANA: ["550 No"], BO: ["550 No"]})
    assert f"{ANA}, {BO}: " in str(failure(ANA, BO))
    assert mailbox.messages == []


@pytest.mark.parametrize(
    ("step", "action"),
    [
        *((step, "drop") for step in ("EHLO", "MAIL", BO, "DATA")),
        *((step, "451 Later") for step in ("EHLO", "MAIL", BO, "DATA", "before storing")),
        (BO, "421 Closing"),
    ],
)
def test_temporary_failures_are_retried_and_nobody_gets_two(start_server, step, action):
    mailbox = start_server()
    mailbox.script[step] = [action, action]
    send(ANA, BO, CY)
    assert (mailbox.delivered_to, mailbox.connections) == ([ANA, BO, CY], 3)


def test_retries_end_and_remember_earlier_refusals(start_server):
    mailbox = start_server()
    mailbox.script.update({BO: ["450 Greylisted"] * 9, CY: ["550 No"]})
    error = failure(ANA, BO, CY)
    assert "450 Greylisted. Tried 3 times." in str(error)
    assert (set(error.failed), mailbox.delivered_to, mailbox.connections) == ({BO, CY}, [ANA], 3)


@pytest.mark.parametrize("action", ["drop", "stall", "nonsense"])
def test_a_message_that_may_have_arrived_is_not_sent_again(start_server, monkeypatch, action):
    monkeypatch.setattr("cmreport.publish.smtp.conversation.PATIENCE_AFTER_MESSAGE", 0.02)
    mailbox = start_server()
    mailbox.script["after storing"] = [action]
    assert "may have been delivered" in str(failure())
    assert mailbox.connections == 1


@pytest.mark.parametrize("action", ["drop", "421 Closing"])
def test_a_lost_goodbye_is_no_failure(start_server, action):
    mailbox = start_server()
    mailbox.script["QUIT"] = [action]
    send()
    assert (mailbox.delivered_to, mailbox.connections) == ([ANA], 1)


@pytest.mark.parametrize(
    ("step", "reply", "advice"),
    [("before storing", "552 Too big", "--no-attachment"), ("MAIL", "530 Log in", "CMREPORT_SMTP_USER")],
)
def test_a_permanent_refusal_comes_with_advice_and_names_nobody(start_server, step, reply, advice):
    mailbox = start_server()
    mailbox.script[step] = [reply]
    error = str(failure(ANA, BO))
    assert reply in error and advice in error and BO not in error
    assert mailbox.connections == 1


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize(("listens", "said"), [(True, "did not answer in 0.1 seconds"), (False, "refused")])
def test_a_silent_or_closed_port(start_server, security, listens, said):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        start_server(port=ours.getsockname()[1], timeout=0.1, security=security)
        error = str(failure())
    assert said in error and os.environ["CMREPORT_SMTP_PORT"] in error
