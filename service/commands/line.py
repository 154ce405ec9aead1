"""Reading one line."""

import re
from typing import Any

from engine import Game, Refusal
from service.commands.arguments import ARGUMENTS
from service.commands.spellings import SPELLINGS, Vocabulary
from service.commands.talk import read_talk
from service.commands.values import Command
from service.text.normalize import normalize

AnyGame = Game[Any, Any]

LONGEST_LINE = 400
"""Only talk can be longer. The cap keeps the work on any one line small."""

_VERBS = Vocabulary(SPELLINGS)
_LEADING_PLEASE = re.compile(r"^(?:please,? |お願いします[、, ] ?)", re.IGNORECASE)
_TRAILING_PLEASE = re.compile(
    r"(?:,? please|[、,]? ?[をで]?(?:お願い|おねがい)(?:いた)?します)$", re.IGNORECASE
)
_FULL_STOPS = ".!。 "


def read_command(line: str, game: AnyGame | None) -> Command | None:
    """The command that the whole line is, if any. Moves and `try` need a game.

    A command opens with a letter, so a line in quotation marks or behind a bullet is never one.
    """
    line = line.strip()
    if talk := read_talk(line):
        return talk
    words = strip_courtesies(line)
    if game and is_move(words, game):
        return Command("move", words, line)
    opening = _VERBS.split(words)
    if not opening:
        return None
    verb, rest = opening
    text = _argument(verb, rest, game)
    return None if text is None else Command(verb, text, line)


def strip_courtesies(line: str) -> str:
    """The line without its courtesies and its full stop. Nothing, if it is too long."""
    words = normalize(line).rstrip(_FULL_STOPS)
    if len(words) > LONGEST_LINE:
        return ""
    return _TRAILING_PLEASE.sub("", _LEADING_PLEASE.sub("", words)).rstrip(_FULL_STOPS)


def attempted_move(line: str, game: AnyGame) -> str | None:
    """The part of the line that sets out to be a move, after any `try`."""
    words = strip_courtesies(line)
    opening = _VERBS.split(words)
    if opening and opening[0] == "try":
        words = _after_colon(opening[1])
    return words if game_verb(words, game) else None


def game_verb(words: str, game: AnyGame) -> str | None:
    """The game's verb that the words open with or, as in a Japanese sentence, close with."""
    words = words.lower()
    if not words[:1].isalpha():
        return None
    for verb in game.verbs:
        if verb.isascii():
            if words.startswith(verb) and not words.removeprefix(verb)[:1].isalpha():
                return verb
        elif words.startswith(verb) or words.endswith(verb):
            return verb
    return None


def why_unreadable(words: str, game: AnyGame) -> Refusal | None:
    try:
        game.parse(words)
    except Refusal as refusal:
        return refusal
    return None


def is_move(words: str, game: AnyGame) -> bool:
    return game_verb(words, game) is not None and why_unreadable(words, game) is None


def _argument(verb: str, rest: str, game: AnyGame | None) -> str | None:
    text = _after_colon(rest)
    if verb == "try":
        return text if game and is_move(text, game) else None
    if verb in ARGUMENTS:
        return ARGUMENTS[verb](text) if text or not rest else None
    return None if rest or verb in ("say", "note", "announce") else ""


def _after_colon(rest: str) -> str:
    return rest.strip().removeprefix(":").strip()
