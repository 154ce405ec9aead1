"""Every legal move, fast.

A play's anchor is the first of its cells, in reading order, that touches the table. From each
anchor plays grow forwards, over any tiles in the way, and then backwards into open space. So each
is found exactly once, and its text and points are built up as it grows.
"""

from collections.abc import Sequence
from itertools import combinations, permutations

from engine.game import Choice
from engine.ghoul.grid import ACROSS, AXES, CENTRE, DOWN, Board, Cell, name_of
from engine.ghoul.lines import JOINERS, LONE_OPENING_POINTS, Reading, longest_run, worth
from engine.ghoul.notation import write_play
from engine.ghoul.survey import Survey
from engine.ghoul.tiles import TILE_AT_BIT, Tile, TileSet, each_in, tile_set


def openings(hand: Sequence[Tile]) -> list[Choice]:
    """Those laid from the centre rightwards. Any other is one of these, moved or turned."""
    length = longest_run(hand)
    return [
        Choice(
            write_play(dict(enumerate(run, start=CENTRE))),
            worth(tile_set(run), length) or LONE_OPENING_POINTS,
        )
        for tiles in combinations(hand, length)
        if tile_set(tiles) in JOINERS
        for run in permutations(tiles)
    ]


def discards(hand: Sequence[Tile], pile: int) -> list[Choice]:
    return [
        Choice("discard " + " ".join(tiles), 0)
        for size in range(1, min(len(hand), pile) + 1)
        for tiles in combinations(hand, size)
    ]


def plays(board: Board, hand: Sequence[Tile], reading: Reading) -> list[Choice]:
    survey, held = Survey(board), tile_set(hand)
    anchors = sorted(cell for cell, fitting in survey.fits.items() if fitting & held)
    return [play for axis in AXES for play in _plays_along(axis, survey, anchors, held, reading)]


def _plays_along(
    axis: int, survey: Survey, anchors: list[Cell], held: TileSet, reading: Reading
) -> list[Choice]:
    fits, behind, beside = survey.fits, survey.behind[axis], survey.beside[axis]
    crossing = survey.beside[ACROSS + DOWN - axis]
    old_count = reading.counts_old_tiles(both_ends_new=False)
    old_count_between_new = reading.counts_old_tiles(both_ends_new=True)
    found: list[Choice] = []

    def forwards(anchor: Cell, cell: Cell, line: TileSet, text: str, crossed: int) -> None:
        """Fill `cell`. So far the play is `text`, in `line`, with `crossed` for its cross lines."""
        ahead = beside.get(cell, 0) ^ behind.get(cell, 0)
        line |= ahead
        cross = crossing.get(cell, 0)
        counts_old = old_count if ahead or anchor in behind else old_count_between_new
        to_list = text or axis == ACROSS  # A single tile lies along both axes, but is listed once.
        for tile in each_in(JOINERS.get(line, 0) & held & fits.get(cell, held)):
            longer = line | tile
            can_grow = JOINERS[longer] & held
            if not (to_list or can_grow):
                continue
            written = f"{text} {TILE_AT_BIT[tile]} {name_of(cell)}"
            points = crossed
            if cross:
                points += worth(cross | tile, cross.bit_count() + 1 if old_count else 1)
            if to_list:
                offer(longer, written, points, counts_old)
            if can_grow:
                forwards(anchor, cell + axis * (1 + ahead.bit_count()), longer, written, points)
                if anchor not in behind:
                    backwards(anchor - axis, longer, written, points, counts_old)

    def backwards(cell: Cell, line: TileSet, text: str, crossed: int, counts_old: bool) -> None:
        if cell in fits:  # It touches the table, so the play would have an earlier anchor.
            return
        for tile in each_in(JOINERS[line] & held):
            longer = line | tile
            written = f" {TILE_AT_BIT[tile]} {name_of(cell)}{text}"
            offer(longer, written, crossed, counts_old)
            if JOINERS[longer] & held:
                backwards(cell - axis, longer, written, crossed, counts_old)

    def offer(line: TileSet, text: str, crossed: int, counts_old: bool) -> None:
        counted = line if counts_old else line & held
        found.append(Choice("play" + text, crossed + worth(line, counted.bit_count())))

    for anchor in anchors:
        forwards(anchor, anchor, behind.get(anchor, 0), "", 0)
    return found
