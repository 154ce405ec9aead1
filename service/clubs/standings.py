"""Points, standings and ratings, worked out afresh from the places in finished matches."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, permutations

from openskill.models import PlackettLuce
from sqlmodel import Session, col, or_, select

from service.store import MISSES_BEFORE_STAND_IN, MatchRow, Seat, Status
from service.store.clubs import Fixture, FixtureStatus

# OpenSkill starts everyone at 25, which this shows as 1000.
_RATING_SCALE = 40


@dataclass(frozen=True)
class Result:
    match_id: str
    game: str
    season_id: str | None
    round: int | None
    places: Mapping[int, int]
    """By member, in seat order. The winners have place 1."""
    is_rated: bool = True
    """Not if a stand-in or another person played a seat to the end."""

    def share(self, member: int, opponent: int) -> Fraction:
        """What a member takes from one opponent."""
        lead = self.places[opponent] - self.places[member]
        return Fraction((lead > 0) + (lead >= 0), 2 * (len(self.places) - 1))

    def points(self, member: int) -> Fraction:
        return sum((self.share(member, each) for each in self.places if each != member), Fraction())


@dataclass(frozen=True)
class StandingsRow:
    member: int
    rank: int
    played: int
    points: Fraction
    against: Mapping[int, Fraction]
    """The points taken from each opponent."""


def results(session: Session, club_id: str, season_id: str | None = None) -> list[Result]:
    """Those of one season or of the whole club, in the order in which they ended."""
    stood_in = or_(col(Seat.misses) >= MISSES_BEFORE_STAND_IN, col(Seat.former).is_not(None))
    matches = (
        select(MatchRow.id, MatchRow.game, Fixture.season_id, Fixture.round)
        .select_from(Fixture)
        .join(MatchRow, col(MatchRow.id) == Fixture.match_id)
        .join(Seat, col(Seat.match_id) == MatchRow.id)
        .where(Fixture.club_id == club_id, Fixture.status != FixtureStatus.VOID)
        .where(MatchRow.status == Status.FINISHED)
        .order_by(col(MatchRow.changed_at), col(Fixture.id), col(Seat.number))
    )
    if season_id:
        matches = matches.where(Fixture.season_id == season_id)
    rows = matches.add_columns(col(Fixture.members), col(Seat.place), stood_in.label("stood_in"))
    found = []
    for (match, game, season, round_), group in groupby(
        session.connection().execute(rows), key=lambda row: row[:4]
    ):
        seats = list(group)
        places = dict(zip(seats[0].members, (seat.place or 0 for seat in seats), strict=True))
        is_rated = not any(seat.stood_in for seat in seats)
        found.append(Result(match, game, season, round_, places, is_rated))
    return found


def standings(entrants: Sequence[int], played: Iterable[Result]) -> list[StandingsRow]:
    """By points, and then by the points that those who are level took from each other."""
    against: defaultdict[int, defaultdict[int, Fraction]] = defaultdict(
        lambda: defaultdict(Fraction)
    )
    count: Counter[int] = Counter()
    for result in played:
        count.update(result.places.keys())
        for member, opponent in permutations(result.places, 2):
            against[member][opponent] += result.share(member, opponent)
    points = {member: sum(against[member].values(), Fraction()) for member in entrants}

    def merit(member: int) -> tuple[Fraction, Fraction]:
        level = (took for each, took in against[member].items() if points[each] == points[member])
        return points[member], sum(level, Fraction())

    merits = {member: merit(member) for member in entrants}
    order = sorted(entrants, key=merits.__getitem__, reverse=True)
    ranks = {merits[member]: rank for rank, member in reversed(list(enumerate(order, start=1)))}
    return [StandingsRow(m, ranks[merits[m]], count[m], points[m], dict(against[m])) for m in order]


def ratings(played: Collection[Result]) -> dict[str, dict[int, int]]:
    """By game and then by member, the best first."""
    model, rated = PlackettLuce(), {}
    played = [result for result in played if result.is_rated]
    for game in sorted({result.game for result in played}):
        skills = defaultdict(model.rating)  # type: ignore[var-annotated]
        for result in (each for each in played if each.game == game):
            teams = [[skills[member]] for member in result.places]
            after = model.rate(teams, ranks=list(result.places.values()))
            skills.update(zip(result.places, (team[0] for team in after), strict=True))
        best_first = sorted(skills, key=lambda member: -skills[member].mu)
        rated[game] = {member: round(skills[member].mu * _RATING_SCALE) for member in best_first}
    return rated
