"""Separate processes go for the same thing at the same moment, on PostgreSQL. One wins."""

import logging
import multiprocessing
import random
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta

import pytest
from sqlmodel import col, select

from service.runtime.rate_limits import RateLimit
from service.runtime.site import Job
from service.store import InboxRow, LogEntry, OutboxRow, Store
from tests.support.world import Mail, World

SIX = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo")

_racer = None
_start_line = None


class _NoSecondTries(logging.Handler):
    """A ruling that collides with another is logged and tried again, which would hide a race."""

    def emit(self, record):
        raise AssertionError(record.getMessage())


def _get_ready(url, start_line):
    global _racer, _start_line
    logging.getLogger("service").addHandler(_NoSecondTries(logging.WARNING))
    _racer, _start_line = World(Store(url)), start_line


def _run(now, delay, action, *arguments):
    _racer.now = now
    _racer.mails.clear()
    _start_line.wait(60)
    time.sleep(delay)
    result = action(_racer, *arguments)
    _racer.run()
    return result, [(mail.to, mail.raw, mail.at) for mail in _racer.mails]


class Track:
    """Six processes, each a whole site of its own on the one database."""

    def __init__(self, world):
        self.world, self._chance = world, random.Random(0)
        fork = multiprocessing.get_context("fork")
        world.site.store.close()
        self._pool = ProcessPoolExecutor(
            len(SIX), fork, _get_ready, (world.site.store.engine.url, fork.Barrier(len(SIX)))
        )
        # Started after time had passed, their first sweep would find the clock set back.
        for run in [self._pool.submit(_run, world.now, 0, look_on) for _ in SIX]:
            run.result(120)

    def race(self, *entrants, spread=0.0):
        """Each is a time, an action and its arguments. Returns the results and all mail sent."""
        idle = [(self.world.now, look_on)] * (len(SIX) - len(entrants))
        runs = [
            self._pool.submit(_run, now, self._chance.uniform(0, spread), *action)
            for now, *action in (*entrants, *idle)
        ]
        results, mails = zip(*(run.result(120) for run in runs), strict=True)
        sent_before = len(self.world.mails)
        self.world.mails += [Mail(*mail, self.world) for some in mails for mail in some]
        self.world.now = max(now for now, *_ in entrants)
        self.world.wait(seconds=10)  # for whatever a loser has left to the sweep
        sent = self.world.mails[sent_before:]
        assert len({mail["Message-ID"] for mail in sent}) == len(sent)
        assert not self.world.rows(select(InboxRow.id).where(col(InboxRow.notices).is_(None)))
        assert not self.world.rows(select(OutboxRow.id).where(col(OutboxRow.due_at).is_not(None)))
        return results[: len(entrants)], sent

    def close(self):
        self._pool.shutdown(cancel_futures=True)


def look_on(world):
    pass


def deliver(world, raw):
    world.deliver(raw)


def post_move(world, match_id, name, move, prompt):
    world.command(match_id, name, "move", move, prompt=prompt)


def sweep(world):
    world.sweep()


def ring(world, seat_id):
    world(Job.ALARM, seat_id)


def take(world, limit, whose):
    with world.site.store.write() as session:
        return limit.take(session, whose, world.now)


@pytest.fixture
def world(postgresql_store, no_errors_logged):
    return World(postgresql_store)


@pytest.fixture
def track(world):
    track = Track(world)
    yield track
    track.close()


def moves_of(world, match_id):
    played = LogEntry.match_id == match_id, col(LogEntry.move).is_not(None)
    return world.rows(select(LogEntry).where(*played).order_by(LogEntry.number))


def last_rulings(world, count):
    rulings = world.rows(select(InboxRow.notices).order_by(col(InboxRow.id).desc()).limit(count))
    return Counter(ruling[-1].get("rule", ruling[-1]["kind"]) for ruling in rulings)


