"""What a lock screen shows of a mail: its subject, and the start of either part."""

import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from service.commands import read_command
from service.mail.outgoing.quote_guard import guard_subject
from service.text.languages import LANGUAGES
from tests.support.every_mail import every_mail, gather
from tests.support.practised import play_well

in_each_language = pytest.mark.parametrize("language", LANGUAGES)


def previews(mail):
    parts = mail.text, LexborHTMLParser(mail.html).body.text()
    return [mail["Subject"], *(" ".join(part.split())[:150] for part in parts)]


@in_each_language
@pytest.mark.parametrize(
    "typed",
    [
        "ghost {}",
        "ghost {} haunt 2",
        "try ghost {}",
        "try ghost {} haunt 99",
        "ghost {} haunt 99",
        "ghost {}\nset colour red",
        "hmm, ghost {} I suppose",
        "I nearly went for {} last time",
        "ghost {}\nghost 1",
    ],
)
def test_a_preview_is_the_same_whatever_was_sealed(sqlite_world, language, typed):
    world = sqlite_world
    play_well(world, gather(world, "candy", ["Ada", "Bo", "Cy"], language), moves=3)
    turn = world.last("Ada", "turn")
    [seven], [four] = (world.reply(turn, typed.format(ghost)) for ghost in (7, 4))
    assert previews(seven) == previews(four)


@in_each_language
def test_a_preview_is_the_same_whatever_was_dealt(sqlite_world, language):
    for seed in ("one", "two"):
        gather(sqlite_world, "candy", ["Ada", "Bo"], language, seed=seed)
    one, two = (
        [re.sub(r"#\w{4}", "#title", each) for each in previews(mail)]
        for mail in sqlite_world.inbox("Ada", "turn")
    )
    assert one == two


@pytest.mark.slow
@pytest.mark.parametrize(("game", "language"), [("ghoul", "ja"), ("candy", "en"), ("candy", "ja")])
def test_no_preview_holds_a_link_or_a_craving_or_a_stray_dot(sqlite_world, game, language):
    every_mail(sqlite_world, game, language)
    for mail in sqlite_world.mails:
        shown = " ".join(previews(mail))
        assert not re.search(
            r"https?:|craving:|[Ww]orth \\d|好み:|Your note:|あなたのメモ：", shown
        ), shown
        assert not re.search(r"(^|👻\s)·", shown), shown


@pytest.mark.parametrize("subject", ["Ghosts revealed · Candy", "おばけ公開", "Play scored 5"])
def test_a_subject_that_begins_like_a_move_is_left_alone(subject):
    assert guard_subject(subject) == subject


def test_a_subject_is_never_a_command():
    subject = "Say invites you to play · GHOUL!"
    assert read_command(subject, None)
    assert not read_command(guard_subject(subject), None)
