"""A club as one of its members may see it. It holds no address and no secret of any match."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from sqlmodel import Session, col, func, select

from service.clubs import challenges
from service.clubs.standings import Result, ratings, results, standings
from service.matches.clocks import away_left
from service.matches.lookup import WITH_SEATS
from service.runtime.downtime import total_downtime
from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import MatchRow, Player, Seat, Status
from service.store.clubs import (
    Club,
    Fixture,
    FixtureStatus,
    Member,
    Membership,
    Season,
    SeasonStatus,
)
from service.views.match import deadline_of

_MAILED = (Membership.HELD, Membership.INVITED, Membership.JOINED)


@dataclass(frozen=True)
class MemberView:
    """Only an organiser is told who is away or cannot be mailed."""

    id: int
    name: str
    membership: Membership
    organises: bool
    plays: bool
    away_until: datetime | None
    gets_no_mail: bool


@dataclass(frozen=True)
class Row:
    """Of the standings. `against` follows their order, with `None` where two have not met.

    It holds runs of equal points with their lengths, since a large club's cells are mostly empty.
    """

    rank: int
    name: str
    is_me: bool
    played: int
    points: float
    against: Sequence[tuple[float | None, int]]


@dataclass(frozen=True)
class SeasonView:
    id: str
    number: int
    game: str
    status: str
    played: int
    to_come: int
    standings: Sequence[Row]

    @property
    def winners(self) -> list[str]:
        is_won = self.status == SeasonStatus.FINISHED and self.played
        return [row.name for row in self.standings if is_won and row.rank == 1]


@dataclass(frozen=True)
class Wait:
    name: str
    since: datetime | None
    deadline: datetime | None
    is_away: bool


@dataclass(frozen=True)
class MatchUnderWay:
    id: str
    game: str
    round: int | None
    names: Sequence[str]
    waits: Sequence[Wait]


@dataclass(frozen=True)
class OpenChallenge:
    id: int
    game: str
    table: int
    names: Sequence[str]
    seats_me: bool


class ClubView:
    """Each part is loaded when it is first asked for, so use it while its session is open."""

    def __init__(self, site: Site, session: Session, member: Member) -> None:
        self._session, self._now = session, site.now()
        club = session.get_one(Club, member.club_id)
        everyone = select(Member).where(Member.club_id == club.id).order_by(col(Member.id))
        self._members = {each.id: each for each in session.exec(everyone)}
        self.id, self.name = club.id, club.name
        self.paused_until = club.paused_until if club.is_paused(self._now) else None
        self.is_organiser = member.organises and member.has_joined
        self.me = self._member(member)
        self.token = site.tokens.issue(Purpose.MEMBER, member.nonce)
        self.join_token = (
            site.tokens.issue(Purpose.JOIN_CLUB, club.join_nonce) if self.is_organiser else None
        )

    @cached_property
    def members(self) -> list[MemberView]:
        members = self._members.values()
        return [self._member(each) for each in members if each.has_joined or self.is_organiser]

    @cached_property
    def seasons(self) -> Sequence[Season]:
        """The latest first."""
        ours = select(Season).where(Season.club_id == self.id)
        return self._session.exec(ours.order_by(col(Season.number).desc())).all()

    def season(self, season_id: str | None = None) -> SeasonView | None:
        """By default the latest."""
        season = next((each for each in self.seasons if season_id in (None, each.id)), None)
        if season is None:
            return None
        played = results(self._session, self.id, season.id)
        table = standings(season.entrants, played)
        order = [each.member for each in table]
        rows = [
            Row(
                each.rank,
                self._members[each.member].name,
                each.member == self.me.id,
                each.played,
                float(each.points),
                _runs(map(each.against.get, order)),
            )
            for each in table
        ]
        is_paused = season.status == SeasonStatus.PLAYING and self.paused_until
        status = "paused" if is_paused else season.status
        game, to_come = season.terms["game"], self._to_come(season)
        return SeasonView(season.id, season.number, game, status, len(played), to_come, rows)

    @cached_property
    def results(self) -> list[Result]:
        return results(self._session, self.id)

    @cached_property
    def ratings(self) -> Mapping[str, list[tuple[str, int]]]:
        return {
            game: [(self.name_of(member), rating) for member, rating in rated.items()]
            for game, rated in ratings(self.results).items()
        }

    @cached_property
    def matches(self) -> list[MatchUnderWay]:
        """Those that have waited longest come first."""
        ours = select(MatchRow).join(Fixture).where(Fixture.club_id == self.id).options(WITH_SEATS)
        ours = ours.where(
            Fixture.status == FixtureStatus.RUNNING, MatchRow.status == Status.PLAYING
        )
        downtime = total_downtime(self._session)
        return [
            MatchUnderWay(
                match.id,
                match.game,
                match.round,
                [seat.name for seat in match.players],
                [
                    self._wait(match, seat, downtime)
                    for seat in match.players
                    if seat.waits_for_player
                ],
            )
            for match in self._session.exec(ours.order_by(col(MatchRow.changed_at)))
        ]

    @cached_property
    def challenges(self) -> list[OpenChallenge]:
        ours = select(Fixture).where(
            Fixture.club_id == self.id, Fixture.status == FixtureStatus.OPEN
        )
        return [
            OpenChallenge(
                each.id,
                each.terms["game"],
                each.terms["table"],
                [self.name_of(member) for member in each.members],
                self.me.id in each.members,
            )
            for each in self._session.exec(ours.order_by(col(Fixture.id)))
            if challenges.is_open(each, self._now)
        ]

    def load_all(self) -> None:
        """For a mail, which is rendered after its session has closed."""
        _ = self.members, self.matches, self.challenges

    def name_of(self, member_id: int) -> str:
        return self._members[member_id].name

    def _to_come(self, season: Season) -> int:
        """Without the later matches of someone who has left."""
        running = select(func.count()).select_from(Fixture).outerjoin(MatchRow)
        running = running.where(
            Fixture.season_id == season.id,
            Fixture.status == FixtureStatus.RUNNING,
            col(MatchRow.id).is_(None) | (col(MatchRow.status) == Status.PLAYING),
        )
        present = {each.id for each in self._members.values() if each.has_joined}
        later = sum(present.issuperset(table) for _, *table in season.waiting)
        return self._session.exec(running).one() + later

    def _member(self, member: Member) -> MemberView:
        """Anyone can invite any address, so only joining lets the organiser know of an absence."""
        player = member.player
        is_away = self.is_organiser and member.has_joined and player.is_away(self._now)
        is_mailed = self.is_organiser and member.membership in _MAILED
        return MemberView(
            member.id,
            member.name,
            member.membership,
            member.organises,
            member.plays,
            away_until=player.away_until if is_away else None,
            gets_no_mail=is_mailed and not player.takes_mail,
        )

    def _wait(self, match: MatchRow, seat: Seat, downtime: float) -> Wait:
        deadline = deadline_of(match, seat, downtime, self._now)
        return Wait(seat.name, seat.clock_from, deadline, bool(away_left(seat, self._now)))


def _runs(points: Iterable[Fraction | None]) -> list[tuple[float | None, int]]:
    return [(None if it is None else float(it), len([*run])) for it, run in groupby(points)]


def my_clubs(site: Site, session: Session, player: Player) -> list[tuple[str, str]]:
    """The name of each, and the token of the player's page there."""
    is_in = col(Member.membership).in_((Membership.JOINED, Membership.INVITED))
    mine = select(Club.name, Member.nonce).join(Member).where(Member.player_id == player.id, is_in)
    return [(name, site.tokens.issue(Purpose.MEMBER, nonce)) for name, nonce in session.exec(mine)]
