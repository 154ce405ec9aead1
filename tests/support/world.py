"""A whole site in one thread, with a clock that the test moves and a relay that keeps the mail.

Only Celery and the sockets are left out: wake-up calls queue here, and `run` works them off.
"""

from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from functools import cache, cached_property
from threading import Barrier

import pytest
from sqlmodel import func, select, update

from engine.selfplay import random_move
from service.commands import Command
from service.inbox import queue as inbox
from service.jobs.registry import jobs_of
from service.mail.envelope import Envelope
from service.mail.incoming import intake
from service.matches import positions
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.runtime.pending_mail import MailContent
from service.runtime.site import Config, Job, Site
from service.runtime.tokens import Purpose
from service.runtime.transaction import transaction
from service.store import (
    EntryKind,
    Heartbeat,
    InboxRow,
    LogEntry,
    MatchRow,
    OutboxPause,
    OutboxRow,
    Player,
    Seat,
    Way,
)
from service.views.mail import mail_view
from service.views.match import match_view

MONDAY_NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)

sqlite_only = pytest.mark.parametrize("store", ["sqlite"], indirect=True)
"""For a test that is not about what is stored, but whose fixtures are built on `world`."""


def address_of(name):
    return name if "@" in name else f"{name.lower()}@example.org"


@dataclass
class Ruling:
    """The notices that answer a command, for looking up in their stored form."""

    notices: list

    @property
    def refusal(self):
        return self.find("refused")

    def find(self, kind):
        return next((each.to_json() for each in self.notices if each.kind == kind), None)


@dataclass
class Mail:
    to: str
    raw: bytes = field(repr=False)
    at: datetime
    world: "World | None" = field(default=None, repr=False, compare=False)

    @cached_property
    def message(self):
        return message_from_bytes(self.raw, policy=policy.default)

    @cached_property
    def _header(self):
        """The default policy parses a header afresh at every look, and the tests look often."""
        heading = self.raw.partition(b"\r\n\r\n")[0]
        return cache(message_from_bytes(heading, policy=policy.default).get)

    def __getitem__(self, header):
        return self._header(header)

    @property
    def kind(self):
        return self["X-Ghostpost-Kind"]

    @property
    def text(self):
        return self.message.get_body(("plain",)).get_content()

    @property
    def html(self):
        return self.message.get_body(("html",)).get_content()

    def says(self, words):
        """Whether the plain part holds these words, however it is wrapped."""
        return " ".join(words.split()) in " ".join(self.text.split())

    # What the mail was made from, whatever its wording.

    @property
    def row(self):
        token = self["Message-ID"].strip("< ").partition("@")[0]
        with self.world.site.store.read() as session:
            row = inbox.find_mail(session, self.world.site.tokens.nonce(Purpose.REPLY, token))
            session.refresh(row, ["player"])
            return row

    @property
    def shown(self):
        return mail_view(self.world.site, self.row)

    @property
    def ruling(self):
        return Ruling(MailContent.of(self.row).notices)

    @property
    def notices(self):
        return [notice.kind for notice in self.ruling.notices]

    @property
    def rule(self):
        """The rule behind the first refusal in this mail."""
        return self.ruling.refusal and self.ruling.refusal["rule"]

    @property
    def events(self):
        return [line.event.kind for line in self.shown.view.log]


def who_got_what(mails):
    """Such as `["ada receipt", "bo turn"]`, sorted."""
    return sorted(f"{mail.to.partition('@')[0]} {mail.kind}" for mail in mails)


