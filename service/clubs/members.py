"""Starting a club, and who is in it."""

from collections.abc import Sequence

from service.clubs import fixtures
from service.clubs.locked import LockedClub
from service.matches.create import Guest, checked_guest, player_for
from service.messages import clubs as messages
from service.messages.notices import Notice
from service.runtime.mail_limits import (
    INVITATION_LIMIT,
    reset_ignored_mail,
    take_from_allowance,
    take_invitation,
)
from service.runtime.tokens import new_nonce
from service.runtime.transaction import Transaction
from service.store import MailKind
from service.store.clubs import Club, Member, Membership
from service.text.names import LONGEST_NAME, checked_name

MOST_MEMBERS = 200
# Those who declined, left or never answered are kept too, so that nobody is invited twice.
_MOST_KEPT = 1000
_NOT_ASKED = (Membership.HELD, Membership.REMOVED)


def create_club(
    tx: Transaction,
    name: str,
    organiser: Guest,
    roster: Sequence[Guest],
    club_id: str | None = None,
) -> tuple[LockedClub, Member]:
    """Nobody has joined yet, and nobody is mailed. The organiser plays only if on the roster."""
    row = Club(
        id=club_id or new_nonce(),
        name=checked_name(name),
        join_nonce=new_nonce(),
        created_at=tx.now,
    )
    organiser, guests = checked_guest(organiser), _distinct(roster)
    if len(guests) > MOST_MEMBERS:
        raise messages.ClubFull(most=MOST_MEMBERS)
    tx.session.add(row)
    club = LockedClub(tx, row)
    first = enrol(club, organiser)
    first.organises = True
    first.plays = any(guest.address == organiser.address for guest in guests)
    for guest in guests:
        enrol(club, guest)
    return club, first


def await_confirmation(club: LockedClub, organiser: Member) -> None:
    question = messages.ConfirmClub(count=len(club.members) - 1)
    club.notify(organiser, MailKind.INVITATION, question)


def is_unconfirmed(organiser: Member) -> bool:
    return organiser.organises and not organiser.has_joined


def open_club(club: LockedClub, organiser: Member, *, by_host: bool = False) -> list[Notice]:
    """It is confirmed, so the others may be mailed. The organiser gets a mail to answer, too."""
    organiser.membership = Membership.JOINED
    if not by_host:
        reset_ignored_mail(club.tx.session, organiser.player)
    news: list[Notice] = [messages.ClubOpen()]
    if others := [each for each in club.members.values() if each is not organiser]:
        news.append(_invite_held(club, others, organiser, by_host))
    club.notify(organiser, MailKind.NOTICE, *news)
    return news


def vouch_for_all(club: LockedClub) -> None:
    for member in club.members.values():
        member.membership = Membership.JOINED
        club.notify(member, MailKind.NOTICE, messages.Welcome())


def invite(club: LockedClub, roster: Sequence[Guest], by: Member | None) -> messages.MembersInvited:
    """Whoever was invited before is left in peace."""
    if not (guests := _distinct(roster)):
        raise messages.BadRoster("empty")
    _check_room(club, guests)
    return _invite_held(club, [enrol(club, guest) for guest in guests], by)


def apply_to_join(club: LockedClub, guest: Guest) -> None:
    """By the shareable link. Whether a mail goes is not told, since that would name members."""
    _check_room(club, [guest])
    member = enrol(club, guest)
    if member.membership != Membership.REMOVED:
        send_invitation(club, member, messages.ClubInvitation(by=None, has_asked=True))


def enrol(club: LockedClub, guest: Guest) -> Member:
    """The member with this address, who is added if new."""
    for member in club.members.values():
        if member.player.address == guest.address:
            return member
    player = player_for(club.tx, guest)
    member = Member(
        club_id=club.row.id,
        player_id=player.id,
        player=player,
        nonce=new_nonce(),
        name=distinct_name(club, guest.name),
        membership=Membership.HELD,
    )
    club.tx.session.add(member)
    club.tx.session.flush()
    club.members[member.id] = member
    return member


def send_invitation(
    club: LockedClub,
    member: Member,
    invitation: messages.ClubInvitation,
    by: Member | None = None,
    *,
    by_host: bool = False,
) -> bool:
    """It counts against the same limits as an invitation to a match."""
    tx, player, inviter = club.tx, member.player, by.player if by else None
    if not player.takes_mail or not (
        take_from_allowance(tx, player, INVITATION_LIMIT)
        if by_host
        else take_invitation(tx, player, INVITATION_LIMIT, inviter, in_club=True)
    ):
        return False
    if member.membership in _NOT_ASKED:
        member.membership = Membership.INVITED
    club.notify(member, MailKind.INVITATION, invitation)
    return True


