import pytest

from cmreport.errors import InputError
from cmreport.publish.smtp.server import from_environment


@pytest.fixture
def server_of(monkeypatch):
    def read(**environment):
        for name, value in ({"host": "127.0.0.1"} | environment).items():
            monkeypatch.setenv(f"CMREPORT_SMTP_{name.upper()}", value)
        return from_environment()

    return read


@pytest.mark.parametrize(
    ("security", "expected"), [("", ("starttls", 587)), (" TLS\n", ("tls", 465)), ("none", ("none", 25))]
)
def test_the_port_follows_the_security_and_empty_means_unset(server_of, security, expected):
    server = server_of(security=security, port="", user="", password="", token="", timeout="")
    assert (server.security, server.port) == expected


@pytest.mark.parametrize(
    ("environment", "said"),
    [
        ({"host": ""}, "No mail server is set"),
        ({"host": "smtp://ana:hunter2@127.0.0.1"}, "HOST must be"),
        ({"host": "127.0.0.1:587"}, "The port goes in"),
        ({"port": "hunter2"}, "PORT must be"),
        ({"port": "70000"}, "PORT must be"),
        ({"port": "465"}, "SECURITY=tls"),
        ({"security": "hunter2"}, "SECURITY must be"),
        ({"timeout": "0"}, "TIMEOUT must be"),
        ({"timeout": "nan"}, "TIMEOUT must be"),
        ({"security": "none", "user": "ana", "password": "hunter2"}, "unencrypted"),
        ({"security": "none", "user": "ana", "token": "hunter2"}, "unencrypted"),
        ({"user": "ana", "password": "hunter2", "token": "hunter2"}, "Unset one"),
        ({"password": "hunter2"}, "Set CMREPORT_SMTP_USER"),
        ({"user": "ana"}, "CMREPORT_SMTP_PASSWORD or"),
    ],
)
def test_bad_settings_are_refused_without_repeating_them(server_of, environment, said):
    with pytest.raises(InputError, match=said) as caught:
        server_of(**environment)
    assert "hunter2" not in str(caught.value)
