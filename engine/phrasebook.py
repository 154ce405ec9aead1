"""What a game knows about moves that are written in ordinary words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Role = Literal["piece", "maybe", "verb", "move", "link"]


@dataclass(frozen=True)
class Term:
    """A word or phrase of the game. `kind` and `value` are the game's own affair.

    A `piece` names a piece, cell or number. A `maybe` does too, but is also an everyday word, so
    chat may hold it. A `verb` says what is done, a `move` is a verb that needs no piece, such as
    "pass", and a `link` is any other part of a move. A move with a term that is not `sure` is
    asked about.
    """

    kind: str
    value: str = ""
    role: Role = "link"
    sure: bool = True

    def spelt(self, phrases: str) -> dict[str, "Term"]:
        """Entries for `Phrasebook.terms`, from phrases with commas between them."""
        return {" ".join(phrase.split()): self for phrase in phrases.split(",")}


@dataclass(frozen=True)
class Guess:
    """Moves in the game's notation, the likeliest first. They need not be legal.

    It is `sure` if the terms can mean nothing else, so that if just one is legal it is played.
    """

    moves: Sequence[str] = ()
    sure: bool = False


@dataclass(frozen=True)
class Phrasebook:
    """The words of one seat's open prompt. This one knows none."""

    terms: Mapping[str, Term] = field(default_factory=dict)
    """By phrase. Letter case and the kind of kana do not matter, and the longest phrase wins."""

    def term(self, word: str) -> Term | None:
        """For words that are too many to list. The word is as it was typed."""
        return None

    def guess(self, terms: Sequence[Term]) -> Guess:
        """What these terms, in the order written, would have the seat do."""
        return Guess()
