"""Where tiles are meant to go, when a player names some of their cells or none."""

import re
from collections.abc import Sequence
from itertools import count, islice

from engine.errors import IllegalMove
from engine.game import Choice
from engine.ghoul.grid import ACROSS, AXES, CENTRE, DOWN, Cell, cell_named, name_of
from engine.ghoul.legality import from_hand
from engine.ghoul.lines import Reading
from engine.ghoul.moves import openings, plays
from engine.ghoul.notation import STEPS, write_play
from engine.ghoul.state import State
from engine.ghoul.tiles import HAND_SIZE, Tile
from engine.phrasebook import Guess, Term


def placements(state: State, reading: Reading, parts: Sequence[Term]) -> Guess:
    """`parts` are tiles, cells, directions, "to" and "best", with the kinds in phrasebook.py."""
    shape = "".join(part.kind for part in parts if part.kind != "_")
    named, names, ways = ([p.value for p in parts if p.kind == kind] for kind in "tcd")
    cells = [cell_named(name) for name in names]
    if len(named) == len(cells) and "r" not in shape:
        pairs = " ".join(f"{tile} {name}" for tile, name in zip(named, names, strict=True))
        return Guess([f"play {pairs}"], bool(re.fullmatch("(tc)+|(ct)+|t+c+|c+t+|tdc", shape)))
    if re.fullmatch("t+(cd|dc)|(cd|dc)t+|ct+d|dt+c", shape):
        # A "down" before the tiles is more likely part of the verb.
        return Guess([f"play {' '.join(named)} at {names[0]} {ways[0]}"], shape[0] != "d")
    try:
        tiles = from_hand(state.hand, named)
    except IllegalMove:
        return Guess([f"play {' '.join(named)}"], sure=True)  # to be refused with the reason
    if re.fullmatch("t+crcd?|crct+", shape):
        between = _empty_between(state, *cells)
        if len(between) == len(tiles):
            agrees = not ways or (cells[1] - cells[0]) * STEPS[ways[0]] > 0
            return Guess([write_play(dict(zip(between, tiles, strict=True)))], agrees)
    if not state.table and "b" not in shape:
        step = STEPS[ways[0]] if ways else ACROSS
        opening = _run(state, tiles, cells[0] if cells else CENTRE, step)
        # From a cell, an opening could as well run down.
        return Guess([opening], bool(re.fullmatch("t+d?", shape)))
    return _among_legal_plays(state, reading, tiles, cells, shape)


def _among_legal_plays(
    state: State, reading: Reading, tiles: Sequence[Tile], cells: Sequence[Cell], shape: str
) -> Guess:
    legal = plays(state.board, tiles, reading) if state.table else openings(tiles)
    fitting = [play for play in legal if _is_of(play, tiles, cells)]
    moves = [play.move for play in sorted(fitting, key=_best_first)]
    if "b" in shape:
        return Guess(moves[:1], bool(re.fullmatch("t+c?b|bt+", shape)))
    is_short = bool(re.fullmatch("t+c?|ct+", shape))
    runs = [_run(state, tiles, cells[0], axis) for axis in AXES] if cells else []
    as_typed = [move for move in moves if move in runs]
    if len(as_typed) == 1 or len(moves) == 1:
        return Guess(as_typed or moves, is_short)
    if cells and not moves:
        return Guess(runs[:1], is_short)  # to be refused with the reason
    return Guess(as_typed + [move for move in moves if move not in as_typed])


def _is_of(play: Choice, tiles: Sequence[Tile], cells: Sequence[Cell]) -> bool:
    covered = play.move.split()[2::2]
    return len(covered) == len(tiles) and all(name_of(cell) in covered for cell in cells)


def _best_first(play: Choice) -> tuple[int, str]:
    return -(play.points or 0), play.move


def _run(state: State, tiles: Sequence[Tile], start: Cell, step: int) -> str:
    """The first tile is on `start` even if that is taken, so that such a run is refused."""
    board = state.board
    cells = (cell for cell in count(start, step) if cell == start or cell not in board)
    return write_play(dict(zip(islice(cells, len(tiles)), tiles, strict=True)))


def _empty_between(state: State, first: Cell, last: Cell) -> list[Cell]:
    board = state.board
    for step in (ACROSS, -ACROSS, DOWN, -DOWN):
        line = range(first, first + HAND_SIZE * step, step)
        if last in line:
            return [cell for cell in line[: line.index(last) + 1] if cell not in board]
    return []
