"""Which rows are one person's, for those who ask by address."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import String, cast, or_
from sqlmodel import Session, col, select

from engine import Refusal
from service.admin.errors import AdminError
from service.inbox.rulings import MailReader
from service.players.lookup import find_player, seats_of
from service.runtime.pending_mail import MailContent
from service.store import Alias, Channel, InboxRow, OutboxRow, Player, Seat
from service.text.addresses import checked_address

MOVED_BY_HOST = "moved-by-host"
"""The verb of an inbox row that only records a change of address. Its text is the old player."""


@dataclass(frozen=True)
class PersonalData:
    """`former` are the players that they were before a change of address.

    `unconfirmed` were made, under their name, for new addresses that never answered.
    """

    address: str
    player: Player | None
    former: Sequence[Player] = ()
    unconfirmed: Sequence[Player] = ()
    aliases: Sequence[str] = ()
    seats: Sequence[Seat] = ()

    @property
    def players(self) -> list[Player]:
        return [self.player, *self.former] if self.player else []

    @property
    def addresses(self) -> list[str]:
        return [
            self.address,
            *(each.address for each in self.former if each.address),
            *self.aliases,
        ]


def plain_address(text: str) -> str:
    try:
        return checked_address(text)
    except Refusal:
        raise AdminError(f"{text!r} is not a mail address.") from None


def personal_data(session: Session, address: str) -> PersonalData:
    """With no `player` for someone who has only written to us, or been mentioned."""
    player = find_player(session, address)
    if player is None:
        owner = session.exec(select(Player).join(Alias).where(Alias.address == address)).first()
        if owner and owner.address:
            raise AdminError(f"That is a second address of {owner.address}. Ask for that one.")
        return PersonalData(address, None)
    former, unconfirmed = _linked_players(session, player)
    own = col(Alias.player_id).in_([each.id for each in (player, *former)])
    aliases = session.exec(select(Alias.address).where(own).distinct()).all()
    seats = sorted(seats_of(session, player), key=lambda seat: seat.id)
    return PersonalData(address, player, former, unconfirmed, aliases, seats)


def has_left(session: Session, player: Player) -> bool:
    """Whether all their seats have passed to another address."""
    moves = _changes_of_address(session)
    has_moved = any(old == player.id and is_confirmed for old, _, is_confirmed in moves)
    return has_moved and not seats_of(session, player)


def seats_handed_over(session: Session, players: Sequence[Player]) -> list[tuple[Seat, int, range]]:
    """Each seat that one of them once held, with their id and the log entries that were theirs."""
    ids, found = {player.id for player in players}, []
    for seat in session.exec(select(Seat).where(col(Seat.former).is_not(None))):
        firsts = [0, *(each["last"] + 1 for each in seat.former or ())]
        for first, each in zip(firsts, seat.former or (), strict=False):
            if each["player"] in ids:
                found.append((seat, each["player"], range(first, each["last"] + 1)))
    return found


def every_channel(session: Session, players: Sequence[Player]) -> Sequence[Channel]:
    """Open or closed, with the hooks that they set for a club."""
    theirs = col(Channel.player_id).in_([each.id for each in players])
    return session.exec(select(Channel).where(theirs).order_by(col(Channel.id))).all()


def mails_to(session: Session, person: PersonalData) -> Sequence[OutboxRow]:
    theirs = col(OutboxRow.player_id).in_([each.id for each in person.players])
    return session.exec(select(OutboxRow).where(theirs).order_by(col(OutboxRow.id))).all()


def requests_of(session: Session, person: PersonalData, read: MailReader) -> list[InboxRow]:
    """Their commands and mails, any answer to a mail of theirs, and what else bears their From."""
    theirs = or_(
        col(InboxRow.player_id).in_([each.id for each in person.players]),
        # A seat that was handed over has rows of other people, which name their own player.
        col(InboxRow.seat_id).in_([seat.id for seat in person.seats if not seat.former]),
    )
    rows = [*session.exec(select(InboxRow).where(theirs)), *_written_by(session, person, read)]
    return sorted({row.id: row for row in rows}.values(), key=lambda row: row.id)


def _written_by(session: Session, person: PersonalData, read: MailReader) -> Iterator[InboxRow]:
    addresses = person.addresses
    # The domain may be spelt in Unicode, and reading every header would be slow.
    hints = [f"{address.partition('@')[0]}@".encode() for address in addresses]
    mails = select(InboxRow).where(col(InboxRow.raw).is_not(None))
    for row in session.exec(mails.execution_options(yield_per=100)):
        raw = row.raw or b""
        if any(hint in raw.lower() for hint in hints) and sender_of(row, read) in addresses:
            yield row


def sender_of(row: InboxRow, read: MailReader) -> str | None:
    try:
        return checked_address(read(row.raw, row.null_sender).sender or "") if row.raw else None
    except Refusal:
        return None


def _linked_players(session: Session, player: Player) -> tuple[list[Player], list[Player]]:
    """One who has matches of their own again is left out: the address may have changed hands."""
    moves = list(_changes_of_address(session))
    former, unconfirmed = [], []
    unvisited, seen = [player.id], {player.id}
    while unvisited:
        here = unvisited.pop()
        for old, new, is_confirmed in moves:
            near, far = (new, old) if is_confirmed else (old, new)
            if near != here or far in seen:
                continue
            seen.add(far)
            other = session.get_one(Player, far)
            if is_confirmed and not seats_of(session, other):
                former.append(other)
                unvisited.append(far)
            elif not (is_confirmed or other.has_answered or seats_of(session, other)):
                unconfirmed.append(other)
    return former, unconfirmed


def _changes_of_address(session: Session) -> Iterator[tuple[int, int, bool]]:
    """The old player, the new one, and whether the new mailbox said yes. Confirmed ones first."""
    by_host = select(InboxRow).where(InboxRow.verb == MOVED_BY_HOST, InboxRow.text != "")
    for row in session.exec(by_host).all():
        assert row.player_id
        yield int(row.text), row.player_id, True
    asks = select(OutboxRow).where(cast(OutboxRow.content, String).contains('"adopt"'))
    for mail in session.exec(asks.order_by(col(OutboxRow.confirmed_at).is_(None))).all():
        for verb, text in MailContent.of(mail).confirms:
            if verb == "adopt":
                yield int(text.split()[0]), mail.player_id, mail.confirmed_at is not None