class World:
    def __init__(self, store, **config):
        self.now = MONDAY_NOON
        self.wakes = deque()
        self.mails = []
        self.relay_fault = lambda recipient: None
        self.site = Site(store, self, Config(**config), lambda: self.now)
        self.jobs = jobs_of(self.site, self)
        self.sweep()

    # What the site is handed: the wake-up call and the relay.

    def __call__(self, job, *row_ids):
        self.wakes.append((job, row_ids))

    def ruled(self, inbox_id):
        pass

    def await_ruled(self, inbox_id, seconds):
        self.run()

    def send(self, sender, recipient, message):
        if fault := self.relay_fault(recipient):
            raise fault
        self.mails.append(Mail(recipient, message, self.now, self))

    # Workers and time.

    def run(self):
        """Like the other methods that do work, this returns the mail that was sent."""
        sent_before = len(self.mails)
        while self.wakes:
            job, args = self.wakes.popleft()
            self.jobs[job](*args)
        return self.mails[sent_before:]

    def at_once(self, *jobs):
        """Run each in a thread of its own, all starting together, and then whatever they woke."""
        sent_before, gun = len(self.mails), Barrier(len(jobs))

        def race(job):
            gun.wait()
            job()

        with ThreadPoolExecutor(len(jobs)) as pool:
            list(pool.map(race, jobs))
        self.run()
        return self.mails[sent_before:]

    def work(self):
        """Like `run`, for one of several threads."""
        with suppress(IndexError):
            while True:
                job, args = self.wakes.popleft()
                self.jobs[job](*args)

    def sweep(self):
        self(Job.SWEEP)
        return self.run()

    def wait(self, **duration):
        """Let time pass with the service up, stopping wherever something falls due."""
        sent_before, end = len(self.mails), self.now + timedelta(**duration)
        while self.now < end:
            self.skip_to(min(self.next_due() or end, end))
            self.sweep()
        return self.mails[sent_before:]

    def tick(self, seconds, each=lambda: None):
        """Let time pass a sweep at a time. Unlike `wait`, this notices what is down."""
        for _ in range(seconds):
            self.now += timedelta(seconds=1)
            each()
            self.sweep()

    def skip_to(self, moment):
        """Move the clock as if every sweep in between had found nothing to do."""
        self.now = moment
        with self.site.store.write() as session:
            session.exec(update(Heartbeat).values(at=moment))

    def next_due(self):
        columns = (
            Seat.due_at,
            InboxRow.due_at,
            OutboxRow.due_at,
            Player.digest_at,
            OutboxPause.until,
        )
        soonest = (select(func.min(c)).where(c > self.now).scalar_subquery() for c in columns)
        return min(filter(None, self.rows(select(*soonest))[0]), default=None)

    # Players.

    def start(
        self, game="ghoul", names=("Ada", "Bo"), *, bots=0, creator=Creator.VOUCHING_HOST, **plan
    ):
        """Open a match and return its id. Ada's address is ada@example.org, and so on."""
        guests = [Guest(name, address_of(name)) for name in names] + [Guest(bot=True)] * bots
        with transaction(self.site) as tx:
            table = create_match(tx, MatchPlan(game, guests, **{"seed": "fixed"} | plan), creator)
        self.run()
        return table.row.id

    def ghoul(self, *names, **plan):
        """A match of GHOUL! in which the first player has the first move."""
        return self.start("ghoul", names or ("Ada", "Bo"), seed="pumpkin 1", **plan)

    def inbox(self, name, kind=None):
        mine = [mail for mail in self.mails if mail.to == address_of(name)]
        return [mail for mail in mine if kind in (None, mail.kind)]

    def last(self, name, kind=None):
        return self.inbox(name, kind)[-1]

    def write(self, name, text, **headers):
        """A new mail to the service, as bytes. Write `In_Reply_To=` for In-Reply-To."""
        message = EmailMessage()
        usual = {
            "From": address_of(name),
            "To": self.site.config.address,
            "Subject": "Hello",
            "Date": format_datetime(self.now),
            "Message-ID": make_msgid(domain="example.org"),
        }
        for header, value in (usual | {k.replace("_", "-"): v for k, v in headers.items()}).items():
            if value is not None:
                message[header] = value
        message.set_content(text)
        return message.as_bytes()

    def draft(self, mail, text, *, sender=None, **headers):
        usual = {"To": mail["Reply-To"], "In_Reply_To": mail["Message-ID"], "Subject": "Re: Play"}
        quoted = "".join(f"> {line}\n" for line in mail.text.splitlines())
        return self.write(sender or mail.to, f"{text}\n\n{quoted}", **usual | headers)

    def deliver(self, raw, envelope=None):
        """Take a mail in, do all the work that follows, and return the mail that this sent."""
        self.receive(raw, envelope)
        return self.run()

    def receive(self, raw, envelope=None):
        """Store a mail and leave it for the workers."""
        intake.receive(self.site, raw, envelope or Envelope())

    def reply(self, mail, text, **how):
        return self.deliver(self.draft(mail, text, **how))

    def command(self, match_id, name, verb, text="", *, prompt=None, key=None):
        """What a seat's page does. Returns the ruling."""
        origin = inbox.Origin(Way.LINK, match_id, self.seat(match_id, name).id)
        row = inbox.submit(self.site, origin, Command(verb, text), prompt, key)
        return Ruling(inbox.await_ruling(self.site, row, seconds=0))

    def legal_move(self, match_id, name):
        return random_move(self.position(match_id), self.seat(match_id, name).number)

    def move(self, match_id, name=None):
        """Answer the latest turn mail, of this player or of the first who is awaited."""
        name = name or self.awaited(match_id)[0]
        turns = [m for m in self.inbox(name, "turn") if m["X-Ghostpost-Match"] == match_id]
        return self.reply(turns[-1], self.legal_move(match_id, name))

    def play_out(self, match_id):
        while self.awaited(match_id):
            self.move(match_id)

    # Looking in.

    def rows(self, query):
        with self.site.store.read() as session:
            return session.exec(query).all()

    def match(self, match_id):
        return self.rows(select(MatchRow).where(MatchRow.id == match_id))[0]

    def seats(self, match_id):
        with self.site.store.read() as session:
            return session.get_one(MatchRow, match_id).seats

    def seat(self, match_id, name):
        return next(seat for seat in self.seats(match_id) if seat.name == name)

    def player(self, name):
        return self.rows(select(Player).where(Player.address == address_of(name)))[0]

    def deadline(self, match_id, name):
        return self.view(match_id, name).me.deadline

    def moves(self, match_id):
        """The log's entries for moves."""
        made = select(LogEntry).where(
            LogEntry.match_id == match_id, LogEntry.kind == EntryKind.MOVE
        )
        return self.rows(made.order_by(LogEntry.number))

    def token(self, match_id, name):
        return self.site.tokens.issue(Purpose.SEAT, self.seat(match_id, name).nonce)

    def awaited(self, match_id):
        return [seat.name for seat in self.seats(match_id) if seat.awaited]

    def position(self, match_id):
        return self._with_match(positions.position_of, match_id)

    def record(self, match_id):
        return self._with_match(positions.record, match_id)

    def view(self, match_id, name=None):
        seat_id = name and self.seat(match_id, name).id
        with self.site.store.read() as session:
            return match_view(self.site, session, session.get_one(MatchRow, match_id), seat_id)

    def _with_match(self, look, match_id):
        with self.site.store.read() as session:
            return look(session, session.get(MatchRow, match_id))
