"""Reading part of a match's log: a range of entries, or the latest that one reader can see."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from sqlalchemy import Row, Text, and_, bindparam, cast, not_, or_, select
from sqlmodel import Session, col

from service.messages import events
from service.store import EntryKind, LogEntry

Entry = Row[*tuple[Any, ...]]
"""It has the fields of a `LogEntry`, and is far cheaper to load."""

# How many lines of each kind a page shows, unless it is asked for all.
LATEST_LINES = 15
# A game's table may tell of a whole round, which for six players is more than that.
_LATEST_ENTRIES = 25

_NUMBER, _EVENTS = col(LogEntry.number), col(LogEntry.events)
_KIND, _ONLY = _EVENTS[0, "kind"].as_string(), _EVENTS[0, "only"].as_integer()
# The first test is only a short cut. It passes over talk several times faster than parsing it.
_IS_SAID = or_(cast(_EVENTS, Text).like('[{"kind": "say"%'), events.Say.kind == _KIND)
_IS_TALK = and_(col(LogEntry.kind) == EntryKind.SERVICE, or_(_IS_SAID, events.Note.kind == _KIND))
_OF_MATCH = select(LogEntry).where(col(LogEntry.match_id) == bindparam("match"))
_RANGE = _OF_MATCH.where(_NUMBER.between(bindparam("since"), bindparam("upto"))).order_by(_NUMBER)
_LATEST_EVENTS = _OF_MATCH.where(not_(_IS_TALK)).order_by(_NUMBER.desc())
_IS_MY_NOTE = and_(bindparam("reader") == _ONLY, bindparam("held_from") <= _NUMBER)
_LATEST_TALK = (
    _OF_MATCH.where(_IS_TALK, or_(_IS_SAID, _IS_MY_NOTE))
    .order_by(_NUMBER.desc())
    .limit(LATEST_LINES + 1)
)


def between(session: Session, match_id: str, since: int, upto: int) -> Sequence[Entry]:
    if since > upto:
        return []
    values = {"match": match_id, "since": since, "upto": upto}
    return session.connection().execute(_RANGE, values).all()


def latest(
    session: Session, match_id: str, reader: int | None, held_from: int, all_from: int
) -> Sequence[Entry]:
    """The end of the log, with more than a page shows, so that the page knows there is more.

    Apart from talk, it has every entry from `all_from` on.

    Only entries that the reader can see are counted, or a page's length would give secrets away.
    """
    found, seen, connection = [], 0, session.connection()
    with connection.execute(_LATEST_EVENTS, {"match": match_id}) as newest_first:
        for entry in newest_first:
            found.append(entry)
            if any(event["only"] in (None, reader) for event in entry.events):
                seen += 1
                if seen >= _LATEST_ENTRIES and entry.number < all_from:
                    break
    if reader is not None:
        values = {"match": match_id, "reader": reader, "held_from": held_from}
        found += connection.execute(_LATEST_TALK, values).all()
    return sorted(found, key=attrgetter("number"))
