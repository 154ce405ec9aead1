import pytest

import engine
from service.commands import SETTINGS, SPELLINGS, Command, read_command
from tests.support.toy_notation import ToyNotation

GAME = ToyNotation()
TAKES_TEXT = {"try", "invite", "new", "say", "note", "give", "set", "handover", "club", "season"}
TAKES_TEXT |= {"challenge", "announce", "pause", "replace", "promote", "remove"}

COMMANDS = [
    ("Play RS M50.", "move", "Play RS M50"),
    ("ｐｌａｙ　ＲＳ\u00a0Ｍ\u200b５０", "move", "play RS M50"),
    ("Please play RS M50!", "move", "play RS M50"),
    ("ghost 7, please.", "move", "ghost 7"),
    ("出す RS M50 でお願いします。", "move", "出す RS M50"),
    ("Try ghost 7", "try", "ghost 7"),
    ("お試し ghost 7", "try", "ghost 7"),
    ("Yes, please!", "yes", ""),
    ("参加お願いします", "join", ""),
    ("invite Ada@example.org.", "invite", "Ada@example.org"),
    ("invite Ada L <ada@example.org>", "invite", "Ada L <ada@example.org>"),
    ("invite <ada@example.org>", "invite", "ada@example.org"),
    ("invite ada@example.org<mailto:ada@example.org>", "invite", "ada@example.org"),
    ("new TOY!", "new", "toy"),
    ("New Toy! Limit = 2d, order=1,0", "new", "toy limit=2d order=1,0"),
    ("新規 toy", "new", "toy"),
    ("say Good  luck, please! ①", "say", "Good  luck, please! ①"),
    ("Say: hi to Bo for me", "say", "hi to Bo for me"),
    ("say hello to everyone", "say", "hello to everyone"),
    ("say that was close", "say", "that was close"),
    ("please say well played", "say", "well played"),
    ("発言：よろしくお願いします！", "say", "よろしくお願いします！"),
    ("note: that red skull is the last", "note", "that red skull is the last"),
    ("メモ　赤を残す", "note", "赤を残す"),
    ("Away until 3 Jan.", "away", "until 3 Jan"),
    ("away for a week", "away", "for a week"),
    ("away 10 days", "away", "10 days"),
    ("不在1月3日まで", "away", "1月3日まで"),
    ("give 1 day 12 hours", "give", "1 day 12 hours"),
    ("延長 2日", "give", "2日"),
    ("Set Time Zone to New York", "set", "zone New York"),
    ("set sleep hours: 11pm to 7am", "set", "sleep 11pm to 7am"),
    ("set my email=Ada@example.org", "set", "address Ada@example.org"),
    ("set name Tom", "set", "name Tom"),
    ("設定　名前　はなこ", "set", "name はなこ"),
    # A bad value is still a command, so that it can be refused by name.
    ("away until 3/4", "away", "until 3/4"),
    ("away until someday", "away", "until someday"),
    ("give 2x", "give", "2x"),
    ("set zone Mars", "set", "zone Mars"),
]

PROSE = """
    give me a break | give 2 of them to Bo | set the table | set name | away we go | away for a bit
    try harder | back soon | new phone | new toy is great | resign? | yes and no | stopping
    Play nicely | Move: play RS M50 | invite her at bo@example.org | please | say | say:
    Say hi to Bo for me | Please say hello to Mum | say that I am late | Say when. | Say, who won?
    say good luck to Bo from me | saying nothing | Note that I am away | Please note the time
    NOTE: This email is confidential | 発言を控えます | メモリが足りない | 参加できません | はいはい
    招待しましたbo@example.org | 不在のため月曜まで | よろしくお願いします | ſtop
"""


@pytest.fixture(autouse=True)
def toy_is_registered(monkeypatch):
    monkeypatch.setitem(engine.GAMES, "toy", ToyNotation)


@pytest.mark.parametrize(("line", "verb", "text"), COMMANDS)
def test_a_command_is_read(line, verb, text):
    assert read_command(f" {line} ", GAME) == Command(verb, text, line)


@pytest.mark.parametrize("line", [line.strip() for line in PROSE.replace("\n", "|").split("|")])
def test_prose_is_no_command(line):
    assert read_command(line, GAME) is None


@pytest.mark.parametrize(
    "shape", ['"{}"', "'{}'", "“{}”", "「{}」", "`{}`", "- {}", "• {}", "・{}", "> {}", "1. {}"]
)
def test_a_marked_line_is_never_a_command(shape):
    assert not [line for line, _, _ in COMMANDS if read_command(shape.format(line), GAME)]


@pytest.mark.parametrize("verb", sorted(SPELLINGS.keys() - TAKES_TEXT))
def test_every_spelling_of_a_bare_verb(verb):
    for word in SPELLINGS[verb]:
        assert read_command(word.upper(), None) == Command(verb, "", word.upper())
        assert read_command(f"{word} the others", None) is None


def test_every_spelling_of_a_setting():
    for key, words in SETTINGS.items():
        assert {read_command(f"set {word} X", None).text for word in words} == {f"{key} X"}


def test_everything_has_a_spelling_in_both_languages():
    for words in [*SPELLINGS.values(), *SETTINGS.values()]:
        assert {word.isascii() for word in words} == {True, False}


def test_without_a_game_there_are_no_moves():
    assert read_command("ghost 7", None) is None
    assert read_command("try ghost 7", None) is None


def test_talk_of_any_length_is_read_so_that_its_limit_can_be_named():
    assert read_command("say " + "o" * 5000, None).text == "o" * 5000
