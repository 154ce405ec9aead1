import logging
import socket
import threading
import time
import uuid
from contextlib import ExitStack

import pytest

from service.mail.envelope import MAX_MESSAGE_BYTES, Rejected
from service.mail.incoming import imap_mailbox
from service.mail.incoming.imap_bookmark import Bookmark
from service.mail.incoming.imap_folder import Folder
from service.mail.incoming.imap_mailbox import Mailbox, MailboxDown, check_login, parse_mailbox_url
from tests.support.dovecot import PASSWORD, Dovecot
from tests.support.needs import eventually


def mail(text):
    return f"Subject: {text}\r\n\r\ncaf".encode() + b"\xe9\r\n"


class Site:
    """Stands where the store does, and wants any mail that says "move"."""

    def __init__(self, server):
        self.server = server
        self.user = f"{uuid.uuid4().hex}@example.org"
        self.url = server.url(self.user)
        self.got, self.bookmark, self.beats = [], None, 0
        self.running = ExitStack()

    def wanted(self, raw):
        return b"move" in raw

    def receive(self, raw, envelope):
        self.got.append(raw)

    def save(self, bookmark):
        self.bookmark = bookmark

    def caught_up(self):
        self.beats += 1

    def mailbox(self):
        return Mailbox(
            self.url,
            receive=lambda *given: self.receive(*given),
            wanted=lambda raw: self.wanted(raw),
            load=lambda: self.bookmark,
            save=self.save,
            caught_up=self.caught_up,
            tls=self.server.tls,
        )

    def start(self):
        box = self.mailbox()
        self.running.callback(box.stop)
        box.start()

    def stop(self):
        self.running.close()

    def deliver(self, text, **how):
        self.server.deliver(self.user, mail(text), **how)

    def settle(self):
        beats = self.beats
        eventually(lambda: self.beats >= beats + 3, "the mailbox to catch up")

    def seen(self):
        return [kept.seen for kept in self.server.mails(self.user)]


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    monkeypatch.setattr(imap_mailbox, "IDLE_SECONDS", 0.03)
    monkeypatch.setattr(imap_mailbox, "RETRY_SECONDS", 0.03)
    monkeypatch.setattr(imap_mailbox, "LONGEST_PAUSE", 0.25)


@pytest.fixture
def site(dovecot):
    site = Site(dovecot)
    with site.running:
        yield site


@pytest.mark.parametrize("scheme", ["imaps", "imap+starttls", "imap"])
def test_it_takes_only_wanted_mail_that_came_after_its_first_start(site, scheme):
    site.url = site.server.url(site.user, scheme)
    site.deliver("an old move")
    site.start()
    site.deliver("a private letter")
    site.deliver("a move")
    site.settle()
    assert site.got == [mail("a move")]
    assert site.seen() == [False, False, True]


def test_it_goes_on_from_its_bookmark_even_with_mail_that_the_owner_has_read(site):
    site.start()
    site.deliver("move 1")
    site.settle()
    site.stop()
    site.deliver("move 2", seen=True)
    site.start()
    site.settle()
    assert site.got == [mail("move 1"), mail("move 2")]


def test_it_reads_the_folder_that_the_url_names(site):
    site.deliver("an old move", folder="Board games")
    site.url += "/Board%20games"
    site.start()
    site.deliver("a move in the inbox")
    site.deliver("a move", folder="Board games")
    site.settle()
    assert site.got == [mail("a move")]


def test_idle_brings_mail_and_stop_ends_it_without_waiting_for_the_beat(site, monkeypatch):
    monkeypatch.setattr(imap_mailbox, "IDLE_SECONDS", 3600)
    site.deliver("an old letter")
    site.start()
    eventually(lambda: site.beats)
    site.deliver("a move")
    eventually(lambda: site.beats > 1 and site.got)
    site.stop()
    eventually(lambda: "mailbox" not in [thread.name for thread in threading.enumerate()])
    assert site.got == [mail("a move")]


def test_it_polls_a_server_without_idle():
    with Dovecot(idle=False) as server, (site := Site(server)).running:
        folder = Folder(parse_mailbox_url(site.url), server.tls)
        folder.close()
        assert not folder.can_idle
        site.start()
        site.settle()
        site.deliver("a move")
        site.settle()
        assert site.got == [mail("a move")]


def test_a_restart_of_the_server_stops_the_beat_and_loses_nothing(site, caplog):
    site.start()
    site.deliver("move 1")
    site.settle()
    site.server.stop()
    eventually(lambda: "Cannot connect" in caplog.text)
    beats = site.beats
    site.deliver("move 2")
    eventually(lambda: caplog.text.count("Cannot connect") >= 2)
    assert site.beats == beats
    site.server.start()
    site.settle()
    assert site.got == [mail("move 1"), mail("move 2")]


