"""python -m bench.speed [NAME]... [--quick]"""

import signal
import sys
from collections.abc import Callable, Iterator
from inspect import getdoc
from time import monotonic

import click

from bench.speed import (
    api,
    candy,
    club,
    crowd,
    deadlines,
    idle,
    mail,
    movegen,
    page,
    scale,
    stages,
    storage,
)
from bench.speed.figures import HEADING, Failed, Figure, hardware

Benchmark = Callable[[bool], Iterator[Figure | str]]

SHORT: dict[str, Benchmark] = {
    "mail": mail.throughput,
    "api": api.throughput,
    "latency": mail.latency,
    "movegen": movegen.self_play,
    "scale": scale.many_matches,
    "storage": storage.footprint,
    "candy": candy.late_turns,
    "page": page.late_pages,
    "club": club.large_club,
}
LONG: dict[str, Benchmark] = {
    "deadlines": deadlines.all_at_once,
    "idle": idle.at_rest,
    "crowd": crowd.open_pages,
    "pruning": storage.pruning,
}
BENCHMARKS = SHORT | LONG


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*BENCHMARKS, "short", "profile"]))
@click.option("--quick", is_flag=True, help="Small counts: for a rough idea, not for the docs.")
def main(names: tuple[str, ...], quick: bool) -> None:
    """Run the benchmarks named, or all of them, and print a Markdown table.

    `short` is all but deadlines, idle, crowd and pruning. `profile` shows where the time of one
    turn goes.
    """
    groups = {"short": list(SHORT), "profile": []}
    chosen = [each for name in names or BENCHMARKS for each in groups.get(name, [name])]
    click.echo(f"{hardware()}{' A quick run.' if quick else ''}\n")
    try:
        if chosen:
            _print_table(chosen, quick)
        if "profile" in names:
            for line in stages.report(quick):
                click.echo(line)
    except Failed as failure:
        raise click.ClickException(str(failure)) from None


def _print_table(names: list[str], quick: bool) -> None:
    click.echo(f"Medians of interleaved rounds, with the least and the most.\n\n{HEADING}")
    notes = []
    for name in names:
        start = monotonic()
        for figure in BENCHMARKS[name](quick):
            click.echo(figure)
        method = " ".join((getdoc(BENCHMARKS[name]) or "").split())
        notes.append(f"- `{name}` ({monotonic() - start:.0f} s): {method}")
    click.echo("\n".join(["", *notes, ""]))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinds, which stops the servers
    main()
