"""Erasing a player.

Workers take them out of each match first. Only then does the address go, so an erasure that is
cut short can be run again. Their rows are blanked, not deleted: records need the seats, a worker
may be holding a mail's id, and a reply that is delivered again must still be known for a repeat.
"""

from collections.abc import Sequence

from sqlalchemy import String, cast, or_
from sqlmodel import Session, col, delete, func, select, update

from service.admin.errors import AdminError
from service.admin.personal_data import (
    PersonalData,
    every_channel,
    mails_to,
    personal_data,
    requests_of,
    seats_handed_over,
)
from service.clubs.accounts import erase_memberships
from service.inbox.queue import await_ruling, ruling_on
from service.inbox.rulings import MailReader
from service.players.channels import close
from service.players.redact import ERASED, Redactor
from service.runtime.mail_limits import IGNORED_MAIL_LIMIT, mailbox_key
from service.runtime.site import Site
from service.runtime.transaction import Transaction, transaction
from service.store import (
    Alias,
    Delivery,
    EntryKind,
    InboxRow,
    LogEntry,
    MailKind,
    MailroomMail,
    OutboxRow,
    Player,
    Seat,
    Standing,
    lock,
)

_WAIT_SECONDS = 20


def erase_player(site: Site, address: str, read: MailReader, seconds: float = _WAIT_SECONDS) -> int:
    """Returns how many mails of other people await a ruling. Those are kept, and may quote them."""
    done: set[int] = set()
    while True:  # until nobody has seated them in the meantime
        with transaction(site) as tx:
            lock(tx.session, f"player:{address}")
            person = personal_data(tx.session, address)
            close(every_channel(tx.session, person.players))
            seats = [seat for seat in person.seats if seat.id not in done]
            if not seats:
                unruled = _forget(tx, person, read)
                break
            for player in person.players:
                player.stopped, player.revoked_at = True, tx.now
            orders = [
                tx.enqueue("erase", match_id=seat.match_id, seat_id=seat.id) for seat in seats
            ]
        if not all(
            ruling_on(site, row.id) is not None or await_ruling(site, row.id, seconds) is not None
            for row in orders
        ):
            raise AdminError(
                "The erasure is not finished: no worker has taken the player out of their matches."
                " Start Ghostpost, or see `ghostpost stuck`, and then run this again."
            )
        done |= {seat.id for seat in seats}
    _reclaim_space(site)
    return unruled


def _forget(tx: Transaction, person: PersonalData, read: MailReader) -> int:
    session = tx.session
    players = [*person.players, *person.unconfirmed]
    everywhere = [*person.addresses, *(each.address for each in person.unconfirmed if each.address)]
    # A second address that is also a player's own stays that player's.
    taken = select(Player.address).where(col(Player.address).in_(person.aliases))
    addresses = {*everywhere} - {*session.exec(taken)} | {each.address or "" for each in players}
    names = [each.name for each in players] + [person.address.partition("@")[0]]
    _blank_queues(tx, person, read)
    for player in person.players:
        erase_memberships(tx, player)
    for seat, player_id, _ in seats_handed_over(session, person.players):
        tx.enqueue_for(seat, "erase-former", str(player_id))
    readers = _clear_mentions(session, Redactor(addresses, names))
    friends = _table_mates(session, person)
    _clear_mailroom(tx, addresses, [*readers, *friends])
    ids = [player.id for player in players]
    session.exec(
        delete(Alias).where(or_(col(Alias.player_id).in_(ids), col(Alias.address).in_(addresses)))
    )
    for player in players:
        # This limit is kept under a hash of the address, from which the address can be guessed.
        for friend_id in {None, *friends}:
            IGNORED_MAIL_LIMIT.refill(session, mailbox_key(player, friend_id))
        nobody = Player(id=player.id, name=ERASED, stopped=True, revoked_at=tx.now)
        player.sqlmodel_update(nobody.model_dump())
    # Any mail can quote them, in any encoding. Once it is ruled on, it is only kept for reference.
    is_kept = col(InboxRow.raw).is_not(None)
    session.exec(
        update(InboxRow).where(is_kept, col(InboxRow.notices).is_not(None)).values(raw=None)
    )
    return session.exec(select(func.count()).where(is_kept)).one()


def _blank_queues(tx: Transaction, person: PersonalData, read: MailReader) -> None:
    session = tx.session
    for row in requests_of(session, person, read):
        row.raw = row.due_at = row.set_aside_at = row.error = None
        row.text, row.notices = "", []
    selves = PersonalData(person.address, person.player, [*person.former, *person.unconfirmed])
    for mail in mails_to(session, selves):
        if mail.delivery != Delivery.SENT:
            mail.delivery = Delivery.DROPPED
        mail.address, mail.content, mail.nonce = "", {}, tx.site.tokens.erased(mail.nonce)
        mail.due_at = mail.set_aside_at = mail.error = None


def _clear_mentions(session: Session, redactor: Redactor) -> list[int]:
    """Redact wherever an address of theirs was typed. Returns the players who were mailed it."""
    talk = LogEntry.kind == EntryKind.SERVICE, cast(LogEntry.events, String).contains("@")
    for entry in session.exec(select(LogEntry).where(*talk)).all():
        if redactor.has_address(entry.events):
            entry.events = redactor.without(entry.events)
    typed = or_(col(InboxRow.text).contains("@"), cast(InboxRow.notices, String).contains("@"))
    ruled = select(InboxRow).where(typed, col(InboxRow.notices).is_not(None))
    for row in session.exec(ruled.execution_options(yield_per=100)):
        if redactor.has_address([row.text, row.notices]):
            redactor.clear_request(row)
    mails = select(OutboxRow).where(cast(OutboxRow.content, String).contains("@"))
    found = session.exec(mails.execution_options(yield_per=100))
    telling = [mail for mail in found if redactor.has_address(mail.content)]
    for mail in telling:
        redactor.clear_mail(mail)
    return [mail.player_id for mail in telling]


def _table_mates(session: Session, person: PersonalData) -> list[int]:
    tables = col(Seat.match_id).in_([seat.match_id for seat in person.seats])
    return list(filter(None, session.exec(select(Seat.player_id).where(tables))))


def _clear_mailroom(tx: Transaction, addresses: set[str], readers: Sequence[int]) -> None:
    """Rendered mails cannot be redacted, so they are deleted, and open turns are sent again."""
    session = tx.session
    session.exec(delete(MailroomMail).where(col(MailroomMail.address).in_(addresses)))
    sent_to = select(OutboxRow.address).where(col(OutboxRow.player_id).in_(readers))
    is_theirs = col(MailroomMail.address).in_(sent_to)
    emptied = session.exec(select(MailroomMail.address).where(is_theirs).distinct()).all()
    session.exec(delete(MailroomMail).where(is_theirs))
    is_open = or_(
        col(Seat.awaited).is_not(None) & (col(Seat.asked_in) == OutboxRow.nonce),
        (col(Seat.standing) == Standing.INVITED)
        & col(Seat.clock_from).is_not(None)
        & (col(OutboxRow.kind) == MailKind.INVITATION),
    )
    lost = col(OutboxRow.address).in_(emptied), OutboxRow.delivery == Delivery.SENT
    for mail in session.exec(select(OutboxRow).join(Seat).where(is_open, *lost)).all():
        mail.delivery, mail.due_at, mail.tries = Delivery.WAITING, tx.now, 0
        tx.wake_for(mail)


def _reclaim_space(site: Site) -> None:
    """SQLite leaves old text in its free pages and its log. PostgreSQL vacuums by itself."""
    if site.store.embedded:
        engine = site.store.engine.execution_options(isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
