from contextlib import closing

import pytest

from service.mail import oauth
from service.mail.incoming.imap_folder import Folder
from service.mail.incoming.imap_login import MailboxDown, parse_mailbox_url
from service.mail.oauth import NoToken, access_token
from service.mail.outgoing.relay import Relay
from service.mail.outgoing.smtp_errors import RelayDown
from service.mail.server_url import LoginRefused
from tests.support.dovecot import Dovecot
from tests.support.oauth_server import OAuthServer, OAuthSink
from tests.support.smtp_sink import SmtpSink

ADA = "ada@example.org"


@pytest.fixture
def tokens(tmp_path):
    with OAuthServer(ADA, tmp_path) as server:
        yield server


@pytest.mark.slow
def test_dovecot_takes_a_fresh_token_and_refuses_one_that_has_expired(tokens):
    with Dovecot(tokens=tokens) as dovecot:
        url, stale = f"imaps://ada%40example.org@127.0.0.1:{dovecot.tls_port}", tokens.token
        server = parse_mailbox_url(url, tokens.command)
        Folder(server, dovecot.tls).close()
        tokens.expire()
        Folder(server, dovecot.tls).close()
        with pytest.raises(LoginRefused) as refusal:
            Folder(parse_mailbox_url(url, f"echo {stale}"), dovecot.tls)
        assert stale not in str(refusal.value)
        with pytest.raises(MailboxDown, match="GHOSTPOST_OAUTH_COMMAND exited with 3"):
            Folder(parse_mailbox_url(url, "exit 3"), dovecot.tls)


def test_the_relay_gets_a_fresh_token_once_the_old_one_has_expired(tokens):
    with OAuthSink(tokens) as sink:
        with closing(Relay(sink.url, helo="localhost", oauth_command=tokens.command)) as relay:
            relay.send(ADA, "bo@example.org", b"\r\nOne")
            stale = tokens.token
            tokens.expire()
            sink.refuse("451 4.7.0 Token expired", at="MAIL")
            with pytest.raises(RelayDown):
                relay.send(ADA, "bo@example.org", b"\r\nTwo")
            sink.behave()
            relay.send(ADA, "bo@example.org", b"\r\nTwo")
        assert len(sink.mails) == 2
        with pytest.raises(LoginRefused, match="535"):
            Relay(sink.url, helo="localhost", oauth_command=f"echo {stale}").check()
        with pytest.raises(RelayDown, match="GHOSTPOST_OAUTH_COMMAND exited with 3"):
            Relay(sink.url, helo="localhost", oauth_command="exit 3").check()


@pytest.mark.parametrize("login", [None, ("ada", "hunter2")])
def test_a_relay_of_another_provider_is_not_sent_the_token(login):
    with SmtpSink(login=login) as sink:
        Relay(sink.url, helo="localhost", oauth_command="exit 3").check()
    assert sink.connections == 1


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ("echo hunter2; echo hunter2 >&2; exit 1", "exited with 1"),
        ("true", "other than one token"),
        ("echo Your token is hunter2", "other than one token"),
        ("read passphrase", "exited with 1"),
        ("exec sleep 60", "took more than"),
    ],
)
def test_a_command_that_gives_no_token_is_named_and_never_quoted(command, fault, monkeypatch):
    monkeypatch.setattr(oauth, "_SECONDS", 0.1 if "sleep" in command else 60)
    with pytest.raises(NoToken, match=fault) as caught:
        access_token(command)
    assert "hunter2" not in str(caught.value)


def test_the_command_does_the_same_from_whichever_folder_we_run(tmp_path, monkeypatch):
    (tmp_path / "token").write_text("abc")
    monkeypatch.chdir(tmp_path)
    assert access_token(f"cat '{tmp_path}/token'") == "abc"
    with pytest.raises(NoToken):
        access_token("cat token")
