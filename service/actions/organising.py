"""What only a club's organiser can do."""

from collections.abc import Sequence
from datetime import timedelta

from service.actions.clubs import member_of
from service.actions.nudge import checked_gift
from service.actions.request import Request
from service.clubs import fixtures, members, seasons
from service.clubs.locked import LockedClub
from service.clubs.roster import read_roster
from service.commands.arguments import options_in, split_at_word
from service.matches.clocks import away_left
from service.matches.create import Guest
from service.messages import clubs as messages
from service.messages import notices, refusals
from service.players.channels import can_be_told
from service.runtime.mail_limits import NUDGE_LIMIT
from service.runtime.rate_limits import RateLimit
from service.store import MailKind, Seat, Way
from service.store.clubs import Member, Membership
from service.text.dates import parse_return
from service.text.names import one_line

LONGEST_ANNOUNCEMENT = 1500

_ANNOUNCEMENT_LIMIT = RateLimit("announcements", 3, timedelta(days=1))
# Beginning a season and pausing each mail every member.
_CHANGE_LIMIT = RateLimit("season changes", 6, timedelta(days=1))


def organiser_of(request: Request) -> tuple[LockedClub, Member]:
    club, member = member_of(request)
    if not member.organises:
        raise messages.OrganiserOnly()
    return club, member


def invite(request: Request, text: str) -> None:
    club, organiser = organiser_of(request)
    request.answer(members.invite(club, _guests(request, text), organiser))


def new_season(request: Request, text: str) -> None:
    if request.way != Way.MAIL:  # the page has shown the forecast already
        start_season(request, text)
        return
    club, _ = organiser_of(request)
    request.answer(seasons.forecast(club, seasons.plan_season(club, *options_in(text))))
    request.ask_first("season", text)


def start_season(request: Request, text: str) -> None:
    club, _ = organiser_of(request)
    plan = seasons.plan_season(club, *options_in(text))
    _take(club, _CHANGE_LIMIT)
    seasons.start_season(club, plan)
    request.answer(messages.SeasonBegun(plan.terms.game, plan.rounds, plan.at_once))


def cancel_season(request: Request, text: str) -> None:
    club, _ = organiser_of(request)
    if club.season is None:
        raise messages.NoSeason()
    if request.way == Way.MAIL:
        request.ask_first("cancel-season")
    else:
        cancel_season_now(request, text)


def cancel_season_now(request: Request, _: str) -> None:
    seasons.cancel_season(organiser_of(request)[0])
    request.answer(messages.SeasonCancelled())


def announce(request: Request, text: str) -> None:
    (club, organiser), text = organiser_of(request), one_line(text)
    if not 0 < len(text) <= LONGEST_ANNOUNCEMENT:
        raise refusals.TalkLength(most=LONGEST_ANNOUNCEMENT)
    _take(club, _ANNOUNCEMENT_LIMIT)
    news = messages.Announcement(organiser.name, text)
    request.answer(messages.Announced(club.notify_all(MailKind.NOTICE, news, but=organiser)))


def pause(request: Request, text: str) -> None:
    club, organiser = organiser_of(request)
    until = parse_return(text, request.tx.now, request.player.zone or "UTC")
    if until - request.tx.now > seasons.LONGEST_PAUSE:
        raise messages.PauseTooLong(days=seasons.LONGEST_PAUSE.days)
    _take(club, _CHANGE_LIMIT)
    seasons.pause(club, until)
    club.notify_all(MailKind.NOTICE, news := messages.Paused(until.isoformat()), but=organiser)
    request.answer(news)


def resume(request: Request, _: str) -> None:
    club, organiser = organiser_of(request)
    if not club.row.is_paused(request.tx.now):
        raise messages.NotPaused()
    seasons.pause(club, None)
    club.notify_all(MailKind.NOTICE, messages.Resumed(), but=organiser)
    request.answer(messages.Resumed())


