"""A short match, really played, for the pictures on the rules page."""

from functools import cache

from engine import Match, Setup
from engine.candy import Candy
from service.views.scene import Scene

_NAMES = ("Ada", "Bo", "Cy")
# This deal has a kid of every kind on the street once the round below is played.
_SEED = "rules-55"
_SEALS = ("ghost 7 haunt 2 best", "ghost 7 haunt 5 best", "ghost 4 haunt 2 best")


@cache
def example(over: bool = False) -> Scene:
    """What the first seat sees after one round, or after stopping there."""
    match = Match.start(Candy(Setup(len(_NAMES), _SEED)))
    for seat in match.waiting:
        match, _ = match.play(seat, match.moves(seat)[0].move)
    for seat, seal in enumerate(_SEALS):
        match, _ = match.play(seat, seal)
    return Scene.of(match.stop() if over else match, _NAMES, 0, match.events)
