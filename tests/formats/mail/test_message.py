import email
from email import policy
from email.header import decode_header, make_header

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cmreport
from cmreport.formats.mail.addresses import Parties
from cmreport.formats.mail.message import as_draft, compose
from cmreport.settings import Settings

HEADERS = {
    "Subject",
    "MIME-Version",
    "Content-Type",
    "Content-Language",
    "X-Unsent",
    "X-Uniform-Type-Identifier",
}


def report(**options):
    return cmreport.from_matrix([[50, 2], [1, 47]], labels=["healthy", "sick"], positive="sick", **options)


def draft(made, full_card=None, **parties):
    return as_draft(compose(made.documents.summary, made.results, Parties.of(Settings(**parties)), full_card))


def parsed(content):
    return email.message_from_bytes(content, policy=policy.default)


def test_the_parts_and_the_subject():
    made = report(name="Screening Tést", model_version="2.1", require="recall>=0.99")
    message = parsed(draft(made, "<p>é\n"))
    assert [part.get_content_type() for part in message.walk()] == [
        "multipart/mixed",
        "multipart/alternative",
        "text/plain",
        "text/html",
        "text/html",
    ]
    assert message["Subject"].startswith("Screening Tést 2.1: The gate failed")
    [attachment] = message.iter_attachments()
    assert attachment.get_filename() == "screening-test-2-1-model-card.html"
    assert attachment.get_content() == "<p>é\n"
    assert not any(part.defects for part in message.walk())


def test_a_saved_message_is_a_reproducible_draft_without_bcc(tmp_path):
    for name in ("a.eml", "b.eml"):
        report().save(tmp_path / name, to="a@example.org", bcc="secret@example.org", no_attachment=True)
    content = (tmp_path / "a.eml").read_bytes()
    assert content == (tmp_path / "b.eml").read_bytes()
    assert set(parsed(content)) == HEADERS | {"To"}
    assert b"secret" not in content and b"attached" not in content
    assert content.count(b"\n") == content.count(b"\r\n")


def test_the_plain_part_is_complete():
    rules = [f"recall>=0.{limit}" for limit in range(80, 100)]
    made = report(require=rules, link="https://example.org/card", baseline=report())
    text = " ".join(parsed(draft(made, "card")).get_body(["plain"]).get_content().split())
    sections = [str(section.title) for section in made.documents.summary.sections]
    for expected in (*rules, *sections, "found 47", "97.9%", "model-card.html", "https://example.org/card"):
        assert expected in text


@pytest.mark.parametrize(
    "name",
    [
        "x\r\nBcc: evil@example.org",
        "x\u2028Bcc: evil@example.org\x85y",
        "=?utf-8?q?x=0D=0ABcc:_evil@example.org?=",
        "--=_bodies--",
        "x" * 5000,
        "模型 " * 100,
    ],
    ids=range(6),
)
def test_a_name_cannot_add_a_header_or_break_a_line(name):
    content = draft(report(name=name, model_version=name), "card")
    message = parsed(content)
    assert set(message) == HEADERS and len(list(message.walk())) == 5
    assert content.isascii() and max(map(len, content.splitlines())) <= 78
    assert message["Subject"].isprintable() and "%" in message["Subject"]


@settings(max_examples=30)
@given(
    st.lists(
        st.sampled_from(["é", "模型", "Lee, Ana ", "a b", "=?utf-8?q?=0A?=", "<e@f.org>", ";"]), max_size=12
    )
)
def test_names_survive_and_never_become_recipients(parts):
    name = "".join(parts).strip()
    content = draft(report(), to=tuple(f'"{name}" <{x}@example.org>' for x in "abc"))
    assert set(parsed(content)) == HEADERS | {"To"} and content.isascii()
    raw = email.message_from_bytes(content)["To"]
    found = email.utils.getaddresses([raw.replace("\r\n", "")])
    assert [address for _, address in found] == [f"{x}@example.org" for x in "abc"]
    assert {str(make_header(decode_header(shown))) for shown, _ in found} == {name}


def test_a_right_to_left_name_keeps_to_its_place_in_the_subject():
    subject = parsed(draft(report(name="בדיקה", model_version="2")))["Subject"]
    assert subject.startswith("\u200eבדיקה 2\u200e: ")
