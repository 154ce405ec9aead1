"""A mailbox's collector at work on Dovecot, with a stand-in for the site."""

import uuid
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from service.mail.incoming.imap_bookmark import Bookmark
from service.mail.incoming.imap_login import parse_mailbox_url
from service.mail.incoming.imap_mailbox import Mailbox
from tests.support.imap_proxy import ImapProxy
from tests.support.needs import eventually


def mail(text):
    return f"Subject: {text}\r\n\r\ncaf".encode() + b"\xe9\r\n"


class Site:
    """Wants any mail that says "move", and rules that one which also says "chat" holds none."""

    def __init__(self, server):
        self.server = server
        self.user = f"{uuid.uuid4().hex}@example.org"
        self.url = server.url(self.user)
        self.done_folder = None
        self.got, self.bookmarks = [], {}
        self.is_ruling, self.has_deadline = True, False
        self.reads, self.beats, self.given_back = 0, 0, 0
        self.running = ExitStack()

    def wanted(self, raw):
        return b"move" in raw

    def receive(self, raw):
        self.got.append(raw)

    # The clocks.

    def caught_up(self):
        self.reads += 1

    def still_connected(self):
        self.beats += 1

    def awaits_mailbox(self):
        return self.has_deadline

    def was_cut_off(self, seconds):
        self.given_back += seconds

    # For the tests.

    def start(self):
        box = Mailbox(
            parse_mailbox_url(self.url),
            lambda folder: _Intake(self, folder),
            self,
            done_folder=self.done_folder,
            tls=self.server.tls,
        )
        self.running.callback(box.stop)
        box.start()

    def stop(self):
        self.running.close()

    @contextmanager
    def behind_proxy(self):
        with ImapProxy(self.server.port) as proxy:
            self.url = f"{self.server.url(self.user, 'imap').rpartition(':')[0]}:{proxy.port}"
            yield proxy
            self.stop()

    def deliver(self, text, **how):
        self.server.deliver(self.user, mail(text), **how)

    def settle(self):
        reads = self.reads
        eventually(lambda: self.reads >= reads + 3, "the mailbox to catch up")

    def seen(self, folder=None):
        return [kept.seen for kept in self.server.mails(self.user, folder)]

    def held(self, folder=None):
        """Dovecot may change the line ends of a mail that it moves."""
        kept = self.server.mails(self.user, folder)
        return [b"\r\n".join([*each.raw.splitlines(), b""]) for each in kept]


@dataclass
class _Intake:
    site: Site
    folder: str | None

    def wants(self, raw):
        return self.site.wanted(raw)

    def store(self, raw):
        self.site.receive(raw)
        return int(b"chat" in raw)

    def is_for_the_owner(self, inbox_id):
        return bool(inbox_id) if self.site.is_ruling else None

    def load(self):
        saved = self.site.bookmarks.get(self.folder)
        return saved and Bookmark.parse(saved)

    def save(self, bookmark):
        self.site.bookmarks[self.folder] = str(bookmark)
