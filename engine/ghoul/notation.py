"""Reading and writing moves.

Refusals (`UnreadableMove`), with their details:

    no-verb                 The line has no verb where one belongs, or has two.
    unknown-word {word}     A word that is no tile, cell or direction, in lower case.
    no-tiles {verb}         `play` or `discard` with no tile.
    too-many-tiles {most}   More tiles than a hand holds.
    unclear-mini            "mini" beside no tile, or between two.
    needs-direction {tiles, cell}   Several tiles and one cell, but no way to go from it.
    unclear-cells           Tiles and cells that do not pair off.
    discard-takes-tiles     A discard with a cell or a direction.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.errors import UnreadableMove
from engine.ghoul.grid import ACROSS, DOWN, Board, Cell, cell_named, name_of
from engine.ghoul.tiles import HAND_SIZE, MINI, Tile, face, in_order
from engine.ghoul.words import Kind, Word, words_of

STEPS = {"right": ACROSS, "left": -ACROSS, "down": DOWN, "up": -DOWN}


@dataclass(frozen=True)
class Place:
    """Each tile on a cell of its own, in reading order."""

    tiles: tuple[Tile, ...]
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Run:
    """Tiles laid on the empty cells from `start` on. With no start it is an opening."""

    tiles: tuple[Tile, ...]
    start: Cell | None = None
    step: int = ACROSS


@dataclass(frozen=True)
class Discard:
    tiles: tuple[Tile, ...]


Move = Place | Run | Discard


def write_play(laid: Board) -> str:
    return "play " + " ".join(f"{laid[cell]} {name_of(cell)}" for cell in sorted(laid))


def write_discard(tiles: Iterable[Tile]) -> str:
    return "discard " + " ".join(in_order(tiles))


def parse(text: str) -> Move:
    verb, words = _verb_and_rest(list(words_of(text)))
    words = [word for word in _with_minis(words) if word.kind is not Kind.FILLER]
    tiles = tuple(word.meaning for word in words if word.kind is Kind.TILE)
    if not tiles:
        raise UnreadableMove("no-tiles", verb=verb)
    if len(tiles) > HAND_SIZE:
        raise UnreadableMove("too-many-tiles", most=HAND_SIZE)
    if verb == "play":
        return _play(tiles, words)
    if len(words) > len(tiles):
        raise UnreadableMove("discard-takes-tiles")
    return Discard(in_order(tiles))


def _verb_and_rest(words: Sequence[Word]) -> tuple[str, list[Word]]:
    """The verb comes first or, as in a Japanese sentence, last."""
    verbs = [index for index, word in enumerate(words) if word.kind is Kind.VERB]
    if verbs == [0]:
        return words[0].meaning, list(words[1:])
    if verbs == [len(words) - 1] and words[-1].japanese:
        return words[-1].meaning, list(words[:-1])
    raise UnreadableMove("no-verb")


def _with_minis(words: Sequence[Word]) -> list[Word]:
    """Fold each "mini" into the one tile that it stands beside."""
    folded = dict(enumerate(words))
    for index, word in enumerate(words):
        if word.kind is Kind.MINI:
            del folded[index]
            beside = [
                i for i in (index - 1, index + 1) if i in folded and words[i].kind is Kind.TILE
            ]
            if len(beside) != 1:
                raise UnreadableMove("unclear-mini")
            folded[beside[0]] = Word(Kind.TILE, face(words[beside[0]].meaning) + MINI)
    return list(folded.values())


def _play(tiles: tuple[Tile, ...], words: Sequence[Word]) -> Place | Run:
    shape = "".join(word.kind for word in words)
    cells = [cell_named(word.meaning) for word in words if word.kind is Kind.CELL]
    if re.fullmatch("(tc)+", shape):
        cells_in_order, tiles_in_order = zip(*sorted(zip(cells, tiles, strict=True)), strict=True)
        return Place(tiles_in_order, cells_in_order)
    if re.fullmatch("t+cd", shape):
        return Run(tiles, cells[0], STEPS[words[-1].meaning])
    if re.fullmatch("t+", shape):
        return Run(tiles)
    if re.fullmatch("t+c", shape):
        raise UnreadableMove("needs-direction", tiles=list(tiles), cell=name_of(cells[0]))
    raise UnreadableMove("unclear-cells")
