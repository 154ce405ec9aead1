from datetime import timedelta
from email.utils import format_datetime

import pytest

from engine.candy import Candy
from engine.record import verify
from service.matches import decks
from tests.support.world import sqlite_only, who_got_what

NAMES = ("Ada", "Bo", "Cy")


def in_round_one(world, names=NAMES):
    match = world.start("candy", names, options={"abilities": "off"})
    for name in names:
        world.move(match, name)
    return match


@pytest.fixture
def match(world):
    return in_round_one(world)


def seal(world, name, text, **how):
    return world.reply(world.last(name, "turn"), text, **how)


def sealed(world, match, name):
    return world.view(match, name).scene.view["sealed"]


def dated(world, **offset):
    return format_datetime(world.now + timedelta(**offset))


def test_everyone_is_asked_at_once_and_has_a_clock_of_their_own(world):
    match = world.start("candy", NAMES)
    assert who_got_what(world.mails) == ["ada turn", "bo turn", "cy turn"]
    world.move(match, "Bo")
    assert who_got_what(world.wait(days=2)) == ["ada reminder", "cy reminder"]


def test_a_seal_gets_a_receipt_that_only_its_owner_sees(world, match):
    (receipt,) = seal(world, "Ada", "7")
    assert (receipt.to, receipt.kind) == ("ada@example.org", "receipt")
    assert receipt.shown.view.scene.view["sealed"] == [7]
    assert receipt.shown.view.scene.waiting == [1, 2]
    assert sealed(world, match, "Bo") is None


def test_a_seal_can_be_changed_and_nobody_else_can_tell(world, match):
    def seen_by_others():
        row = world.match(match)
        return world.view(match), world.view(match, "Bo"), row.revision, row.changed_at

    (receipt,) = seal(world, "Ada", "ghost 7")
    seen = seen_by_others()
    world.wait(hours=1)
    assert who_got_what(world.reply(receipt, "ghost 2 haunt best")) == ["ada receipt"]
    assert sealed(world, match, "Ada") == [2]
    assert seen_by_others() == seen


@pytest.mark.parametrize("text", ["ghost 7 3", "ghost 2 haunt 9", "ghost", "ghost 2\nghost 3"])
@sqlite_only
def test_an_earlier_seal_stands_after_a_refusal(world, match, text):
    seal(world, "Ada", "ghost 7")
    assert who_got_what(seal(world, "Ada", text)) == ["ada refusal"]
    assert sealed(world, match, "Ada") == [7]


@pytest.mark.parametrize("clock_error", [-600, 0, 10])
def test_a_seal_mailed_earlier_never_replaces_one_mailed_later(world, match, clock_error):
    seal(world, "Ada", "ghost 7", Date=dated(world, minutes=clock_error + 1))
    (refusal,) = seal(world, "Ada", "ghost 2", Date=dated(world, minutes=clock_error))
    assert refusal.rule == "superseded"
    assert sealed(world, match, "Ada") == [7]


def test_a_slow_clock_cannot_keep_a_player_from_changing_a_seal(world, match):
    world.command(match, "Ada", "move", "ghost 7", prompt="g1")
    (refusal,) = seal(world, "Ada", "ghost 2", Date=dated(world, hours=-2))
    assert refusal.rule == "superseded"
    world.reply(refusal, "ghost 2", Date=dated(world, hours=-2))
    assert sealed(world, match, "Ada") == [2]
    assert seal(world, "Ada", "ghost 3", Date=dated(world, hours=-1))[0].rule == "superseded"


@sqlite_only
def test_a_date_in_the_future_cannot_either(world, match):
    seal(world, "Ada", "ghost 7", Date=dated(world, days=400))
    seal(world, "Ada", "ghost 2", Date=dated(world, minutes=5))
    assert sealed(world, match, "Ada") == [2]
    world.command(match, "Ada", "move", "ghost 3", prompt="g1")
    assert sealed(world, match, "Ada") == [3]


@pytest.mark.slow
def test_the_last_seal_reveals_and_tells_everyone_in_one_mail_each(world, match):
    seal(world, "Ada", "ghost 1")
    seal(world, "Bo", "ghost 9")
    sent = seal(world, "Cy", "ghost 5")
    assert who_got_what(sent) == ["ada reveal", "bo turn", "cy reveal"]
    assert all(mail.events.count("revealed") == 1 for mail in sent)


@pytest.mark.slow
@pytest.mark.parametrize("change", ["ghost 4", "4"])
@sqlite_only
def test_a_change_after_the_reveal_never_lands_in_the_next_round(world, match, change):
    (receipt,) = seal(world, "Ada", "ghost 1 haunt best")
    seal(world, "Bo", "ghost 2 haunt best")
    sent = seal(world, "Cy", "ghost 3 haunt best")
    assert who_got_what(sent) == ["ada turn", "bo turn", "cy turn"]
    assert world.view(match).scene.view["round"] == 2
    assert world.reply(receipt, change)[0].rule == "stale"
    assert sealed(world, match, "Ada") is None


@pytest.mark.slow
@sqlite_only
def test_a_plan_made_after_the_reveal_is_followed(world, match):
    for name, ghost in zip(NAMES, (1, 9, 5), strict=True):
        seal(world, name, f"ghost {ghost}")
    assert who_got_what(world.reply(world.last("Cy", "reveal"), "haunt 6")) == ["cy receipt"]
    assert who_got_what(seal(world, "Bo", "haunt 1")) == ["ada turn", "bo receipt"]


@pytest.mark.slow
def test_six_seals_at_the_same_moment_give_one_reveal(world):
    names = (*NAMES, "Di", "Ed", "Flo")
    match = in_round_one(world, names)
    for ghost in (1, 2, 3):
        for name in names:
            world.receive(world.draft(world.last(name, "turn"), f"ghost {ghost} haunt best"))
        sent = world.at_once(*[world.work] * 6)
        assert sorted(mail.kind for mail in sent) == ["receipt"] * 5 + ["turn"] * 6
        assert [line.event.kind for line in world.view(match).log].count("revealed") == ghost


@pytest.mark.slow
def test_stop_beside_a_move_does_not_keep_the_next_clock_from_starting(world, match):
    seal(world, "Ada", "ghost 1")
    seal(world, "Bo", "ghost 2")
    assert who_got_what(seal(world, "Cy", "ghost 9\nstop")) == ["ada reveal", "bo reveal"]
    assert world.seat(match, "Cy").clock_from == world.now


def test_a_match_keeps_its_deck_when_the_host_replaces_it(world):
    def add(text):
        with world.site.store.write() as session:
            decks.add_deck(session, "candy", "ours", text.encode())

    add(Candy.standard_deck().replace("Tiny Vampire", "First Edition"))
    old = world.start("candy", options={"deck": "ours"})
    add(Candy.standard_deck().replace("Tiny Vampire", "Second Edition"))
    new = world.start("candy", options={"deck": "Ours"})
    world.move(old)
    for name in ("Ada", "Bo"):
        world.command(old, name, "end")
    assert verify(world.record(old)).game.deck[0].name == "First Edition"
    assert world.position(new).game.deck[0].name == "Second Edition"
