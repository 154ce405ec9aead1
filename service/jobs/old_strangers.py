"""Deleting a player who never answered, with their address and the log of their mail."""

from datetime import datetime
from typing import Any

from sqlalchemy import and_, or_
from sqlmodel import col, delete, select

from service.admin.personal_data import MOVED_BY_HOST
from service.jobs.old_rows import empty_mails, forget_requests, is_quiet, lock_if, none_of
from service.players.redact import ERASED
from service.runtime.mail_limits import STRANGER_MAIL_LIMIT
from service.runtime.site import Site
from service.store import Alias, Channel, InboxRow, MatchRow, Member, OutboxRow, Player, Seat

_ID = col(Player.id)
_MAY_PLAY = or_(
    col(Seat.number).is_not(None),
    none_of(MatchRow, MatchRow.id == Seat.match_id, MatchRow.last_step > 0),
)


def is_due(since: datetime) -> Any:
    return and_(
        ~col(Player.has_answered),
        ~col(Player.stopped),
        # These are nobody already, or an end of a change of address, which an erasure follows.
        col(Player.revoked_at).is_(None),
        none_of(InboxRow, InboxRow.player_id == _ID, InboxRow.verb == MOVED_BY_HOST),
        none_of(Seat, Seat.player_id == _ID, _MAY_PLAY),
        *(none_of(table, table.player_id == _ID) for table in (Member, Channel, Alias)),
        is_quiet(InboxRow.player_id == _ID, OutboxRow.player_id == _ID, since),
    )


def prune_stranger(site: Site, player_id: int, since: datetime) -> None:
    with site.store.read() as session:
        seats = session.exec(select(Seat).where(Seat.player_id == player_id)).all()
    for seat in seats:
        _vacate(site, seat, since)
    has_no_seat = none_of(Seat, Seat.player_id == _ID)
    with site.store.write(durable=False) as session:
        if lock_if(session, Player, player_id, is_due(since) & has_no_seat) is None:
            return
        if STRANGER_MAIL_LIMIT.left(session, player_id, site.now()) < STRANGER_MAIL_LIMIT.most:
            return  # It is kept under their id. The limit on ignored mail needs only the address.
        forget_requests(session, InboxRow.player_id == player_id)
        empty_mails(session, OutboxRow.player_id == player_id)
        session.exec(delete(OutboxRow).where(col(OutboxRow.player_id) == player_id))
        session.exec(delete(Player).filter_by(id=player_id))


def _vacate(site: Site, seat: Seat, since: datetime) -> None:
    """A match began without them. The seat passes to nobody, so that its link still opens."""
    is_idle = is_quiet(InboxRow.seat_id == seat.id, OutboxRow.seat_id == seat.id, since)
    with site.store.write(durable=False) as session:
        match = lock_if(session, MatchRow, seat.match_id, is_idle)
        if not (match and (stranger := lock_if(session, Player, seat.player_id, is_due(since)))):
            return
        left_out = session.get_one(Seat, seat.id)
        if left_out.player_id == stranger.id:
            nobody = Player(name=ERASED, language=stranger.language, revoked_at=site.now())
            left_out.player, left_out.name = nobody, ERASED
            empty_mails(session, OutboxRow.seat_id == seat.id)
