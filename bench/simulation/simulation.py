"""One site from its first match to its last: the host who fills it, and the loop that runs it."""

import tempfile
from functools import partial
from itertools import combinations, cycle
from pathlib import Path
from typing import TextIO
from unittest.mock import patch

from werkzeug.test import TestResponse

from bench.simulation.debts import Debts
from bench.simulation.leaks import Leaks
from bench.simulation.machine import Machine
from bench.simulation.mailboxes import Mailboxes
from bench.simulation.players import Players
from bench.simulation.referee import Referee
from bench.simulation.story import DAY, HOUR, LOST, MINUTE, WRONG_END, Story
from bench.simulation.tables import Chair, Person, Table
from bench.simulation.troubles import Troubles
from bench.simulation.wires import ORIGIN, Wires
from engine import Json, Match
from engine.registry import GAMES
from service.jobs.registry import jobs_of
from service.matches.positions import game_of
from service.runtime.site import Config, Job
from service.store import MatchRow
from tests.support.clubs import recount

_NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo")
_LIMITS = {"30m": 30 * MINUTE, "2h": 2 * HOUR, "1d": DAY, "3d": 3 * DAY}
_TABLES_AT_ONCE = 4
_TURNS_BETWEEN_TROUBLES = 20
_LONGEST_LULL = 30 * DAY
_AFTERWARDS = 400 * DAY
_LEFT_UNDONE = """
    SELECT 'inbox', id FROM inbox WHERE remarks IS NULL
    UNION ALL SELECT 'outbox', id FROM outbox WHERE due_at IS NOT NULL OR set_aside_at IS NOT NULL
    UNION ALL SELECT 'seat', id FROM seat WHERE due_at IS NOT NULL OR tries > 0
"""
# Such as a club's command to end its season, which no player is owed.
_BEING_TRIED = "SELECT id FROM inbox WHERE due_at IS NOT NULL AND tries > 0"
# Commits then wait for no disk.
_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


def simulate(seed: str, moves: int, trace: TextIO | None = None) -> Story:
    """Raises `Broken` at the first promise that is not kept."""
    story, config = Story(seed, trace), Config(notify_origins=(f"{ORIGIN}:443",))
    with tempfile.TemporaryDirectory(dir=_MEMORY) as folder:
        machine = Machine(story, Path(folder) / "store", config)
        with machine.running():
            Simulation(story, machine, moves).run()
    return story


