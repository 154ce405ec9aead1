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
    anchors = sorted([cell for cell, fitting in survey.fits.items() if fitting & held])
    across, down = (_Search(axis, survey, held, reading).plays_from(anchors) for axis in AXES)
    return across + down


class _Search:
    """The plays along one axis.

    Each step tries `tiles` on `cell`. The play so far is written as `text`, lies in `line`, and
    scores `crossed` for the lines that cross it. Closures that call themselves would be shorter,
    but form a cycle that keeps every list alive until the garbage collector comes round.
    """

    def __init__(self, axis: int, survey: Survey, held: TileSet, reading: Reading) -> None:
        self.axis, self.held, self.fits = axis, held, survey.fits
        self.behind, self.ahead = survey.behind[axis], survey.ahead[axis]
        self.crossing = survey.beside[ACROSS + DOWN - axis]
        # The tiles that score in a line: all of them, or only those from the hand.
        self.counted = ~0 if reading.counts_old_tiles(both_ends_new=False) else held
        self.counted_between_new = ~0 if reading.counts_old_tiles(both_ends_new=True) else held
        self.found: list[Choice] = []

    def plays_from(self, anchors: list[Cell]) -> list[Choice]:
        for anchor in anchors:
            tiles, line = self.fits[anchor] & self.held, self.behind.get(anchor, 0)
            self._forwards(anchor, anchor, tiles, line, "", 0)
        return self.found

    def _forwards(
        self, anchor: Cell, cell: Cell, tiles: TileSet, line: TileSet, text: str, crossed: int
    ) -> None:
        axis, held = self.axis, self.held
        following, starts_new = cell + axis, anchor not in self.behind
        counted = self.counted_between_new if starts_new else self.counted
        if ahead := self.ahead.get(cell):
            line |= ahead
            tiles &= JOINERS.get(line, 0)
            following += axis * ahead.bit_count()
            counted = self.counted
        name, cross, room = name_of(cell), self.crossing.get(cell), self.fits.get(following, held)
        to_list = text or axis == ACROSS  # A single tile lies along both axes, but is listed once.
        for tile in each_in(tiles):
            longer = line | tile
            joiners = JOINERS[longer] & held
            if not (to_list or joiners):
                continue
            written, points = f"{text} {TILE_AT_BIT[tile]} {name}", crossed
            if cross:
                points += worth(cross | tile, ((cross | tile) & self.counted).bit_count())
            if to_list:
                along = worth(longer, (longer & counted).bit_count())
                self.found.append(Choice("play" + written, points + along))
            if joiners & room:
                self._forwards(anchor, following, joiners & room, longer, written, points)
            # A cell behind that touches the table would give the play an earlier anchor.
            if joiners and starts_new and anchor - axis not in self.fits:
                self._backwards(anchor - axis, joiners, longer, written, points, counted)

    def _backwards(
        self, cell: Cell, tiles: TileSet, line: TileSet, text: str, crossed: int, counted: TileSet
    ) -> None:
        name, before = name_of(cell), cell - self.axis
        for tile in each_in(tiles):
            longer, written = line | tile, f" {TILE_AT_BIT[tile]} {name}{text}"
            along = worth(longer, (longer & counted).bit_count())
            self.found.append(Choice("play" + written, crossed + along))
            if (joiners := JOINERS[longer] & self.held) and before not in self.fits:
                self._backwards(before, joiners, longer, written, crossed, counted)
