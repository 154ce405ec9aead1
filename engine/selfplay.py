"""Whole matches with no service: for tests, statistics and people who write bots."""

from collections.abc import Callable
from typing import Any

from engine.chance import dice
from engine.game import Game, Json
from engine.match import Match
from engine.record import record_of

Policy = Callable[[Match, int], str]


def random_move(match: Match, seat: int) -> str:
    chance = dice(match.game.setup.seed, f"random:{seat}:{match.prompts[seat].key}")
    return chance.choice(match.moves(seat)).move


def selfplay(game: Game[Any, Any], policy: Policy = random_move) -> tuple[Match, Json]:
    """Play one match to its end, and return the final position and the record."""
    match = Match.start(game)
    moves = []
    while not match.over:
        seat = match.waiting[0]
        match, choice = match.play(seat, policy(match, seat))
        moves.append({"seat": seat, "move": choice.move})
    names = [f"Player {seat + 1}" for seat in range(game.setup.players)]
    return match, record_of(match, names, moves)
