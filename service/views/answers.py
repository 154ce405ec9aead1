"""A stored answer as it holds now. A page may show it long after it was given."""

from datetime import datetime

from sqlmodel import Session, col, select

from service.matches import proposal, undoable
from service.messages import notices
from service.messages.notices import Notice
from service.runtime.pending_mail import MailContent
from service.store import InboxRow, OutboxRow, Player, Seat, Standing, Status

_ABOUT_A_STATE = (
    *(notices.EndAwaits, notices.PlayingOn, notices.Joined, notices.Declined),
    *(notices.GuestAdded, notices.GuestRemoved, notices.NotInvited, notices.SeatBack),
    *(notices.Away, notices.Back, notices.Stopped, notices.ZoneNeeded),
    *(notices.Confirm, notices.NewAddressAsked, notices.TakeBackAwaits, notices.TakenBack),
)


def still_true(session: Session, row: InboxRow, now: datetime) -> list[Notice]:
    """The whole answer, or nothing if any part has become untrue: its sentences go together."""
    told = notices.from_json(row.notices or ())
    if not any(isinstance(each, _ABOUT_A_STATE) for each in told):
        return told
    seat = session.get_one(Seat, row.seat_id) if row.seat_id else None
    player = seat.player if seat else session.get(Player, row.player_id)
    for notice in told:
        if seat and not _holds_at(seat, notice):
            return []
        if player and not _holds_for(player, notice, now):
            return []
        if (
            player
            and isinstance(notice, notices.Confirm)
            and _was_confirmed(session, player, notice, row.received_at)
        ):
            return []
        if seat and isinstance(notice, notices.EndAwaits):
            notice.names = [each.name for each in proposal.undecided(seat.match)]
    return told


def _was_confirmed(session: Session, player: Player, asked: Notice, since: datetime) -> bool:
    confirmed = select(OutboxRow).where(
        OutboxRow.address == player.address,
        OutboxRow.created_at >= since,
        col(OutboxRow.confirmed_at).is_not(None),
    )
    return any(asked in MailContent.of(mail).notices for mail in session.exec(confirmed))


def _holds_for(player: Player, notice: Notice, now: datetime) -> bool:
    match notice:
        case notices.Away(until=until):
            return player.is_away(now) and player.away_until == datetime.fromisoformat(until)
        case notices.Stopped():
            return player.stopped
        case notices.Back():
            return not (player.is_away(now) or player.stopped)
        case notices.ZoneNeeded():
            return player.zone is None
        case notices.NewAddressAsked(address=address):
            return player.address != address
    return True


def _holds_at(seat: Seat, notice: Notice) -> bool:
    table = seat.match
    invited = {each.name for each in table.players if each.standing == Standing.INVITED}
    match notice:
        case notices.EndAwaits():
            return seat.wants_end and table.status != Status.FINISHED
        case notices.TakeBackAwaits(names=names):
            is_open = undoable.asker(table) and seat.agrees_to_take_back
            return bool(is_open) and names == [each.name for each in undoable.undecided(table)]
        case notices.TakenBack(name=name):
            return any(each.name == name and each.awaited for each in table.players)
        case notices.PlayingOn():
            return not any(each.wants_end for each in table.players)
        case notices.Joined():
            return table.status == Status.INVITING and seat.standing == Standing.JOINED
        case notices.Declined():
            return seat.standing == Standing.DECLINED
        case notices.GuestAdded(name=name) | notices.NotInvited(name=name):
            return table.status == Status.INVITING and name in invited
        case notices.GuestRemoved(name=name):
            return name not in invited
        case notices.SeatBack():
            return not seat.plays_itself
    return True
