"""Takes the site's mail from one folder, and files it once it has been ruled on."""

import logging
import time
from collections.abc import Iterable
from typing import Protocol

from imapclient.exceptions import IMAPClientAbortError

from service.mail.envelope import MAX_MESSAGE_BYTES, TOO_LARGE, Rejected, error_name
from service.mail.incoming.imap_bookmark import Bookmark
from service.mail.incoming.imap_folder import Folder, MailInfo

log = logging.getLogger(__name__)

# The wait doubles each time. A provider that throttles a client may withhold mail for a day.
RETRY_SECONDS, MAX_TRIES = 30.0, 13


class Intake(Protocol):
    """The site, as the mail of one folder meets it."""

    def wants(self, raw: bytes) -> bool: ...

    def store(self, raw: bytes) -> int:
        """The inbox row, once it is on disk. A mail may be stored twice, but is never missed."""

    def is_for_the_owner(self, inbox_id: int) -> bool | None:
        """`None` until the row is ruled on."""

    def load(self) -> Bookmark | None: ...

    def save(self, bookmark: Bookmark) -> None: ...


class Collector:
    def __init__(self, folder: Folder, intake: Intake, bookmark: Bookmark) -> None:
        self.folder, self.bookmark = folder, bookmark
        self._intake = intake
        self._retry_at: dict[int, float] = {}
        if not bookmark.matches(folder):
            self._keep(bookmark.after_renumbering(folder))

    @property
    def has_retry_due(self) -> bool:
        return bool(self._retries_due())

    def collect(self) -> None:
        """Ends with a search that finds nothing more, so that IDLE misses no mail."""
        if self.has_retry_due:
            self._retry_failed()
        while True:
            last_uid = self.bookmark.last_uid
            self._take(self.folder.mail_infos(self.folder.uids_after(last_uid)))
            if self.bookmark.last_uid == last_uid:
                return

    def ruled_on(self) -> dict[int, bool]:
        """The UID of each mail that can be filed now, and whether it is for the owner."""
        rulings = {uid: self._intake.is_for_the_owner(row) for uid, row in self.bookmark.unfiled}
        return {uid: ruling for uid, ruling in rulings.items() if ruling is not None}

    def note_filed(self, uids: Iterable[int]) -> None:
        self._keep(self.bookmark.without_unfiled(set(uids)))

    def _retries_due(self) -> set[int]:
        now = time.monotonic()
        return {uid for uid in self.bookmark.doubts if self._retry_at.get(uid, now) <= now}

    def _retry_failed(self) -> None:
        failed = self._retries_due()
        mails = list(self.folder.mail_infos(sorted(failed)))
        if deleted := failed - {mail.uid for mail in mails}:
            self._keep(self.bookmark.without_retries(deleted))
        self._take(mails)

    def _take(self, mails: Iterable[MailInfo]) -> None:
        for mail in mails:
            try:
                raw, retry = self._fetch_if_wanted(mail), False
            except _CheckFailed as cause:
                failures = self.bookmark.doubts.count(mail.uid)
                raw, retry = None, failures + 1 < MAX_TRIES
                fate = "will be tried again" if retry else "is left unread for good"
                log.error("Mail %d could not be judged (%s) and %s", mail.uid, cause, fate)
                self._retry_at[mail.uid] = time.monotonic() + RETRY_SECONDS * 2**failures
            bookmark = self.bookmark.advanced_past(mail, time.time(), retry=retry)
            if raw is not None:
                try:
                    bookmark = bookmark.with_unfiled(mail.uid, self._intake.store(raw))
                except Rejected as rejection:
                    log.warning("Mail %d is left unread. %s", mail.uid, rejection)
            self._keep(bookmark)

    def _fetch_if_wanted(self, mail: MailInfo) -> bytes | None:
        if self.bookmark.is_old(mail):
            return None
        try:
            raw = self.folder.peek(mail.uid) if mail.size <= MAX_MESSAGE_BYTES else None
        except (OSError, IMAPClientAbortError):
            raise  # The connection failed, so this is no fault of the mail.
        except Exception as error:
            raise _CheckFailed(error_name(error)) from None
        if raw is None or len(raw) > MAX_MESSAGE_BYTES:
            log.warning("Mail %d is left unread. %s", mail.uid, TOO_LARGE)
            return None
        try:
            return raw if self._intake.wants(raw) else None
        except Rejected as rejection:
            log.warning("Mail %d is left unread. %s", mail.uid, rejection)
            return None
        except Exception as error:
            raise _CheckFailed(error_name(error)) from None

    def _keep(self, bookmark: Bookmark) -> None:
        self._intake.save(bookmark)
        self.bookmark = bookmark


class _CheckFailed(Exception):
    """This one mail could not be fetched or checked. The cause may be temporary, or the mail."""
