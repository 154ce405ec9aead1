"""One bad message or match holds up no other."""

from datetime import timedelta

import pytest
from sqlalchemy.exc import OperationalError
from sqlmodel import select

from engine import Match
from service.inbox import rulings
from service.jobs.sweep import resume
from service.mail.outgoing.smtp_errors import RelayDown, TryLater
from service.runtime.retries import MOST_TRIES
from service.store import InboxRow, OutboxRow
from tests.support.world import World, who_got_what


class Crash(BaseException):
    """The process dies here."""


@pytest.fixture
def world(store):
    """These tests expect errors in the log."""
    return World(store)


def poison(monkeypatch, error, times=1000):
    """Have the ruling on a mail that is titled "Poison" fail at its very end."""
    route, tries = rulings.route_mail, []

    def failing_route(request, mail, sent_text):
        may_answer = route(request, mail, sent_text)
        if mail.subject == "Poison" and len(tries) < times:
            tries.append(request)
            raise error
        return may_answer

    monkeypatch.setattr(rulings, "route_mail", failing_route)
    return tries


def test_a_poison_row_is_set_aside_and_holds_up_no_other(world, monkeypatch, caplog):
    tries = poison(monkeypatch, ValueError("a secret"))
    match, other = world.ghoul(), world.ghoul("Cy", "Di")
    turn, move = world.last("Ada"), world.legal_move(match, "Ada")
    assert not world.reply(turn, move, Subject="Poison")
    assert not world.reply(turn, move)
    assert who_got_what(world.move(other)) == ["cy receipt", "di turn"]

    assert who_got_what(world.wait(minutes=1)) == ["ada notice", "ada receipt", "bo turn"]
    assert world.last("Ada", "notice").notices == ["set-aside"]
    (row,) = world.rows(select(InboxRow).where(InboxRow.set_aside_at.is_not(None)))
    assert (len(tries), row.error.split()[0]) == (MOST_TRIES, "ValueError")
    assert "a secret" not in caplog.text + row.error


def test_a_try_is_counted_before_the_work_that_kills_the_process(world, monkeypatch):
    poison(monkeypatch, Crash())
    world.ghoul()
    with pytest.raises(Crash):
        world.reply(world.last("Ada"), "help", Subject="Poison")
    for _ in range(MOST_TRIES - 1):
        resume(world.site)
        with pytest.raises(Crash):
            world.sweep()
    resume(world.site)
    assert world.sweep()[0].notices == ["set-aside"]


@pytest.mark.slow
def test_a_player_whose_move_was_set_aside_has_their_time_afresh(world, monkeypatch):
    poison(monkeypatch, ValueError())
    match = world.ghoul()
    world.wait(days=3, seconds=-1)
    for text in ("help", world.legal_move(match, "Ada")):
        world.reply(world.last("Ada", "turn"), text, Subject="Poison")
    world.wait(minutes=5)
    assert not world.moves(match)
    assert timedelta(hours=71) < world.deadline(match, "Ada") - world.now <= timedelta(days=3)


def test_an_outage_is_no_try(world, monkeypatch):
    tries = poison(monkeypatch, OperationalError("", {}, OSError()), times=3 * MOST_TRIES)
    match = world.ghoul()
    world.reply(world.last("Ada"), world.legal_move(match, "Ada"), Subject="Poison")
    assert who_got_what(world.wait(minutes=5)) == ["ada receipt", "bo turn"]
    assert len(tries) == 3 * MOST_TRIES


@pytest.mark.parametrize("trouble", [RelayDown("timed out"), TryLater("450 Not now")])
def test_crashes_do_not_add_up_while_a_mail_waits_for_the_relay(world, trouble):
    faults = [trouble, Crash()] * (MOST_TRIES + 1)
    world.relay_fault = lambda _: faults and faults.pop(0)
    world.start(names=("Ada",), bots=1)
    for _ in range(MOST_TRIES + 1):
        with pytest.raises(Crash):
            world.wait(days=1)
    assert len(world.wait(minutes=30)) == len(world.rows(select(OutboxRow)))


def test_a_match_whose_bot_fails_is_left_alone_after_a_few_tries(world, monkeypatch):
    tries = []
    monkeypatch.setattr(Match, "bot_move", lambda *_: tries.append(1) or "no move at all")
    world.start(names=("Ada",), bots=1)
    world.ghoul("Cy", "Di")
    assert who_got_what(world.wait(days=2)) == ["cy reminder"]
    assert len(tries) == MOST_TRIES
