"""A half-made move, and the draft that each tap leads to."""

from dataclasses import dataclass, field

from engine import Json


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
