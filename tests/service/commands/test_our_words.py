"""What we wrote is never the player's, even with no quote marks."""

import textwrap
from dataclasses import replace
from random import Random

import pytest

from service.commands import Context, read_reply
from service.mail.parse.html_text import html_lines

pytestmark = pytest.mark.slow

SAMPLES = 8


def pastes(text, dice):
    """The whole text and some of its lines, as sent and wrapped anew."""
    for width in (52, 200):
        lines = [part for line in text.split("\n") for part in textwrap.wrap(line, width)]
        yield lines
        for start in dice.sample(range(len(lines)), min(len(lines), SAMPLES)):
            yield lines[start : start + dice.choice([1, 1, 2, 5])]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("game", ["ghoul", "candy"])
def test_no_part_of_a_turn_mail_plays_or_confirms(sqlite_world, game, language):
    world, bad, dice = sqlite_world, [], Random(0)
    match_id = world.start(game=game)
    for _ in range(3):
        seat = next(seat for seat in world.seats(match_id) if seat.awaited)
        position = world.position(match_id)
        world.command(match_id, seat.name, "set", f"language {language}")
        world.reply(world.last(seat.name), "status")
        mail = world.last(seat.name)
        shown = "\n".join(line.text for line in html_lines(mail.html))
        move = position.moves(seat.number)[0].move
        for text in (mail.text, shown):
            context = Context(
                position, seat.number, offered=[move], our_text=f"{mail.text}\n{shown}"
            )
            bad += [lines for lines in pastes(text, dice) if read_reply([lines], context).commands]
            typed = read_reply([[move, "", *text.split("\n")]], replace(context, offered=()))
            assert [command.text for command in typed.commands] == [move]
        world.move(match_id, seat.name)
    assert bad == []
