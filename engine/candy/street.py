"""How the kids stand, once their own traits and their neighbours' are counted."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.candy.abilities import Ability
from engine.candy.deck import Deck, Kid
from engine.candy.pieces import GHOSTS, JUNK, Craving, without, worth
from engine.candy.state import BEST, Place, Plan
from engine.game import Json

_OWN_TRAITS = frozenset({"lock", "hoard", "leave-junk", "double", "level", "under"})
_STEPS = {"left": (-1,), "right": (1,), "both": (-1, 1), "either": (-1, 1)}


@dataclass(frozen=True)
class Standing:
    """One place, and the traits that bear on it."""

    kid: Kid
    place: Place
    traits: Sequence[Ability]

    def has(self, *effects: str) -> bool:
        return any(trait.effect in effects for trait in self.traits)

    @property
    def loose_treats(self) -> tuple[str, ...]:
        """Those that can be taken or moved."""
        if self.has("lock", "hoard"):
            return ()
        if self.has("leave-junk"):
            return tuple(treat for treat in self.place.treats if treat != JUNK)
        return self.place.treats

    @property
    def courage(self) -> int:
        return self._courage_holding(self.place.treats)

    @property
    def fright(self) -> int:
        return sum(self.counted(ghost.value) for ghost in self.place.ghosts)

    @property
    def scared(self) -> bool:
        return self.fright >= self.courage and not self.has("shield")

    @property
    def scared_by(self) -> int | None:
        """The lowest ghost whose haunt would scare the kid, unless the kid's action moves it."""
        if self.has("shield"):
            return None
        needed = self._courage_holding(without(self.place.treats, self.loose_treats)) - self.fright
        return next((value for value in GHOSTS if self.counted(value) >= needed), None)

    def counted(self, value: int) -> int:
        if not self.traits:
            return value
        levels = [trait.amount or 0 for trait in self.traits if trait.effect == "level"]
        return max(levels, default=value) * (2 if self.has("double") else 1)

    def _courage_holding(self, treats: Sequence[str]) -> int:
        courage = self.kid.courage
        for trait in self.traits:
            if trait.effect in ("courage", "courage-per"):
                junk = treats.count(JUNK)
                times = {None: 1, "treat": len(treats), "candy": len(treats) - junk, JUNK: junk}
                courage += (trait.amount or 0) * times[trait.thing]
        return max(courage, 1)


@dataclass(frozen=True)
class Street:
    """Reads a row of places. An index given to it must hold a kid."""

    deck: Deck
    places: Sequence[Place | None]

    def __getitem__(self, index: int) -> Place:
        place = self.places[index]
        assert place is not None
        return place

    @property
    def indexes(self) -> list[int]:
        return [index for index, place in enumerate(self.places) if place]

    def holds(self, index: int) -> bool:
        return 0 <= index < len(self.places) and self.places[index] is not None

    def kid(self, index: int) -> Kid:
        return self.deck[self[index].kid]

    def mention(self, index: int) -> Json:
        return {"place": index + 1, **self.kid(index).names()}

    def neighbours(self, index: int, side: str | None = None) -> list[int]:
        return [index + step for step in _STEPS[side or "both"] if self.holds(index + step)]

    def standing(self, index: int) -> Standing:
        kid = self.kid(index)
        nearby = [self.kid(neighbour).ability for neighbour in self.neighbours(index)]
        traits = [ability for ability in nearby if ability and ability.kind == "purple"]
        if kid.ability and kid.ability.kind == "blue" and kid.ability.effect in _OWN_TRAITS:
            traits.append(kid.ability)
        return Standing(kid, self[index], traits)

    def is_scared(self, index: int) -> bool:
        return self.holds(index) and bool(self[index].ghosts) and self.standing(index).scared

    def best(self, craving: Craving) -> int:
        # Locked treats pile up, and would otherwise draw every such plan to an empty haul.
        return max(self.indexes, key=lambda at: worth(self.standing(at).loose_treats, craving))

    def planned(self, plan: Plan, opening: Sequence[Place | None], craving: Craving) -> int | None:
        """The index that a plan leads to, if any."""
        for place in plan:
            if place == BEST:
                return self.best(craving)
            if self.holds(place - 1) and self.places[place - 1] == opening[place - 1]:
                return place - 1
        return None
