"""What a player's words ask for: one line at a time, or a whole reply."""

from service.commands.line import read_command
from service.commands.reply import understand
from service.commands.spellings import SETTINGS, SPELLINGS
from service.commands.values import Command, NearMiss, Reply

__all__ = ["SETTINGS", "SPELLINGS", "Command", "NearMiss", "Reply", "read_command", "understand"]
