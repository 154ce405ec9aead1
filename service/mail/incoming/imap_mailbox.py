"""Keeps watch on an IMAP mailbox, which may be somebody's personal one.

Only an answer shows that a quiet connection is alive, and providers throttle a client that keeps
asking. So the mailbox is asked once a minute, and whenever a deadline waits for the answer. If it
then turns out to be gone, the time since its last answer is given back.
"""

import logging
import ssl
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Protocol

from service.mail.envelope import error_name
from service.mail.incoming.imap_folders import Folders, IntakeFor
from service.mail.incoming.imap_idle import Idle, speaking
from service.mail.incoming.imap_login import MailboxDown
from service.mail.server_url import LoginRefused, ServerUrl

log = logging.getLogger(__name__)

IDLE_SECONDS = 60.0
POLL_SECONDS = 15.0  # for a server without IDLE
HEARTBEAT_SECONDS = 3.0
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 30.0
# Providers lock an account, or ban a machine, that keeps trying a wrong password.
REFUSED_PAUSES = (5.0, 30.0, 180.0, 900.0, 3600.0)
START_SECONDS = 5
_LOOK_FOR_RULINGS_SECONDS = 0.1


class Clocks(Protocol):
    """The players' clocks, which run only while a reply could reach us."""

    def caught_up(self) -> None:
        """All mail up to now is stored."""

    def still_connected(self) -> None: ...

    def awaits_mailbox(self) -> bool:
        """Whether a deadline is about to fall, which it does only after `caught_up`."""

    def was_cut_off(self, seconds: float) -> None:
        """`still_connected` may have been wrong for this long."""


class Mailbox:
    """It calls the site on a thread of its own."""

    def __init__(
        self,
        server: ServerUrl,
        intake_for: IntakeFor,
        clocks: Clocks,
        *,
        done_folder: str | None = None,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._new_folders = partial(Folders, server, tls, intake_for, done_folder)
        self._clocks = clocks
        self._thread = threading.Thread(target=self._run, name="mailbox", daemon=True)
        self._has_bookmark = threading.Event()
        self._stopping = threading.Event()
        self._folders: Folders | None = None
        self._pause, self._refusals = FIRST_PAUSE, 0
        self._unproven_seconds = 0.0

    def start(self) -> None:
        """On the very first start, waits a little for the bookmark that skips existing mail."""
        self._thread.start()
        self._has_bookmark.wait(START_SECONDS)

    def stop(self) -> None:
        """A stopped Mailbox cannot be started again."""
        self._stopping.set()
        if folders := self._folders:
            folders.interrupt()
        if self._thread.is_alive():
            self._thread.join(1)  # If it takes longer it is connecting, and will end by itself.

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._connect_and_watch()
            except Exception as error:
                self._has_bookmark.set()
                if not self._stopping.is_set():
                    self._stopping.wait(self._pause_after(error))

    def _pause_after(self, error: Exception) -> float:
        if isinstance(error, LoginRefused):
            pause = REFUSED_PAUSES[min(self._refusals, len(REFUSED_PAUSES) - 1)]
            self._refusals += 1
            advice = "All clocks stand still. To log in anew, run: ghostpost setup"
            log.warning("The login was refused; next try in %g s: %s %s", pause, error, advice)
            return pause
        pause, self._pause = self._pause, min(self._pause * 2, LONGEST_PAUSE)
        cause = error if isinstance(error, MailboxDown) else error_name(error)
        log.warning("Collecting mail failed; next try in %g s: %s", pause, cause)
        return pause

    def _connect_and_watch(self) -> None:
        if self._unproven_seconds:
            self._clocks.was_cut_off(self._unproven_seconds)
            self._unproven_seconds = 0
        with closing(self._new_folders()) as folders:
            self._folders = folders
            folders.open_inbox()
            self._has_bookmark.set()
            folders.reread_done_folder()
            while not self._stopping.is_set():
                folders.catch_up()
                self._clocks.caught_up()
                self._wait(folders)
                self._pause, self._refusals = FIRST_PAUSE, 0

    def _wait(self, folders: Folders) -> None:
        """Until there is something to do, and the server has answered."""
        watched = [collector.folder for collector in folders.collectors]
        if watched[0].can_idle:
            idles = [folder.idle() for folder in watched]
            self._pass_time(folders, IDLE_SECONDS, partial(self._hears_news, idles))
            for idle in idles:
                idle.end()
        else:
            self._pass_time(folders, POLL_SECONDS, self._stopping.wait)
            for folder in watched:
                folder.poll()
        self._unproven_seconds = 0

    def _pass_time(self, folders: Folders, seconds: float, wakes: Callable[[float], bool]) -> None:
        beaten_at = time.monotonic()
        until = beaten_at + seconds
        step = _LOOK_FOR_RULINGS_SECONDS if folders.awaits_rulings else HEARTBEAT_SECONDS
        while not (wakes(step) or folders.has_work()) and (now := time.monotonic()) < until:
            if now - beaten_at >= HEARTBEAT_SECONDS:
                if self._clocks.awaits_mailbox():
                    return
                self._clocks.still_connected()
                self._unproven_seconds += now - beaten_at
                beaten_at = now

    def _hears_news(self, idles: list[Idle], seconds: float) -> bool:
        if not any(idle.has_news for idle in idles):
            for idle in speaking(idles, seconds):
                if idle is idles[0]:  # Even a goodbye shows that the inbox was there until now.
                    self._unproven_seconds = 0
                idle.read_line()
        return any(idle.has_news for idle in idles)
