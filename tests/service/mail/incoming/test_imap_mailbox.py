import logging
import socket
import threading
import time

import pytest

from service.mail.envelope import MAX_MESSAGE_BYTES, Rejected
from service.mail.incoming import imap_collector, imap_folders, imap_login, imap_mailbox
from service.mail.incoming.imap_bookmark import Bookmark
from service.mail.incoming.imap_folder import Folder
from service.mail.incoming.imap_login import MailboxDown, parse_mailbox_url
from tests.support.collecting import Site, mail
from tests.support.dovecot import PASSWORD, Dovecot
from tests.support.needs import eventually


def check_login(url, tls=None):
    Folder(parse_mailbox_url(url), tls).close()


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    for name in ("IDLE_SECONDS", "POLL_SECONDS", "HEARTBEAT_SECONDS"):
        monkeypatch.setattr(imap_mailbox, name, 0.02)
    monkeypatch.setattr(imap_mailbox, "LONGEST_PAUSE", 0.25)
    monkeypatch.setattr(imap_collector, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(imap_folders, "LOOK_FOR_JUNK_SECONDS", 0)


@pytest.fixture
def long_idle(monkeypatch):
    monkeypatch.setattr(imap_mailbox, "IDLE_SECONDS", 3600)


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


def test_idle_brings_mail_and_stop_ends_it_without_waiting_for_the_beat(site, long_idle):
    site.deliver("an old letter")
    site.start()
    eventually(lambda: site.reads)
    site.deliver("a move")
    eventually(lambda: site.reads > 1 and site.got)
    site.stop()
    eventually(lambda: "mailbox" not in [thread.name for thread in threading.enumerate()])
    assert site.got == [mail("a move")]


@pytest.mark.slow
def test_it_polls_a_server_without_idle():
    with Dovecot(capabilities="IMAP4rev1") as server, (site := Site(server)).running:
        folder = Folder(parse_mailbox_url(site.url), server.tls)
        folder.close()
        assert not folder.can_idle
        site.start()
        site.settle()
        site.deliver("a move")
        site.settle()
        assert site.got == [mail("a move")]


@pytest.mark.slow
def test_a_restart_of_the_server_stops_the_beat_and_loses_nothing(site, caplog):
    site.start()
    site.deliver("move 1")
    site.settle()
    site.server.stop()
    eventually(lambda: "Cannot connect" in caplog.text)
    reads = site.reads
    site.deliver("move 2")
    eventually(lambda: caplog.text.count("Cannot connect") >= 2)
    assert site.reads == reads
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
    before = site.bookmarks[None]
    site.deliver("a move", seen=True)
    site.deliver("an old move, copied late", arrived=time.time() - 60)
    site.server.renumber(site.user)
    site.start()
    site.settle()
    assert Bookmark.parse(site.bookmarks[None]).validity != Bookmark.parse(before).validity
    assert site.got == [mail("a move")]


def test_a_failing_store_is_an_outage_that_keeps_the_order_and_the_flags(site, caplog):
    def fail(raw):
        raise RuntimeError(raw)

    caplog.set_level(logging.DEBUG)
    site.receive = fail
    site.start()
    site.deliver("move 1")
    site.deliver("move 2")
    eventually(lambda: "RuntimeError" in caplog.text)
    reads = site.reads
    eventually(lambda: caplog.text.count("RuntimeError") >= 2)
    assert (site.seen(), site.reads) == ([False, False], reads)
    del site.receive
    site.settle()
    assert site.got == [mail("move 1"), mail("move 2")]
    assert "move 1" not in caplog.text
    assert PASSWORD not in caplog.text


def test_rejected_mail_is_left_unread_and_not_offered_again(site):
    def reject(raw):
        site.got.append(raw)
        raise Rejected("Nested too deeply")

    site.receive = reject
    site.start()
    site.deliver("a move")
    site.settle()
    assert (site.got, site.seen()) == ([mail("a move")], [False])


def test_mail_that_cannot_be_judged_holds_up_no_other_and_is_tried_again(site, caplog, monkeypatch):
    monkeypatch.setattr(imap_collector, "MAX_TRIES", 4)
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
    assert failures[mail("poison")] == 1000 - imap_collector.MAX_TRIES


def test_a_mail_that_waits_for_another_try_loses_none_to_a_later_failure(site, monkeypatch):
    monkeypatch.setattr(imap_collector, "RETRY_SECONDS", 3600)
    site.wanted = lambda raw: site.got.append(raw) or 1 / 0
    site.start()
    for text in ("move 1", "move 2"):
        site.deliver(text)
        site.settle()
    assert site.got == [mail("move 1"), mail("move 2")]


@pytest.mark.parametrize("junk", ["Rubbish", "Spam"])
def test_replies_are_never_moved_to_a_junk_folder(site, caplog, junk):
    site.done_folder = junk
    site.deliver("cheap pumpkins", folder=junk)
    site.start()
    site.deliver("a move")
    site.settle()
    assert (site.got, site.seen(), site.seen(junk)) == ([mail("a move")], [True], [False])
    assert "It is a junk folder" in caplog.text


def test_an_oversized_mail_is_never_fetched(site, monkeypatch):
    fetched, peek = [], Folder.peek
    monkeypatch.setattr(Folder, "peek", lambda self, uid: fetched.append(uid) or peek(self, uid))
    site.start()
    site.server.deliver(site.user, mail("a huge move") + b"x" * MAX_MESSAGE_BYTES)
    site.deliver("a move")
    site.settle()
    assert (fetched, site.got, site.seen()) == ([2], [mail("a move")], [False, True])


@pytest.mark.parametrize("junk", ["Rubbish", "Spam", "Unbekannt"])
def test_a_reply_filed_as_junk_is_taken_as_it_comes(site, long_idle, junk):
    site.deliver("an old move", folder=junk, arrived=time.time() - 60)
    site.start()
    eventually(lambda: site.reads)
    site.deliver("cheap pumpkins", folder=junk)
    site.deliver("a move", folder=junk)
    eventually(lambda: site.seen(junk) == [False, False, True])
    assert site.got == [mail("a move")]


def test_a_junk_folder_that_is_made_later_is_found(site):
    site.start()
    site.settle()
    site.deliver("a move in another folder", folder="Work")
    site.deliver("a move", folder="Junk")
    site.settle()
    assert site.got == [mail("a move")]


def test_the_inbox_is_read_though_the_server_allows_no_second_connection(site, caplog):
    with site.behind_proxy() as proxy:
        site.start()
        site.settle()
        proxy.refusals["AUTHENTICATE"] = "NO [LIMIT] Too many connections"
        site.deliver("cheap pumpkins", folder="Junk")
        site.deliver("a move")
        site.settle()
    assert site.got == [mail("a move")]
    assert 'Replies in "Junk" are not seen' in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(
    "server",
    [{"prefix": "INBOX."}, {"capabilities": "IMAP4rev1 IDLE UIDPLUS"}],
    ids=["folders under INBOX", "no MOVE"],
)
def test_replies_are_moved_to_the_done_folder_and_chat_stays_unread(server):
    with Dovecot(**server) as dovecot, (site := Site(dovecot)).running:
        site.done_folder = "Board games"
        site.start()
        for text in ("a letter", "move 1", "chat about a move"):
            site.deliver(text)
        site.settle()
        site.deliver("move 2", folder="Junk")
        eventually(lambda: not site.held("Junk"))
        assert site.got == [mail("move 1"), mail("chat about a move"), mail("move 2")]
        assert (site.held(), site.seen()) == ([mail("a letter"), site.got[1]], [False, False])
        assert sorted(site.held("Board games")) == [mail("move 1"), mail("move 2")]
        assert site.seen("Board games") == [True, True]


def test_a_reply_is_filed_only_after_its_ruling_even_across_a_restart(site, long_idle):
    site.done_folder, site.is_ruling = "Done", False
    site.start()
    site.deliver("a move")
    eventually(lambda: site.got and Bookmark.parse(site.bookmarks[None]).unfiled)
    site.stop()
    reads = site.reads
    site.start()
    eventually(lambda: site.reads > reads)
    assert site.seen() == [False]
    site.is_ruling = True
    eventually(lambda: not site.held())
    assert site.held("Done") == site.got == [mail("a move")]


def test_a_reply_that_cannot_be_moved_is_marked_as_read_and_holds_up_no_other(site, caplog):
    with site.behind_proxy() as proxy:
        proxy.refusals["MOVE"], site.done_folder = "NO [OVERQUOTA] No room", "Done"
        site.start()
        for text in ("move 1", "move 2"):
            site.deliver(text)
            site.settle()
    assert (len(site.got), site.seen()) == (2, [True, True])
    assert "No room" in caplog.text


def test_after_a_restore_the_replies_since_the_backup_are_taken_from_the_done_folder(site):
    site.done_folder = "Done"
    site.start()
    site.deliver("move 1")
    site.settle()
    backup = dict(site.bookmarks)
    site.deliver("move 2")
    site.settle()
    for bookmarks, taken in ((site.bookmarks, []), (backup, [mail("move 2")])):
        site.stop()
        site.bookmarks, site.got = bookmarks, []
        site.start()
        site.settle()
        assert site.got == taken


def test_an_idle_mailbox_is_asked_nothing_until_a_deadline_needs_the_answer(site, long_idle):
    with site.behind_proxy() as proxy:
        site.start()
        eventually(lambda: site.beats)
        asked, reads, beats = len(proxy.commands), site.reads, site.beats
        eventually(lambda: site.beats > beats + 10)
        assert (len(proxy.commands), site.reads) == (asked, reads)
        site.has_deadline = True
        eventually(lambda: site.reads > reads)
        assert "SEARCH" in proxy.commands[asked:]


@pytest.mark.slow
def test_the_time_on_a_connection_that_died_unseen_is_given_back(site, long_idle, monkeypatch):
    monkeypatch.setattr(imap_login, "TIMEOUT", 1)
    with site.behind_proxy() as proxy:
        site.start()
        eventually(lambda: site.beats)
        proxy.go_silent()
        site.deliver("a move")
        reads, beats = site.reads, site.beats
        eventually(lambda: site.beats > beats + 10)
        site.has_deadline = True
        eventually(lambda: site.reads > reads)
    assert site.got == [mail("a move")]
    assert site.given_back >= 10 * imap_mailbox.HEARTBEAT_SECONDS


@pytest.mark.parametrize("news", [b"* 1 EXISTS\r\n+ ok\r\n", b"+ ok\r\n* 1 EXISTS\r\n"])
def test_news_is_heard_on_either_side_of_the_plus_that_begins_idle(site, long_idle, news):
    def rewrite(line):
        if line.startswith(b"+ idling") and not site.got:
            site.deliver("a move")
            return news
        return b"" if line.endswith(b"EXISTS\r\n") and "IDLE" in proxy.commands else line

    with site.behind_proxy() as proxy:
        proxy.rewrite = rewrite
        site.start()
        eventually(lambda: site.got)
    assert proxy.commands.count("AUTHENTICATE") == 1


def test_a_revoked_password_is_tried_ever_more_rarely(site, caplog, monkeypatch):
    monkeypatch.setattr(imap_mailbox, "REFUSED_PAUSES", (0.01, 0.02, 3600))
    with site.behind_proxy() as proxy:
        proxy.refusals["AUTHENTICATE"] = "NO [AUTHENTICATIONFAILED] Invalid credentials"
        site.start()
        eventually(lambda: "next try in 3600 s" in caplog.text)
    assert proxy.commands.count("AUTHENTICATE") == 3
    assert "ghostpost setup" in caplog.text
    assert not site.beats + site.reads


def test_a_server_that_is_too_busy_for_a_login_is_tried_again_soon(site, caplog, monkeypatch):
    monkeypatch.setattr(imap_mailbox, "REFUSED_PAUSES", (3600,))
    with site.behind_proxy() as proxy:
        proxy.refusals["AUTHENTICATE"] = "NO [UNAVAILABLE] Temporary failure"
        site.start()
        eventually(lambda: "Temporary failure" in caplog.text)
        proxy.refusals.clear()
        site.settle()


@pytest.mark.slow
def test_icloud_offers_plain_and_takes_only_login():
    with (
        Dovecot(password="abcd-efgh-ijkl-mnop") as icloud,
        (site := Site(icloud)).behind_proxy() as proxy,
    ):
        proxy.refusals["AUTHENTICATE"] = "BAD Parse Error"
        check_login(site.url)


@pytest.mark.slow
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
    with pytest.raises(MailboxDown, match=r"Cannot log in .*\d: \[AUTHENTICATIONFAILED"):
        check_login(site.url, site.server.tls)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        site.url = f"imap://ada:secret@127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(MailboxDown, match=r"Cannot connect .*refused"):
            check_login(site.url, site.server.tls)


@pytest.mark.slow
def test_a_server_that_fails_after_each_login_is_not_hammered(site, caplog, monkeypatch):
    monkeypatch.setattr(imap_mailbox, "FIRST_PAUSE", 0.01)
    with site.behind_proxy() as proxy:
        proxy.refusals["IDLE"] = "NO Not today"
        site.start()
        eventually(lambda: "next try in 0.04 s" in caplog.text)
