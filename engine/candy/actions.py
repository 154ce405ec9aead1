"""What blue and yellow kids do. No action sets off another, so none can loop.

All events here are public, and name as `cause` the kid whose ability it was. A kid in an event is
`{place, name, name_ja}`. An action that comes to nothing gives no event.

    drew          seat, treats            from the bag
    discarded     seat, treats
    passed        seat, to, treats        `to` is a seat
    stole         seat, victim, treats    `victim` is a seat
    took          seat, kid, treats       from a kid
    fed           kid, treats             from the bag
    treats-moved  source, target, treats  between two kids
    ghosts-moved  source, target, ghosts  between two kids; each ghost is `{seat, value}`
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from engine.candy.abilities import Ability
from engine.candy.pieces import CANDIES
from engine.candy.state import Ghost, Player, Question
from engine.candy.street import Street
from engine.candy.table import Table


@dataclass(frozen=True)
class Answer:
    """What a question can be answered with: a kid, a candy or both."""

    index: int | None = None
    candy: str | None = None


def next_seat(seat: int, players: Sequence[Player]) -> int:
    return (seat + 1) % len(players)


def answers(street: Street, players: Sequence[Player], question: Question) -> list[Answer]:
    """Made from public facts alone, so that being asked, or not, gives nothing away."""
    ability, neighbours = street.kid(question.index).ability, street.neighbours(question.index)
    match ability:
        case Ability(effect="steal"):
            stash = players[next_seat(question.seat, players)].treats
            return [Answer(candy=candy) for candy in CANDIES if candy in stash]
        case Ability(effect="pick"):
            others = (index for index in street.indexes if index != question.index)
            loose = {index: street.standing(index).loose_treats for index in others}
            holders = {c: [index for index in loose if c in loose[index]] for c in CANDIES}
            return [Answer(indexes[0], candy) for candy, indexes in holders.items() if indexes]
        case Ability(effect="grab"):
            return [Answer(index) for index in neighbours if street.standing(index).loose_treats]
        case _:
            return [Answer(index) for index in neighbours]


@dataclass(frozen=True)
class Action:
    """The ability of the kid at `index`, carried out for `seat`."""

    table: Table
    ability: Ability
    index: int
    seat: int
    answer: Answer

    def carry_out(self) -> None:
        if action := _ACTIONS.get(self.ability.effect):
            action(self)

    def draw(self) -> None:
        self._draw_for(self.seat)

    def others_draw(self) -> None:
        seat = self.seat
        while (seat := next_seat(seat, self.table.players)) != self.seat:
            self._draw_for(seat)

    def discard(self) -> None:
        treats = self._give_up()
        self.table.discards += treats
        self._tell("discarded", seat=self.seat, treats=treats)

    def pass_on(self) -> None:
        treats, to = self._give_up(), next_seat(self.seat, self.table.players)
        self.table.stash(to, treats)
        self._tell("passed", seat=self.seat, to=to, treats=treats)

    def steal(self) -> None:
        victim = next_seat(self.seat, self.table.players)
        self.table.unstash(victim, self._chosen_candy)
        self.table.stash(self.seat, self._chosen_candy)
        self._tell("stole", seat=self.seat, victim=victim, treats=self._chosen_candy)

    def grab(self) -> None:
        table = self.table
        for index in self._targets:
            treats = self._chosen_candy or table.street.standing(index).loose_treats
            table.stash(self.seat, table.take(index, treats))
            self._tell("took", seat=self.seat, kid=table.street.mention(index), treats=list(treats))

    def feed(self) -> None:
        for index in self._targets:
            treats = self.table.draw(self._amount)
            self.table.give(index, treats)
            self._tell("fed", kid=self.table.street.mention(index), treats=treats)

    def gather(self) -> None:
        for index in self._targets:
            treats = self.table.take_loose(index)
            self.table.give(self.index, treats)
            self._tell_move("treats-moved", index, self.index, treats=treats)

    def slide(self) -> None:
        for index in self._targets:
            self._fly(self.table.lift(self.index, 1), self.index, index)

    def stampede(self) -> None:
        for index in self._targets:
            self._fly(self.table.lift(self.index), self.index, index)

    def pull(self) -> None:
        for index in self._targets:
            self._fly(self.table.lift(index, 1), index, self.index, under=True)

    def swap(self) -> None:
        if len(self._targets) == 2:
            left, right = self._targets
            from_left, from_right = self.table.lift(left), self.table.lift(right)
            self._fly(from_left, left, right)
            self._fly(from_right, right, left)

    @property
    def _amount(self) -> int:
        return self.ability.amount or 0

    @property
    def _chosen_candy(self) -> list[str]:
        return [self.answer.candy] if self.answer.candy else []

    @property
    def _targets(self) -> list[int]:
        if self.answer.index is not None:
            return [self.answer.index]
        return self.table.street.neighbours(self.index, self.ability.side)

    def _draw_for(self, seat: int) -> None:
        treats = self.table.draw(self._amount)
        self.table.stash(seat, treats)
        self._tell("drew", seat=seat, treats=treats)

    def _give_up(self) -> list[str]:
        stash = self.table.players[self.seat].treats
        treats = [treat for treat in stash if treat == self.ability.thing][: self._amount]
        self.table.unstash(self.seat, treats)
        return treats

    def _fly(self, ghosts: tuple[Ghost, ...], source: int, to: int, under: bool = False) -> None:
        self.table.land(to, ghosts, under)
        self._tell_move("ghosts-moved", source, to, ghosts=[ghost.json() for ghost in ghosts])

    def _tell_move(self, kind: str, source: int, target: int, **moved: Any) -> None:
        street = self.table.street
        self._tell(kind, source=street.mention(source), target=street.mention(target), **moved)

    def _tell(self, kind: str, **data: Any) -> None:
        if data.get("treats") or data.get("ghosts"):
            self.table.tell(kind, cause=self.table.street.mention(self.index), **data)


_ACTIONS: dict[str, Callable[[Action], None]] = {
    "draw": Action.draw,
    "others-draw": Action.others_draw,
    "discard": Action.discard,
    "pass": Action.pass_on,
    "steal": Action.steal,
    "pick": Action.grab,
    "grab": Action.grab,
    "feed": Action.feed,
    "gather": Action.gather,
    "slide": Action.slide,
    "stampede": Action.stampede,
    "pull": Action.pull,
    "swap": Action.swap,
}
