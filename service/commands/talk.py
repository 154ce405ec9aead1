"""Telling `say` and `note` from sentences that happen to begin with those words.

The verb must be followed by a space or a colon. With a colon, `say` is always meant. Without one
it is meant unless the line goes on as the English idioms do: "Say hi to Bo", "say that I'm late",
"Say when". `note` is meant unless it is "note that", "please note" or a mail's legal footer.
"""

import re

from service.commands.spellings import SPELLINGS
from service.commands.values import Command
from service.text.normalize import normalize

TALK = {word: verb for verb in ("say", "note", "announce") for word in SPELLINGS[verb]}

_OPENING = re.compile(
    r"(?P<please>please,?\s+)?(?P<verb>\w+)(?:\s*(?P<colon>[:：])|\s)", re.IGNORECASE
)
_SAY_IDIOM = re.compile(
    r"""
    (?: (?:hi|hello|hey|bye|goodbye|good\ ?night|thanks|thank\ you|sorry|congrat\w+|happy\ \w+)
        \ (?:to|from)\b (?!\ (?:all|everyone|everybody|you)\b)
      | that\b (?!['’]s|\ (?:was|is)\b)
      | what\b (?!\ an?\b)
      | (?:to|if|whether|when|nothing|anything|something|no\ more|the\ word)\b
      | (?:so|it|yes|no)\W*$
      | .*\b(?:for|from)\ (?:me|us)\W*$
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NOTE_IDIOM = re.compile(r"that\b", re.IGNORECASE)
_FOOTER = re.compile(
    r"(?:this|the information in this) (?:e-?mail|message|communication)\b|(?:この|本)メール"
    r"|.{0,200}\b(?:confidential|privileged|intended recipient|intended (?:only|solely))",
    re.IGNORECASE,
)


def read_talk(line: str) -> Command | None:
    """The text is kept exactly as it was written."""
    found = _OPENING.match(line)
    if not found:
        return None
    verb, text = TALK.get(normalize(found["verb"]).lower()), line[found.end() :].strip()
    if verb is None or not normalize(text):
        return None
    return None if _is_prose(verb, normalize(text), found) else Command(verb, text, line)


def _is_prose(verb: str, text: str, opening: re.Match[str]) -> bool:
    if verb == "announce":
        return False
    if verb == "say":
        return not opening["colon"] and bool(_SAY_IDIOM.match(text))
    is_idiom = not opening["colon"] and _NOTE_IDIOM.match(text)
    return bool(opening["please"] or is_idiom or _FOOTER.match(text))
