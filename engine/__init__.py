"""Rules alone: the standard library and chardet, no clock, no global randomness.

The names exported here are Ghostpost's only public Python names.
"""

from engine.chance import commitment, shuffled
from engine.errors import BadDeck, BadRecord, BadSetup, IllegalMove, Refusal, UnreadableMove
from engine.game import Choice, Event, Game, Json, Prompt, Setup, Step
from engine.match import Match
from engine.options import Option
from engine.phrasebook import Guess, Phrasebook, Term
from engine.record import replay, verify
from engine.registry import GAMES
from engine.selfplay import selfplay

__all__ = [
    "GAMES",
    "BadDeck",
    "BadRecord",
    "BadSetup",
    "Choice",
    "Event",
    "Game",
    "Guess",
    "IllegalMove",
    "Json",
    "Match",
    "Option",
    "Phrasebook",
    "Prompt",
    "Refusal",
    "Setup",
    "Step",
    "Term",
    "UnreadableMove",
    "commitment",
    "replay",
    "selfplay",
    "shuffled",
    "verify",
]
