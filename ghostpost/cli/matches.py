"""`matches` and `cancel`."""

from datetime import timedelta

import click

from ghostpost.cli.common import opened_site, print_table, when
from service.admin.matches import HostMatchSummary, SeatSummary, cancel_match, list_matches
from service.players.lookup import UNDER_WAY
from service.store import Standing, Status

_ALL = "all"
_HEADS = (
    "MATCH",
    "GAME",
    "STATUS",
    "CHANGED (UTC)",
    "PLAYERS",
    "WAITS FOR",
    "WAITED",
    "DEADLINE (UTC)",
    "WINNERS",
)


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
    print_table(_HEADS, map(_row, found))


def _row(match: HostMatchSummary) -> tuple[str, ...]:
    return (
        match.id,
        match.game,
        match.status,
        when(match.changed_at),
        ", ".join(map(_player, match.seats)),
        ", ".join(match.awaited),
        "" if match.waited is None else _in_brief(match.waited),
        when(match.deadline),
        ", ".join(match.winners),
    )


def _player(seat: SeatSummary) -> str:
    states = {
        seat.standing: seat.standing in (Standing.OPEN, Standing.DECLINED, Standing.LAPSED),
        "bot": seat.bot,
        "resigned": seat.resigned,
        "absent": seat.absent,
        "mail bounces": seat.bounced,
        f"away until {when(seat.away_until)}": seat.away_until,
    }
    noted = "; ".join(state for state, holds in states.items() if holds)
    return f"{seat.name} ({noted})".strip() if noted else seat.name


def _in_brief(length: timedelta) -> str:
    hours, minutes = divmod(length.seconds // 60, 60)
    if length.days:
        return f"{length.days}d {hours}h"
    return f"{hours}h {minutes}m" if hours else f"{minutes}m"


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
