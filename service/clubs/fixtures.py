"""A club's tables: starting their matches, hearing of their ends, and changing who sits there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from sqlmodel import col, select

from service.clubs.locked import LockedClub
from service.clubs.terms import Terms
from service.matches.create import Creator, Guest, create_match
from service.matches.holders import ANY_HOLDER, knows_another_seat
from service.store import MatchRow, Seat, Status
from service.store.clubs import Fixture, FixtureStatus, Member, Season

ADVANCE = "club-advance"
START = "club-start"


def advance_soon(club: LockedClub, at: datetime | None = None) -> None:
    if at:
        club.tx.enqueue_at(at, ADVANCE, text=club.row.id)
    else:
        club.tx.enqueue(ADVANCE, text=club.row.id)


def start_soon(club: LockedClub, fixture: Fixture) -> None:
    """In a transaction of its own, since one transaction sends a player only one mail."""
    fixture.status = FixtureStatus.RUNNING
    club.tx.session.add(fixture)
    club.tx.session.flush()
    club.tx.enqueue(START, text=f"{club.row.id} {fixture.id}")


def start(club: LockedClub, fixture: Fixture) -> None:
    members = [club.members[each] for each in fixture.members]
    if fixture.match_id or fixture.status != FixtureStatus.RUNNING:
        return
    if not all(member.has_joined for member in members):
        fixture.status = FixtureStatus.VOID
        advance_soon(club)
        return
    plan = replace(
        Terms(**fixture.terms).plan([Guest(each.name, player=each.player) for each in members]),
        title=club.row.name,
        round=fixture.round,
        watcher=f"{ADVANCE} {club.row.id}",
        paused_until=club.row.paused_until,
    )
    fixture.match_id = create_match(club.tx, plan, Creator.VOUCHING_HOST).row.id


def note_endings(club: LockedClub) -> list[Fixture]:
    """The fixtures that have newly been played out."""
    stopped = select(Fixture, MatchRow.status).join(MatchRow)
    stopped = stopped.where(
        Fixture.club_id == club.row.id,
        Fixture.status == FixtureStatus.RUNNING,
        MatchRow.status != Status.PLAYING,
    )
    found = club.tx.session.exec(stopped).all()
    for fixture, status in found:
        fixture.status = FixtureStatus.DONE if status == Status.FINISHED else FixtureStatus.VOID
    return [fixture for fixture, _ in found if fixture.status == FixtureStatus.DONE]


def running(club: LockedClub, season: Season | None = None) -> list[Fixture]:
    return [
        fixture
        for fixture in club.fixtures(FixtureStatus.RUNNING)
        if season is None or fixture.season_id == season.id
    ]


def seats(club: LockedClub, fixtures: Sequence[Fixture]) -> Iterator[tuple[Member, Seat]]:
    """Those of the matches that are being played. They are not locked, so only read them."""
    by_match = {fixture.match_id: fixture for fixture in fixtures if fixture.match_id}
    playing = select(Seat).join(MatchRow).where(MatchRow.status == Status.PLAYING)
    for seat in club.tx.session.exec(playing.where(col(Seat.match_id).in_(by_match))).all():
        assert seat.number is not None
        yield club.members[by_match[seat.match_id].members[seat.number]], seat


def has_matches(club: LockedClub, member: Member) -> bool:
    """Whether they have one of the season under way, or still to come."""
    season = club.season
    if season is None:
        return False
    tables = [each.members for each in running(club, season)] + [
        each[1:] for each in season.waiting
    ]
    return any(member.id in table for table in tables)


def withdraw(club: LockedClub, member: Member) -> None:
    for seat in _own_seats(club, member):
        club.tx.enqueue_for(seat, "stand-aside")
    for challenge in club.fixtures(FixtureStatus.OPEN):
        if challenge.members[0] == member.id:
            challenge.status = FixtureStatus.VOID
        else:
            challenge.members = [each for each in challenge.members if each != member.id]
    advance_soon(club)


def give_seats_back(club: LockedClub, member: Member) -> None:
    """Undo `withdraw`, as far as their matches are still being played."""
    for seat in _own_seats(club, member):
        club.tx.enqueue_for(seat, "back")
    advance_soon(club)


def hand_over(club: LockedClub, former: Member, newcomer: Member) -> None:
    """A match stays the former member's if it is over for them, or the seat cannot pass on."""

    def swapped(table: Sequence[int]) -> list[int]:
        return [newcomer.id if each == former.id else each for each in table]

    theirs = [each for each in running(club) if newcomer.id not in each.members]
    passed_on: set[str | None] = {None}  # a match that is yet to start has no id
    for sitter, seat in seats(club, theirs):
        if sitter is not former or seat.resigned or knows_another_seat(seat, newcomer.player):
            continue
        if seat.player_id == former.player_id:
            order = f"{newcomer.player_id} {ANY_HOLDER} {newcomer.name}"
            club.tx.enqueue_for(seat, "hand-over", order)
        if seat.player_id in (former.player_id, newcomer.player_id):
            passed_on.add(seat.match_id)
    for fixture in theirs:
        if fixture.match_id in passed_on:
            fixture.members = swapped(fixture.members)
    if season := club.season:
        season.waiting = [[number, *swapped(table)] for number, *table in season.waiting]
        season.entrants = list(dict.fromkeys([*season.entrants, newcomer.id]))
    advance_soon(club)


def _own_seats(club: LockedClub, member: Member) -> list[Seat]:
    """Not those that they have handed over to a substitute."""
    found = seats(club, [each for each in running(club) if member.id in each.members])
    return [
        seat for sitter, seat in found if sitter is member and seat.player_id == member.player_id
    ]
