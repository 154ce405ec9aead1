"""Which moves are legal, and why the others are not.

The rules that refuse a move, with their details:
    treats-first         phase          starting treats are wanted
    ghost-first          phase, count   `count` ghosts are wanted
    too-late-to-keep     phase          the starting treats are settled
    already-revealed     phase          the ghosts can no longer be changed
    answer-first         phase, count   a question with `count` answers is open
    no-question          phase          `choose`, when a haunt or a plan is wanted
    ambiguous-treat      prefix, treats
    keep-count           count, given
    treat-not-drawn      treat, held, drawn   `held` is how many of that treat were drawn
    two-ghosts-needed    hands
    one-ghost-needed     hands
    no-such-ghost        value, hands
    ghost-played         value, hands
    ghosts-in-one-set    values, hands  both are left, but in the same set only
    no-such-place        place, length
    empty-place          place
    kid-not-on-street    name, name_ja
    one-kid-needed       given          several kids, when it is the seat's turn to haunt one
    no-such-answer       number, count
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from engine.candy.actions import Answer, answers
from engine.candy.notation import Choose, Haunt, Keep, Move, Named, Seal, Target, treats_beginning
from engine.candy.pieces import GHOSTS, TREATS, in_order, treats_kept
from engine.candy.state import BEST, Plan, Player, State
from engine.candy.street import Street
from engine.errors import IllegalMove


@dataclass(frozen=True)
class Referee:
    """Rules on the moves of one seat that has an open prompt."""

    street: Street
    state: State
    seat: int

    @property
    def player(self) -> Player:
        return self.state.players[self.seat]

    @property
    def wanted(self) -> str:
        """The kind of the seat's prompt."""
        return self.state.phase if self.state.mover in (None, self.seat) else "plan"

    @property
    def to_keep(self) -> int:
        return treats_kept(len(self.state.players))

    @property
    def answers(self) -> list[Answer]:
        question = self.state.question
        return answers(self.street, self.state.players, question) if question else []

    def moves(self) -> Iterator[Move]:
        """All but plans."""
        match self.wanted:
            case "keep":
                picks = combinations(self.player.drawn, self.to_keep)
                yield from map(Keep, dict.fromkeys(picks))
            case "ghost":
                yield from map(Seal, product(*self.player.hands))
            case "haunt":
                yield from (Haunt((index + 1,)) for index in self.street.indexes)
            case "choose":
                yield from (Choose(number + 1) for number in range(len(self.answers)))

    def check_timing(self, move: Move) -> None:
        phase = self.state.phase
        match self.wanted, move:
            case ("keep", Keep()) | ("ghost", Seal()) | ("haunt" | "plan", Haunt()):
                return
            case "choose", Choose():
                return
            case "keep", _:
                raise IllegalMove("treats-first", phase=phase)
            case _, Keep():
                raise IllegalMove("too-late-to-keep", phase=phase)
            case "ghost", _:
                raise IllegalMove("ghost-first", phase=phase, count=len(self.player.hands))
            case _, Seal():
                raise IllegalMove("already-revealed", phase=phase)
            case "choose", _:
                raise IllegalMove("answer-first", phase=phase, count=len(self.answers))
        raise IllegalMove("no-question", phase=phase)

    def some_treats(self, treats: Sequence[str]) -> tuple[str, ...]:
        drawn = self.player.drawn
        for treat in treats:
            if treat not in TREATS:
                raise IllegalMove("ambiguous-treat", prefix=treat, treats=treats_beginning(treat))
            if treats.count(treat) > (held := drawn.count(treat)):
                raise IllegalMove("treat-not-drawn", treat=treat, held=held, drawn=list(drawn))
        return in_order(treats)

    def treats(self, treats: Sequence[str]) -> tuple[str, ...]:
        kept, count = self.some_treats(treats), self.to_keep
        if len(kept) != count:
            raise IllegalMove("keep-count", count=count, given=len(kept))
        return kept

    def ghosts(self, values: tuple[int, ...]) -> tuple[int, ...]:
        """In the order of the sets."""
        hands = [list(hand) for hand in self.player.hands]
        if len(values) != len(hands):
            rule = "two-ghosts-needed" if len(hands) == 2 else "one-ghost-needed"
            raise IllegalMove(rule, hands=hands)
        for order in (values, values[::-1]):
            if all(value in hand for value, hand in zip(order, hands, strict=True)):
                return order
        for value in values:
            if value not in GHOSTS:
                raise IllegalMove("no-such-ghost", value=value, hands=hands)
            if sum(value in hand for hand in hands) < values.count(value):
                raise IllegalMove("ghost-played", value=value, hands=hands)
        raise IllegalMove("ghosts-in-one-set", values=list(values), hands=hands)

    def plan(self, targets: Sequence[Target]) -> Plan:
        """Without repeats or anything after `best`, since those could never apply."""
        steps: Plan = tuple(BEST if to == BEST else self._index(to) + 1 for to in targets)
        plan = tuple(dict.fromkeys(steps))
        return plan[: plan.index(BEST) + 1] if BEST in plan else plan

    def haunted(self, targets: Sequence[Target]) -> int:
        if len(targets) != 1:
            raise IllegalMove("one-kid-needed", given=len(targets))
        target = targets[0]
        return self.street.best(self.player.craving) if target == BEST else self._index(target)

    def answer(self, number: int) -> Answer:
        possible = self.answers
        if not 1 <= number <= len(possible):
            raise IllegalMove("no-such-answer", number=number, count=len(possible))
        return possible[number - 1]

    def _index(self, target: int | Named) -> int:
        street = self.street
        if isinstance(target, Named):
            for index in street.indexes:
                if street[index].kid == target.kid:
                    return index
            raise IllegalMove("kid-not-on-street", **street.deck[target.kid].names())
        if not 1 <= target <= len(street.places):
            raise IllegalMove("no-such-place", place=target, length=len(street.places))
        if not street.holds(target - 1):
            raise IllegalMove("empty-place", place=target)
        return target - 1
