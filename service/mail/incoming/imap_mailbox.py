"""Collects replies from an IMAP mailbox, which may be somebody's personal one."""

import logging
import ssl
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing

from imapclient.exceptions import IMAPClientAbortError

from service.mail.envelope import MAX_MESSAGE_BYTES, Envelope, Receive, Rejected
from service.mail.incoming.imap_bookmark import Bookmark
from service.mail.incoming.imap_folder import Folder, Listing, MailboxDown
from service.mail.incoming.status_replies import TOO_LARGE, kind_of
from service.mail.server_url import ServerUrl, parse_server_url

__all__ = ["Mailbox", "MailboxDown", "check_login", "parse_mailbox_url"]

log = logging.getLogger(__name__)

# IDLE is renewed this often, because only an answer shows that a quiet connection is alive.
BEAT_SECONDS = 3.0
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 30.0
DOUBT_SECONDS, MAX_TRIES = 30.0, 10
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
    """The callbacks run on its own thread. A mail may be handed over twice, but is never missed."""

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
        self._placed = threading.Event()
        self._stopping = threading.Event()
        self._storing = threading.Lock()
        self._folder: Folder | None = None
        self._pause = FIRST_PAUSE

    def start(self) -> None:
        """On the very first start, waits a little to learn where the owner's own mail ends."""
        self._thread.start()
        self._placed.wait(START_SECONDS)

    def stop(self) -> None:
        """Lets a mail being stored finish. A stopped Mailbox cannot be started again."""
        self._stopping.set()
        with self._storing:
            if folder := self._folder:
                folder.interrupt()
        if self._thread.is_alive():
            self._thread.join(1)  # Any longer, and it is still connecting. It will end by itself.

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._visit()
            except Exception as error:
                if not self._stopping.is_set():
                    cause = error if isinstance(error, MailboxDown) else kind_of(error)
                    log.warning("Collecting mail failed; next try in %g s: %s", self._pause, cause)
            self._placed.set()
            self._stopping.wait(self._pause)
            self._pause = min(self._pause * 2, LONGEST_PAUSE)

    def _visit(self) -> None:
        if saved := self._load():
            self._bookmark = Bookmark.parse(saved)
            self._placed.set()
        else:
            # Saved first, so that mail which comes while we cannot connect is not taken for old.
            self._move_to(Bookmark(not_before=int(time.time())))
        with closing(Folder(self._server, self._tls)) as folder:
            self._folder = folder
            if self._stopping.is_set():
                return
            if not saved:
                self._move_to(self._bookmark.at_end_of(folder))
            elif not self._bookmark.fits(folder):
                self._move_to(self._bookmark.found_again_in(folder))
            self._placed.set()
            self._watch(folder)

    def _watch(self, folder: Folder) -> None:
        doubts_due = time.monotonic()
        while not self._stopping.is_set():
            if time.monotonic() >= doubts_due:
                self._try_doubts_again(folder)
                doubts_due = time.monotonic() + DOUBT_SECONDS
            last_uid = self._bookmark.last_uid
            new = folder.uids_after(last_uid)
            self._collect(folder, folder.listings(new))
            if self._bookmark.last_uid > last_uid or self._stopping.is_set():
                continue
            if not new:
                self._caught_up()
                self._pause = FIRST_PAUSE
            if folder.can_idle:
                folder.idle(BEAT_SECONDS)
            else:
                self._stopping.wait(BEAT_SECONDS)
                folder.poll()

    def _try_doubts_again(self, folder: Folder) -> None:
        doubts = self._bookmark.doubts
        mails = list(folder.listings(sorted(set(doubts))))
        if deleted := set(doubts) - {mail.uid for mail in mails}:
            self._move_to(self._bookmark.without_doubts(deleted))
        self._collect(folder, mails)

    def _collect(self, folder: Folder, mails: Iterable[Listing]) -> None:
        for mail in mails:
            try:
                raw, in_doubt = self._fetch_if_wanted(folder, mail), False
            except _Unjudged as cause:
                raw, in_doubt = None, self._bookmark.doubts.count(mail.uid) + 1 < MAX_TRIES
                fate = "will be tried again" if in_doubt else "is left unread for good"
                log.error("Mail %d could not be judged (%s) and %s", mail.uid, cause, fate)
            with self._storing:
                if self._stopping.is_set():
                    break
                if raw is not None:
                    self._hand_over(mail, raw)
                    folder.mark_seen(mail.uid)
                self._move_to(self._bookmark.past(mail, time.time(), in_doubt=in_doubt))

    def _fetch_if_wanted(self, folder: Folder, mail: Listing) -> bytes | None:
        if self._bookmark.is_old(mail):
            return None
        try:
            raw = folder.peek(mail.uid) if mail.size <= MAX_MESSAGE_BYTES else None
        except (OSError, IMAPClientAbortError):
            raise  # The connection's fault, and so an outage.
        except Exception as error:
            raise _Unjudged(kind_of(error)) from None
        if raw is None or len(raw) > MAX_MESSAGE_BYTES:
            log.warning("Mail %d is left unread. %s", mail.uid, TOO_LARGE)
            return None
        try:
            return raw if self._wanted(raw) else None
        except Exception as error:
            raise _Unjudged(kind_of(error)) from None

    def _hand_over(self, mail: Listing, raw: bytes) -> None:
        try:
            self._receive(raw, Envelope())
        except Rejected as rejection:
            log.info("Mail %d was rejected: %s", mail.uid, rejection)

    def _move_to(self, bookmark: Bookmark) -> None:
        self._save(str(bookmark))
        self._bookmark = bookmark


class _Unjudged(Exception):
    """This one mail could not be fetched or judged. The fault may pass, or may lie in the mail."""
