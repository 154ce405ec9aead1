"""The legal moves found the obvious way, with no code in common with the engine's rules.

Plays grow a tile at a time, and each is checked in full. The tests compare its list with the
engine's, and bench/speed/movegen.py compares their speed.
"""

from itertools import combinations

from engine.ghoul.grid import AXES, cell_named, name_of, neighbours


def plain_moves(view):
    """Points by canonical move, for any turn after the opening."""
    board = {cell_named(name): tile for name, tile in view["board"].items()}
    hand = view["hands"][view["turn"]]
    moves = {}
    tried = set()
    growing = [{}]
    while growing:
        laid = growing.pop()
        for cell in next_cells(board, laid):
            for tile in hand:
                longer = {**laid, cell: tile}
                key = frozenset(longer.items())
                if tile in laid.values() or key in tried:
                    continue
                tried.add(key)
                points = points_if_legal(board, longer, view["scoring"])
                if points is not None:
                    pairs = (f"{longer[each]} {name_of(each)}" for each in sorted(longer))
                    moves["play " + " ".join(pairs)] = points
                    growing.append(longer)
    for size in range(1, view["pile"] + 1):
        moves |= {"discard " + " ".join(tiles): 0 for tiles in combinations(hand, size)}
    return moves


def next_cells(board, laid):
    """Around the table for a first tile; after that, the ends of the play's own stretch."""
    if not laid:
        return {beside for cell in board for beside in neighbours(cell) if beside not in board}
    ends = set()
    for axis in AXES:
        cells = stretch(board | laid, min(laid), axis)
        if max(laid) in cells:
            ends |= {cells[0] - axis, cells[-1] + axis}
    return ends


def points_if_legal(board, laid, scoring):
    after = board | laid
    stretches = {stretch(after, cell, axis) for cell in laid for axis in AXES}
    if not any(laid.keys() <= set(cells) for cells in stretches):
        return None
    if not any(beside in board for cell in laid for beside in neighbours(cell)):
        return None
    lines = [cells for cells in stretches if len(cells) > 1]
    if not all(is_valid([after[cell] for cell in cells]) for cells in lines):
        return None
    return sum(line_points(after, laid, cells, scoring) for cells in lines)


def stretch(board, cell, axis):
    while cell - axis in board:
        cell -= axis
    cells = []
    while cell in board:
        cells.append(cell)
        cell += axis
    return tuple(cells)


def is_valid(tiles):
    colours, symbols = {tile[0] for tile in tiles}, {tile[1] for tile in tiles}
    return sorted([len(colours), len(symbols)]) == [1, len(tiles)]


def line_points(board, laid, cells, scoring):
    tiles = [board[cell] for cell in cells]
    one_colour = len({tile[0] for tile in tiles}) == 1
    bonus = int(one_colour and sum("+" in tile for tile in tiles) >= 3)
    if len(cells) == 5:
        return 10 + bonus
    if scoring == "new" or (scoring == "ends" and cells[0] in laid and cells[-1] in laid):
        return sum(cell in laid for cell in cells) + bonus
    return len(cells) + bonus
