"""The ways in which the engine says no."""

from typing import Any


class Refusal(Exception):
    """Names the rule that was broken and, as JSON values, what broke it.

    The wording belongs to the templates, which look it up by `rule`.
    """

    def __init__(self, rule: str, **details: Any) -> None:
        super().__init__(rule)
        self.rule = rule
        self.details = details

    def __str__(self) -> str:
        facts = ", ".join(f"{name}={value}" for name, value in self.details.items())
        return f"{self.rule} ({facts})" if facts else self.rule


class UnreadableMove(Refusal):
    """The text is no move of this game, in any position."""


class IllegalMove(Refusal):
    """The text is a move, but the rules forbid it here."""


class BadSetup(Refusal):
    """No match can start with this game, number of players, option or deck."""


class BadDeck(ValueError):
    """A host's deck file cannot be read. The message names the row and column."""


class BadRecord(ValueError):
    """A record does not replay to what it claims. The message says the first thing wrong."""
