"""A table that one member opens to the club. The first to answer sit down."""

from dataclasses import asdict
from datetime import datetime, timedelta

from service.clubs import fixtures
from service.clubs.locked import LockedClub
from service.clubs.terms import Terms
from service.messages import clubs as messages
from service.messages import refusals
from service.runtime.rate_limits import RateLimit
from service.store import MailKind
from service.store.clubs import Fixture, FixtureStatus, Member

_LASTS = timedelta(days=7)
_OF_A_MEMBER = RateLimit("challenges", 2, timedelta(days=1))
# Every member is mailed, so the club has a limit too. Past it a challenge is only on the page.
_MAILED_IN_A_CLUB = RateLimit("club challenges", 5, timedelta(days=1))


def is_open(challenge: Fixture, now: datetime) -> bool:
    return challenge.status == FixtureStatus.OPEN and now - challenge.created_at <= _LASTS


def open_challenge(club: LockedClub, member: Member, terms: Terms) -> messages.ChallengeOpen:
    tx, count = club.tx, len(club.joined)
    if count < terms.table:
        raise messages.TooFewMembers(needed=terms.table, count=count)
    if _OF_A_MEMBER.take(tx.session, member.id, tx.now) is None:
        raise messages.TooManyToday(most=_OF_A_MEMBER.most)
    challenge = Fixture(
        club_id=club.row.id,
        status=FixtureStatus.OPEN,
        terms=asdict(terms),
        members=[member.id],
        created_at=tx.now,
    )
    tx.session.add(challenge)
    tx.session.flush()
    is_mailed = _MAILED_IN_A_CLUB.take(tx.session, club.row.id, tx.now) is not None
    if is_mailed:
        news = messages.Challenge(member.name, terms.game, terms.table, challenge.id)
        club.notify_all(MailKind.INVITATION, news, but=member)
    return messages.ChallengeOpen(missing=terms.table - 1, is_unannounced=not is_mailed)


def first_open(club: LockedClub, member: Member) -> int | None:
    tables = (each for each in club.fixtures(FixtureStatus.OPEN) if is_open(each, club.tx.now))
    return next((each.id for each in tables if member.id not in each.members), None)


def accept(club: LockedClub, member: Member, challenge_id: int) -> messages.ChallengeOpen:
    challenge = next((c for c in club.fixtures(FixtureStatus.OPEN) if c.id == challenge_id), None)
    if challenge is None or not is_open(challenge, club.tx.now):
        raise messages.ChallengeGone()
    if member.id in challenge.members:
        raise refusals.AlreadySeated()
    challenge.members = [*challenge.members, member.id]
    missing = challenge.terms["table"] - len(challenge.members)
    if not missing:
        fixtures.start_soon(club, challenge)
    return messages.ChallengeOpen(missing)
