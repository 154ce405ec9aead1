"""Collects replies from an IMAP mailbox, which may be somebody's personal one."""

import logging
import ssl
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing

from imapclient.exceptions import IMAPClientAbortError

from service.mail.envelope import (
    MAX_MESSAGE_BYTES,
    TOO_LARGE,
    Envelope,
    Receive,
    Rejected,
    error_name,
)
from service.mail.incoming.imap_bookmark import Bookmark
from service.mail.incoming.imap_folder import Folder, MailboxDown, MailInfo
from service.mail.server_url import ServerUrl, parse_server_url

__all__ = ["Mailbox", "MailboxDown", "check_login", "parse_mailbox_url"]

log = logging.getLogger(__name__)

# IDLE is renewed this often, because only an answer shows that a quiet connection is alive.
IDLE_SECONDS = 3.0
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 30.0
RETRY_SECONDS, MAX_TRIES = 30.0, 10
START_SECONDS = 5


def parse_mailbox_url(url: str) -> ServerUrl:
    server = parse_server_url(
        url, {"imaps": ("tls", 993), "imap+starttls": ("starttls", 143), "imap": ("plain", 143)}
    )
    if not server.user:
        raise ValueError("A mailbox's URL needs a login, as in imaps://user:password@host.")
    return server


def check_login(url: str, tls: ssl.SSLContext | None = None) -> None:
    """Logs in and opens the folder, or raises MailboxDown."""
    Folder(parse_mailbox_url(url), tls).close()


class Mailbox:
    """The callbacks run on its own thread. A mail may be received twice, but is never missed."""

    def __init__(
        self,
        url: str,
        *,
        receive: Receive,
        wanted: Callable[[bytes], bool],
        load: Callable[[], str | None],
        save: Callable[[str], None],
        caught_up: Callable[[], None],
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._server = parse_mailbox_url(url)
        self._tls = tls
        self._receive = receive
        self._wanted = wanted
        self._load = load
        self._save = save
        self._caught_up = caught_up
        self._thread = threading.Thread(target=self._run, name="mailbox", daemon=True)
        self._has_bookmark = threading.Event()
        self._stopping = threading.Event()
        self._store_lock = threading.Lock()
        self._folder: Folder | None = None
        self._pause = FIRST_PAUSE

    def start(self) -> None:
        """On the very first start, waits a little for the bookmark that skips existing mail."""
        self._thread.start()
        self._has_bookmark.wait(START_SECONDS)

    def stop(self) -> None:
        """Lets a mail being stored finish. A stopped Mailbox cannot be started again."""
        self._stopping.set()
        with self._store_lock:
            if folder := self._folder:
                folder.interrupt()
        if self._thread.is_alive():
            self._thread.join(1)  # If it takes longer it is connecting, and will end by itself.

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._connect_and_watch()
            except Exception as error:
                if not self._stopping.is_set():
                    cause = error if isinstance(error, MailboxDown) else error_name(error)
                    log.warning("Collecting mail failed; next try in %g s: %s", self._pause, cause)
            self._has_bookmark.set()
            self._stopping.wait(self._pause)
            self._pause = min(self._pause * 2, LONGEST_PAUSE)

    def _connect_and_watch(self) -> None:
        if saved := self._load():
            self._bookmark = Bookmark.parse(saved)
            self._has_bookmark.set()
        else:
            # Saved first, so that mail which comes while we cannot connect is not taken for old.
            self._set_bookmark(Bookmark(not_before=int(time.time())))
        with closing(Folder(self._server, self._tls)) as folder:
            self._folder = folder
            if self._stopping.is_set():
                return
            if not saved:
                self._set_bookmark(self._bookmark.at_end_of(folder))
            elif not self._bookmark.matches(folder):
                self._set_bookmark(self._bookmark.after_renumbering(folder))
            self._has_bookmark.set()
            self._watch(folder)

    def _watch(self, folder: Folder) -> None:
        retry_due = time.monotonic()
        while not self._stopping.is_set():
            if time.monotonic() >= retry_due:
                self._retry_failed(folder)
                retry_due = time.monotonic() + RETRY_SECONDS
            last_uid = self._bookmark.last_uid
            new = folder.uids_after(last_uid)
            self._collect(folder, folder.mail_infos(new))
            if self._bookmark.last_uid > last_uid or self._stopping.is_set():
                continue
            if not new:
                self._caught_up()
                self._pause = FIRST_PAUSE
            if folder.can_idle:
                folder.idle(IDLE_SECONDS)
            else:
                self._stopping.wait(IDLE_SECONDS)
                folder.poll()

    def _retry_failed(self, folder: Folder) -> None:
        failed = self._bookmark.doubts
        mails = list(folder.mail_infos(sorted(set(failed))))
        if deleted := set(failed) - {mail.uid for mail in mails}:
            self._set_bookmark(self._bookmark.without_retries(deleted))
        self._collect(folder, mails)

    def _collect(self, folder: Folder, mails: Iterable[MailInfo]) -> None:
        for mail in mails:
            try:
                raw, retry = self._fetch_if_wanted(folder, mail), False
            except _CheckFailed as cause:
                raw, retry = None, self._bookmark.doubts.count(mail.uid) + 1 < MAX_TRIES
                fate = "will be tried again" if retry else "is left unread for good"
                log.error("Mail %d could not be judged (%s) and %s", mail.uid, cause, fate)
            with self._store_lock:
                if self._stopping.is_set():
                    break
                if raw is not None:
                    self._store(mail, raw)
                    folder.mark_seen(mail.uid)
                self._set_bookmark(self._bookmark.advanced_past(mail, time.time(), retry=retry))

    def _fetch_if_wanted(self, folder: Folder, mail: MailInfo) -> bytes | None:
        if self._bookmark.is_old(mail):
            return None
        try:
            raw = folder.peek(mail.uid) if mail.size <= MAX_MESSAGE_BYTES else None
        except (OSError, IMAPClientAbortError):
            raise  # The connection failed, so this is no fault of the mail.
        except Exception as error:
            raise _CheckFailed(error_name(error)) from None
        if raw is None or len(raw) > MAX_MESSAGE_BYTES:
            log.warning("Mail %d is left unread. %s", mail.uid, TOO_LARGE)
            return None
        try:
            return raw if self._wanted(raw) else None
        except Exception as error:
            raise _CheckFailed(error_name(error)) from None

    def _store(self, mail: MailInfo, raw: bytes) -> None:
        try:
            self._receive(raw, Envelope())
        except Rejected as rejection:
            log.info("Mail %d was rejected: %s", mail.uid, rejection)

    def _set_bookmark(self, bookmark: Bookmark) -> None:
        self._save(str(bookmark))
        self._bookmark = bookmark


class _CheckFailed(Exception):
    """This one mail could not be fetched or checked. The cause may be temporary, or the mail."""
