"""The process dies at each step of a move's path in turn. Nothing is lost, and nothing repeated."""

from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import count, takewhile

import pytest
from sqlmodel import col, func, select, update

from service.mail.envelope import Envelope
from service.mail.incoming import intake
from service.store import Delivery, InboxRow, LogEntry, OutboxRow, Player
from service.web.app import WebConfig, create_app
from tests.support.wiretap import tapped
from tests.support.world import World

pytestmark = pytest.mark.usefixtures("no_errors_logged")


class Crash(BaseException):
    """No `except Exception` can catch it."""


class Mortal(World):
    """Counts its steps, and is dead from the fatal one on: no `finally` can tidy up the store."""

    def __init__(self, store):
        self.steps, self.fatal = None, None
        super().__init__(store)

    @cached_property
    def client(self):
        return create_app(self.site, WebConfig()).test_client()

    def step(self, name, *_):
        if self.steps is None:
            return
        if len(self.steps) == self.fatal:
            raise Crash
        self.steps.append(name)

    def __call__(self, job, *row_ids):
        self.step(f"before waking {job}")
        super().__call__(job, *row_ids)
        self.step(f"after waking {job}")

    def ruled(self, inbox_id):
        self.step("ringing the bell")

    def send(self, sender, recipient, message):
        self.step("before the relay")
        super().send(sender, recipient, message)
        self.step("after the relay")

    @contextmanager
    def dying_at(self, fatal):
        """Yields the steps that it lived through. What was queued in the broker dies with it."""
        self.steps, self.fatal = [], fatal
        before, after = partial(self._statement, "before"), partial(self._statement, "after")
        with tapped(self.site.store, before, after), suppress(Crash):
            yield self.steps
        self.steps = None
        self.wakes.clear()
        self.site.store.close()

    def _statement(self, when, sql, _values):
        self.step(f"{when} {' '.join(sql.split()[:3])}")


def by_mail(world, match_id, name, move):
    raw = world.draft(world.last(name, "turn"), move)

    def send():
        intake.receive(world.site, raw, Envelope())
        world.step("250")
        world.run()

    return send


def by_api(world, match_id, name, move):
    prompt = world.seat(match_id, name).awaited
    headers = {"Authorization": f"Bearer {world.token(match_id, name)}", "Idempotency-Key": prompt}

    def send():
        body = {"prompt": prompt, "move": move}
        response = world.client.post(f"/api/matches/{match_id}/moves", json=body, headers=headers)
        assert response.status_code == 200

    return send


def turns(world, mailed_moves):
    """Turns from the middle of matches, which all take the same path. A match costs far more.

    Only a player's first moves by mail are counted, so each turn begins with the same count.
    """
    alike = update(Player).values(mailed_moves={"ghoul": mailed_moves})
    for number in count():
        match_id = world.start(names=(f"Ada{number}", f"Bo{number}"))
        world.move(match_id)
        world.move(match_id)
        for _ in range(20):
            with world.site.store.write() as session:
                session.exec(alike)
            yield match_id, world.awaited(match_id)[0]


def newest(world, table):
    return world.rows(select(func.coalesce(func.max(table.id), 0)))[0]


def moves_of(world, match_id):
    played = LogEntry.match_id == match_id, col(LogEntry.move).is_not(None)
    return world.rows(select(LogEntry.move).where(*played).order_by(LogEntry.number))


def crash_and_recover(world, way, turn, fatal):
    """Make one move, dying at that step. Returns the steps lived through."""
    match_id, name = turn
    move, moves_before = world.legal_move(match_id, name), moves_of(world, match_id)
    last_in, last_out = newest(world, InboxRow), newest(world, OutboxRow)
    send = way(world, match_id, name, move)
    world.mails.clear()

    with world.dying_at(fatal) as steps:
        send()
    where = f"after {steps[-1:]}, step {fatal}"
    world.wait(minutes=2)
    # The first commit stores the move, and nothing is acknowledged before it.
    stored = [move] if "before COMMIT" in steps else []
    assert stored or "250" not in steps, where
    assert moves_of(world, match_id) == moves_before + stored, where

    send()  # as a sender who has heard nothing would, and some who have
    assert moves_of(world, match_id) == [*moves_before, move], where
    (row,) = world.rows(select(InboxRow).where(InboxRow.id > last_in))
    assert [notice["kind"] for notice in row.notices] == ["moved"], where

    owed = world.rows(select(OutboxRow).where(OutboxRow.id > last_out))
    kinds = ["receipt", "turn"] if way is by_mail else ["turn"]
    assert sorted(mail.kind for mail in owed) == kinds, where
    assert {mail.delivery for mail in owed} == {Delivery.SENT}, where
    assert sorted({mail["Message-ID"]: mail.kind for mail in world.mails}.values()) == kinds, where
    assert len(world.mails) == len(kinds) + died_before_noting_a_send(steps, fatal), where
    assert world.seat(match_id, world.awaited(match_id)[0]).clock_from, where
    return steps


def died_before_noting_a_send(steps, fatal):
    """The one window in which a mail goes twice. A step is listed once it has been survived."""
    since = list(takewhile(lambda step: step != "before the relay", reversed(steps)))
    is_noted = "before COMMIT" in since
    return fatal is not None and len(since) < len(steps) and not is_noted


@pytest.mark.slow
@pytest.mark.parametrize(
    ("way", "mailed_before", "mailed_after"), [(by_mail, 1, 2), (by_mail, 3, 3), (by_api, 1, 1)]
)
def test_a_crash_at_any_step_loses_and_repeats_nothing(store, way, mailed_before, mailed_after):
    world = Mortal(store)
    upcoming = turns(world, mailed_before)

    def steps_until(fatal):
        match_id, name = next(upcoming)
        steps = crash_and_recover(world, way, (match_id, name), fatal)
        assert world.player(name).mailed_moves == {"ghoul": mailed_after}, fatal
        return steps

    path = steps_until(None)
    assert {"after COMMIT", "after waking rule", "after the relay"} <= set(path)
    for fatal in range(len(path)):
        assert steps_until(fatal) == path[:fatal]
