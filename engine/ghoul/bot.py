"""The bot."""

from random import Random

from engine.game import Json
from engine.ghoul.grid import cell_named
from engine.ghoul.lines import Reading
from engine.ghoul.moves import discards, openings, plays


def best_move(view: Json, seat: int, dice: Random) -> str:
    board = {cell_named(name): tile for name, tile in view["board"].items()}
    hand = view["hands"][seat]
    choices = plays(board, hand, Reading(view["scoring"])) if board else openings(hand)
    choices = choices or discards(hand, view["pile"])
    return max(choices, key=lambda choice: (choice.points, dice.random())).move
