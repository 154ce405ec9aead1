"""A half-made move, and the draft that each tap leads to. static/taps.js does the same."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine import Json
from engine.ghoul.grid import board_of, name_of
from engine.ghoul.hints import every_play
from engine.ghoul.lines import Reading


@dataclass(frozen=True)
class Draft:
    """`Game.hints`, arranged for drawing. The defaults are those of a reader with no prompt."""

    placed: dict[str, str] = field(default_factory=dict)
    """Tile by cell, in the order laid."""
    picked: str | None = None
    targets: dict[str, list[str]] = field(default_factory=dict)
    discarding: list[str] | None = None
    """`None` unless the reader is choosing a discard."""
    may_discard: int = 0

    @property
    def open_cells(self) -> list[str]:
        return self.targets[self.picked] if self.picked else []

    def after_tile(self, tile: str) -> str | None:
        """After a tap on a tile in the hand, or `None` if that tile can do nothing."""
        if self.discarding is None:
            if tile == self.picked:
                return self._play(len(self.placed))
            return self._play(len(self.placed), tile) if self.targets.get(tile) else None
        chosen = sorted(set(self.discarding) ^ {tile})
        return " ".join(["discard", *chosen]) if len(chosen) <= self.may_discard else None

    def after_cell(self, cell: str) -> str:
        """An open cell takes the picked tile. A placed tile goes back, with those laid after it."""
        if cell in self.placed:
            return self._play(list(self.placed).index(cell))
        return self._play(len(self.placed), f"{self.picked} {cell}")

    def after_undo(self) -> str:
        return self._play(len(self.placed) - 1)

    def _play(self, kept: int, *more: str) -> str:
        words = [*(f"{tile} {cell}" for cell, tile in list(self.placed.items())[:kept]), *more]
        return " ".join(["play", *words]) if words else ""


def draft_of(hints: Json | None) -> Draft:
    if not hints:
        return Draft()
    return Draft(
        placed={each["cell"]: each["tile"] for each in hints["placed"]},
        picked=hints["picked"],
        targets=hints["targets"],
        discarding=hints["discarding"] if hints["mode"] == "discard" else None,
        may_discard=hints["may_discard"],
    )


class ScoringLine(NamedTuple):
    cells: tuple[str, ...]
    points: int
    ghoul: bool
    mini: int


class Outcome(NamedTuple):
    """What some tiles would score. `points` is `None` for an opening that is still too short."""

    laid: int
    points: int | None = None
    lines: tuple[ScoringLine, ...] = ()


def outcome_of(laid: int, why: Json | None) -> Outcome:
    if why is None:
        return Outcome(laid)
    lines = tuple(
        ScoringLine(tuple(line["cells"]), line["points"], line["ghoul"], line["mini"])
        for line in why["lines"]
    )
    return Outcome(laid, why["lone"] + sum(line.points + line.mini for line in lines), lines)


@dataclass(frozen=True)
class Plays:
    """All that a hand can lay, so that a page can answer any tap without asking."""

    outcomes: dict[Outcome, int] = field(default_factory=dict)
    """Each with its number. Plays that score alike share one."""
    numbers: dict[str, int] = field(default_factory=dict)
    """Of each play's outcome. A key has the cell of each tile of the hand, as in `,M51,,N51,`."""
    cells: set[str] = field(default_factory=set)


def plays_of(view: Json | None) -> Plays:
    plays = Plays()
    if view is None:
        return plays
    board = board_of(view["board"])
    hand = view["hands"][view["turn"]]
    for laid, choice in every_play(board, hand, Reading(view["scoring"])):
        cell_of = {tile: name_of(cell) for cell, tile in laid.items()}
        outcome = outcome_of(len(laid), choice.why if choice else None)
        number = plays.outcomes.setdefault(outcome, len(plays.outcomes))
        plays.numbers[",".join(cell_of.get(tile, "") for tile in hand)] = number
        plays.cells.update(cell_of.values())
    return plays
