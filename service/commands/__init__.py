"""What a player's words ask for: one line at a time, or a whole reply."""

from service.commands.answers import LETTERS
from service.commands.line import read_command
from service.commands.reading import read_reply
from service.commands.spellings import SETTINGS, SPELLINGS
from service.commands.values import Command, Context, NearMiss, Reply

__all__ = [
    "LETTERS",
    "SETTINGS",
    "SPELLINGS",
    "Command",
    "Context",
    "NearMiss",
    "Reply",
    "read_command",
    "read_reply",
]
