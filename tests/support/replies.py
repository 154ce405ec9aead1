"""Reading a reply with no service around it."""

from engine import GAMES, Match, Setup
from service.commands import Context, read_reply


def at_table(name, seat=None):
    """Without a seat no prompt is open, so only notation is a move."""
    return Context(Match.start(GAMES[name](Setup(players=2, seed="commands"))), seat)


def sealing():
    match = Match.start(GAMES["candy"](Setup(players=3, seed="commands")))
    for seat in range(3):
        match, _ = match.play(seat, match.bot_move(seat))
    return Context(match, 0)


def read(text, context):
    return read_reply([text.split("\n")], context)
