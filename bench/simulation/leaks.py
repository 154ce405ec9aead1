"""No secret reaches someone else: a check of every mail, page, answer and post."""

import json
import re

from bench.simulation.story import LEAKED, Story
from bench.simulation.tables import Chair, Person, Table
from engine import Json

# Every secret that is made here is one long word, as are tokens and seeds.
_LONG_WORD = re.compile(r"[a-z0-9]{20,}")
_TOKEN = re.compile(r"[a-z2-7]{32}")
_CRAVING = re.compile(r"(?:[a-z]+\s+[−\d]+\s+·\s+){5}[a-z]+")


class Leaks:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._owners: dict[str, Person | Table | None] = {}

    def new_secret(self, owner: Person | Table | None) -> str:
        """A word for only this person to see, or anyone once this match is over, or nobody."""
        word = "hush" + "".join(self._story.dice.choices("bcdfghjklmnpqrstvwxz", k=16))
        self.keep(word, owner)
        return word

    def keep(self, word: str, owner: Person | Table | None) -> None:
        self._owners[word] = owner

    def check_text(self, reader: Person | None, text: str) -> None:
        """With no reader, anyone may read it. A token belongs to the first person who sees it."""
        for word in dict.fromkeys(_LONG_WORD.findall(text)):
            if _TOKEN.fullmatch(word):
                self._owners.setdefault(word, reader)
            if word in self._owners and not _may_see(reader, self._owners[word]):
                self._leak(reader, word)

    def check_cravings(self, chair: Chair, text: str) -> None:
        """In a mail's plain text, which ranks the treats from the most craved down."""
        position = chair.table.position
        for listed in () if position.over else _CRAVING.findall(text):
            own = position.view(chair.number)["craving"]
            ranked = [treat[:4] for treat in sorted(own, key=own.get, reverse=True)]
            if re.findall(r"\b[a-z]{4}", listed) != ranked:
                self._leak(chair.person, f"the craving {listed!r}")
            self._story.counts["Cravings in mail, each its reader's own"] += 1

    def check_view(self, table: Table, chair: Chair | None, view: Json) -> None:
        """The API shows just what the engine alone shows this seat, or a spectator."""
        allowed = json.loads(json.dumps(table.position.view(chair and chair.number)))
        if view != allowed:
            keys = [key for key in view if view[key] != allowed.get(key)]
            self._leak(chair and chair.person, f"another view of {keys} in {table.id}")

    def _leak(self, reader: Person | None, what: str) -> None:
        self._story.fail(LEAKED, f"{reader.name if reader else 'Anyone'} was shown {what}")


def _may_see(reader: Person | None, owner: Person | Table | None) -> bool:
    if isinstance(owner, Table):
        return owner.position.over
    return owner is not None and reader is owner
