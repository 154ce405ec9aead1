"""The games on offer. A line here enrols a game in the service and in the conformance suite."""

from typing import Any

from engine.candy import Candy
from engine.errors import BadSetup
from engine.game import Game
from engine.ghoul import Ghoul

_GAMES: tuple[type[Game[Any, Any]], ...] = (Ghoul, Candy)

GAMES = {game.id: game for game in _GAMES}


def game_named(name: str) -> type[Game[Any, Any]]:
    if name not in GAMES:
        raise BadSetup("unknown-game", game=name, known=list(GAMES))
    return GAMES[name]
