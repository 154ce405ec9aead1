"""How often each game's bot beats its rivals: python -m bench.bots [GAME]

Each level meets the one below. The easiest and the hardest also meet random play and the `RIVALS`
of bench/rivals/GAME.py, if there is one.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from math import sqrt
from statistics import median
from time import process_time
from typing import Any

import click

from engine import GAMES, Game, Match, Setup, selfplay
from engine.match import SLIPS
from engine.selfplay import Policy, random_move


def rivals_of(game: str) -> dict[str, Policy]:
    module = f"bench.rivals.{game}"
    return {"random": random_move} | (import_module(module).RIVALS if find_spec(module) else {})


def pairings(game: str) -> Iterator[tuple[str, str, Policy]]:
    """A level, and its rival's name and policy."""
    easiest, *_, hardest = SLIPS
    for level in (easiest, hardest):
        yield from ((level, name, rival) for name, rival in rivals_of(game).items())
    for lower, level in pairwise(SLIPS):
        yield level, lower, partial(Match.bot_move, level=lower)


def duel(
    game: Game[Any, Any], bot_seat: int, level: str, rival: Policy, move_times: list[float]
) -> str:
    def policy(match: Match, seat: int) -> str:
        if seat != bot_seat:
            return rival(match, seat)
        start = process_time()
        move = match.bot_move(seat, level)
        move_times.append(process_time() - start)
        return move

    end, _ = selfplay(game, policy)
    if bot_seat not in end.winners:
        return "lost"
    return "won" if end.winners == [bot_seat] else "tied"


def deals(rules: type[Game[Any, Any]], count: int, seed: str) -> Iterator[Game[Any, Any]]:
    for number in range(count):
        yield rules(Setup(2, f"{seed}:{number}", deck=rules.standard_deck(), rules=rules.rules))


def row(game: str, level: str, name: str, rival: Policy, matches: int, seed: str) -> str:
    """Each deal is played twice, with the seats swapped. A tie is no win."""
    times: list[float] = []
    results = Counter(
        duel(deal, seat, level, rival, times)
        for deal in deals(GAMES[game], matches // 2, seed)
        for seat in (0, 1)
    )
    share = results["won"] / results.total()
    margin = 1.96 * sqrt(share * (1 - share) / results.total())
    return (
        f"| {game} | {level} | {name} | {share:.1%} ± {margin:.1%} | {results['tied']} "
        f"| {results['lost']} | {median(times) * 1000:.1f} ms | {max(times) * 1000:.0f} ms |"
    )


@click.command()
@click.argument("games", nargs=-1, type=click.Choice(list(GAMES)))
@click.option("--matches", type=click.IntRange(min=2), default=1000, show_default=True)
@click.option("--seed", default="bench", show_default=True, help="Tune on any seed but this.")
def main(games: tuple[str, ...], matches: int, seed: str) -> None:
    """Play two-player matches between each game's bot and its rivals."""
    click.echo("| Game | Level | Rival | Won (95%) | Tied | Lost | Median move | Slowest move |")
    click.echo("|---|---|---|---|---|---|---|---|")
    for game in games or GAMES:
        for level, name, rival in pairings(game):
            click.echo(row(game, level, name, rival, matches, seed))


if __name__ == "__main__":
    main()