@pytest.mark.parametrize("seed", "abcd")
def test_of_two_moves_for_one_prompt_one_counts(world, track, seed):
    match_id = world.start(seed=seed)
    for round_ in range(5):  # six discards in a row would end the match
        (name,) = world.awaited(match_id)
        seat = world.seat(match_id, name)
        first, *_, second = (each.move for each in world.position(match_id).moves(seat.number))
        _, sent = track.race(
            (world.now, deliver, world.draft(world.last(name, "turn"), first)),
            (world.now, post_move, match_id, name, second, seat.awaited),
            spread=0.02,
        )
        (move,) = moves_of(world, match_id)[round_:]
        assert last_rulings(world, 2) == {"moved": 1, "stale": 1}
        answer = {first: "receipt", second: "refusal"}[move.move]
        assert sorted(mail.kind for mail in sent) == [answer, "turn"]


def test_a_mail_that_reaches_six_processes_counts_once(world, track):
    match_id = world.start()
    for round_ in range(10):
        (name,) = world.awaited(match_id)
        raw = world.draft(world.last(name, "turn"), world.legal_move(match_id, name))
        _, sent = track.race(*[(world.now, deliver, raw)] * 6)
        assert len(moves_of(world, match_id)) == len(world.rows(select(InboxRow.id))) == round_ + 1
        assert sorted(mail.kind for mail in sent) == ["receipt", "turn"]


def test_six_last_seals_cause_one_reveal(world, track):
    match_id, races = world.start("candy", SIX, options={"abilities": "off"}), 0
    while awaited := [seat for seat in world.seats(match_id) if seat.awaited]:
        moves = [(s.name, world.legal_move(match_id, s.name), s.awaited) for s in awaited]
        if len(awaited) < len(SIX):
            post_move(world, match_id, *moves[0])
            continue
        before, expected = len(moves_of(world, match_id)), world.position(match_id)
        for seat, (_, move, _) in zip(awaited, moves, strict=True):
            expected, _ = expected.play(seat.number, move)

        _, sent = track.race(*((world.now, post_move, match_id, *move) for move in moves))

        seals = moves_of(world, match_id)[before:]
        assert sorted(seal.seat for seal in seals) == list(range(len(SIX)))
        last_events = [event.kind for event in expected.events]
        assert [event["kind"] for event in seals[-1].events] == last_events
        assert all(len(seal.events) < len(last_events) for seal in seals[:-1])
        assert world.position(match_id).state == expected.state
        assert len({mail.to for mail in sent}) == len(sent) == len(SIX)
        races += 1
    assert races >= 8


def test_a_move_and_its_deadline_have_one_winner(world, track):
    instant = timedelta(milliseconds=1)
    for round_ in range(20):
        match_id = world.start(names=(f"Ada{round_}", f"Bo{round_}"), turn_limit="1h")
        (name,) = world.awaited(match_id)
        seat, move = world.seat(match_id, name), world.legal_move(match_id, name)
        deadline = world.view(match_id, name).me.deadline
        world.skip_to(deadline)

        _, sent = track.race(
            (deadline - instant, post_move, match_id, name, move, seat.awaited),
            (deadline, ring, seat.id),
            (deadline, sweep),
            spread=0.05,
        )

        (made,) = moves_of(world, match_id)
        assert last_rulings(world, 1) == {"stale" if made.made_by else "moved": 1}
        assert made.made_by == "stand-in" or made.move == move
        assert world.seat(match_id, name).misses <= (made.made_by == "stand-in")
        assert [mail.kind for mail in sent].count("turn") == 1
        world.command(match_id, name, "resign")


def test_a_rate_limit_holds_across_processes(world, track):
    limit = RateLimit("test", 2, timedelta(days=1))
    for round_ in range(20):
        left, _ = track.race(*[(world.now, take, limit, round_)] * 6)
        assert Counter(left) == {1: 1, 0: 1, None: 4}


def test_six_processes_send_a_stranger_three_mails_in_all(world, track):
    for round_ in range(5):
        stranger = f"stranger{round_}@example.org"
        mails = [world.write(stranger, "sign in") for _ in SIX]
        _, sent = track.race(*((world.now, deliver, raw) for raw in mails))
        assert [mail.to for mail in sent] == [stranger] * 3
