"""Just enough of a game to read commands against."""

import re

from engine import UnreadableMove


class ToyNotation:
    verbs = ("play", "ghost", "haunt", "出す")

    _MOVE = re.compile(
        r"(play|出す)( [a-z]{2} [a-z]\d\d)+|ghost( \d){1,2}( haunt( \d| best)+)?|haunt( \d| best)+"
    )

    def parse(self, text):
        if not self._MOVE.fullmatch(text.lower()):
            raise UnreadableMove("toy-unreadable", text=text)
        return text.lower().replace("出す", "play")
