"""A reply may say the same thing twice, or a hundred things."""

from collections.abc import Sequence

from service.commands.line import AnyGame
from service.commands.values import Command

MOST_COMMANDS = 10


def distinct(commands: Sequence[Command], game: AnyGame | None) -> tuple[Command, ...]:
    """In order and without repeats. Moves are the last to be cut, lest one of two be played."""
    kept: list[int] = []
    meanings: list[object] = []
    for index in sorted(range(len(commands)), key=lambda index: commands[index].verb != "move"):
        meaning = _meaning(commands[index], game)
        if meaning not in meanings:
            meanings.append(meaning)
            kept.append(index)
        if len(kept) == MOST_COMMANDS:
            break
    return tuple(commands[index] for index in sorted(kept))


def _meaning(command: Command, game: AnyGame | None) -> object:
    if game and command.verb in ("move", "try"):
        return command.verb, game.parse(command.text)
    return command.verb, command.text.casefold()
