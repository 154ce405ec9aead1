"""`mail`, `player move`, `player export` and `player erase`."""

import json
from functools import partial

import click

from ghostpost.cli.common import counted, opened_site, print_table, when
from service.admin.change_address import change_address, player_to_move
from service.admin.delivery_log import LogItem, delivery_log
from service.admin.erase_player import erase_player
from service.admin.errors import AdminError
from service.admin.export_player import export_player
from service.admin.personal_data import has_left, personal_data, plain_address, requests_of
from service.mail.incoming.intake import read_mail
from service.runtime.site import Site
from service.store import Player


@click.command()
@click.argument("address")
@click.option("--last", type=click.IntRange(1), default=50, show_default=True, help="How many.")
def mail(address: str, last: int) -> None:
    """Show what became of the mail to and from ADDRESS, and of their push and chat posts."""
    with opened_site() as site:
        player, items = delivery_log(site, plain_address(address), partial(read_mail, site))
        with site.store.read() as session:
            has_moved = bool(player and has_left(session, player))
    click.echo(_standing(player, has_moved))
    if len(items) > last:
        click.echo(f"These are the last {last} of {len(items)}. For more, use --last.")
    if items:
        print_table(
            ("TIME (UTC)", "ITEM", "KIND", "MATCH", "OUTCOME"),
            ((when(it.at), it.item, _kind(it), it.match_id, it.outcome) for it in items[-last:]),
        )


def _kind(item: LogItem) -> str:
    return f"{item.kind} by {item.channel}" if item.channel else item.kind


def _standing(player: Player | None, has_moved: bool) -> str:
    if player is None:
        return "No player has this address. Was it mistyped in the invitation?"
    if has_moved:
        return f"{player.name} has moved to another address."
    if player.stopped:
        return f"{player.name} said stop, and gets no mail until they write `back`."
    if player.bounced:
        return (
            f"Mail to {player.name} bounced. They get none until they answer an earlier one.\n"
            f"If they have another address: ghostpost player move {player.address} NEW"
        )
    if not player.has_answered:
        return f"{player.name} has never answered, and so gets only a few invitations a month."
    return f"{player.name} takes mail." + ("" if player.receipts else " Receipts are off.")


@click.group()
def player() -> None:
    """Change a player's address, or export or erase their data."""


@player.command()
@click.argument("old")
@click.argument("new")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def move(old: str, new: str, yes: bool) -> None:
    """Move the player at address OLD to address NEW.

    This is for a mailbox that is dead. Neither address is asked, so be sure who is asking you.
    """
    with opened_site() as site:
        old, new = plain_address(old), plain_address(new)
        with site.store.read() as session:
            name = player_to_move(session, old, new).name
        if not yes:
            click.confirm(f"Give the seats of {name} ({old}) to whoever reads {new}?", abort=True)
        moved = change_address(site, old, new)
    click.echo(
        f"{counted(moved, 'match', 'matches')} moved to {new}. The old links and reply addresses "
        f"have ended.\nAny open turn or invitation is being mailed. See: ghostpost mail {new}"
    )


@player.command()
@click.argument("address")
def export(address: str) -> None:
    """Print all that is held about ADDRESS, as JSON."""
    with opened_site() as site:
        held = export_player(site, plain_address(address), partial(read_mail, site))
    click.echo(json.dumps(held, indent=2, ensure_ascii=False).encode(errors="replace"))


@player.command()
@click.argument("address")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(address: str, yes: bool) -> None:
    """Erase the player at ADDRESS for good.

    Their matches go on, or end, as if they had resigned.
    """
    with opened_site() as site:
        address = plain_address(address)
        whom = _whom(site, address)
        if not yes:
            click.confirm(f"Erase {whom}? This cannot be undone.", abort=True)
        unruled = erase_player(site, address, partial(read_mail, site))
    click.echo("Erased. Your older backups still hold them.")
    if unruled:
        click.echo(
            f"Other people's mail that awaits a ruling is kept, and may quote them ({unruled})."
        )


def _whom(site: Site, address: str) -> str:
    with site.store.read() as session:
        person = personal_data(session, address)
        if person.player:
            seats = counted(len(person.seats), "match", "matches")
            return f"{person.player.name} ({', '.join(person.addresses)}; {seats})"
        if requests_of(session, person, partial(read_mail, site)):
            return f"the mail from {address}, who is no player"
    raise AdminError(f"Nothing is held about {address}.")
