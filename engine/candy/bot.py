"""The bot, which sees only its seat's view.

It seals with a plan that ends in `best`, so that nobody waits for a second move from it. That
matters when it stands in for someone who has missed a deadline.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from random import Random
from statistics import fmean

from engine.candy.appraisal import Appraisal
from engine.candy.notation import written
from engine.candy.pieces import GHOSTS, worth
from engine.candy.state import BEST
from engine.game import Json, Prompt

Values = Mapping[int, float]
"""What each place is worth to one ghost."""

_THRIFT = 0.5
"""The points that one more pip on a ghost should earn, if it is saved for later."""
_WHIM = 0.3
"""Enough noise that the sealed ghost cannot be worked out."""


def bot_move(view: Json, prompt: Prompt, dice: Random) -> str:
    if prompt.kind == "keep":
        ranked = sorted(view["drawn"], key=lambda treat: -worth([treat], view["craving"]))
        return written("keep", ranked[: view["keep"]])
    if prompt.kind == "ghost":
        return _seal(view, dice)
    if prompt.kind == "choose":
        answer = max(view["question"]["answers"], key=lambda answer: _answer_value(view, answer))
        return written("choose", [answer["number"]])
    mine = (turn for turn in view["revealed"] if turn["seat"] == prompt.seat)
    ghost = next(turn["value"] for turn in mine if turn["place"] is None)
    places = _ranked(_values(view, ghost))
    return written("haunt", places[:1] if prompt.kind == "haunt" else [*places, BEST])


def _values(view: Json, ghost: int) -> Values:
    appraisal = Appraisal(view)
    return {kid["place"]: appraisal.haunt(kid, ghost) for kid in view["street"] if kid}


def _ranked(values: Values) -> list[int]:
    return sorted(values, key=lambda place: -values[place])


def _seal(view: Json, dice: Random) -> str:
    values = {ghost: _values(view, ghost) for ghost in GHOSTS}
    taken = {ghost: _ghosts_ahead(view, ghost) / len(values[ghost]) for ghost in GHOSTS}

    def prospects(ghosts: tuple[int, ...]) -> float:
        plan = _plan(ghosts, values)
        in_turn = enumerate(sorted(ghosts, reverse=True))
        gain = sum(_expected(plan[n:], values[ghost], taken[ghost]) for n, ghost in in_turn)
        return gain - _THRIFT * sum(ghosts) + dice.uniform(0, _WHIM)

    ghosts = max(product(*view["hands"][view["seat"]]), key=prospects)
    return written("ghost", ghosts, [*_plan(ghosts, values), BEST])


def _plan(ghosts: Sequence[int], values: Mapping[int, Values]) -> list[int]:
    """The higher ghost's first choice, and then the lower ghost's order."""
    first = _ranked(values[max(ghosts)])[0]
    return [first, *(place for place in _ranked(values[min(ghosts)]) if place != first)]


def _ghosts_ahead(view: Json, ghost: int) -> float:
    """How many of the others' ghosts will go first, if they are picked at random."""
    others = (hands for seat, hands in enumerate(view["hands"]) if seat != view["seat"])
    return sum(
        fmean([(value > ghost) + (value == ghost) / 2 for value in hand])
        for hands in others
        for hand in hands
    )


def _expected(plan: Sequence[int], values: Values, taken: float) -> float:
    """What a plan yields if each of its kids is already `taken` with this probability."""
    taken = min(taken, 1)
    return sum(values[place] * taken**missed * (1 - taken) for missed, place in enumerate(plan))


def _answer_value(view: Json, answer: Json) -> float:
    question = view["question"]
    if question["effect"] != "slide":
        return float(answer["worth"])
    ghost = view["street"][question["kid"]["place"] - 1]["ghosts"][-1]["value"]
    kid = view["street"][answer["kid"]["place"] - 1]
    scares = ghost >= kid["courage_left"] and "shield" not in kid["traits"]
    return Appraisal(view).scare(kid) if scares else 0
