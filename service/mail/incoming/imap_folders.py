"""The folders of one mailbox that the site reads: the inbox, the junk, and the done folder."""

import logging
import ssl
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from service.mail.incoming.imap_bookmark import Bookmark
from service.mail.incoming.imap_collector import Collector, Intake
from service.mail.incoming.imap_folder import Declined, Folder
from service.mail.incoming.imap_login import MailboxDown
from service.mail.server_url import ServerUrl

log = logging.getLogger(__name__)

IntakeFor = Callable[[str | None], Intake]
"""Given a folder's name, or `None` for the inbox."""

LOOK_FOR_JUNK_SECONDS = 55.0
_LOOK_AGAIN_SECONDS = 600.0


class Folders:
    """The inbox and the junk folders have a connection each, since IDLE watches only one."""

    def __init__(
        self,
        server: ServerUrl,
        tls: ssl.SSLContext | None,
        intake_for: IntakeFor,
        done_folder: str | None,
    ) -> None:
        self.collectors: list[Collector] = []
        self._server, self._tls = server, tls
        self._intake_for, self._done_folder = intake_for, done_folder
        self._connections: list[Folder] = []
        self._look_for_junk_at = time.monotonic()

    def open_inbox(self) -> None:
        intake = self._intake_for(None)
        saved = intake.load()
        bookmark = saved or Bookmark(not_before=int(time.time()))
        if not saved:
            # Saved first, so that mail which comes while we cannot connect is not taken for old.
            intake.save(bookmark)
        inbox = self._open("")
        if not saved:
            intake.save(bookmark := bookmark.at_end_of(inbox))
        self._not_before = bookmark.not_before
        self.collectors.append(Collector(inbox, intake, bookmark))

    def reread_done_folder(self) -> None:
        """After a restore, it holds the replies that came since the backup."""
        if not self._done_folder:
            return
        inbox = self.collectors[0].folder
        try:
            name = inbox.make_done_folder(self._done_folder)
            bookmark = self._intake_for(name).load()
            if bookmark is None or inbox.next_uid_of(name) != bookmark.last_uid + 1:
                with closing(Folder(self._server, self._tls, name)) as folder:
                    collector = self._collector(folder)
                    collector.collect()
                    collector.note_filed(uid for uid, _ in collector.bookmark.unfiled)
        except (Declined, MailboxDown) as error:
            log.warning("Cannot use the folder GHOSTPOST_IMAP_DONE_FOLDER: %s", error)

    def catch_up(self) -> None:
        if time.monotonic() >= self._look_for_junk_at:
            self._open_junk()
        for collector in self.collectors:
            self._file(collector)
            collector.collect()

    @property
    def awaits_rulings(self) -> bool:
        return any(each.bookmark.unfiled for each in self.collectors)

    def has_work(self) -> bool:
        """Apart from new mail."""
        return any(each.has_retry_due or each.ruled_on() for each in self.collectors)

    def interrupt(self) -> None:
        for folder in self._connections:
            folder.interrupt()

    def close(self) -> None:
        for folder in self._connections:
            folder.close()

    def _open(self, name: str) -> Folder:
        self._connections.append(folder := Folder(self._server, self._tls, name))
        return folder

    def _collector(self, folder: Folder) -> Collector:
        intake = self._intake_for(folder.name)
        return Collector(folder, intake, intake.load() or Bookmark(self._not_before))

    def _open_junk(self) -> None:
        """Some servers make the folder only for the first junk mail."""
        inbox, *junk = (each.folder for each in self.collectors)
        names = [name for name in inbox.junk_folders() if name not in {each.name for each in junk}]
        pause = _LOOK_AGAIN_SECONDS if junk or names else LOOK_FOR_JUNK_SECONDS
        self._look_for_junk_at = time.monotonic() + pause
        for name in names:
            try:
                self.collectors.append(self._collector(self._open(name)))
            except MailboxDown as error:
                log.warning('Replies in "%s" are not seen for now. %s', name, error)

    def _file(self, collector: Collector) -> None:
        ruled_on = collector.ruled_on()
        if ours := [uid for uid, is_for_the_owner in ruled_on.items() if not is_for_the_owner]:
            collector.folder.mark_seen(ours)
            if self._done_folder:
                self._move(collector.folder, ours, self._done_folder)
        if ruled_on:
            collector.note_filed(ruled_on)

    def _move(self, folder: Folder, uids: list[int], to: str) -> None:
        try:
            name = folder.make_done_folder(to)
            folder.move(uids, name)
            intake = self._intake_for(name)
            if bookmark := intake.load():
                intake.save(replace(bookmark, last_uid=folder.next_uid_of(name) - 1))
        except Declined as error:
            log.warning("A stored reply cannot be moved to GHOSTPOST_IMAP_DONE_FOLDER: %s", error)
