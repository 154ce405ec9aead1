import re
from datetime import timedelta

import pytest

from service.runtime.tokens import TOKEN
from service.store import AtDeadline, Status
from tests.support.host import contents
from tests.support.world import sqlite_only, who_got_what

ADA, BO = "ada@example.org", "bo@example.org"


def match_in(said):
    assert not TOKEN.search(said)
    return re.match(r"Match (\w+)", said)[1]


def test_everyone_is_invited_and_the_match_begins_when_all_have_joined(world, host):
    match = match_in(host("new", "ghoul", ADA, BO))
    assert who_got_what(world.run()) == ["ada invitation", "bo invitation"]
    world.reply(world.last("Bo"), "join")
    assert world.match(match).status == Status.INVITING
    world.reply(world.last("Ada"), "join")
    assert world.match(match).status == Status.PLAYING


@pytest.mark.slow
def test_a_host_who_vouches_starts_it_at_once_on_the_terms_given(world, host):
    terms = ("bots=1", "Limit=2 days", "deadline=Wait", "abilities=off")
    terms += ("title=Friday @ eight",)
    match = match_in(host("new", "Candy", ADA, *terms, BO, "--start", "--language", "ja"))
    assert who_got_what(world.run()) == ["ada turn", "bo turn"]
    row = world.match(match)
    assert (row.turn_limit, row.at_deadline) == (timedelta(days=2), AtDeadline.WAIT)
    assert (row.title, row.options["abilities"]) == ("Friday @ eight", "off")
    assert [seat.bot for seat in world.seats(match)] == [False, False, True]
    assert world.player("Bo").language == "ja"


@sqlite_only
@pytest.mark.parametrize(
    ("words", "names"),
    [
        ([f"Ada King <{ADA}>", f"<{BO}>"], ["Ada King", "Bo"]),
        ([f'"King, Ada" <{ADA}>; 花子 <Bo@Example.org>'], ["King, Ada", "花子"]),
        ([f"{ADA}, Bo Lee <{BO}>"], ["Ada", "Bo Lee"]),
        ([f"{ADA},", f"mailto:{BO}"], ["Ada", "Bo"]),
        ([f'"{ADA}" <{ADA}> {BO}'], ["Ada", "Bo"]),
    ],
)
def test_addresses_are_read_as_a_mail_program_gives_them(world, host, words, names):
    seats = world.seats(match_in(host("new", "ghoul", *words)))
    assert [(each.name, each.player.address) for each in seats] == [
        *zip(names, (ADA, BO), strict=True)
    ]


@pytest.mark.slow
@sqlite_only
def test_a_known_player_keeps_their_name_and_one_who_takes_no_mail_is_named(world, host):
    world.start()
    world.reply(world.last("Ada"), "set name Countess")
    world.reply(world.last("Bo"), "stop")
    said = host("new", "ghoul", ADA, BO)
    assert "seats for Countess and Bo" in said
    assert f"Mail is queued for {ADA}.\nBo takes no mail" in said
    assert who_got_what(world.run()) == ["ada invitation"]


@sqlite_only
def test_a_site_that_is_not_running_sends_the_invitations_when_it_starts(world, host):
    assert "not running" not in host("new", "ghoul", ADA, BO)
    world.run()
    world.now += timedelta(hours=1)
    assert "not running" in host("new", "ghoul", ADA, BO)
    world.wakes.clear()
    assert who_got_what(world.sweep()) == ["ada invitation", "bo invitation"]


@sqlite_only
@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        (["chess", ADA, BO], "no game called “chess”"),
        ([ADA, BO], "no game called"),
        (["ghoul", ADA], "players, not 1"),
        (["ghoul", ADA, "bots=9"], "players, not 10"),
        (["ghoul", "bots=2"], "at least one player"),
        (["ghoul", ADA, "bo"], "“bo” as a mail address"),
        (["ghoul", ADA, f"Bo <{BO}"], "as a mail address"),
        (["ghoul", ADA, "Bo <>"], "as a mail address"),
        (["ghoul", ADA, "\udcff@example.org"], "as a mail address"),
        (["ghoul", ADA, ADA.upper()], "there twice"),
        (["ghoul", ADA, "play@ghostpost.localhost"], "site's own address"),
        (["ghoul", ADA, f"{'B' * 41} <{BO}>"], "at most 40"),
        (["ghoul", ADA, "b" * 1001], "at most 1000"),
        (["ghoul", ADA, "bots=x"], "number of bots"),
        (["ghoul", ADA, BO, "limit=soon"], "turn limit"),
        (["ghoul", ADA, BO, "limit=1d", "limit=2d"], "limit= is there twice"),
        (["ghoul", ADA, BO, "deadline=never"], "at a deadline"),
        (["ghoul", ADA, BO, "seed=1"], "no option “seed”"),
        (["candy", ADA, BO, "abilities=maybe"], "cannot be “maybe”"),
        (["candy", ADA, BO, "deck=missing"], "“missing”"),
    ],
)
def test_bad_input_gets_a_sentence_and_changes_nothing(world, host, words, sentence):
    before = contents(world.site.store)
    (said,) = host("new", *words, code=1).splitlines()
    assert sentence in said
    assert contents(world.site.store) == before
