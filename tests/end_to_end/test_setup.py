"""From `ghostpost setup` to a finished match, with every part in a process of its own."""

import os
import signal
import subprocess
from contextlib import contextmanager
from email.message import EmailMessage

import pytest
from sqlmodel import select

from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import Seat, Store
from tests.support.dovecot import PASSWORD, Dovecot
from tests.support.needs import eventually
from tests.support.oauth_server import OAuthServer, OAuthSink
from tests.support.playing import LiveMatch, stalling_move
from tests.support.provider import ADDRESS, Provider, fake_programs
from tests.support.served import GHOSTPOST, Client, environment, reply_to
from tests.support.smtp_sink import SmtpSink

pytestmark = pytest.mark.slow

ADA, BO = "ada@example.net", "bo@example.net"

# In place of systemd: runs what the unit says, with no variables but the unit's.
SYSTEMCTL = """
[ "$2" = restart ] || exit 0
said() { sed -n "s/^$1=//p" "$XDG_CONFIG_HOME/systemd/user/ghostpost.service"; }
cd "$(said WorkingDirectory)"
eval "set -- $(said Environment) $(said ExecStart)"
env -i PYTHONPATH="$PYTHONPATH" "$@" > serve.log 2>&1 &
echo $! > "$HOME/pid"
"""


@contextmanager
def set_up(provider, home, *flags):
    """The site's client, once `setup` has left it running as a service."""
    client = Client()
    variables = environment(http=f"127.0.0.1:{client.http_port}") | {
        "PATH": fake_programs(home / "bin", systemctl=SYSTEMCTL, loginctl=""),
        "SSL_CERT_FILE": str(provider.dovecot.authority_file),
        **dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(home)),
    }

    def run(*arguments, cwd):
        ended = subprocess.run(
            [*GHOSTPOST, *arguments], cwd=cwd, env=variables, capture_output=True, text=True
        )
        assert ended.returncode == 0, ended.stdout + ended.stderr
        return ended.stdout

    try:
        answers = ["--yes", "--service", f"--starters={ADA}", *provider.flags, *flags]
        assert "The site is running" in run("setup", *answers, cwd=home)
        del variables["GHOSTPOST_HTTP"]
        assert "came back" in run("doctor", "--round-trip", cwd=home / "bin")
        yield client
    finally:
        if (home / "pid").exists():
            os.kill(int((home / "pid").read_text()), signal.SIGKILL)


def begun(provider, client, home):
    opening = EmailMessage()
    opening["From"], opening["To"], opening["Cc"] = ADA, ADDRESS, BO
    opening["Subject"] = "new ghoul with my friends"
    provider.deliver(opening.as_bytes())
    for address in (ADA, BO):
        invitation = provider.relay.wait_for(1, address)[0].message
        provider.deliver(reply_to(invitation, "join").as_bytes())
    site = Site(Store(f"sqlite:///{home}/ghostpost/ghostpost.sqlite3"), None)
    with site.store.read() as session:
        seats = session.exec(select(Seat)).all()
    tokens = {seat.player.address: site.tokens.issue(Purpose.SEAT, seat.nonce) for seat in seats}
    return LiveMatch(client, provider.relay, invitation["X-Ghostpost-Match"], tokens)


def answering(provider, folder=None):
    return lambda mail, move: provider.deliver(reply_to(mail, move).as_bytes(), folder)


def test_from_setup_to_a_finished_match_with_a_reply_in_junk(tmp_path):
    with Dovecot() as dovecot, SmtpSink(login=(ADDRESS, PASSWORD)) as relay:
        provider = Provider(dovecot, relay)
        provider.deliver(b"Subject: Cheap pumpkins\r\n\r\n", "Rubbish")
        with set_up(provider, tmp_path, f"--password={PASSWORD}") as client:
            match = begun(provider, client, tmp_path)
            match.play(answering(provider), choose=stalling_move, turns=1)
            chat = reply_to(match.mails("turn")[0], "Dinner on Friday?").as_bytes()
            provider.deliver(chat)
            match.play(answering(provider, "Rubbish"), choose=stalling_move, turns=1)
            match.play(answering(provider), choose=stalling_move)
            assert len(match.mails("turn")) == len(match.verified_record()["moves"])
            eventually(lambda: len(provider.mails()) == 1, "the last reply to be filed")
        assert [(mail.raw, mail.seen) for mail in provider.mails()] == [(chat, False)]
        assert [mail.seen for mail in provider.mails("Rubbish")] == [False]


def test_a_match_by_xoauth2_with_a_token_that_expires(tmp_path):
    with (
        OAuthServer(ADDRESS, tmp_path) as tokens,
        Dovecot(tokens=tokens) as dovecot,
        OAuthSink(tokens) as relay,
    ):
        provider = Provider(dovecot, relay)
        with set_up(provider, tmp_path, f"--oauth-command={tokens.command}") as client:
            match = begun(provider, client, tmp_path)
            match.play(answering(provider), choose=stalling_move, turns=1)
            eventually(lambda: len(match.mails("turn")) == 2, "the second turn")
            tokens.expire()
            for server in (relay, dovecot):  # Microsoft ends a session whose token has expired.
                server.restart()
            match.play(answering(provider), choose=stalling_move)
            assert match.verified_record()["moves"]
        assert tokens.token not in (tmp_path / "ghostpost" / "serve.log").read_text()
