"""What each seat is called."""

from service.matches.locked import LockedMatch
from service.messages import events
from service.store import Seat
from service.text.names import LONGEST_NAME


def distinct_name(match: LockedMatch, name: str, seat: Seat | None = None) -> str:
    taken = {other.name.casefold() for other in match.players if other is not seat} - {""}
    stem, count = name[: LONGEST_NAME - 3], 1
    while name.casefold() in taken:
        count += 1
        name = f"{stem} {count}"
    return name


def rename(match: LockedMatch, seat: Seat, name: str) -> None:
    name = distinct_name(match, name, seat)
    if name != seat.name:
        if match.row.has_begun and seat.number is not None:
            match.log(events.Renamed(to=name), seat)
        seat.name = name
        match.changed()


def use_own_name(match: LockedMatch, seat: Seat) -> None:
    """A name that the player chose goes before the one that their inviter typed."""
    if seat.player and seat.player.chose_name:
        rename(match, seat, seat.player.name)
