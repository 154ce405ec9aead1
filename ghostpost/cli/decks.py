"""`ghostpost deck`."""

from typing import BinaryIO

import click

from engine import GAMES, BadDeck
from ghostpost.cli.common import in_one_line, opened_site, print_table
from service.matches.decks import STANDARD, add_deck, deck_names, deck_text
from service.store import DeckName

# More than any game allows, so that the game itself refuses a long file and names its limit.
_MOST_BYTES = 16 * 2**20

_game = click.argument("game", type=click.Choice(list(GAMES), case_sensitive=False))


@click.group()
def deck() -> None:
    """Add, list and show the decks that matches can choose."""


@deck.command()
@_game
@click.argument("name")
@click.argument("file", type=click.File("rb"))
def add(game: str, name: str, file: BinaryIO) -> None:
    """Add the deck in FILE, or replace the one called NAME.

    Matches under way keep the deck that they began with.
    """
    with opened_site() as site, in_one_line(BadDeck), site.store.write() as session:
        did = "Replaced" if name in deck_names(session, game) else "Added"
        add_deck(session, game, name, file.read(_MOST_BYTES))
    click.echo(f"{did} the deck {name}. Start a match with: new {game} deck={name}")


@deck.command("list")
def list_() -> None:
    """List the decks of every game."""
    with opened_site() as site, site.store.read() as session:
        decks = [(game, name) for game in GAMES for name in deck_names(session, game)]
    print_table(("GAME", "DECK"), decks)


@deck.command()
@_game
@click.argument("name")
def show(game: str, name: str) -> None:
    """Print a deck as a file that `deck add` takes."""
    standard = GAMES[game].standard_deck()
    if standard is None:
        raise click.ClickException(f"The game {game} has no decks.")
    # As bytes, so that the file is UTF-8 whatever the terminal speaks.
    click.echo((standard if name == STANDARD else _added(game, name)).encode(), nl=False)


def _added(game: str, name: str) -> str:
    with opened_site() as site, site.store.read() as session:
        if name not in (known := deck_names(session, game)):
            raise click.ClickException(f"There is no deck {name!r}, only: {', '.join(known)}.")
        return deck_text(session, session.get_one(DeckName, (game, name)).digest)
