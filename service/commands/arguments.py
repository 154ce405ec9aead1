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
_URL_AND_ECHO = re.compile(r"<?(https?://[^\s<>]+)>?(?: ?[<(\[]https?://\S+)?", re.IGNORECASE)
_UNTIL = re.compile(r"(?:until|till?|'til) .+|.+まで", re.IGNORECASE)
_AMOUNT = re.compile(r"[-+]?\d\S*(?: \S+)?")
_WITH_FRIENDS = re.compile(
    r"(?: game| match)?(?: (?:with|for) (?:(?:my|our|some|the|these) )?"
    r"(?:friends?|family|us|everyone|you all|you))?(?=$| [\w-]+ ?=)",
    re.IGNORECASE,
)
_OPTION = re.compile(r'([\w-]+)=("[^"]*"|\S+?),?(?: |$)')
_QUOTES = str.maketrans("“”「」", '"' * 4)
_PROPOSAL = re.compile(
    r"(?:(?:my|the) )?(?:proposal|offer|end)(?: to stop)?|提案|終局", re.IGNORECASE
)
_INVITATION_TO = re.compile(
    r"^(?:(?:my|the) )?invit(?:e|ation)(?: (?:to|for|of))?(?: |$)", re.IGNORECASE
)
_AGAIN = re.compile(r" again$", re.IGNORECASE)
_FEW_WORDS = re.compile(r"[^\s,;?]+(?: [^\s,;?]+){0,2}")
_KEY_AND_VALUE = re.compile(r"(\w+)(?: ?[:=] ?| to | )([^\s,;?]+)", re.IGNORECASE)
# After a verb, these open a sentence: "give up", "set the table", "withdraw that".
_PROSE = re.compile(
    r"(?:an?|the|this|that|these|those|it|me|us|you|him|her|them|my|our|your|his|their|\w+sel(?:f|ves)"
    r"|(?:some|any|every)\w*|all|up|in|on|off|out|to|of|for|from|or|and|back|away|aside|over|way|thanks"
    r"|move|last)\b",
    re.IGNORECASE,
)


def _address(text: str) -> str | None:
    text = _LINK_ECHO.sub("", text)
    if not _INVITEE.fullmatch(text):
        return None
    return text[1:-1] if text.startswith("<") else text


def _short(text: str) -> str | None:
    """The text, if it is at most three words and does not begin as a sentence would."""
    return text if _FEW_WORDS.fullmatch(text) and not _PROSE.match(text) else None


def _invitee(text: str) -> str | None:
    """An address, or the name of someone who is to be asked again."""
    text = _AGAIN.sub("", text)
    return _address(text) or (None if text[:1].islower() and " " in text else _short(text))


def _withdrawn(text: str) -> str | None:
    text = _INVITATION_TO.sub("", text)
    return "" if not text or _PROPOSAL.fullmatch(text) else _address(text) or _short(text)


def _game_and_options(text: str) -> str | None:
    text = re.sub(" ?= ?", "=", _WITH_FRIENDS.sub("", text.translate(_QUOTES)))
    name, _, options = text.partition(" ")
    game = name.rstrip("!,").lower()
    if game not in engine.GAMES or _OPTION.sub("", options):
        return None
    return " ".join([game, *(f"{key.lower()}={value}" for key, value in _OPTION.findall(options))])


def options_in(text: str) -> tuple[str, dict[str, str]]:
    """The game and options in such as `ghoul title="Friday night" limit=2d`."""
    game, _, options = text.partition(" ")
    return game, {key.lower(): value.strip('"') for key, value in _OPTION.findall(options)}


def split_at_word(text: str, word: str) -> tuple[str, str]:
    """As in `2d to Bo` and `Bo with eve@example.org`. In Japanese an arrow stands for either."""
    found = re.fullmatch(rf"(.*)(?: (?:{word}) | ?→ ?)(.*)", text, re.IGNORECASE)
    return (found[1].strip(), found[2].strip()) if found else (text, "")


def _replacement(text: str) -> str | None:
    """The newcomer is an address or a name, so that `replace red with green` stays prose."""
    name, newcomer = split_at_word(text, "with")
    is_name = _short(newcomer) and (newcomer.istitle() or not newcomer.isascii())
    who = _address(newcomer) or (is_name and newcomer)
    return f"{name} with {who}" if name and who else None


def _nudged(text: str) -> str | None:
    return "" if text.lower() in ("", "all", "everyone", "everybody", "全員") else _short(text)


def _addresses(text: str) -> str | None:
    """A club takes several at once."""
    several = re.split(r"[,;] ?| and ", _LINK_ECHO.sub("", text))
    return ", ".join(several) if several[1:] and all(map(_address, several)) else _invitee(text)


def _amount(text: str) -> str | None:
    return text if _AMOUNT.fullmatch(text) or read_duration(text) else None


def _gift(text: str) -> str | None:
    amount, name = split_at_word(text, "to")
    return text if name and _amount(amount) and _short(name) else _amount(text) or _short(text)


def _absence(text: str) -> str | None:
    is_meant = not text or _UNTIL.fullmatch(text) or _amount(text.lower().removeprefix("for "))
    return text if is_meant else None


def _setting(text: str) -> str | None:
    text = re.sub("(?i)^my ", "", _LINK_ECHO.sub("", text))
    named = _SETTINGS.split(text)
    if not named:
        unknown = None if _PROSE.match(text) else _KEY_AND_VALUE.fullmatch(text)
        return f"{unknown[1].lower()} {unknown[2]}" if unknown else None
    key, rest = named
    value = _SETTING_VALUE.fullmatch(rest)
    if value and (url := _URL_AND_ECHO.fullmatch(value[1].strip())):
        return f"{key} {url[1]}"
    return f"{key} {value[1].strip()}" if value else None


ARGUMENTS: Mapping[str, Callable[[str], str | None]] = {
    "invite": _addresses,
    "new": _game_and_options,
    "handover": _address,
    "nudge": _nudged,
    "club": lambda text: text.translate(_QUOTES).strip('"') or None,
    "season": _game_and_options,
    "challenge": _game_and_options,
    "pause": lambda text: _absence(text) or None,
    "replace": _replacement,
    "promote": _short,
    "remove": _short,
    "away": _absence,
    "withdraw": _withdrawn,
    "give": _gift,
    "set": _setting,
}
