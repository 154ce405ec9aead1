import socket
import uuid

import dns.resolver
import pytest

from ghostpost.setup import round_trip
from tests.support.dovecot import PASSWORD, Dovecot
from tests.support.provider import Provider, fake_programs
from tests.support.smtp_sink import SmtpSink


@pytest.fixture(autouse=True)
def _nothing_outside(monkeypatch, tmp_path):
    """No name is looked up, and neither the real home folder nor the real systemd is touched."""
    look_up = socket.getaddrinfo

    def only_loopback(host, *others, **named):
        assert host == "127.0.0.1"
        return look_up(host, *others, **named)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setattr(dns.resolver.Resolver, "resolve", lambda *_, **__: pytest.fail("DNS"))
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "my home"))
    monkeypatch.setenv(
        "PATH", fake_programs(tmp_path / "bin", systemctl="", loginctl="", launchctl="")
    )


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def provider(dovecot, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.authority_file))
    monkeypatch.setattr(round_trip, "LOOK_AGAIN_SECONDS", 0.02)
    address = f"ghost{uuid.uuid4().hex[:8]}@example.org"
    with SmtpSink(login=(address, PASSWORD)) as relay:
        yield Provider(dovecot, relay, address)
