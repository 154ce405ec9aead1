"""More talk than a table may make in a day."""

from service.matches.locked import LockedMatch
from service.messages import events
from service.runtime.transaction import transaction


def add_talk(world, match_id, name, lines, *, as_notes=False):
    seat_id = world.seat(match_id, name).id
    with transaction(world.site) as tx:
        match = LockedMatch.lock(tx, match_id)
        log, kind = (match.log_private, events.Note) if as_notes else (match.log, events.Say)
        for number in range(lines):
            log(kind(text=f"Line {number} from {name}"), match.row.seat(seat_id))
