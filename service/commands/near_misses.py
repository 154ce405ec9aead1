"""Finding the line that a player most likely meant as a command."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches

import engine
from service.commands.line import (
    LONGEST_LINE,
    AnyGame,
    attempted_move,
    read_command,
    strip_courtesies,
    why_unreadable,
)
from service.commands.spellings import SPELLINGS
from service.commands.talk import TALK
from service.commands.values import NearMiss
from service.text.normalize import clip, normalize

Legality = Callable[[str], bool]
"""Whether the writer could make this move now."""

_MOST_LINES_MENDED = 40
_MOST_LINES_GIVEN_A_VERB = 3
_OPENING_MARKS = re.compile(
    r"^(?:[0-9]{1,2}[.)] |(?:my )?move ?:|i(?:.m| am)? |[\W_])+", re.IGNORECASE
)
_CLOSING_MARKS = "\"'`*_“”‘’«»‹›「」『』)]】?.,!。 "
# Talk takes any text, so it would turn every "Not now" into "note now".
_VERBS = [word for words in SPELLINGS.values() for word in words if word not in TALK]
# For a verb that came without what must follow it.
_EXAMPLES = {
    word: example
    for verb, example in {
        **dict.fromkeys(("new", "season", "challenge"), next(iter(engine.GAMES))),
        **dict.fromkeys(("invite", "handover"), "bo@example.org"),
        "give": "2d",
        "pause": "7d",
    }.items()
    for word in SPELLINGS[verb]
}


def unreadable_move(line: str, text: str, game: AnyGame | None) -> NearMiss | None:
    """The game's objection, if `text`, which is what the line stands for, sets out to be a move."""
    if game is None or (move := attempted_move(text, game)) is None:
        return None
    return NearMiss(clip(line, LONGEST_LINE), why_unreadable(move, game))


def likeliest(moves: Sequence[NearMiss]) -> NearMiss | None:
    """A line with a digit in it was meant as a move more surely than `Play nicely`."""
    return max(moves, key=lambda miss: any(map(str.isdigit, miss.line)), default=None)


def nearest_miss(
    lines: Sequence[str], game: AnyGame | None, is_legal: Legality | None
) -> NearMiss | None:
    """A line that a small repair would make a command, or else the first."""
    for line in lines[:_MOST_LINES_MENDED]:
        for mended in _repairs(line, game):
            if mended != line and read_command(mended, game):
                return NearMiss(line, suggestion=mended)
    for line in lines[:_MOST_LINES_GIVEN_A_VERB]:
        if game and is_legal and (move := _with_a_verb(line, game, is_legal)):
            return NearMiss(clip(line, LONGEST_LINE), suggestion=move)
    return NearMiss(clip(lines[0], LONGEST_LINE)) if lines else None


def _with_a_verb(line: str, game: AnyGame, is_legal: Legality) -> str | None:
    """Almost any word could be a name, so only a move that is legal is worth suggesting."""
    words = strip_courtesies(line).lstrip("#")
    prefix = "try " if words.lower().startswith("try ") else ""
    moves = (f"{verb} {words[len(prefix) :]}" for verb in game.verbs if verb.isascii())
    return next((prefix + move for move in moves if words and is_legal(move)), None)


def _repairs(line: str, game: AnyGame | None) -> Iterator[str]:
    if len(line) > LONGEST_LINE:
        return
    plain = _OPENING_MARKS.sub("", normalize(line)).rstrip(_CLOSING_MARKS)
    yield plain
    if example := _EXAMPLES.get(plain.lower()):
        yield f"{plain} {example}"
    first, _, rest = plain.partition(" ")
    if first.lower() in TALK:
        yield f"{first.lower()}: {rest}"
    if first.lower() in SPELLINGS["new"]:
        words = rest.lower().split()
        for word in words:
            for name in get_close_matches(word, engine.GAMES, cutoff=0.75):
                yield " ".join([first.lower(), name, *(each for each in words if "=" in each)])
    verbs = [*(game.verbs if game else ()), *_VERBS]
    for verb in get_close_matches(first.lower(), verbs, cutoff=0.75):
        yield f"{verb} {rest}".strip()
