"""Every match ends or is shelved, whoever sits at its table.

To keep this quick no mail is rendered, and people and stand-ins alike hurry towards the end.
"""

import heapq
from collections import Counter
from datetime import timedelta
from itertools import count
from random import Random

import pytest
from sqlmodel import or_, select

from engine import Match
from engine.record import verify
from service.commands import Command
from service.inbox import queue as inbox
from service.outbox import queue as outbox
from service.runtime.site import Job
from service.store import AtDeadline, InboxRow, MailKind, OutboxRow, Seat, Status, Way
from tests.support.seeds import first_is_quick

pytestmark = pytest.mark.slow

CHUNKS, MATCHES_IN_EACH = 10, 20
TEMPERS = ("prompt", "late", "away", "gone")


def hasty_move(position, seat, level=None):
    """Discards soon stall a match of GHOUL!, and plans spare Candy most of its questions."""
    if position.prompts[seat].kind == "turn":
        return f"discard {position.view(seat)['hands'][seat][0]}"
    move = position.moves(seat)[0].move
    return f"{move} haunt best" if move.startswith("ghost") else move


class Crowd:
    """Takes the relay's place, and answers each turn mail after its reader's temper."""

    def __init__(self, world, dice):
        self.world, self.dice = world, dice
        self.agenda, self.order = [], count()
        self.mails = Counter()

    def deliver(self, *outbox_ids):
        claims = (outbox.claim(self.world.site, each) for each in outbox_ids or [None])
        for mail in filter(None, claims):
            outbox.sent(self.world.site, mail)
            self.mails[mail.kind, mail.seat_id, mail.prompt] += 1
            if mail.kind == MailKind.TURN:
                self.react(mail)

    def react(self, mail):
        temper = mail.address.partition(".")[0]
        if temper == "prompt":
            self.plan(mail, 0, "move")
        elif temper == "late":
            self.plan(mail, self.dice.choice([0, 2, 3, 4]), "move")
        elif temper == "away":
            goes = self.dice.random() < 0.3
            if goes:
                self.plan(mail, 0, "away", "10 days")
            self.plan(mail, 10 * goes, "move")

    def plan(self, mail, days, verb, text=""):
        moment = self.world.now + timedelta(days=days)
        heapq.heappush(self.agenda, (moment, next(self.order), mail, verb, text))

    def live(self):
        world = self.world
        while True:
            moments = [world.next_due(), *(errand[0] for errand in self.agenda[:1])]
            if not any(moments):
                return
            world.skip_to(min(filter(None, moments)))
            if self.dice.random() < 0.5:  # a deadline may come just before a move or just after
                world.sweep()
            while self.agenda and self.agenda[0][0] <= world.now:
                self.act(*heapq.heappop(self.agenda)[2:])
            world.sweep()

    def act(self, mail, verb, text):
        if verb == "move":
            position = self.world.position(mail.match_id)
            seat = int(mail.address.split(".")[1])
            text = hasty_move(position, seat) if seat in position.waiting else "too late"
        origin = inbox.Origin(Way.LINK, mail.match_id, mail.seat_id)
        inbox.submit(self.world.site, origin, Command(verb, text), mail.prompt)
        self.world.run()


@pytest.mark.parametrize("chunk", first_is_quick(range(CHUNKS)))
def test_every_match_ends_or_is_shelved(sqlite_world, monkeypatch, chunk):
    world, dice = sqlite_world, Random(chunk)
    monkeypatch.setattr(Match, "bot_move", hasty_move)
    crowd = Crowd(world, dice)
    world.jobs[Job.DELIVER] = crowd.deliver
    tables = {}
    for number in range(MATCHES_IN_EACH):
        game = "candy" if number % 10 == 0 else "ghoul"
        tempers = dice.choices(TEMPERS, k=dice.choice([2, 2, 2, 2, 2, 3]))
        match = world.start(
            game,
            [f"{temper}.{seat}.{number}" for seat, temper in enumerate(tempers)],
            seed=f"{chunk}:{number}",
            options={"abilities": "off"} if game == "candy" else {},
            turn_limit=dice.choice(["3d", "3d", "1d", "none"]),
            at_deadline=dice.choice([AtDeadline.STAND_IN, *AtDeadline]),
        )
        tables[match] = tempers
    crowd.live()

    for match, tempers in tables.items():
        row = world.match(match)
        assert row.status in (Status.FINISHED, Status.SHELVED)
        if row.status == Status.FINISHED:
            assert verify(world.record(match)).over
        else:
            assert "prompt" not in tempers or "gone" in tempers
        for seat, temper in zip(world.seats(match), tempers, strict=True):
            assert crowd.mails[MailKind.RESULT, seat.id, None] == (row.status == Status.FINISHED)
            if temper == "prompt":
                assert not seat.resigned
                assert not any(m.made_by for m in world.moves(match) if m.seat == seat.number)
    assert max(crowd.mails.values()) <= 6  # the reminders of a match that keeps waiting
    assert not world.rows(select(Seat).where(or_(Seat.due_at.is_not(None), Seat.tries > 0)))
    assert not world.rows(select(InboxRow).where(InboxRow.notices.is_(None)))
    assert not world.rows(select(OutboxRow).where(OutboxRow.delivery != "sent"))
