"""Tables, transactions and migrations."""

from service.store.channels import Channel, ChannelKind
from service.store.clubs import Club, Fixture, Member, Season
from service.store.database import Store, lock
from service.store.matches import (
    MISSES_BEFORE_STAND_IN,
    AtDeadline,
    Deck,
    DeckName,
    EntryKind,
    LogEntry,
    MatchRow,
    Seat,
    Standing,
    Status,
)
from service.store.outages import OUTAGES
from service.store.players import Alias, Player
from service.store.queues import IS_MAIL, IS_POST, Delivery, InboxRow, MailKind, OutboxRow, Way
from service.store.site import Heartbeat, MailroomMail, OutboxPause, RateLimitUse, SiteValue

__all__ = [
    "IS_MAIL",
    "IS_POST",
    "MISSES_BEFORE_STAND_IN",
    "OUTAGES",
    "Alias",
    "AtDeadline",
    "Channel",
    "ChannelKind",
    "Club",
    "Deck",
    "DeckName",
    "Delivery",
    "EntryKind",
    "Fixture",
    "Heartbeat",
    "InboxRow",
    "LogEntry",
    "MailKind",
    "MailroomMail",
    "MatchRow",
    "Member",
    "OutboxPause",
    "OutboxRow",
    "Player",
    "RateLimitUse",
    "Season",
    "Seat",
    "SiteValue",
    "Standing",
    "Status",
    "Store",
    "Way",
    "lock",
]
