"""Whether a move may be made.

Refusals (`IllegalMove`), with their details:

    not-in-hand {tiles, hand}       The hand lacks `tiles`.
    tile-twice {tile}               A tile is named more often than it is held.
    needs-cells {tiles}             Only the opening may leave out its cells.
    cell-twice {cell}               Two tiles for one cell.
    cell-taken {cell, tile}         `tile` already lies there.
    not-straight {cells}            Not in one row or one column.
    gap {cell}                      This cell between the new tiles stays empty.
    not-touching {cells}            No new tile touches an old one.
    line-too-long {tiles, cells}    The line that would arise has more than five tiles,
    line-repeats {tiles, cells, face}   or holds `face` (such as `RS`) twice,
    line-mixed {tiles, cells}       or is neither one colour nor one symbol.
    opening-cell {cell}             The opening must cover this cell.
    opening-length {length, laid}   The opening must be `length` tiles long.
    opening-discard {length}        The opener cannot discard.
    pile-empty                      Nothing can be discarded.
    discard-exceeds-pile {left}     The pile holds only `left` tiles.
"""

from collections.abc import Sequence
from itertools import count, islice

from engine.errors import IllegalMove
from engine.ghoul.grid import (
    ACROSS,
    AXES,
    CENTRE,
    DOWN,
    Board,
    Cell,
    name_of,
    names_of,
    neighbours,
    stretch,
)
from engine.ghoul.lines import GHOUL_LENGTH, JOINERS, longest_run
from engine.ghoul.notation import Discard, Place, Run
from engine.ghoul.state import State
from engine.ghoul.tiles import MINI, Tile, face, tile_set


def checked_discard(state: State, move: Discard) -> list[Tile]:
    if not state.table:
        raise IllegalMove("opening-discard", length=longest_run(state.hand))
    if not state.pile:
        raise IllegalMove("pile-empty")
    tiles = from_hand(state.hand, move.tiles)
    if len(tiles) > len(state.pile):
        raise IllegalMove("discard-exceeds-pile", left=len(state.pile))
    return tiles


def laid_by(state: State, move: Place | Run) -> Board:
    """The new tiles, by cell."""
    tiles = from_hand(state.hand, move.tiles)
    return dict(sorted(zip(_cells(state, move), tiles, strict=True)))


def checked_play(state: State, move: Place | Run) -> Board:
    board, laid = state.board, laid_by(state, move)
    check_placement(board, laid)
    if not board and len(laid) != longest_run(state.hand):
        raise IllegalMove("opening-length", length=longest_run(state.hand), laid=len(laid))
    return laid


def from_hand(hand: Sequence[Tile], named: Sequence[Tile]) -> list[Tile]:
    """The tiles meant: `RS` stands for `RS+` when no other red skull is left."""
    if missing := [tile for tile in named if tile not in hand and tile + MINI not in hand]:
        raise IllegalMove("not-in-hand", tiles=missing, hand=list(hand))
    left = set(hand)
    tiles = []
    for name in named:
        tile = name if name in left else name + MINI
        if tile not in left:
            raise IllegalMove("tile-twice", tile=name)
        left.remove(tile)
        tiles.append(tile)
    return tiles


def check_placement(board: Board, laid: Board) -> None:
    """Every rule about where tiles may lie."""
    cells = sorted(laid)
    for cell in cells:
        if cell in board:
            raise IllegalMove("cell-taken", cell=name_of(cell), tile=board[cell])
    after = {**board, **laid}
    along = stretch(after, cells[0], _axis(cells))
    if cells[-1] not in along:
        raise IllegalMove("gap", cell=name_of(along.stop))
    if not board and CENTRE not in laid:
        raise IllegalMove("opening-cell", cell=name_of(CENTRE))
    if board and not any(beside in board for cell in cells for beside in neighbours(cell)):
        raise IllegalMove("not-touching", cells=names_of(cells))
    for line in lines_through(after, cells):
        _check_line([after[cell] for cell in line], line)


def lines_through(board: Board, cells: Sequence[Cell]) -> list[range]:
    """Each line that holds one of `cells`, once: rows, then columns."""
    lines = (
        stretch(board, cell, axis)
        for axis in AXES
        for cell in cells
        if cell - axis in board or cell + axis in board
    )
    return list(dict.fromkeys(lines))


def _cells(state: State, move: Place | Run) -> Sequence[Cell]:
    if isinstance(move, Place):
        for cell in move.cells:
            if move.cells.count(cell) > 1:
                raise IllegalMove("cell-twice", cell=name_of(cell))
        return move.cells
    board = state.board
    if move.start is None and board:
        raise IllegalMove("needs-cells", tiles=list(move.tiles))
    onwards = count(CENTRE if move.start is None else move.start, move.step)
    return list(islice((cell for cell in onwards if cell not in board), len(move.tiles)))


def _axis(cells: Sequence[Cell]) -> int:
    if len({cell // DOWN for cell in cells}) == 1:
        return ACROSS
    if len({cell % DOWN for cell in cells}) == 1:
        return DOWN
    raise IllegalMove("not-straight", cells=names_of(cells))


def _check_line(tiles: list[Tile], cells: range) -> None:
    if tile_set(tiles) in JOINERS:
        return
    line = {"tiles": tiles, "cells": names_of(cells)}
    if len(tiles) > GHOUL_LENGTH:
        raise IllegalMove("line-too-long", **line)
    faces = [face(tile) for tile in tiles]
    if repeated := [each for each in faces if faces.count(each) > 1]:
        raise IllegalMove("line-repeats", **line, face=repeated[0])
    raise IllegalMove("line-mixed", **line)
