"""`selfplay` and `verify`: the engine alone, with no store and no network."""

import json
import secrets
from typing import BinaryIO

import click

import engine
from engine.chance import digest
from ghostpost.cli.record_file import records_in

_BAD_SETUP = {
    "player-count": "This game takes {fewest} to {most} players, not {count}.",
    "unknown-option": "This game has no option {option!r}. It has: {known}.",
    "bad-choice": "The option {option} cannot be {value!r}. It can be: {choices}.",
    "bad-seat-order": "The option {option} lists every seat once, as in {option}={example}.",
}


def _read_options(_context: object, _parameter: object, pairs: tuple[str, ...]) -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not of the form KEY=VALUE.")
        if options.setdefault(key, value) != value:
            raise click.BadParameter(f"{key} is given two values.")
    return options


@click.command()
@click.argument("game", type=click.Choice(list(engine.GAMES), case_sensitive=False))
@click.option("--players", type=int, help="How many seats.  [default: the game's fewest]")
@click.option("--games", type=click.IntRange(min=0), default=1, help="How many matches to play.")
@click.option("--seed", help="Any text. The same seed gives the same records.  [default: random]")
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_read_options,
    help="An option of the game. May be repeated.",
)
def selfplay(
    game: str, players: int | None, games: int, seed: str | None, options: dict[str, str]
) -> None:
    """Play matches of random legal moves, and print one record per line."""
    rules = engine.GAMES[game]
    seats = rules.players[0] if players is None else players
    seed = secrets.token_hex(32) if seed is None else seed
    deck = rules.standard_deck()
    for number in range(games):
        setup = engine.Setup(seats, digest(f"{seed}:{number}"), options, deck, rules.rules)
        try:
            _, record = engine.selfplay(rules(setup))
        except engine.BadSetup as refusal:
            raise click.UsageError(_in_words(refusal)) from refusal
        click.echo(json.dumps(record))


def _in_words(refusal: engine.BadSetup) -> str:
    if refusal.rule not in _BAD_SETUP:
        return f"The match cannot start: {refusal}."
    details = {
        name: ", ".join(value) if isinstance(value, list) else value
        for name, value in refusal.details.items()
    }
    return _BAD_SETUP[refusal.rule].format(**details)


@click.command()
@click.argument("file", type=click.File("rb"))
def verify(file: BinaryIO) -> None:
    """Replay the records in FILE, and check them.

    Their commitments, moves and scores must all agree. FILE holds one record, or many one after
    another. With - they are read from standard input.
    """
    count = 0
    for count, (line, record) in enumerate(records_in(file), start=1):
        try:
            end = engine.verify(record)
        except engine.BadRecord as wrong:
            raise click.ClickException(f"Record {count} (line {line}): {wrong}") from wrong
        click.echo(
            f"Record {count} is sound: {end.game.id}, {len(record['moves'])} moves, "
            f"scores {end.scores}, winners {end.winners}."
        )
    if not count:
        raise click.ClickException("The file holds no record.")