def test_mail_that_comes_before_the_first_login_works_is_not_taken_for_old(site):
    site.deliver("an old move", arrived=time.time() - 60)
    good, site.url = site.url, site.url.replace("w%40rd", "wrong")
    site.start()
    site.stop()
    site.deliver("a move")
    site.url = good
    site.start()
    site.settle()
    assert site.got == [mail("a move")]


def test_a_renumbered_folder_gives_up_its_new_mail_and_none_of_the_old(site):
    site.deliver("an old move", arrived=time.time() - 60)
    site.start()
    site.settle()
    site.stop()
    before = site.bookmark
    site.deliver("a move", seen=True)
    site.deliver("an old move, copied late", arrived=time.time() - 60)
    site.server.renumber(site.user)
    site.start()
    site.settle()
    assert Bookmark.parse(site.bookmark).validity != Bookmark.parse(before).validity
    assert site.got == [mail("a move")]


def test_a_failing_store_is_an_outage_that_keeps_the_order_and_the_flags(site, caplog):
    def fail(raw, envelope):
        raise RuntimeError(raw)

    caplog.set_level(logging.DEBUG)
    site.receive = fail
    site.start()
    site.deliver("move 1")
    site.deliver("move 2")
    eventually(lambda: "RuntimeError" in caplog.text)
    beats = site.beats
    eventually(lambda: caplog.text.count("RuntimeError") >= 2)
    assert (site.seen(), site.beats) == ([False, False], beats)
    del site.receive
    site.settle()
    assert site.got == [mail("move 1"), mail("move 2")]
    assert "move 1" not in caplog.text
    assert PASSWORD not in caplog.text


def test_rejected_mail_is_flagged_and_not_offered_again(site):
    def reject(raw, envelope):
        site.got.append(raw)
        raise Rejected("Nested too deeply")

    site.receive = reject
    site.start()
    site.deliver("a move")
    site.settle()
    assert (site.got, site.seen()) == ([mail("a move")], [True])


def test_mail_that_cannot_be_judged_holds_up_no_other_and_is_tried_again(site, caplog):
    failures = {mail("poison"): 1000, mail("an unlucky move"): 2}

    def wanted(raw):
        if failures.get(raw):
            failures[raw] -= 1
            raise RecursionError
        return True

    site.wanted = wanted
    site.start()
    for text in ("poison", "an unlucky move", "a move"):
        site.deliver(text)
    eventually(lambda: "for good" in caplog.text)
    site.settle()
    assert sorted(site.got) == [mail("a move"), mail("an unlucky move")]
    assert site.seen() == [False, True, True]
    assert failures[mail("poison")] == 1000 - imap_mailbox.MAX_TRIES


def test_an_oversized_mail_is_never_fetched(site, monkeypatch):
    fetched, peek = [], Folder.peek
    monkeypatch.setattr(Folder, "peek", lambda self, uid: fetched.append(uid) or peek(self, uid))
    site.start()
    site.server.deliver(site.user, mail("a huge move") + b"x" * MAX_MESSAGE_BYTES)
    site.deliver("a move")
    site.settle()
    assert (fetched, site.got, site.seen()) == ([2], [mail("a move")], [False, True])


def test_stop_lets_a_mail_being_stored_finish(site):
    begun, release = threading.Event(), threading.Event()
    site.receive = lambda *_: (begun.set(), release.wait())
    site.start()
    site.deliver("a move")
    eventually(begun.is_set)
    threading.Timer(0.1, release.set).start()
    site.stop()
    assert site.seen() == [True]


@pytest.mark.parametrize("scheme", ["imaps", "imap+starttls"])
def test_an_unknown_certificate_is_refused(site, scheme):
    site.url = site.server.url(site.user, scheme)
    with pytest.raises(MailboxDown, match="certificate verify failed"):
        check_login(site.url)


def test_check_names_the_step_that_failed(site):
    good = site.url
    check_login(good, site.server.tls)
    site.url = good + "/Missing"
    with pytest.raises(MailboxDown, match='Cannot open the folder "Missing"'):
        check_login(site.url, site.server.tls)
    site.url = good.replace("w%40rd", "wrong")
    with pytest.raises(MailboxDown, match=r"Cannot log in .*Authentication failed"):
        check_login(site.url, site.server.tls)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        site.url = f"imap://ada:secret@127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(MailboxDown, match=r"Cannot connect .*refused"):
            check_login(site.url, site.server.tls)
