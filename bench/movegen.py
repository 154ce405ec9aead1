"""A GHOUL! self-play turn, beside the plain generator of the tests: python -m bench.movegen"""

from collections.abc import Callable, Sequence
from statistics import median
from time import process_time

import click

from engine import GAMES, Match, Setup, selfplay
from engine.record import positions
from engine.selfplay import random_move
from tests.engine.ghoul.plain import plain_moves


def turns(matches: int) -> list[Match]:
    """Every position of some self-play matches, but for the openings and the ends."""
    games = (GAMES["ghoul"](Setup(2, f"movegen:{number}")) for number in range(matches))
    return [match for game in games for match in list(positions(selfplay(game)[1]))[1:-1]]


def milliseconds_each(work: Callable[[Match], object], sample: Sequence[Match]) -> float:
    start = process_time()
    for match in sample:
        work(match)
    return (process_time() - start) * 1000 / len(sample)


def spread(values: Sequence[float], unit: str) -> str:
    return f"{median(values):.3g}{unit} ({min(values):.3g} to {max(values):.3g})"


def listing(match: Match) -> object:
    return match.moves(match.waiting[0])


def whole_turn(match: Match) -> object:
    seat = match.waiting[0]
    return match.play(seat, random_move(match, seat))


def plain_listing(match: Match) -> object:
    return plain_moves(match.view(None))


@click.command()
@click.option("--matches", type=click.IntRange(min=1), default=5, show_default=True)
@click.option("--rounds", type=click.IntRange(min=1), default=5, show_default=True)
def main(matches: int, rounds: int) -> None:
    """Time each way over the same positions, by turns, and give medians with their ranges."""
    sample = turns(matches)
    ways = {
        "Plain list": plain_listing,
        "Engine's list": listing,
        "Engine's whole turn": whole_turn,
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(rounds):
        for name, work in ways.items():
            times[name].append(milliseconds_each(work, sample))
    click.echo(f"{len(sample)} positions, {rounds} rounds\n")
    click.echo("| What | CPU time per turn | Times faster |\n|---|---|---|")
    for name, own in times.items():
        ratios = [plain / each for plain, each in zip(times["Plain list"], own, strict=True)]
        click.echo(f"| {name} | {spread(own, ' ms')} | {spread(ratios, '')} |")


if __name__ == "__main__":
    main()
