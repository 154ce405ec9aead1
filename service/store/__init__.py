"""Tables, transactions and migrations."""

from service.store.database import Store, lock
from service.store.matches import (
    AtDeadline,
    Deck,
    DeckName,
    Entry,
    EntryKind,
    MatchRow,
    Seat,
    Standing,
    Status,
)
from service.store.outages import OUTAGES
from service.store.players import Alias, Player
from service.store.queues import Delivery, InboxRow, Kind, OutboxRow, Way
from service.store.session import Session
from service.store.site import Fact, Pause, Pigeonhole, Pulse, Tally
from service.store.statements import Query

__all__ = [
    "OUTAGES",
    "Alias",
    "AtDeadline",
    "Deck",
    "DeckName",
    "Delivery",
    "Entry",
    "EntryKind",
    "Fact",
    "InboxRow",
    "Kind",
    "MatchRow",
    "OutboxRow",
    "Pause",
    "Pigeonhole",
    "Player",
    "Pulse",
    "Query",
    "Seat",
    "Session",
    "Standing",
    "Status",
    "Store",
    "Tally",
    "Way",
    "lock",
]
