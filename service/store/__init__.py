"""Tables, transactions and migrations."""

from service.store.database import OUTAGES, Store, lock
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
from service.store.players import Alias, Player
from service.store.queues import Delivery, InboxRow, Kind, OutboxRow, Way
from service.store.site import Fact, Pause, Pigeonhole, Pulse, Tally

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
    "Seat",
    "Standing",
    "Status",
    "Store",
    "Tally",
    "Way",
    "lock",
]
