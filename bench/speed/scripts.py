"""Matches worked out beforehand from their seeds, so that no driver thinks while it is timed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count, islice

from engine import GAMES, Match, Setup
from engine.selfplay import Policy

TURNS = 20
"""Of a GHOUL! match. Played for points, one lasts little longer, so these fill the board."""


@dataclass(frozen=True)
class Turn:
    seat: int
    prompt: str
    move: str


@dataclass(frozen=True)
class Script:
    game: str
    players: int
    seed: str
    turns: tuple[Turn, ...]


def whole_match(game: str, players: int, seed: str) -> Script:
    return Script(game, players, seed, tuple(_played(game, players, seed, Match.bot_move)))


def duels(how_many: int, turns: int = TURNS, series: str = "speed") -> list[Script]:
    """The openings of two-player GHOUL! matches, begun by seat 0 and played strictly by turns."""
    return [*islice(filter(None, (_duel(f"{series}:{n}", turns) for n in count())), how_many)]


def batches(rounds: int, size: int, turns: int = TURNS) -> list[list[Script]]:
    """Other matches for each round, so that no cache has seen their boards before."""
    scripts = duels(rounds * size, turns, f"batches of {size}")
    return [scripts[start : start + size] for start in range(0, len(scripts), size)]


@cache
def _duel(seed: str, turns: int) -> Script | None:
    played: list[Turn] = []
    for turn in _played("ghoul", 2, seed, _most_points):
        if turn.seat != len(played) % 2:
            break
        if len(played) == turns:
            return Script("ghoul", 2, seed, tuple(played))
        played.append(turn)
    return None


def _most_points(match: Match, seat: int) -> str:
    return max(match.moves(seat), key=lambda choice: choice.points or 0).move


def _played(game: str, players: int, seed: str, policy: Policy) -> Iterator[Turn]:
    match = Match.start(GAMES[game](Setup(players, seed)))
    while not match.over:
        seat = match.waiting[0]
        turn = Turn(seat, match.prompts[seat].key, policy(match, seat))
        yield turn
        match, _ = match.play(seat, turn.move)