def join(club: LockedClub, member: Member) -> None:
    """Whoever comes back gets their seats back, unless they have been replaced."""
    if member.has_joined:
        return
    if member.membership == Membership.REMOVED:
        raise messages.NotAMember()
    former = club.members[member.replaces] if member.replaces else None
    if former and (fixtures.has_matches(club, member) or not fixtures.has_matches(club, former)):
        former = None
    if member.plays and not former:
        _check_place(club)
    member.membership, member.replaces = Membership.JOINED, None
    reset_ignored_mail(club.tx.session, member.player)
    use_own_name(club, member)
    fixtures.give_seats_back(club, member)
    if former:
        replace(club, former, member)
    ensure_organiser(club)


def sit_in(club: LockedClub, member: Member) -> None:
    if not member.plays:
        _check_place(club)
    member.plays = True


def leave(club: LockedClub, member: Member) -> None:
    """Stand-ins play their matches under way, until an organiser finds someone to take over."""
    member.replaces = None
    if not member.has_joined:
        if member.membership in (Membership.HELD, Membership.INVITED):
            member.membership = Membership.DECLINED
        return
    member.membership, member.organises = Membership.LEFT, False
    if fixtures.has_matches(club, member):
        for organiser in (each for each in club.joined if each.organises):
            club.notify(organiser, MailKind.NOTICE, messages.MemberLeft(name=member.name))
    fixtures.withdraw(club, member)


def replace(club: LockedClub, former: Member, newcomer: Member) -> None:
    """A former member who is still in the club stays, and sits out."""
    fixtures.hand_over(club, former, newcomer)
    newcomer.plays = True
    news = messages.Replaced(name=former.name, by=newcomer.name)
    for member in club.joined:
        if member.organises or member is former or member is newcomer:
            club.notify(member, MailKind.NOTICE, news)
    if former.has_joined:
        former.plays = False
        club.notify(former, MailKind.NOTICE, messages.SitsOut(sits_out=True))


def ensure_organiser(club: LockedClub) -> None:
    """A club that has lost its last organiser passes to its earliest member."""
    if club.joined and not any(each.organises for each in club.joined):
        heir = club.joined[0]
        heir.organises = True
        club.notify(heir, MailKind.NOTICE, messages.Promoted(heir.name), messages.Welcome())


def use_own_name(club: LockedClub, member: Member) -> None:
    """A name that the player chose goes before the one that the organiser typed."""
    if member.player.chose_name:
        member.name = distinct_name(club, member.player.name, member)


def distinct_name(club: LockedClub, name: str, whose: Member | None = None) -> str:
    taken = {each.name.casefold() for each in club.members.values() if each is not whose}
    numbered = (f"{name[: LONGEST_NAME - 5]} {count}" for count in range(2, len(taken) + 2))
    return next(each for each in (name, *numbered) if each.casefold() not in taken)


def _invite_held(
    club: LockedClub, members: Sequence[Member], by: Member | None, by_host: bool = False
) -> messages.MembersInvited:
    invitation = messages.ClubInvitation(by=by.name if by else None)
    held = [member for member in members if member.membership in _NOT_ASKED]
    unreached = [
        each.name
        for each in held
        if not send_invitation(club, each, invitation, by, by_host=by_host)
    ]
    return messages.MembersInvited(count=len(held) - len(unreached), names=unreached)


def _check_room(club: LockedClub, guests: Sequence[Guest]) -> None:
    known = {each.player.address for each in club.members.values()}
    new = sum(guest.address not in known for guest in guests)
    if new and (_size(club) + new > MOST_MEMBERS or len(known) + new > _MOST_KEPT):
        raise messages.ClubFull(most=MOST_MEMBERS)


def _check_place(club: LockedClub) -> None:
    if _size(club) >= MOST_MEMBERS:
        raise messages.ClubFull(most=MOST_MEMBERS)


def _size(club: LockedClub) -> int:
    return sum(member.plays for member in club.joined)


def _distinct(roster: Sequence[Guest]) -> list[Guest]:
    by_address: dict[str | None, Guest] = {}
    for guest in map(checked_guest, roster[:_MOST_KEPT]):
        by_address.setdefault(guest.address, guest)
    return list(by_address.values())
