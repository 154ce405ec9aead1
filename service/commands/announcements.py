"""An announcement is a letter, so it runs on to the next command or to the end of the mail."""

from collections.abc import Sequence

from service.commands.line import AnyGame, read_command
from service.commands.talk import TALK, read_talk
from service.text.normalize import normalize


def joined_announcements(written: Sequence[str], game: AnyGame | None) -> list[str]:
    """With each on one line. In one, "Note: bring snacks" is no command."""
    lines: list[str] = []
    is_open = False
    for line in written:
        talk = read_talk(line)
        if is_open and (talk or not read_command(line, game)):
            lines[-1] = f"{lines[-1]} {line}".rstrip()
        else:
            lines.append(line)
            verb = talk.verb if talk else TALK.get(normalize(line).lower().rstrip(":"))
            is_open = verb == "announce"
    return lines
