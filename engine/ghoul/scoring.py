"""The points for a legal play, and the reasons."""

from engine.game import Choice, Json
from engine.ghoul.grid import Board, names_of
from engine.ghoul.legality import lines_through
from engine.ghoul.lines import GHOUL_LENGTH, LONE_OPENING_POINTS, Reading, length_points, mini_bonus
from engine.ghoul.notation import write_play
from engine.ghoul.tiles import tile_set


def scored(board: Board, laid: Board, reading: Reading) -> Choice:
    """The yellow tile and going out are left aside, since they would give away the pile.

    `why` is `{"tiles", "cells", "lines", "lone"}`: the new tiles and their cells in reading order,
    the lines that score, and the points for an opening of one tile (else 0). Each line is

        tiles, cells   the whole line, in reading order
        points         for its length: 10 for a Ghoul, else one for each tile that counts
        ghoul          whether it is five long
        mini           the mini bonus, on top of `points` (else 0)
    """
    after = {**board, **laid}
    cells = sorted(laid)
    lines = [_line(after, laid, line, reading) for line in lines_through(after, cells)]
    lone = 0 if lines else LONE_OPENING_POINTS
    why = {
        "tiles": [laid[cell] for cell in cells],
        "cells": names_of(cells),
        "lines": lines,
        "lone": lone,
    }
    return Choice(write_play(laid), lone + sum(ln["points"] + ln["mini"] for ln in lines), why)


def _line(board: Board, laid: Board, cells: range, reading: Reading) -> Json:
    tiles = [board[cell] for cell in cells]
    counts_old = reading.counts_old_tiles(both_ends_new=cells[0] in laid and cells[-1] in laid)
    counted = len(cells) if counts_old else len(laid.keys() & cells)
    return {
        "tiles": tiles,
        "cells": names_of(cells),
        "points": length_points(len(cells), counted),
        "ghoul": len(cells) == GHOUL_LENGTH,
        "mini": mini_bonus(tile_set(tiles)),
    }
