"""Taking one person out of what other people's rows say."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from service.runtime.pending_mail import MailContent
from service.store import InboxRow, OutboxRow, Player

ERASED = "???"
"""In place of a name or an address. It needs no translation."""

_NAME_KEYS = ("name", "names", "by")
_TEXT_KEYS = ("text", "line")
# Japanese, like the other scripts from U+2E80 on, sets no space around a name.
_LETTER = r"[^\W_\u2e80-\U0010ffff]"
_NOTHING = "(?!)"


def is_erased(player: Player) -> bool:
    return player.address is None and player.stopped and player.name == ERASED


class Redactor:
    """Addresses are removed everywhere. Names are removed only from keys that hold names or typed
    text, so that erasing a player called "moved" leaves the notice `moved` intact.

    Within one match, give the names of the `others`: a name that is none of theirs goes too, since
    nothing records what somebody was called before they renamed themselves in the lobby.
    """

    def __init__(
        self, addresses: Iterable[str], names: Iterable[str], others: Collection[str] | None = None
    ) -> None:
        self._address = re.compile(
            rf"(?<![a-z0-9])(?<![a-z0-9][._+-])(?:{_any_of(addresses)})(?![.-]?[a-z0-9])", re.I
        )
        # Before an @, it begins the address of somebody else.
        self._name = re.compile(rf"(?<!{_LETTER})(?:{_any_of(names)})(?!{_LETTER}|@)", re.I)
        self._others = others

    def has_address(self, value: Any) -> bool:
        if isinstance(value, dict):
            return self.has_address(list(value.values()))
        if isinstance(value, list):
            return any(map(self.has_address, value))
        return isinstance(value, str) and bool(self._address.search(value))

    def without(self, value: Any, key: str = "") -> Any:
        """A copy of this JSON."""
        if isinstance(value, dict):
            return {name: self.without(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return [self.without(each, key) for each in value]
        if not (isinstance(value, str) and value):
            return value
        if key in _NAME_KEYS and self._others is not None:
            return value if value in self._others else ERASED
        value = self._address.sub(ERASED, value)
        return self._name.sub(ERASED, value) if key in _TEXT_KEYS else value

    def clear_mail(self, row: OutboxRow) -> None:
        content = self.without(row.content)
        if asked := MailContent.of(row).confirms:
            content["confirms"] = [each for each in asked if not self.has_address(each)]
        row.content = content

    def clear_request(self, row: InboxRow) -> None:
        row.text, row.notices = self.without(row.text, "text"), self.without(row.notices)


def _any_of(texts: Iterable[str]) -> str:
    longest_first = sorted(set(texts) - {""}, key=len, reverse=True)
    return "|".join(map(re.escape, longest_first)) or _NOTHING
