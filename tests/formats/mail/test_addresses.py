import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmreport.errors import InputError
from cmreport.formats.mail.addresses import Parties
from cmreport.settings import Settings


def read(*texts):
    return [(address.display_name, address.addr_spec) for address in Parties.of(Settings(to=texts)).to]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" ana@example.org\n", [("", "ana@example.org")]),
        ("<o'neil+ml@Example.ORG>", [("", "o'neil+ml@example.org")]),
        ("root@localhost", [("", "root@localhost")]),
        ("a@example.org, b@example.org;", [("", "a@example.org"), ("", "b@example.org")]),
        ("a@example.org,\n b@example.org\nc@example.org", [("", f"{x}@example.org") for x in "abc"]),
        (
            '"Lee, Ana" <a@example.org>; B. Ó <b@example.org>',
            [("Lee, Ana", "a@example.org"), ("B. Ó", "b@example.org")],
        ),
        ("Ana (ML team) <a@example.org>", [("Ana (ML team)", "a@example.org")]),
        ('"Ana \\"A\\" Lee" <a@example.org>', [('Ana "A" Lee', "a@example.org")]),
        ("a@example.org <a@example.org>", [("a@example.org", "a@example.org")]),
        ("\u202bדנה\u202c <d@bücher.example>", [("דנה", "d@xn--bcher-kva.example")]),
        # The older standard turns this into strasse.example, which is another domain.
        ("a@straße.example", [("", "a@xn--strae-oqa.example")]),
        ("a@example.org, A <A@example.org>", [("", "a@example.org")]),
    ],
)
def test_addresses_as_people_type_them(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ana",
        "ana@",
        "@example.org",
        "a@@example.org",
        "a@example..org",
        "a@example.org.",
        "a@exam ple.org",
        "a.@example.org",
        "ana lee@example.org",
        "a@example.org b@example.org",
        "a@example.org <b@example.org>",
        "A <a@example.org> B <b@example.org>",
        "Lee, Ana <a@example.org>",
        "Ana <a@example.org",
        "dåna@example.org",
        "a@example.org\r\nBcc: b@example.org",
        '"A\nBcc: b@example.org" <a@example.org>',
        "=?utf-8?q?b?=@example.org",
        "a" * 300 + "@example.org",
        "(" * 100_000,
    ],
    ids=lambda text: text[:40],
)
def test_anything_doubtful_is_refused(text):
    with pytest.raises(InputError, match=r"^--to"):
        read(text)


def test_there_is_one_sender():
    with pytest.raises(InputError, match="one address"):
        Parties.of(Settings(sender="a@example.org, b@example.org"))


@given(
    st.lists(st.sampled_from([*'<>@"\\,;:()[]. \n', "a", "é", "b@c.org", "<d@e.org>"]), max_size=8).map(
        "".join
    )
)
def test_an_accepted_address_is_one_that_was_typed(text):
    try:
        found = read(text)
    except InputError:
        return
    assert all(spec in text or "xn--" in spec for _, spec in found)
