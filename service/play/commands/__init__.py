"""What a player's words ask for: one line at a time, or a whole reply."""

from service.play.commands.line import read_command
from service.play.commands.reply import understand
from service.play.commands.spellings import SETTINGS, SPELLINGS
from service.play.commands.values import Command, Miss, Reply

__all__ = ["SETTINGS", "SPELLINGS", "Command", "Miss", "Reply", "read_command", "understand"]
