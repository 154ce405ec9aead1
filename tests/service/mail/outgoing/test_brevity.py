"""Receipts and refusals are short, and teaching fades."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from service.text.languages import LANGUAGES
from tests.support.every_mail import awaited, gather
from tests.support.practised import NAMES, play_well, practised_match

TEACHING = ("A tile is a colour", "How to move", "set time zone")


def page(mail):
    return LexborHTMLParser(mail.html).body


def sent_by(link):
    return parse_qs(urlsplit(link.attributes["href"]).query)["body"][0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players", "moves"),
    [
        ("ghoul", 2, 1000),
        ("candy", 2, 14),
        ("candy", 6, 20),
        pytest.param("candy", 2, 1000, marks=pytest.mark.slow),
        pytest.param("candy", 6, 1000, marks=pytest.mark.slow),
    ],
)
def test_a_receipt_is_under_a_hundred_words(sqlite_world, game, players, moves):
    play_well(sqlite_world, gather(sqlite_world, game, NAMES[:players]), moves)
    receipts = [mail for mail in sqlite_world.mails if mail.kind == "receipt"]
    assert len(receipts) > 3
    for receipt in receipts:
        for part in (receipt.text, page(receipt).text(separator=" ")):
            assert len(part.split()) < 100, part


def test_so_is_one_that_holds_words_back(sqlite_world):
    play_well(sqlite_world, gather(sqlite_world, "candy", NAMES[:2]), moves=2)
    reply = "ghost 9 1 haunt 2 best\n\nLovely weather we are having here today"
    [receipt] = sqlite_world.reply(sqlite_world.last("Ada", "turn"), reply)
    assert receipt.says("not passed on")
    assert len(receipt.text.split()) < 100


def test_a_receipt_tells_the_move_and_one_tap_ends_them(sqlite_world):
    world = sqlite_world
    match_id = world.ghoul()
    world.move(match_id)
    receipt = world.last("Ada", "receipt")
    told = r"You laid .+ for \d+ points?\. .*You drew .+\. The match is waiting for Bo\."
    assert re.search(told, " ".join(receipt.text.split()))
    assert not receipt.says("hand")
    [tap] = page(receipt).css("a[href^='mailto:']")
    world.reply(receipt, sent_by(tap))
    assert not world.player("Ada").receipts


def test_a_receipt_carries_talk(sqlite_world):
    match_id = sqlite_world.ghoul()
    sqlite_world.command(match_id, "Bo", "say", "Take your time")
    sqlite_world.move(match_id)
    assert sqlite_world.last("Ada", "receipt").says("Take your time")


def test_the_turn_after_a_bot_tells_my_own_move_too(sqlite_world):
    match_id = sqlite_world.ghoul("Ada", bots=1)
    sqlite_world.move(match_id)
    sqlite_world.wait(minutes=1)
    told = r"You laid .+ for \d+ points?\. .*You drew "
    assert re.search(told, " ".join(sqlite_world.last("Ada", "turn").text.split()))


@pytest.mark.slow
def test_teaching_fades_and_help_brings_it_back(sqlite_world):
    world = sqlite_world
    _, first = awaited(world, gather(world, "ghoul", NAMES[:2]))
    assert all(map(first.says, TEACHING))
    match_id = practised_match(world, "ghoul", 2)
    play_well(world, match_id, moves=1)
    _, turn = awaited(world, match_id)
    assert not any(map(turn.says, TEACHING))
    assert turn.says("Reply with a move, such as")
    [help] = world.reply(turn, "help")
    assert all(map(help.says, TEACHING))
    assert help.says("set talk on")


@pytest.mark.slow
def test_a_reply_with_no_move_is_shown_how_and_no_more(sqlite_world):
    match_id = practised_match(sqlite_world, "ghoul", 2)
    [answer] = sqlite_world.reply(awaited(sqlite_world, match_id)[1], "Sorry, busy week!")
    assert answer.says("How to move")
    assert not answer.says("hand")


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", ["ghoul", "candy"])
def test_every_button_is_a_padded_cell(sqlite_world, game, language):
    play_well(sqlite_world, gather(sqlite_world, game, NAMES[:3], language), moves=8)
    links = [link for mail in sqlite_world.mails for link in page(mail).css("a[style*=padding]")]
    assert links
    for link in links:
        assert link.parent.tag == "td"
        assert "padding" in link.parent.attributes["style"]
        assert link.parent.attributes["bgcolor"]