class Simulation:
    def __init__(self, story: Story, machine: Machine, moves: int) -> None:
        self._story, self._machine, self._moves = story, machine, moves
        self._troubles = troubles = Troubles(story, machine)
        self._debts, self._leaks = debts, leaks = Debts(story, troubles), Leaks(story)
        self._referee = referee = Referee(story, machine, troubles, debts)
        self._wires = wires = Wires(story, machine, troubles, leaks)
        self._mailboxes = mailboxes = Mailboxes(story, wires, referee, debts, leaks)
        self._players = players = Players(story, wires, mailboxes, referee, leaks)

        machine.jobs, machine.after_work = jobs_of(machine.site, wires), referee.follow_logs
        referee.open_table, referee.on_end = self._open_table, self._match_ended
        referee.on_turn, referee.on_absent = self._turn_began, players.hears_of_absence
        wires.on_mail, wires.on_push = mailboxes.take_mail, mailboxes.take_push
        wires.on_hook, mailboxes.on_read = mailboxes.take_post, players.reads

        self._games = cycle(story.dice.sample(sorted(GAMES), len(GAMES)))
        self._people: dict[str, Person] = {}
        self._regulars = [self._new_person(name, has_mail=True) for name in _NAMES]
        self._unfinished, self._last_turn_at = 0, 0.0
        self._tokens: dict[str, str] = {}  # of guests, by name
        self._records: dict[str, Json] = {}

    def run(self) -> None:
        story = self._story
        with patch("service.channels.http.post", self._wires.post):
            self._machine(Job.SWEEP)
            self._machine.work()
            season, members = self._begin_season()
            for _ in range(_TABLES_AT_ONCE):
                self._begin_match()
            self._live()
            self._check_season(season, members)
            self._look_back()
        if undone := self._machine.peek.execute(_LEFT_UNDONE).fetchall():
            story.fail(LOST, f"These rows were left undone: {undone}")
        story.counts["Sites that kept every promise"] += 1

    def _live(self) -> None:
        """Until nobody has anything left to do, and nothing is owed."""
        story, machine = self._story, self._machine
        while True:
            machine.work()
            debt_due = self._debts.check()
            is_quiet = story.next_at is None and debt_due is None and not self._unfinished
            if is_quiet and not machine.peek.execute(_BEING_TRIED).fetchone():
                return
            moments = (story.next_at, debt_due, machine.next_sweep_at())
            moment = min((each for each in moments if each is not None), default=float("inf"))
            if self._unfinished and moment > self._last_turn_at + _LONGEST_LULL:
                stuck = [it.id for it in self._referee.tables.values() if not it.position.over]
                story.fail(WRONG_END, f"Nothing moves in {stuck or 'a lobby'}")
            machine.skip_to(moment)
            if moment == moments[0]:
                story.take_next()()

    # The host.

    def _new_person(self, name: str, *, has_mail: bool) -> Person:
        ways = {"mail": 75, "page": 5, "API": 20} if has_mail else {"page": 4, "API": 96}
        person = self._people[name] = Person(name, None, ways)
        if has_mail:
            person.address = f"{self._leaks.new_secret(person)}@example.org"
            self._wires.mailboxes[person.address] = person
        return person

    def _terms(self) -> Json:
        story = self._story
        return {
            "game": next(self._games),
            "turn_limit": story.dice.choice(list(_LIMITS)),
            "at_deadline": story.pick({"stand-in": 7, "wait": 1, "forfeit": 1}),
            "reserve": story.pick({"": 4, "1h": 1}),
        }

    def _begin_match(self) -> None:
        story = self._story
        if not self._machine.is_up:
            story.after(HOUR, self._begin_match)
            return
        if story.moves >= self._moves:
            return
        kinds = story.dice.choices(["mail", "guest", "bot"], [3, 5, 2], k=story.dice.randint(2, 4))
        guests = max(kinds.count("guest"), set(kinds) == {"bot"})
        people = story.dice.sample(self._regulars, kinds.count("mail")) + [
            self._new_person(f"Guest {len(self._people)}", has_mail=False) for _ in range(guests)
        ]
        players = [{"name": each.name, "email": each.address} for each in people]
        players += [{"bot": True, "level": "easy"}] * (len(kinds) - len(people))
        body = self._terms() | {"players": players, "invite": not guests}
        self._unfinished += 1
        self._last_turn_at = story.now
        for seat in self._wires.as_host("/api/matches", body)["seats"]:
            self._leaks.keep(seat["token"], self._people.get(seat["name"]))
            self._tokens[seat["name"]] = seat["token"]

    def _begin_season(self) -> tuple[str, list[Person]]:
        members = self._regulars[: 3 if self._moves >= 1000 else 2]
        listed = [{"name": each.name, "email": each.address} for each in members]
        organiser = listed[0]
        club = {"name": "Owls", "organiser": organiser, "members": listed, "invite": False}
        seasons = f"/api/clubs/{self._wires.as_host('/api/clubs', club)['id']}/seasons"
        self._unfinished += len(list(combinations(members, 2)))
        season = self._wires.as_host(seasons, self._terms() | {"at_once": 1})
        return f"{seasons}/{season['id']}", members

    # What the referee reports.

    def _open_table(self, match_id: str) -> Table:
        """The deal is taken from the store, and held against the record at the end."""
        with self._machine.site.store.read() as session:
            row = session.get_one(MatchRow, match_id)
            table = Table(match_id, row.turn_seconds, Match.start(game_of(session, row)))
            for number, seat in enumerate(row.players):
                table.chairs.append(Chair(table, number, self._people.get(seat.name)))
            self._leaks.keep(row.seed, table)
        for chair in table.chairs:
            if chair.person and not chair.person.address:
                self._story.after(0, self._seat_guest, chair)
        return table

    def _seat_guest(self, chair: Chair) -> None:
        chair.token = self._tokens[chair.person.name]
        self._players.settle_in(chair)

    def _turn_began(self, chair: Chair) -> None:
        story = self._story
        self._last_turn_at = story.now
        if story.chance(1 / _TURNS_BETWEEN_TROUBLES):
            address = story.dice.choice(self._regulars).address
            story.after(
                story.within(story.dice.choice([0, MINUTE])), self._troubles.strike, address
            )
        if story.chance(0.01):
            story.after(0, self._machine, Job.PRUNE)
        if chair.person:
            self._mailboxes.expect_turn(chair)
            if not chair.person.address:  # a guest watches the table
                self._players.hears_of_turn(chair, chair.turn.key)

    def _match_ended(self, table: Table) -> None:
        def keep(response: TestResponse) -> None:
            self._referee.check_record(table, response.json)
            self._records[table.id] = response.json
            self._story.counts[f"Matches of {table.position.game.id} ended and verified"] += 1

        self._unfinished -= 1
        self._mailboxes.expect_results(table)
        self._story.after(1, self._wires.request, None, f"/api/matches/{table.id}/record", keep)
        self._story.after(1, self._begin_match)

    # At the end.

    def _check_season(self, path: str, members: list[Person]) -> None:
        season = self._wires.as_host(path)
        met = sorted(tuple(sorted(match["players"])) for match in season["matches"])
        points = recount(self._records[match["id"]] for match in season["matches"])
        pairs = list(combinations([each.name for each in members], 2))
        shown = {row["name"]: row["points"] for row in season["standings"]}
        if (season["status"], met, shown) != ("finished", pairs, points):
            self._story.fail(WRONG_END, f"The season does not add up to {points}: {season}")
        self._story.counts["Seasons ended, with the points that their records give"] += 1

    def _look_back(self) -> None:
        """Long afterwards, and after pruning, each record is the same and a seat's link opens."""
        story, machine = self._story, self._machine
        machine.skip_to(story.now + _AFTERWARDS)
        for _ in range(3):
            machine(Job.PRUNE)
            machine.work()
        for table in self._referee.tables.values():
            if movers := [it for it in table.chairs if it.has_moved]:
                check = partial(self._same_record, table)
                self._wires.request(None, f"/api/matches/{table.id}/record", check)
                self._wires.request(movers[0].person, f"/s/{movers[0].token}")
        self._live()

    def _same_record(self, table: Table, response: TestResponse) -> None:
        if response.json != self._records[table.id]:
            self._story.fail(WRONG_END, f"The record of {table.id} has changed since it ended")
