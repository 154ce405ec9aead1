"""A season from its plan to its final table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from math import ceil

from sqlmodel import func, select

from engine.registry import game_named
from service.clubs import fixtures, pairing
from service.clubs.locked import LockedClub
from service.clubs.terms import Terms, checked_terms, pop_number
from service.matches.create import Guest, typical_turns
from service.messages import clubs as messages
from service.runtime.tokens import new_nonce
from service.store import MailKind
from service.store.clubs import Fixture, FixtureStatus, Member, Membership, Season, SeasonStatus
from service.text.durations import parse_limit

BULLETIN = "club-bulletin"
LONGEST_PAUSE = timedelta(days=60)

_BULLETIN_EVERY = timedelta(days=7)
_AT_ONCE = range(1, 11)
_MOST_MATCHES = 20_000
# A small club may play more rounds than it takes for everyone to meet twice.
_ROUNDS_FOR_ANY_CLUB = 20


@dataclass(frozen=True)
class SeasonPlan:
    terms: Terms
    rounds: int
    at_once: int
    entrants: Sequence[Member]

    @property
    def smallest_table(self) -> int:
        game = game_named(self.terms.game)
        names_seats = any(
            each.orders_seats and each.name in self.terms.options for each in game.options
        )
        return self.terms.table if names_seats else game.players[0]


def plan_season(club: LockedClub, game: str, options: Mapping[str, str]) -> SeasonPlan:
    """`options` are as for `checked_terms`, with `rounds` and `at-once`. Changes nothing."""
    if club.season:
        raise messages.SeasonUnderWay()
    options = dict(options)
    own: dict[str, str] = {
        name: options.pop(name) for name in ("rounds", "at-once") if name in options
    }
    terms = checked_terms(club.tx, game, options)
    entrants = [member for member in club.joined if member.plays]
    if len(entrants) < terms.table:
        raise messages.TooFewMembers(needed=terms.table, count=len(entrants))
    once_round = pairing.full_rounds(len(entrants), terms.table)
    most = max(2 * once_round, _ROUNDS_FOR_ANY_CLUB)
    most = min(most, _MOST_MATCHES // ceil(len(entrants) / terms.table))
    rounds = pop_number(own, "rounds", range(1, most + 1), default=once_round)
    return SeasonPlan(terms, rounds, pop_number(own, "at-once", _AT_ONCE, default=2), entrants)


def forecast(club: LockedClub, plan: SeasonPlan) -> messages.SeasonPlanned:
    terms, members = plan.terms, len(plan.entrants)
    sizes = pairing.table_sizes(members, terms.table, plan.smallest_table)
    each_plays = ceil(plan.rounds * sum(sizes) / members)
    turns_each, waits = typical_turns(club.tx, terms.plan([Guest()] * terms.table))
    limit = parse_limit(terms.turn_limit)
    return messages.SeasonPlanned(
        game=terms.game,
        members=members,
        table=terms.table,
        rounds=plan.rounds,
        at_once=plan.at_once,
        matches=plan.rounds * len(sizes),
        mails=each_plays * (turns_each + 1),
        waits=ceil(each_plays / plan.at_once) * waits,
        seconds=int(limit.total_seconds()) if limit else None,
        missing=sum(each.membership == Membership.INVITED for each in club.members.values()),
    )


def start_season(club: LockedClub, plan: SeasonPlan) -> Season:
    session, ids = club.tx.session, [member.id for member in plan.entrants]
    rounds = pairing.pair(len(ids), plan.terms.table, plan.rounds, plan.smallest_table)
    season = Season(
        id=new_nonce(),
        club_id=club.row.id,
        number=session.exec(select(func.count()).where(Season.club_id == club.row.id)).one() + 1,
        status=SeasonStatus.PLAYING,
        rounds=plan.rounds,
        at_once=plan.at_once,
        terms=asdict(plan.terms),
        entrants=ids,
        waiting=[
            [number, *(ids[each] for each in table)]
            for number, tables in enumerate(rounds, start=1)
            for table in tables
        ],
    )
    session.add(season)
    club.notify_all(
        MailKind.NOTICE, messages.SeasonBegun(plan.terms.game, plan.rounds, plan.at_once)
    )
    if (until := club.row.paused_until) and club.row.is_paused(club.tx.now):
        club.notify_all(MailKind.NOTICE, messages.Paused(until.isoformat()))
    advance(club)
    return season


def advance(club: LockedClub) -> None:
    """Seat every table whose members have room. Safe to call at any time, however often."""
    played, season = fixtures.note_endings(club), club.season
    if season is None:
        return
    is_paused = club.row.is_paused(club.tx.now)
    if not is_paused:
        _seat_tables(club, season)
    if not (fixtures.running(club, season) or (is_paused and season.waiting)):
        # Any table that is left has someone at it who is gone.
        season.status, season.waiting = SeasonStatus.FINISHED, []
        club.notify_all(MailKind.RESULT, messages.SeasonOver(season.id))
    elif any(each.season_id for each in played) and not club.row.awaits_bulletin:
        club.row.awaits_bulletin = True
        club.tx.enqueue_at(club.tx.now + _BULLETIN_EVERY, BULLETIN, text=club.row.id)


def send_bulletin(club: LockedClub) -> None:
    """The season that asked for it may be over, and the next may have no result yet."""
    club.row.awaits_bulletin = False
    season = club.season
    if season and any(each.season_id == season.id for each in club.fixtures(FixtureStatus.DONE)):
        club.notify_all(MailKind.DIGEST, messages.Bulletin())


def cancel_season(club: LockedClub) -> None:
    """Its matches under way are played on as friendly games."""
    fixtures.note_endings(club)
    season = club.season
    if season is None:
        raise messages.NoSeason()
    for fixture in fixtures.running(club, season):
        fixture.season_id = None
        if fixture.match_id is None:
            fixture.status = FixtureStatus.VOID
    season.status, season.waiting = SeasonStatus.CANCELLED, []
    club.notify_all(MailKind.NOTICE, messages.SeasonCancelled())


def pause(club: LockedClub, until: datetime | None) -> None:
    """Stop every clock of the club and start no new round, or with `None` go on."""
    club.row.paused_until = until
    for fixture in fixtures.running(club):
        if fixture.match_id:
            text = until.isoformat() if until else ""
            club.tx.enqueue("pause-here", match_id=fixture.match_id, text=text)
    fixtures.advance_soon(club, until)


def _seat_tables(club: LockedClub, season: Season) -> None:
    busy = Counter(each for fixture in fixtures.running(club, season) for each in fixture.members)
    present, waiting = {member.id for member in club.joined}, []
    for number, *table in season.waiting:
        if all(each in present and busy[each] < season.at_once for each in table):
            busy.update(table)
            fixture = Fixture(
                club_id=club.row.id,
                season_id=season.id,
                round=number,
                terms=season.terms,
                members=table,
                created_at=club.tx.now,
            )
            fixtures.start_soon(club, fixture)
        else:
            waiting.append([number, *table])
    season.waiting = waiting
