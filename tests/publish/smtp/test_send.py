"""`cmreport send` and `Report.send`, from the data to the server."""

import email
import getpass
import socket
from email import policy
from pathlib import Path

import pytest

import cmreport
from tests.command import run

PARTIES = ("--from", "CI <ci@example.com>", "--to", "ana@example.org")


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.csv").write_text("actual,predicted\n" + "a,a\nb,b\n" * 20 + "a,b\n")


@pytest.fixture
def no_chart_engine(monkeypatch):
    stopped = []
    monkeypatch.setattr("cmreport.cli.render.stop_early_start", lambda: stopped.append(True))
    monkeypatch.setattr("cmreport.api.outputs.drawing", lambda *_: pytest.fail("Nothing needs a chart."))
    return stopped


def send(*arguments, source="rows.csv"):
    return run("send", source, *PARTIES, "--no-attachment", *arguments)


def parsed(envelope):
    return email.message_from_bytes(envelope.content, policy=policy.default)


def test_everyone_gets_it_once_with_the_card_attached(start_server):
    mailbox = start_server()
    copies = ("--cc", "bo@example.org", "--bcc", "secret@example.net; ANA@example.org")
    result = run("send", "rows.csv", *PARTIES, *copies, "-o", "card.html", "-o", "kept.eml")
    assert result.exit_code == 0
    assert "Sent to ana@example.org, bo@example.org, 1 hidden recipient" in result.output
    assert mailbox.delivered_to == ["ana@example.org", "bo@example.org", "secret@example.net"]
    [envelope] = mailbox.messages
    assert b"secret" not in envelope.content + Path("kept.eml").read_bytes() + result.output.encode()
    [attachment] = parsed(envelope).iter_attachments()
    assert attachment.get_payload(decode=True) == Path("card.html").read_bytes()


def test_a_sent_message_is_dated_and_tells_nothing_of_this_machine(start_server, monkeypatch):
    for module, name in ((socket, "getfqdn"), (socket, "gethostname"), (getpass, "getuser")):
        monkeypatch.setattr(module, name, lambda *_: "private.name")
    mailbox = start_server()
    send(), send()
    first, second = map(parsed, mailbox.messages)
    assert first["Date"].datetime.utcoffset().total_seconds() == 0
    assert first["Message-ID"].endswith("@example.com>") and first["Message-ID"] != second["Message-ID"]
    assert "X-Unsent" not in first
    assert "private.name" not in f"{mailbox.greetings}{first}"


@pytest.mark.parametrize(
    ("rule", "only_on_failure", "messages", "exit_code"),
    [
        ("accuracy>=0.9", 0, 1, 0),
        ("accuracy>=0.9", 1, 0, 0),
        ("accuracy>=1", 0, 1, 1),
        ("accuracy>=1", 1, 1, 1),
    ],
)
def test_gates(start_server, no_chart_engine, rule, only_on_failure, messages, exit_code):
    mailbox = start_server()
    result = send("--require", rule, *["--only-on-failure"] * only_on_failure)
    assert (len(mailbox.messages), mailbox.connections, result.exit_code) == (messages, messages, exit_code)
    assert no_chart_engine == [True]


def test_saved_results_bring_their_gates(start_server, no_chart_engine):
    mailbox = start_server()
    run("render", "rows.csv", "--require", "accuracy>=1", "--no-attachment", "-o", "a.json", "-o", "a.eml")
    assert send("--only-on-failure", source="a.json").exit_code == 1
    assert "The gate failed" in parsed(mailbox.messages[0])["Subject"]


def test_a_refusal_outranks_a_failed_gate_and_files_are_still_written(start_server):
    mailbox = start_server()
    mailbox.script["bo@example.org"] = ["550 No such user"]
    result = send("--cc", "bo@example.org", "--require", "accuracy>=1", "-o", "results.json")
    assert result.exit_code == 3
    assert "bo@example.org" in result.stderr and "Wrote results.json" in result.stdout
    assert mailbox.delivered_to == ["ana@example.org"] and Path("results.json").exists()


def test_a_dry_run_shows_everything_and_connects_to_nothing(start_server):
    assert "none yet; set CMREPORT_SMTP_HOST" in send("--dry-run").output
    mailbox = start_server(user="ana", password="hunter2")
    result = send("--dry-run", "--bcc", "cy@example.org", "--name", "Sorter")
    for shown in ("127.0.0.1", "To:       ana@example.org", "Bcc:      cy@example.org", "Subject:  Sorter: "):
        assert shown in result.output
    assert "| Key numbers" in result.output and "hunter2" not in result.output
    assert (result.exit_code, mailbox.connections) == (0, 0)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("send", *PARTIES), "No mail server is set"),
        (("send", *PARTIES[:2]), "--to ADDRESS"),
        (("send", *PARTIES[2:]), "--from ADDRESS"),
        (("send", *PARTIES, "--cc", "bo"), "--cc: 'bo' is not"),
        (("send", *PARTIES, "--only-on-failure"), "no gates"),
        (("send", *PARTIES, "--dry-run", "-o", "card.doc"), "Cannot tell what to write"),
        (("render", "--to", "bo", "-o", "summary.eml"), "--to: 'bo' is not"),
    ],
)
def test_mistakes_are_refused_before_the_data_is_read(arguments, said):
    result = run(*arguments, "absent.csv")
    assert result.exit_code == 2 and said in result.stderr


def test_addresses_come_from_the_config_but_secrets_cannot(start_server):
    mailbox = start_server()
    Path("cmreport.toml").write_text(
        'from = "ci@example.com"\nbcc = ["cy@bücher.example"]\nno_attachment = true\n'
    )
    assert run("send", "rows.csv").exit_code == 0
    assert mailbox.delivered_to == ["cy@xn--bcher-kva.example"]
    assert parsed(mailbox.messages[0])["To"] == "undisclosed-recipients:;"
    Path("cmreport.toml").write_text('password = "hunter2"\n')
    result = send()
    assert result.exit_code == 2 and "hunter2" not in result.output


def test_from_python(start_server):
    mailbox = start_server()
    report = cmreport.from_table("rows.csv", sender="ci@example.com", no_attachment=True)
    assert report.send(to="ana@example.org", dry_run=True).status == "dry_run"
    delivery = report.send(to=["ana@example.org", "Bo <bo@example.org>"])
    assert (delivery.status, list(delivery.recipients)) == ("sent", mailbox.delivered_to)
    mailbox.script["ana@example.org"] = ["550 No"]
    with pytest.raises(cmreport.OutputError) as caught:
        report.send(to="ana@example.org")
    assert caught.value.failed == ("ana@example.org",)
    with pytest.raises(cmreport.InputError, match="no gates"):
        report.send(to="ana@example.org", only_on_failure=True)
