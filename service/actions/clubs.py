"""What any member of a club can do, and what a club's matches and timers ask of it."""

from sqlmodel import col, select

from service.actions.request import Request
from service.clubs import accounts, challenges, fixtures, members, seasons
from service.clubs.locked import LockedClub
from service.clubs.terms import checked_terms
from service.commands.arguments import options_in
from service.matches.create import Guest, check_starter
from service.messages import clubs as messages
from service.messages import notices, refusals
from service.runtime.mail_limits import UNVERIFIED_ANSWER_LIMIT, take_invitation
from service.runtime.pending_mail import MailContent
from service.store import MailKind, Way
from service.store.clubs import Fixture, Member, Membership
from service.text.names import name_from


def new_club(request: Request, name: str) -> None:
    """Nobody else is mailed until the organiser has confirmed it from their own mailbox."""
    tx, player = request.tx, request.player
    check_starter(tx, player.address)
    if not take_invitation(tx, player, UNVERIFIED_ANSWER_LIMIT):
        raise refusals.TooManyMails()
    me = Guest(player.name, player.address)
    copied = [
        Guest(name_from(n, address), address, language=player.language)
        for n, address in request.copied
    ]
    club, organiser = members.create_club(tx, name, me, [me, *copied])
    if request.seat:  # in a mail of its own, since `join` means something else to the match's
        tx.enqueue(accounts.GREET, member_id=organiser.id)
    else:
        members.await_confirmation(club, organiser)


def member_of(request: Request, *, must_have_joined: bool = True) -> tuple[LockedClub, Member]:
    """In the club whose mail or page is answered, or else in that of the match."""
    session = request.tx.session
    member = session.get(Member, request.member_id) if request.member_id else None
    if member is None and request.match:
        in_club = select(Member).join(Fixture, col(Fixture.club_id) == Member.club_id)
        mine = Fixture.match_id == request.match.row.id, Member.player_id == request.player.id
        member = session.exec(in_club.where(*mine)).first()
    if member is None or not request.verified or member.player_id != request.player.id:
        raise messages.NoClub()
    club = LockedClub.lock(request.tx, member.club_id)
    session.refresh(member)  # it was read before the lock was ours
    request.member_id = member.id
    if must_have_joined and not member.has_joined:
        raise messages.NotAMember()
    return club, member


def join(request: Request, _: str) -> None:
    """For someone who is in the club already, it takes a seat at an open table."""
    club, member = member_of(request, must_have_joined=False)
    if members.is_unconfirmed(member):
        request.notices += members.open_club(club, member)
    elif member.has_joined and (challenge_id := _challenge_meant(request, club, member)):
        request.answer(challenges.accept(club, member, challenge_id))
    else:
        members.join(club, member)
        request.answer(messages.Welcome())
        if member.plays and club.season and not fixtures.has_matches(club, member):
            request.answer(messages.NextSeason())


def _challenge_meant(request: Request, club: LockedClub, member: Member) -> int | None:
    """None, if they only accept their invitation to the club once more."""
    told = MailContent.of(request.replies_to).notices if request.replies_to else []
    if named := notices.first(messages.Challenge, told):
        return named.id
    invites = any(isinstance(each, messages.ClubInvitation | messages.ConfirmClub) for each in told)
    return None if invites or request.way != Way.MAIL else challenges.first_open(club, member)


def decline(request: Request, text: str) -> None:
    """Saying no to a challenge, or to anything else, must not take a member out of the club."""
    if member_of(request, must_have_joined=False)[1].has_joined:
        request.answer(notices.LeftAsItIs())
    else:
        leave(request, text)


def leave(request: Request, _: str) -> None:
    club, member = member_of(request, must_have_joined=False)
    if member.membership == Membership.REMOVED:
        raise messages.NotAMember()
    others = [each for each in club.joined if each is not member]
    if member.organises and others and not any(each.organises for each in others):
        raise messages.LastOrganiser()
    news = messages.LeftClub(had_matches=member.has_joined and fixtures.has_matches(club, member))
    members.leave(club, member)
    request.answer(news)


def standings(request: Request, _: str) -> None:
    member_of(request)
    request.answer(messages.Standings())


def status(request: Request, _: str) -> None:
    member_of(request)
    request.answer(messages.ClubStatus())


def sit_out(sits_out: bool, request: Request, _: str) -> None:
    club, member = member_of(request)
    if sits_out:
        member.plays = False
    else:
        members.sit_in(club, member)
    request.answer(messages.SitsOut(sits_out))


def challenge(request: Request, text: str) -> None:
    club, member = member_of(request)
    terms = checked_terms(request.tx, *options_in(text))
    request.answer(challenges.open_challenge(club, member, terms))


def accept(request: Request, challenge_id: str) -> None:
    club, member = member_of(request)
    if not (challenge_id.isdecimal() and len(challenge_id) < 19):
        raise messages.ChallengeGone()
    request.answer(challenges.accept(club, member, int(challenge_id)))


def advance(request: Request, club_id: str) -> None:
    seasons.advance(LockedClub.lock(request.tx, club_id))


def start_fixture(request: Request, text: str) -> None:
    club_id, fixture_id = text.split()
    club = LockedClub.lock(request.tx, club_id)
    fixtures.start(club, request.tx.session.get_one(Fixture, int(fixture_id)))


def send_bulletin(request: Request, club_id: str) -> None:
    seasons.send_bulletin(LockedClub.lock(request.tx, club_id))


def greet(request: Request, _: str) -> None:
    member = request.tx.session.get_one(Member, request.member_id)
    club = LockedClub.lock(request.tx, member.club_id)
    if members.is_unconfirmed(member):
        members.await_confirmation(club, member)
    elif member.has_joined:
        club.notify(member, MailKind.NOTICE, messages.Welcome())