def nudge(request: Request, name: str) -> None:
    """One member, or with no name all who are awaited."""
    (club, _), tx = organiser_of(request), request.tx
    present = [seat for seat in _awaited(club, name) if not away_left(seat, tx.now)]
    if not present:
        raise refusals.AwaitedAreAway()
    reachable = [seat for seat in present if can_be_told(tx.session, seat)]
    if not reachable:
        raise messages.NobodyToMail()
    nudged = [
        s for s in reachable if NUDGE_LIMIT.take(tx.session, f"club {s.id}", tx.now) is not None
    ]
    if not nudged:
        raise refusals.NudgedToday()
    for seat in nudged:
        tx.enqueue_for(seat, "nudge-here", club.row.name)
    request.answer(notices.NudgeSent(names=_names(nudged)))


def give(request: Request, text: str) -> None:
    """`2d` for all who are awaited, or `2d to NAME`."""
    club, _ = organiser_of(request)
    amount, name = split_at_word(text, "to")
    seconds = int(checked_gift(amount).total_seconds())
    timed = [seat for seat in _awaited(club, name) if seat.match.turn_limit]
    if not timed:
        raise refusals.NoLimit()
    for seat in timed:
        request.tx.enqueue_for(seat, "give-here", f"{seconds} {club.row.name}")
    request.answer(notices.Gave(names=_names(timed), seconds=seconds))


def replace(request: Request, text: str) -> None:
    """`NAME with ADDRESS`. Someone who is not in the club yet has to accept first."""
    club, organiser = organiser_of(request)
    name, newcomer_text = split_at_word(text, "with")
    former = club.member_called(name)
    if not fixtures.has_matches(club, former):
        raise messages.NothingToTakeOver(name=former.name)
    guests = _guests(request, newcomer_text) if "@" in newcomer_text else []
    newcomer = members.enrol(club, guests[0]) if guests else club.member_called(newcomer_text)
    if fixtures.has_matches(club, newcomer):
        raise messages.PlaysAlready(name=newcomer.name)
    if newcomer.has_joined:
        members.replace(club, former, newcomer)
        request.answer(messages.Replaced(name=former.name, by=newcomer.name))
    elif members.send_invitation(
        club, newcomer, messages.ClubInvitation(organiser.name, former.name), organiser
    ):
        newcomer.replaces = former.id
        request.answer(messages.ReplacementAsked(name=former.name, by=newcomer.name))
    else:
        raise refusals.TooManyMails()


def promote(request: Request, name: str) -> None:
    club, _ = organiser_of(request)
    member = club.member_called(name)
    if not member.has_joined:
        raise messages.UnknownMember(text=member.name)
    if not member.organises:
        member.organises = True
        club.notify(member, MailKind.NOTICE, messages.Promoted(member.name), messages.Welcome())
    request.answer(messages.Promoted(member.name))


def remove(request: Request, name: str) -> None:
    club, organiser = organiser_of(request)
    member = club.member_called(name)
    if member is organiser:
        raise messages.LastOrganiser()
    if member.has_joined:
        club.notify(member, MailKind.NOTICE, messages.Removed(member.name))
    members.leave(club, member)
    member.membership = Membership.REMOVED
    request.answer(messages.Removed(member.name))


def _guests(request: Request, text: str) -> list[Guest]:
    return read_roster(text, request.player.language)


def _awaited(club: LockedClub, name: str) -> list[Seat]:
    named = club.member_called(name) if name else None
    seats = fixtures.seats(club, fixtures.running(club))
    awaited = [seat for member, seat in seats if seat.waits_for_player and named in (None, member)]
    if not awaited:
        raise messages.NobodyIsAwaited()
    return awaited


def _names(seats: Sequence[Seat]) -> list[str]:
    return list(dict.fromkeys(seat.name for seat in seats))


def _take(club: LockedClub, limit: RateLimit) -> None:
    if limit.take(club.tx.session, club.row.id, club.tx.now) is None:
        raise messages.TooManyToday(most=limit.most)
