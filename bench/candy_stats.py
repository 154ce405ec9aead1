"""Scares, fairness and waiting in self-played Candy: python -m bench.candy_stats"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from random import Random

import click

from engine import Match, Setup
from engine.candy import Candy
from engine.chance import dice

Planner = Callable[[Random], str]

PLANNERS: dict[str, Planner] = {
    "None": lambda chance: "",
    "Three kids": lambda chance: " haunt {} {} {}".format(*chance.sample(range(1, 7), 3)),
    "Ending in `best`": lambda chance: f" haunt {chance.randint(1, 6)} best",
}


@dataclass
class Tally:
    """A wait is a time that the match stands still for one player, or for all at once."""

    matches: int = 0
    scared: int = 0
    waits: Counter[str] = field(default_factory=Counter)
    wins: list[float] = field(default_factory=list)


def random_move(match: Match, seat: int, chance: Random, planner: Planner) -> str:
    """For speed, ghosts and kids are picked without listing every move."""
    match match.prompts[seat].kind:
        case "ghost":
            ghosts = (str(chance.choice(hand)) for hand in match.state.players[seat].hands)
            return f"ghost {' '.join(ghosts)}{planner(chance)}"
        case "haunt":
            places = [number for number, kid in enumerate(match.state.street, start=1) if kid]
            return f"haunt {chance.choice(places)}"
    return chance.choice(match.moves(seat)).move


@cache
def play(players: int, matches: int, seed: str, planner: Planner) -> Tally:
    tally = Tally(matches, wins=[0.0] * players)
    for number in range(matches):
        match = Match.start(Candy(Setup(players, f"{seed}:{players}:{number}")))
        chance = dice(match.game.setup.seed, "stats")
        while not match.over:
            tally.waits[match.state.phase] += 1
            for seat in match.waiting:
                match, _ = match.play(seat, random_move(match, seat, chance, planner))
        tally.scared += sum(len(player.kids) for player in match.state.players)
        winners = match.winners
        for seat in winners:
            tally.wins[seat] += 1 / len(winners)
    return tally


def fairness_row(tally: Tally) -> str:
    players = len(tally.wins)
    shares = [100 * wins / tally.matches for wins in tally.wins]
    furthest = max(abs(share - 100 / players) for share in shares)
    by_seat = ", ".join(f"{share:.1f}" for share in shares)
    return f"| {players} | {tally.scared / tally.matches:.1f} | {by_seat} | {furthest:.1f} |"


def waiting_row(name: str, tally: Tally) -> str:
    waits = tally.waits
    counts = (waits["keep"] + waits["ghost"], waits["haunt"], waits["choose"], waits.total())
    return f"| {name} | {' | '.join(f'{count / tally.matches:.1f}' for count in counts)} |"


@click.command()
@click.option("--matches", type=click.IntRange(min=1), default=10_000, show_default=True)
@click.option("--seed", default="bench", show_default=True)
def main(matches: int, seed: str) -> None:
    """Play random matches, so many for each row, and print two tables."""
    click.echo("| Players | Kids scared | Share of wins by seat (%) | Furthest from fair |")
    click.echo("|---|---|---|---|")
    for players in Candy.players:
        click.echo(fairness_row(play(players, matches, seed, PLANNERS["None"])))
    click.echo("\n| Plans | Waits for seals | For haunts | For questions | In all |")
    click.echo("|---|---|---|---|---|")
    for name, planner in PLANNERS.items():
        click.echo(waiting_row(name, play(4, matches, seed, planner)))


if __name__ == "__main__":
    main()
