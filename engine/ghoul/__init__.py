"""GHOUL!, a game of laying tiles in lines of one colour or one symbol."""

from engine.ghoul.game import Ghoul

__all__ = ["Ghoul"]
