"""All that is held about one person, as JSON, with no hook's address and nobody else's secret."""

import re
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from engine import Json
from service.admin.errors import AdminError
from service.admin.personal_data import (
    PersonalData,
    every_channel,
    mails_to,
    personal_data,
    requests_of,
    seats_handed_over,
    sender_of,
)
from service.clubs.accounts import memberships
from service.inbox.rulings import MailReader
from service.runtime.site import Site
from service.store import (
    Channel,
    Club,
    EntryKind,
    InboxRow,
    LogEntry,
    MatchRow,
    OutboxRow,
    Player,
    Seat,
    Way,
)
from service.text.notify_urls import hide_hooks, read_url

_ADDRESS = re.compile(r"(?<![\w.!#$%&'*+/=?^`{|}~-])[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]*\w")
_OF_A_PLAYER = [name for name in Player.model_fields if name != "id"]
_OF_A_MEMBER = ("name", "membership", "organises", "plays")
_OF_A_SEAT = ("number", "name", "standing", "resigned", "won", "wants_end", "misses", "away_until")


def export_player(site: Site, address: str, read: MailReader) -> Json:
    with site.store.read() as session:
        person = personal_data(session, address)
        requests = [row for row in requests_of(session, person, read) if row.way != Way.SERVICE]
        if not (person.player or requests):
            raise AdminError(f"Nothing is held about {address}.")
        sent = mails_to(session, person)
        held = {
            "exported_at": site.now(),
            "player": person.player and _fields(person.player, *_OF_A_PLAYER),
            "former": [_fields(player, *_OF_A_PLAYER) for player in person.former],
            "unconfirmed_addresses": [player.address for player in person.unconfirmed],
            "aliases": person.aliases,
            "matches": [_match(session, seat, _held(seat)) for seat in person.seats],
            "handed_over": [
                _match(session, seat, held) | {"seat": {"number": seat.number}}
                for seat, _, held in seats_handed_over(session, person.players)
            ],
            "clubs": [
                {"club": session.get_one(Club, member.club_id).name}
                | _fields(member, *_OF_A_MEMBER)
                for player in person.players
                for member in memberships(session, player)
            ],
            "channels": [
                _channel(session, each) for each in every_channel(session, person.players)
            ],
            "mails_to_them": [_mail(row) for row in sent if not row.channel_id],
            "posts": [_mail(row) for row in sent if row.channel_id],
            "requests": [_request(row, person, read) for row in requests],
        }
    own = {*person.addresses, *(player.address for player in person.unconfirmed)}
    export: Json = _without_others_addresses(held, own)
    return export


def _held(seat: Seat) -> range:
    return range(seat.held_from, seat.match.last_entry + 1)


def _match(session: Session, seat: Seat, held: range) -> Json:
    match = session.get_one(MatchRow, seat.match_id)
    log = select(LogEntry).where(LogEntry.match_id == match.id).order_by(col(LogEntry.number))
    entries = [] if seat.number is None else [it for it in session.exec(log) if it.number in held]
    return _fields(match, "id", "game", "status", "options", "created_at") | {
        "seat": _fields(seat, *_OF_A_SEAT),
        "moves": [
            _fields(entry, "at", "move", "made_by")
            for entry in entries
            if entry.seat == seat.number
        ],
        # Their talk, notes, absences and the like.
        "events": [
            {"at": entry.at, "kind": event["kind"], **event["data"]}
            for entry in entries
            for event in entry.events
            if entry.kind == EntryKind.SERVICE
            and seat.number in (event["only"], event["data"].get("seat"))
        ],
    }


def _channel(session: Session, channel: Channel) -> Json:
    """Its host, and not its address, since an export passes through other hands."""
    url = read_url(channel.url or "")
    return _fields(channel, "address", "kind", "created_at") | {
        "host": url and url.host,
        "is_open": url is not None,
        "is_for_one_match": channel.seat_nonce is not None,
        "club": channel.club_id and session.get_one(Club, channel.club_id).name,
    }


def _mail(row: OutboxRow) -> Json:
    shown = ("address", "kind", "match_id", "created_at", "tried_at", "delivery", "error")
    return _fields(row, *shown) | {"remarks": row.content.get("remarks", [])}


def _request(row: InboxRow, person: PersonalData, read: MailReader) -> Json:
    """A mail is given as its newly written lines. The rest is quotes and other people."""
    request = _fields(row, "way", "received_at", "match_id", "verb", "text")
    request["remarks"] = row.notices
    # One that is not ruled on may be the very mail that the reader fails on.
    if row.raw and row.notices is not None and sender_of(row, read) in person.addresses:
        mail = read(row.raw, row.null_sender)
        lines = next(iter(mail.parts()), ())
        request |= {"from": mail.sender, "subject": mail.subject, "text": "\n".join(lines)}
    return request


def _fields(row: object, *names: str) -> Json:
    return {name: getattr(row, name) for name in names}


def _without_others_addresses(value: Any, own: set[str | None]) -> Any:
    if isinstance(value, dict):
        return {key: _without_others_addresses(each, own) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_without_others_addresses(each, own) for each in value]
    if isinstance(value, str):
        text = hide_hooks(value)
        return _ADDRESS.sub(lambda it: it[0] if it[0].lower() in own else "[address]", text)
    return value.isoformat() if isinstance(value, datetime) else value
