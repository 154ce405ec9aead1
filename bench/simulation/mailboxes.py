"""Owed mail arrives, and says what is true. So do pushes and posts."""

import re
from collections.abc import Callable
from functools import partial

from bench.simulation.debts import Debts
from bench.simulation.leaks import Leaks
from bench.simulation.referee import Referee
from bench.simulation.story import LEAKED, REPEATED, UNTOLD, Story
from bench.simulation.tables import Chair, Move, Person, Table
from bench.simulation.wires import Mail, Wires
from engine import Json

OnAnswer = Callable[[Mail], None]


class Mailboxes:
    on_read: Callable[[Mail, Chair | None, str | None], None]

    def __init__(
        self, story: Story, wires: Wires, referee: Referee, debts: Debts, leaks: Leaks
    ) -> None:
        self._story, self._wires, self._referee = story, wires, referee
        self._debts, self._leaks = debts, leaks
        # By the Message-ID of a person's mail.
        self._awaiting: dict[str, OnAnswer] = {}
        self._answered: set[str] = set()
        self._results: set[Chair] = set()

    # What is owed.

    def expect_turn(self, chair: Chair) -> None:
        turn, person = chair.turn, chair.person
        ways = {"mail": person.address, "push": chair.has_push, "hook": person.has_hook}

        def is_settled(way: str) -> bool:
            return way in turn.told_at or chair.turn is not turn or chair.plays_itself

        for way in filter(ways.get, ways):
            self._debts.expect(
                UNTOLD, f"The {way} to {chair} of {turn.key}", partial(is_settled, way)
            )

    def expect_results(self, table: Table) -> None:
        for chair in table.chairs:
            if chair.person and chair.person.address:
                has_come = partial(self._results.__contains__, chair)
                self._debts.expect(UNTOLD, f"The result for {chair}", has_come)

    def ask(self, person: Person, to: str, text: str, then: OnAnswer) -> None:
        def taken(message_id: str) -> None:
            self._debts.expect(
                UNTOLD, f"An answer to {message_id}", lambda: message_id in self._answered
            )

        self._awaiting[self._wires.write(person, to, text, on_taken=taken)] = then

    def send_move(
        self, move: Move, to: str, text: str, on_question: OnAnswer | None = None
    ) -> None:
        referee, chair = self._referee, move.chair

        def taken(message_id: str) -> None:
            referee.acknowledged(move)
            # Where only bots come between, the next turn mail stands for a receipt.
            alone = all(other.plays_itself for other in chair.table.chairs if other is not chair)
            self._debts.expect(
                UNTOLD,
                f"An answer to {message_id}, the move {move}",
                lambda: message_id in self._answered or (move.has_counted and alone),
            )

        def answered(mail: Mail) -> None:
            if mail.subject.startswith("Move accepted"):
                referee.accepted(move)
            elif mail.kind == "refusal" or mail.says("We want to be sure"):
                referee.declined(move)
            if on_question and move.is_loose and not move.has_counted:
                move.was_declined = True
                self._story.after(self._story.within(60), on_question, mail)

        tried = partial(referee.tried, move)
        self._awaiting[self._wires.write(chair.person, to, text, tried, taken)] = answered

    # What comes.

    def take_mail(self, mail: Mail) -> None:
        chair = self._chair(mail.to, mail.match_id)
        if chair:
            self._leaks.check_cravings(chair, mail.text)
            if link := re.search(r"/s/(\w+)", mail.text):
                chair.token = link[1]
        if chair and mail.kind == "result":
            if chair in self._results and not mail.in_reply_to:
                self._story.fail(REPEATED, f"{chair} was mailed the result twice")
            self._results.add(chair)
        key = re.search(r"\(([\w-]+)\)$", mail.subject)[1] if mail.kind == "turn" else None
        if chair and chair.turn and chair.turn.key == key:
            chair.turn.told_at.setdefault("mail", self._story.now)
        if then := self._awaiting.get(mail.in_reply_to or ""):
            if mail.in_reply_to in self._answered:
                self._story.fail(REPEATED, f"The mail {mail.in_reply_to} was answered twice")
            self._answered.add(mail.in_reply_to)
            then(mail)
        self.on_read(mail, chair, key)

    def take_push(self, person: Person, shown: Json) -> None:
        self._told("push", self._chair(person, shown["tag"]), shown["title"] == "Your turn")

    def take_post(self, person: Person, text: str) -> None:
        chair = self._chair(person, text.rpartition("/m/")[2])
        self._told("hook", chair, f"It is {person.name}’s turn" in text)

    def _told(self, way: str, chair: Chair | None, is_of_turn: bool) -> None:
        if chair and chair.turn and is_of_turn:
            chair.turn.told_at.setdefault(way, self._story.now)

    def _chair(self, person: Person, match_id: str | None) -> Chair | None:
        table = self._referee.tables.get(match_id or "")
        if table and not table.chair_of(person):
            self._story.fail(LEAKED, f"{person.name} heard of {table.id}, and has no seat there")
        return table and table.chair_of(person)
