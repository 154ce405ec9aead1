"""Simulate one site for each seed, and add up what happened."""

import sys
import time
from collections import Counter

import click

from bench.simulation.simulation import simulate
from bench.simulation.story import Broken
from ghostpost.tuning import freeze_gc


@click.command()
@click.argument("seeds", nargs=-1, required=True)
@click.option(
    "--moves", type=click.IntRange(1), default=2000, show_default=True, help="For each, at least."
)
@click.option("--trace", is_flag=True, help="Print all that happens.")
def main(seeds: tuple[str, ...], moves: int, trace: bool) -> None:
    freeze_gc()
    totals: Counter[str] = Counter()
    for seed in seeds:
        try:
            story = simulate(seed, moves, sys.stdout if trace else None)
        except Broken as broken:
            click.echo(f"Seed {seed}: {broken}. To see it again: {seed} --moves {moves} --trace")
            totals["Sites that broke a promise"] += 1
        else:
            click.echo(f"Seed {seed}: {story.moves:,} moves, digest {story.digest}")
            totals += story.counts + Counter({"Moves in all": story.moves})
    for name, figure in sorted(totals.items()):
        click.echo(f"| {name} | {figure:,} |")
    click.echo(f"That took {time.process_time():.0f} s of CPU.")
    sys.exit("Sites that broke a promise" in totals)


if __name__ == "__main__":
    main()
