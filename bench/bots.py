"""How often each game's bot beats its rivals: python -m bench.bots [GAME]

A game's rivals are random play and the `RIVALS` of bench/rivals/GAME.py, if there is one.
"""

from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from math import sqrt
from statistics import median
from time import process_time
from typing import Any

import click

from engine import GAMES, Game, Match, Setup, selfplay
from engine.selfplay import Policy, random_move


def rivals_of(game: str) -> dict[str, Policy]:
    module = f"bench.rivals.{game}"
    return {"random": random_move} | (import_module(module).RIVALS if find_spec(module) else {})


def duel(game: Game[Any, Any], bot_seat: int, rival: Policy, move_times: list[float]) -> str:
    def policy(match: Match, seat: int) -> str:
        if seat != bot_seat:
            return rival(match, seat)
        start = process_time()
        move = match.bot_move(seat)
        move_times.append(process_time() - start)
        return move

    end, _ = selfplay(game, policy)
    if bot_seat not in end.winners:
        return "lost"
    return "won" if end.winners == [bot_seat] else "tied"


def deals(rules: type[Game[Any, Any]], count: int, seed: str) -> Iterator[Game[Any, Any]]:
    for number in range(count):
        yield rules(Setup(2, f"{seed}:{number}", deck=rules.standard_deck(), rules=rules.rules))


def row(game: str, name: str, rival: Policy, matches: int, seed: str) -> str:
    """Each deal is played twice, with the seats swapped. A tie is no win."""
    times: list[float] = []
    results = Counter(
        duel(deal, seat, rival, times)
        for deal in deals(GAMES[game], matches // 2, seed)
        for seat in (0, 1)
    )
    share = results["won"] / results.total()
    margin = 1.96 * sqrt(share * (1 - share) / results.total())
    return (
        f"| {game} | {name} | {share:.1%} ± {margin:.1%} | {results['tied']} | {results['lost']} "
        f"| {median(times) * 1000:.1f} ms | {max(times) * 1000:.0f} ms |"
    )


@click.command()
@click.argument("games", nargs=-1, type=click.Choice(list(GAMES)))
@click.option("--matches", type=click.IntRange(min=2), default=1000, show_default=True)
@click.option("--seed", default="bench", show_default=True, help="Tune on any seed but this.")
def main(games: tuple[str, ...], matches: int, seed: str) -> None:
    """Play two-player matches between each game's bot and its rivals."""
    click.echo("| Game | Rival | Won (95% interval) | Tied | Lost | Median move | Slowest move |")
    click.echo("|---|---|---|---|---|---|---|")
    for game in games or GAMES:
        for name, rival in rivals_of(game).items():
            click.echo(row(game, name, rival, matches, seed))


if __name__ == "__main__":
    main()
