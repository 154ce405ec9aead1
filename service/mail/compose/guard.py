"""Sees to it that no line of ours reads as a command, however it is quoted, pasted or re-wrapped.

A command opens with a verb or, as a Japanese move may, closes with one. So a line that opens or
closes with a verb gets a dot there, and a verb within a line is tied to its neighbour with a
no-break space, at which mail programs do not wrap. An example still works when it is copied,
since such a space is read as any other.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from html import unescape

from engine import GAMES
from service.mail.compose.wrapping import wrap
from service.mail.reading import characters
from service.play import keyboard
from service.play.commands import SPELLINGS
from service.play.commands.line import essence

_TIE = "\u00a0"
_DOT = "·"

_GAME_VERBS = {verb for game in GAMES.values() for verb in game.verbs}
_CLOSING_VERBS = tuple(verb for verb in _GAME_VERBS if not verb.isascii())
_OWN_VERBS = {each.split()[0] for spellings in SPELLINGS.values() for each in spellings}
_OPENING = re.compile(
    "|".join(
        [f"{verb}(?![a-z])" for verb in {"please", *_OWN_VERBS, *_GAME_VERBS} if verb.isascii()]
        + [f"{verb}(?![ぁ-ん])" for verb in {"お願いします", *_OWN_VERBS} if not verb.isascii()]
        + list(_CLOSING_VERBS)
    ),
    re.IGNORECASE,
)
_NUMBERS = re.compile(r"[0-9][0-9, ]*")

_TAG = re.compile(r"<[^>]*>")
_TEXT_WORD = re.compile(r"(\S+)")
_HTML_WORD = re.compile(r"((?:<[^>]*>|[^\s<]+)+)")
# Whatever a mail program might turn into a line break, with all that stands beside it.
_HTML_BREAK = re.compile(
    r"((?:</?(?:t[dhr]|br|p|div|table|h[1-6r]|li|[ou]l|pre|body|html|head|title)\b[^>]*>\s*)+)"
)

# Most lines recur from mail to mail.
_remembered = lru_cache(maxsize=4096)


def guard_text(text: str) -> str:
    return "\n".join(map(_text_lines, text.split("\n")))


def guard_html(html: str) -> str:
    pieces = _HTML_BREAK.split(html)
    pieces[::2] = map(_html_line, pieces[::2])
    return "".join(pieces)


def guard_line(line: str) -> str:
    return _guarded(_TEXT_WORD.split(line), _as_read)


@_remembered
def _text_lines(line: str) -> str:
    """Wrapped here, narrowly enough that a mail program has no cause to break a line again."""
    return "\n".join(map(guard_line, wrap(guard_line(line))))


@_remembered
def _html_line(markup: str) -> str:
    return _guarded(_HTML_WORD.split(markup), _markup_as_read)


def _guarded(pieces: list[str], as_read: Callable[[str], str]) -> str:
    """`pieces` are gaps and words by turns, with a gap at either end."""
    words = [
        (index, word) for index in range(1, len(pieces), 2) if (word := as_read(pieces[index]))
    ]
    if not words:
        return "".join(pieces)
    whole = " ".join(word for _, word in words)
    (first, opening), last = words[0], words[-1][0]
    if _OPENING.match(opening) or (opening[0].isdigit() and _is_bare_number(whole)):
        pieces[first] = _before_text(pieces[first], _DOT + _TIE)
    previous, may_close = first, _holds_closing_verb(opening)
    for index, word in words[1:]:
        if may_close or _OPENING.match(word):
            _tie(pieces, previous, index)
        previous, may_close = index, may_close or _holds_closing_verb(word)
    if may_close and essence(whole[-200:]).endswith(_CLOSING_VERBS):
        pieces[last] += _TIE + _DOT
    return "".join(pieces)


def _is_bare_number(line: str) -> bool:
    """A row of a board is a number and dots, but it is never the first line of anything."""
    return not line.endswith(". .") and bool(_NUMBERS.fullmatch(essence(line)))


def _holds_closing_verb(word: str) -> bool:
    return not word.isascii() and any(verb in word for verb in _CLOSING_VERBS)


def _tie(pieces: list[str], left: int, right: int) -> None:
    for gap in range(left + 1, right, 2):
        pieces[gap] = _TIE * (1 if "\n" in pieces[gap] else len(pieces[gap]))


def _before_text(word: str, mark: str) -> str:
    """Inside any tags that the word opens with, so that a button keeps its mark within it."""
    tags = re.match(r"(?:<[^>]*>)*", word)
    assert tags
    return word[: tags.end()] + mark + word[tags.end() :]


@_remembered
def _as_read(word: str) -> str:
    return keyboard.tidy(characters.narrow(characters.tidy(word)))


@_remembered
def _markup_as_read(word: str) -> str:
    return _as_read(unescape(_TAG.sub("", word)))
