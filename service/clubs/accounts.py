"""What becomes of a player's memberships when they move, renew their links or are erased."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from service.clubs import members
from service.clubs.locked import LockedClub
from service.messages import clubs as messages
from service.players.redact import ERASED, Redactor
from service.runtime.tokens import new_nonce
from service.runtime.transaction import Transaction
from service.store import InboxRow, OutboxRow, Player
from service.store.clubs import Member, Membership

GREET = "club-greet"

_NEVER_JOINED = (Membership.HELD, Membership.INVITED, Membership.DECLINED)


def memberships(session: Session, player: Player) -> Sequence[Member]:
    theirs = select(Member).where(Member.player_id == player.id)
    return session.exec(theirs.order_by(col(Member.club_id))).all()


def renew_links(tx: Transaction, player: Player) -> None:
    """Each club then writes to them, since its older mails can no longer be answered."""
    for member in memberships(tx.session, player):
        member.nonce = new_nonce()
        if member.has_joined:
            tx.enqueue(GREET, member_id=member.id)


def rename_memberships(tx: Transaction, player: Player) -> None:
    for member in memberships(tx.session, player):
        if member.has_joined:
            members.use_own_name(LockedClub.lock(tx, member.club_id), member)


def move_memberships(tx: Transaction, former: Player, player: Player) -> None:
    """Where the new address is a member in its own right, the old one stays as it is."""
    own = {member.club_id: member for member in memberships(tx.session, player)}
    for member in memberships(tx.session, former):
        twin = own.get(member.club_id)
        if twin and twin.membership in _NEVER_JOINED and not twin.organises:
            tx.session.delete(twin)
            tx.session.flush()
        elif twin:
            continue
        member.player = player
    renew_links(tx, player)


def erase_memberships(tx: Transaction, player: Player) -> None:
    """Their results stay, under no name. A club that they alone organised passes to a member."""
    for member in memberships(tx.session, player):
        club = LockedClub.lock(tx, member.club_id)
        _redact(club, member)
        member.name, member.nonce = members.distinct_name(club, ERASED), new_nonce()
        members.leave(club, member)
        members.ensure_organiser(club)


def _redact(club: LockedClub, member: Member) -> None:
    session = club.tx.session
    others = [each for each in club.members.values() if each is not member]
    redactor = Redactor((), [member.name], {each.name for each in others})
    theirs = col(OutboxRow.player_id).in_([each.player_id for each in others])
    for mail in session.exec(
        select(OutboxRow).where(theirs, col(OutboxRow.match_id).is_(None))
    ).all():
        if mail.content.get("member_id") in club.members:
            told = [
                each | {"text": ERASED}
                if each["kind"] == messages.Announcement.kind and each["name"] == member.name
                else each
                for each in mail.content.get("remarks", ())
            ]
            mail.content = mail.content | {"remarks": told}
            redactor.clear_mail(mail)
    is_ruled_on = col(InboxRow.notices).is_not(None)
    for row in session.exec(
        select(InboxRow).where(col(InboxRow.member_id).in_(club.members), is_ruled_on)
    ).all():
        redactor.clear_request(row)
