"""No line that we send reads as a command."""

import textwrap
from html import escape
from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import GAMES, Match, Setup
from service.commands import SPELLINGS, Context, read_command, read_reply
from service.mail.outgoing.quote_guard import guard_html, guard_text
from service.mail.outgoing.sent_text import sent_text
from service.mail.outgoing.word_wrap import wrap
from service.mail.parse import read_new_text
from service.mail.parse.html_text import html_lines
from service.mail.parse.lines import plain_lines
from tests.support.every_mail import every_mail
from tests.support.quoting import PASTED, STYLES

RULES = {id: game(Setup(3, "fixed", deck=game.standard_deck())) for id, game in GAMES.items()}
MOVES = {"ghoul": "play RS M50", "candy": "ghost 7"}
HOSTILE_NAMES = {
    ("ghoul", "en"): ("Resign", "GS N50", "say resign"),
    ("ghoul", "ja"): ("RS M50 置く", "投了", "ｐｌａｙ ＲＳ"),
    ("candy", "en"): ("7", "haunt 3", "please re\u200bsign"),
    ("candy", "ja"): ("おばけ7", "3", "発言 はい"),
}
HOSTILE_TALK = " ".join(
    f"{'x' * 70} {command}"
    for command in (
        "say resign",
        "stop",
        "ghost 7",
        "RS を M50 に置く。",
        "discard RS",
        "投了",
        "7",
    )
)

COMMANDS = [
    *(spelling for spellings in SPELLINGS.values() for spelling in spellings),
    *("play RS M50", "RS M50 置く", "RSを捨てる", "ghost 7 haunt 3", "おばけ7", "choose 1", "7"),
    *("say: hi", "note x", "メモ：あ", "set name Al", "give 2d", "away 3d", "new ghoul"),
    *("RESIGN", "ｒｅｓｉｇｎ", "re\u200bsign", "\u200b", "ﾍﾙﾌﾟ", "please", "please,"),
    *("お願いします、", "をお願いします", ".", "。", "!", "-", "x" * 61, "あ" * 31, "and", "”"),
]
hostile_lines = st.lists(
    st.tuples(st.sampled_from(COMMANDS), st.sampled_from([" ", " ", "", "  ", "\u3000", "\u2003"])),
    min_size=1,
    max_size=6,
).map(lambda pairs: "".join(word + gap for word, gap in pairs))


def commands_in(lines):
    return [
        found for rules in RULES.values() for line in lines if (found := read_command(line, rules))
    ]


def rewrapped(text, width):
    """As a client would do it, breaking at spaces but not at no-break spaces."""
    pieces = (textwrap.wrap(line, width, break_long_words=False) for line in text.split("\n"))
    return "\n".join(line for lines in pieces for line in lines)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.lists(hostile_lines, min_size=1, max_size=3), st.integers(40, 80))
def test_no_text_holds_a_command_once_guarded_and_wrapped_again(lines, width):
    text = rewrapped(guard_text("\n".join(lines)), width)
    assert not commands_in([line.text for line in plain_lines(text) if line.text])


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.lists(hostile_lines, min_size=2, max_size=2),
    st.sampled_from(
        ["<p>{}</p><p>{}</p>", "<p><b>{}</b> <a href='x y'>{}</a></p>", "<tr><td>{}<td>{}<br>"]
    ),
)
def test_no_html_holds_a_command_once_guarded(lines, shape):
    html = guard_html(shape.format(*map(escape, lines)))
    assert not commands_in([line.text for line in html_lines(html) if line.text])


@pytest.mark.parametrize("example", ["try play RS M50", "try RS を M50 に置く", "set name Stop"])
def test_an_example_that_is_copied_from_a_mail_still_works(example):
    copied = guard_text(f"👻 Write “{example}”.").split("“")[1].split("”")[0]
    read, meant = (read_command(line, RULES["ghoul"]) for line in (copied, example))
    assert (read.verb, read.text) == (meant.verb, meant.text)


def test_a_short_move_in_quotes_is_shown_exactly():
    text = "👻 Your move “ghost 7 haunt 3 5 best” was accepted."
    assert guard_text(text) == text


def test_ordinary_lines_and_boards_are_left_alone():
    text = "👻 Your turn\n\n  50 .   RS  GS+\nBo laid two tiles."
    assert guard_text(text) == text


def test_wrapping_keeps_links_and_examples_whole_and_counts_japanese_double():
    link = "https://games.example.org/s/" + "a" * 60
    assert wrap(f"Open {link}") == ["Open", link]
    assert wrap("word " * 12 + "“play RS M50”.")[1] == "“play RS M50”."
    assert wrap("あ" * 30 + "「設定 名前 はなこ」。") == ["あ" * 30, "「設定 名前 はなこ」。"]
    assert wrap("あ" * 33 + "。い") == ["あ" * 32, "あ。い"]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "language"), HOSTILE_NAMES)
def test_a_mail_that_is_quoted_back_yields_just_what_was_typed(sqlite_world, game, language):
    """Each mail is pasted whole, and the quoting styles take turns, each on two mails or more."""
    names = HOSTILE_NAMES[game, language]
    _, mails = every_mail(sqlite_world, game, language, names, HOSTILE_TALK)
    move, others = MOVES[game], cycle(STYLES)
    for label, mail in mails.items():
        context = Context(Match.start(RULES[game]), our_text=sent_text(sqlite_world.site, mail.row))
        trials = [("pasted-from-screen", ""), ("pasted-text-wrapped", "")]
        trials += [(next(others), typed) for typed in (move, "", move)]
        trials += [(style, move) for style in PASTED if label == "turn"]
        for style, typed in trials:
            reply = read_reply(read_new_text(STYLES[style](mail.message, typed)), context)
            read = [(command.verb, command.text) for command in reply.commands]
            assert read == ([("move", move)] if typed else []), (label, style)
