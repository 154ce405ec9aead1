"""Whole matches through Debian's Postfix and Dovecot."""

import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path

import pytest
from sqlmodel import select

from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import Seat, Store
from tests.support.dovecot import Dovecot
from tests.support.needs import eventually, free_port
from tests.support.playing import LiveMatch, stalling_move
from tests.support.postfix import Postfix
from tests.support.served import GHOSTPOST, Served, reply_to
from tests.support.smtp_sink import SmtpSink

pytestmark = pytest.mark.slow

DOMAIN = "games.example.org"


def through(postfix):
    def answer(mail, move):
        reply = reply_to(mail, move)
        sender, to = (reply[header].addresses[0].addr_spec for header in ("From", "To"))
        postfix.send(sender, [to], reply.as_bytes(policy=policy.SMTP))

    return answer


def test_a_match_through_postfix_by_lmtp(tmp_path):
    port = free_port()
    settings = {"address": f"play@{DOMAIN}", "smtp_in": "none", "lmtp_in": f"127.0.0.1:{port}"}
    with (
        SmtpSink() as sink,
        Served(tmp_path, relay_url=sink.url, **settings) as served,
        Postfix(DOMAIN, lmtp_port=port) as postfix,
    ):
        match = LiveMatch.start(served, sink, "ghoul")
        match.play(through(postfix))
        assert len(match.mails("turn")) == len(match.verified_record()["moves"])


@contextmanager
def deliver_for_postfix(environment):
    """Postfix runs a pipe as a user who may not be able to reach this checkout's Python.

    So its command hands the mail and arguments over, and exits as `ghostpost deliver` then does.
    """
    spool, done, codes = Path(tempfile.mkdtemp()), threading.Event(), []
    spool.chmod(0o777)
    hand_over = (
        f'box=$(mktemp -d -p {spool}); cat > $box/mail; printf "%s\\n" "$@" > $box/new; '
        "mkfifo $box/exit; mv $box/new $box/arguments; exit $(cat $box/exit)"
    )

    def serve():
        while not done.wait(0.02):
            for arguments in spool.glob("*/arguments"):
                command = [*GHOSTPOST, "deliver", *arguments.read_text().splitlines()]
                arguments.unlink()
                mail = arguments.with_name("mail").read_bytes()
                codes.append(subprocess.run(command, input=mail, env=environment).returncode)
                arguments.with_name("exit").write_text(str(codes[-1]))

    threading.Thread(target=serve, daemon=True).start()
    try:
        yield ["/bin/sh", "-c", hand_over, "deliver"], codes
    finally:
        done.set()
        shutil.rmtree(spool, ignore_errors=True)


def test_a_match_through_postfix_by_pipe(tmp_path):
    with (
        SmtpSink() as sink,
        Served(tmp_path, relay_url=sink.url, address=f"play@{DOMAIN}", smtp_in="none") as served,
        deliver_for_postfix(served.environment) as (pipe, exit_codes),
        Postfix(DOMAIN, pipe=pipe) as postfix,
    ):
        match = LiveMatch.start(served, sink, "ghoul")
        match.play(through(postfix), choose=stalling_move)
        moves = match.verified_record()["moves"]
        eventually(lambda: len(exit_codes) == len(moves), "the last exit code")
        assert set(exit_codes) == {0}


def test_a_personal_mailbox_is_a_complete_site(tmp_path):
    """The host plays from the mailbox's own address, there is no web, and Dovecot restarts."""
    host, friend = "ada@example.org", "bo@example.net"

    def written(sender, to, subject, cc=None):
        mail = EmailMessage()
        mail["From"], mail["To"], mail["Subject"] = sender, to, subject
        if cc:
            mail["Cc"] = cc
        mail.set_content("Hello!")
        return mail.as_bytes()

    def keep_the_hosts_mail(mail):
        if host in mail.recipients:
            dovecot.deliver(host, mail.raw)

    def answer(mail, text):
        dovecot.deliver(host, reply_to(mail, text).as_bytes())

    def unread():
        return [message_from_bytes(mail.raw) for mail in dovecot.mails(host) if not mail.seen]

    def personal():
        return [mail["Subject"] for mail in unread() if not mail["X-Ghostpost-Kind"]]

    with Dovecot() as dovecot, SmtpSink(on_mail=keep_the_hosts_mail) as sink:
        dovecot.deliver(host, written(friend, host, "new candy"))  # from before the first start
        settings = {"address": host, "imap_url": dovecot.url(host), "base_url": "none"}
        served = Served(tmp_path, relay_url=sink.url, smtp_in="none", **settings)
        served.environment["SSL_CERT_FILE"] = str(dovecot.authority_file)
        with served:
            dovecot.deliver(host, written(friend, host, "Dinner on Friday?"))
            dovecot.deliver(host, written(host, host, "new ghoul", cc=f"Bo <{friend}>"))
            [confirmation] = sink.wait_for(1)
            assert confirmation.recipients == (host,)
            answer(confirmation.message, "join")
            answer(sink.wait_for(1, friend)[0].message, "join")

            match_id = confirmation.message["X-Ghostpost-Match"]
            match = LiveMatch(served, sink, match_id, seat_tokens(tmp_path))
            match.play(answer, turns=4)
            turn = match.next_turn()
            dovecot.stop()
            answer(turn, match.moves(match.token_of(turn))[0]["move"])
            dovecot.start()
            match.play(answer)

            assert len(match.mails("turn")) == len(match.verified_record()["moves"])
            # A reply is marked read only after its ruling, so the result may arrive first.
            eventually(lambda: len(personal()) <= 2, "the last reply to be marked read")
        assert not any("http" in mail.get_body(("plain",)).get_content() for mail in match.mails())
        assert all(list(mail.iter_attachments()) for mail in match.mails("result"))
        assert personal() == ["new candy", "Dinner on Friday?"]
        assert len(unread()) == len(personal()) + len(sink.mails_to(host))


def seat_tokens(folder):
    """No mail of this site holds a link, but the test wants the API's list of legal moves."""
    site = Site(Store(f"sqlite:///{folder}/data/ghostpost.sqlite3"), None)
    with site.store.read() as session:
        seats = session.exec(select(Seat)).all()
    return {seat.player.address: site.tokens.issue(Purpose.SEAT, seat.nonce) for seat in seats}
