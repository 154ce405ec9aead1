"""`matches` and `cancel`."""

import click

from ghostpost.cli.common import opened_site, print_table, when
from service.admin.matches import cancel_match, list_matches
from service.players.lookup import UNDER_WAY
from service.store import MatchRow, Standing, Status

_ALL = "all"


@click.command()
@click.option(
    "--status",
    "statuses",
    type=click.Choice([*map(str, Status), _ALL]),
    multiple=True,
    help="May be repeated.  [default: those under way]",
)
def matches(statuses: tuple[str, ...]) -> None:
    """List the matches, and whom each waits for."""
    wanted = [each for each in Status if each in statuses or _ALL in statuses] or UNDER_WAY
    with opened_site() as site:
        found = list_matches(site, wanted)
    if not found:
        click.echo("There is no such match." if statuses else "No match is under way.")
        return
    heads = ("MATCH", "GAME", "STATUS", "CHANGED (UTC)", "PLAYERS", "WAITS FOR")
    print_table(heads, map(_row, found))


def _row(match: MatchRow) -> tuple[str, ...]:
    players = ", ".join(seat.name or "(open)" for seat in match.players)
    awaited = ", ".join(
        seat.name
        for seat in match.players
        if seat.awaited or (seat.standing == Standing.INVITED and seat.clock_from)
    )
    return match.id, match.game, match.status, when(match.changed_at), players, awaited


@click.command()
@click.argument("match_id", metavar="ID")
def cancel(match_id: str) -> None:
    """End a match with no result, and tell its players."""
    with opened_site() as site:
        is_done = cancel_match(site, match_id)
    if is_done:
        click.echo("The match is cancelled.")
    else:
        click.echo("No worker has answered yet. The match will be cancelled as soon as one runs.")
