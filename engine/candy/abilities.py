"""The vocabulary in which a deck's abilities are written, such as `blue: draw 2`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from itertools import product

from engine.candy.pieces import TREATS

KINDS = ("blue", "purple", "yellow", "final")
LARGEST_AMOUNT = 20


@dataclass(frozen=True)
class Ability:
    """As JSON, an object with these six keys, from which the templates word the card.

    Traits. If `kind` is blue they bear on this kid, and if purple on the kids next to it:
        lock         Its treats cannot be taken or moved.
        hoard        (blue) The same, but whoever scares it gets them.
        leave-junk   Its junk stays behind when its treats are taken or moved.
        double       Ghosts on it count double.
        level        Each ghost on it counts as `amount`.
        under        Ghosts that arrive go underneath those already there.
        courage      (purple) Its courage changes by `amount`, which may be negative.
        courage-per  (purple) The same, for each `thing` that it holds: treat, candy or junk.
        shield       (purple) It cannot be scared.
        extra        (purple) It is given treats twice each round.

    Actions. If blue they are for whoever haunts this kid, and if yellow for whoever scares it:
        draw         Draw `amount` treats from the bag.
        others-draw  Every other player draws `amount` treats.
        discard      Discard up to `amount` of `thing`, a treat, from your stash.
        pass         Give up to `amount` of `thing`, a treat, to the player in the next seat.
        steal        Take a candy of your choice from the player in the next seat.
        pick         Take a candy of your choice from the leftmost other kid who has one.
        grab         Take the treats of the neighbour on `side`: left, right, both or either.
        feed         Each neighbour is given `amount` treats from the bag.
        gather       (blue) The neighbours' treats move to this kid.
        slide        The top ghost moves to the neighbour on `side`: left, right or either.
        stampede     (yellow) All the ghosts move to the neighbour on `side`: left or right.
        pull         (blue) Each neighbour's top ghost moves under the ghosts on this kid.
        swap         The two neighbours swap their ghosts.
    With `either`, the player chooses the side.

    Scoring, of kind final. If `where` is stash, the kid's owner scores. If it is street, every
    player does, provided that the kid is still there. `amount` may be negative.
        per          `amount` points for each `thing`.
        most         `amount` points for having the most of `thing`, tied or not, but at least one.
        none         `amount` points for having no `thing`.
    Here `thing` is a treat, `candy`, `kind of candy`, `kid`, `blue kid`, `purple kid`,
    `yellow kid` or `final kid` in the player's stash, their `ghost` still on the street or, from
    the street only, their `ghost here` on this kid.
    """

    kind: str
    effect: str
    amount: int | None = None
    thing: str | None = None
    side: str | None = None
    where: str | None = None

    @property
    def asks(self) -> bool:
        return self.effect in ("steal", "pick") or self.side == "either"

    def __str__(self) -> str:
        head = f"{self.kind} {self.where}" if self.where else self.kind
        return f"{head}: {EFFECTS[self.effect].phrase.format_map(vars(self))}"


@dataclass(frozen=True)
class Effect:
    phrase: str
    kinds: tuple[str, ...]
    things: tuple[str | None, ...] = (None,)
    sides: tuple[str | None, ...] = (None,)
    signed: bool = False


_BLUE, _PURPLE, _YELLOW, _FINAL = ((kind,) for kind in KINDS)
_TRAIT, _ACTION = _BLUE + _PURPLE, _BLUE + _YELLOW
_KIDS = ("kid", *(f"{kind} kid" for kind in KINDS))
_COUNTED = (*TREATS, "candy", "kind of candy", *_KIDS, "ghost", "ghost here")

EFFECTS = {
    "lock": Effect("treats are locked", _TRAIT),
    "hoard": Effect("treats go to the scarer", _BLUE),
    "leave-junk": Effect("junk stays", _TRAIT),
    "double": Effect("ghosts count double", _TRAIT),
    "level": Effect("ghosts count as {amount}", _TRAIT),
    "under": Effect("ghosts go underneath", _TRAIT),
    "courage": Effect("courage {amount:+}", _PURPLE, signed=True),
    "courage-per": Effect(
        "courage {amount:+} per {thing}", _PURPLE, ("treat", "candy", "junk"), signed=True
    ),
    "shield": Effect("cannot be scared", _PURPLE),
    "extra": Effect("extra treats", _PURPLE),
    "draw": Effect("draw {amount}", _ACTION),
    "others-draw": Effect("others draw {amount}", _ACTION),
    "discard": Effect("discard {amount} {thing}", _ACTION, TREATS),
    "pass": Effect("pass {amount} {thing}", _ACTION, TREATS),
    "steal": Effect("steal a candy", _ACTION),
    "pick": Effect("pick a candy", _ACTION),
    "grab": Effect("grab treats {side}", _ACTION, sides=("left", "right", "both", "either")),
    "feed": Effect("feed neighbours {amount}", _ACTION),
    "gather": Effect("gather treats", _BLUE),
    "slide": Effect("move top ghost {side}", _ACTION, sides=("left", "right", "either")),
    "stampede": Effect("move all ghosts {side}", _YELLOW, sides=("left", "right")),
    "pull": Effect("pull ghosts", _BLUE),
    "swap": Effect("neighbours swap ghosts", _ACTION),
    "per": Effect("{amount} per {thing}", _FINAL, _COUNTED, signed=True),
    "most": Effect("{amount} for most {thing}", _FINAL, _COUNTED, signed=True),
    "none": Effect("{amount} for no {thing}", _FINAL, _COUNTED, signed=True),
}

_NUMBER = re.compile(r"[+-]?[0-9]{1,6}")
_SPELLINGS = {"candies": "candy", "liquorice": "licorice", "neighbors": "neighbours"}


def read_ability(text: str) -> Ability:
    """Forgives letter case, punctuation and plurals. Raises `ValueError` with the mend."""
    shape = _shape(text)
    if shape not in _vocabulary():
        raise ValueError(f"{text!r} is not an ability. {_advice(shape)}")
    ability = _vocabulary()[shape]
    if not (number := _NUMBER.search(text)):
        return ability
    amount = int(number[0])
    least = -LARGEST_AMOUNT if EFFECTS[ability.effect].signed else 1
    if amount == 0 or not least <= amount <= LARGEST_AMOUNT:
        raise ValueError(f"the number in {text!r} must be {least} to {LARGEST_AMOUNT}, and not 0.")
    return replace(ability, amount=amount)


def every_ability() -> Iterator[Ability]:
    """All that the vocabulary can say, with 2 for any amount."""
    for name, effect in EFFECTS.items():
        amount = 2 if "{amount" in effect.phrase else None
        wheres = ("stash", "street") if effect.kinds == _FINAL else (None,)
        for kind, thing, side, where in product(effect.kinds, effect.things, effect.sides, wheres):
            if (thing, where) != ("ghost here", "stash"):
                yield Ability(kind, name, amount, thing, side, where)


@cache
def _vocabulary() -> dict[str, Ability]:
    return {_shape(str(ability)): ability for ability in every_ability()}


def _shape(text: str) -> str:
    words = re.findall(r"\w+", _NUMBER.sub(" 0 ", text.lower()))
    return " ".join(_SPELLINGS.get(word, word).removesuffix("s") for word in words)


def _advice(shape: str) -> str:
    if near := get_close_matches(shape, _vocabulary(), n=1):
        return f"The nearest is {str(_vocabulary()[near[0]])!r}."
    return "Write a kind and an effect, such as 'blue: draw 2'."
