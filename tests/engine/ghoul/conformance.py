"""What the conformance suite needs to know about GHOUL!."""

from collections import Counter
from dataclasses import replace

from engine.ghoul.grid import AXES, CENTRE, name_of, neighbours
from engine.ghoul.tiles import TILES, YELLOW


def pieces(game, state):
    set_aside = [] if state.yellow is None else [YELLOW]
    held = [tile for hand in state.hands for tile in hand]
    return Counter([*state.board.values(), *held, *state.pile, *set_aside])


def with_other_secrets(game, state, viewer, rng):
    return replace(state, pile=tuple(rng.sample(state.pile, len(state.pile))))


def wild_move(game, state, seat, rng):
    source = state.hands[seat] if rng.random() < 0.9 else TILES
    tiles = rng.sample(source, min(len(source), rng.choice([1, 1, 2, 2, 3, 4, 5])))
    if rng.random() < 0.15:
        return "discard " + " ".join(tiles)
    if not state.table:  # The list of moves holds only the openings laid rightwards from M50.
        return "play " + " ".join(tiles)
    start = rng.choice(neighbours(rng.choice([CENTRE, *state.board])))
    if rng.random() < 0.5:
        way = rng.choice(["across", "down", "left", "up"])
        return f"play {' '.join(tiles)} at {name_of(start)} {way}"
    axis = rng.choice(AXES)
    cells = [start, *(start + rng.randint(-3, 3) * axis for _ in tiles[1:])]
    return "play " + " ".join(f"{t} {name_of(c)}" for t, c in zip(tiles, cells, strict=True))
