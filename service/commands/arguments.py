"""What may follow each verb that takes an argument.

Each reader gives the argument's canonical text, or `None` if the line is only prose. It judges the
shape and not the value, so that `give 2x` reaches the use case and is refused there in clear words.
"""

import re
from collections.abc import Callable, Mapping

import engine
from service.commands.spellings import SETTINGS, Vocabulary
from service.text.durations import read_duration

_SETTINGS = Vocabulary(SETTINGS)
_SETTING_VALUE = re.compile(r"(?: ?[:=] ?| to | )(.+)", re.IGNORECASE)
_ADDRESS = r"[^\s<>@,]+@[^\s<>@,]*"
_INVITEE = re.compile(rf"{_ADDRESS}|[^<>@]*<{_ADDRESS}>")
# Some mail programs spell out the link that they made of a typed address.
_LINK_ECHO = re.compile(rf" ?[<(\[]mailto:{_ADDRESS}[>)\]]", re.IGNORECASE)
_UNTIL = re.compile(r"(?:until|till?|'til) .+|.+まで", re.IGNORECASE)
_AMOUNT = re.compile(r"[-+]?\d\S*(?: \S+)?")
_WITH_FRIENDS = re.compile(
    r"(?: game| match)?(?: (?:with|for) (?:(?:my|our|some|the|these) )?"
    r"(?:friends?|family|us|everyone|you all|you))?(?=$| [\w-]+ ?=)",
    re.IGNORECASE,
)
_OPTION = re.compile(r"([\w-]+)=(\S+?),?")


def _invitee(text: str) -> str | None:
    text = _LINK_ECHO.sub("", text)
    if not _INVITEE.fullmatch(text):
        return None
    return text[1:-1] if text.startswith("<") else text


def _new_match(text: str) -> str | None:
    name, *words = re.sub(" ?= ?", "=", _WITH_FRIENDS.sub("", text)).split(" ")
    game = name.rstrip("!,").lower()
    options = [found for word in words if (found := _OPTION.fullmatch(word))]
    if game not in engine.GAMES or len(options) < len(words):
        return None
    return " ".join([game, *(f"{option[1].lower()}={option[2]}" for option in options)])


def _amount(text: str) -> str | None:
    return text if _AMOUNT.fullmatch(text) or read_duration(text) else None


def _absence(text: str) -> str | None:
    is_meant = not text or _UNTIL.fullmatch(text) or _amount(text.lower().removeprefix("for "))
    return text if is_meant else None


def _setting(text: str) -> str | None:
    named = _SETTINGS.split(re.sub("(?i)^my ", "", _LINK_ECHO.sub("", text)))
    if not named:
        return None
    key, rest = named
    value = _SETTING_VALUE.fullmatch(rest)
    return f"{key} {value[1].strip()}" if value else None


ARGUMENTS: Mapping[str, Callable[[str], str | None]] = {
    "invite": _invitee,
    "new": _new_match,
    "away": _absence,
    "give": _amount,
    "set": _setting,
}
