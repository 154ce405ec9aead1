"""Ghosts Love Candy Too: sealed bids for treats, on a street of kids who can be scared."""

from engine.candy.game import Candy

__all__ = ["Candy"]
