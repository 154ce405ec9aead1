"""Keeps our own lines from being read as commands when a reply quotes, pastes or re-wraps them.

A command starts with a verb or, in Japanese, may end with one. So a line that starts or ends with
a verb gets a dot there, and a verb within a line is joined to its neighbour by a no-break space,
where mail programs do not wrap. A copied example still works, since we read that as a plain space.

A mail's first line never starts with a letter or digit. A bare number there would be a move, and a
word could be read as the rest of a move that is typed above it.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from html import unescape

from engine import GAMES
from service.commands import SPELLINGS, read_command
from service.commands.line import strip_courtesies
from service.mail.outgoing.word_wrap import wrap
from service.mail.parse import characters
from service.text import normalize

_NO_BREAK_SPACE = "\u00a0"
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

_CLOSING = re.compile("|".join(_CLOSING_VERBS))
_END_OF_QUOTED_MOVE = re.compile(r"[\w +]{1,32}”\S{0,6} ", re.ASCII)

_TAG = re.compile(r"<[^>]*>")
_OPENING_TAGS = re.compile(r"(?:<[^>]*>)*")
_TEXT_WORD = re.compile(r"(\S+)")
_HTML_WORD = re.compile(r"((?:<[^>]*>|[^\s<]+)+)")
# Whatever a mail program might turn into a line break, with all that stands beside it.
_BREAK = r"</?(?:t[dhr]|br|p|div|table|h[1-6r]|li|[ou]l|pre|body|html|head|title)\b[^>]*>\s*"
_HTML_BREAK = re.compile(f"({_BREAK}(?:{_BREAK})*)")  # with `+`, `re` could not skip to a `<`

# Most lines and words recur from mail to mail.
_cached = lru_cache(maxsize=512)


def guard_text(text: str) -> str:
    lines = text.lstrip().split("\n")
    lines[0] = _with_leading_dot(lines[0], _as_read)
    return "\n".join(map(_wrapped_text_line, lines))


def guard_html(html: str) -> str:
    pieces = _HTML_BREAK.split(html)
    first = next((at for at, markup in enumerate(pieces) if _markup_as_read(markup)), 0)
    pieces[first] = _with_leading_dot(pieces[first], _markup_as_read)
    pieces[::2] = map(_html_line, pieces[::2])
    return "".join(pieces)


def guard_subject(subject: str) -> str:
    """A subject is only ever read whole, and never as a move. So it seldom needs a guard."""
    return f"👻 {subject}" if read_command(subject, None) else subject


def _text_line(line: str) -> str:
    return _guarded(_TEXT_WORD.split(line), _as_read)


@_cached
def _wrapped_text_line(line: str) -> str:
    """Wrapped here, narrowly enough that a mail program has no cause to break a line again."""
    lines = wrap(_text_line(line))
    return lines[0] if len(lines) == 1 else "\n".join(map(_text_line, lines))


@_cached
def _html_line(markup: str) -> str:
    return _guarded(_HTML_WORD.split(markup), _markup_as_read)


def _guarded(pieces: list[str], as_read: Callable[[str], str]) -> str:
    """`pieces` alternate between gaps and words, and start and end with a gap."""
    readings = list(map(as_read, pieces[1::2]))
    if not any(map(_has_verb, readings)):
        return "".join(pieces)
    words = [(2 * at + 1, word) for at, word in enumerate(readings) if word]
    (first, opening), last = words[0], words[-1][0]
    if _OPENING.match(opening):
        pieces[first] = _with_leading_dot(pieces[first], as_read)
    previous, may_close = first, _CLOSING.search(opening)
    for at, (index, word) in enumerate(words[1:], start=1):
        if may_close:
            _keep_together(pieces, previous, index)
        elif _has_verb(word):
            if _OPENING.match(word) and not _ends_quoted_move(words[at : at + 12]):
                _keep_together(pieces, previous, index)
            may_close = _CLOSING.search(word)
        previous = index
    if may_close and strip_courtesies(" ".join(word for _, word in words)).endswith(_CLOSING_VERBS):
        pieces[last] += _NO_BREAK_SPACE + _DOT
    return "".join(pieces)


def _with_leading_dot(line: str, as_read: Callable[[str], str]) -> str:
    """The dot goes inside any opening tags, so that a button keeps it within itself."""
    if not as_read(line)[:1].isalnum():
        return line
    return _OPENING_TAGS.sub(rf"\g<0>{_DOT}{_NO_BREAK_SPACE}", line, count=1)


def _ends_quoted_move(words: list[tuple[int, str]]) -> bool:
    """A short quoted move keeps its plain spaces: wrapped, it still has its closing quote."""
    tail = " ".join(word for _, word in words) + " "
    return words[0][1] in _GAME_VERBS and bool(_END_OF_QUOTED_MOVE.match(tail))


def _keep_together(pieces: list[str], left: int, right: int) -> None:
    for gap in range(left + 1, right, 2):
        pieces[gap] = _NO_BREAK_SPACE * (1 if "\n" in pieces[gap] else len(pieces[gap]))


@_cached
def _has_verb(word: str) -> bool:
    return bool(_OPENING.match(word) or _CLOSING.search(word))


@_cached
def _as_read(word: str) -> str:
    return normalize.normalize(characters.fold_full_width(characters.clean_line(word)))


@_cached
def _markup_as_read(word: str) -> str:
    return _as_read(unescape(_TAG.sub("", word)))
