"""Sees to it that no line of ours reads as a command, however it is quoted, pasted or re-wrapped.

A command opens with a verb or, as a Japanese move may, closes with one. So a line that opens or
closes with a verb gets a dot there, and a verb within a line is tied to its neighbour with a
no-break space, at which mail programs do not wrap. An example still works when it is copied,
since such a space is read as any other.

A mail's first line opens with a sign, whatever it says. There a bare number would be a move, and a
word could run on from a move that is typed above it.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from html import unescape

from engine import GAMES
from service.commands import SPELLINGS
from service.commands.line import strip_courtesies
from service.mail.outgoing.word_wrap import wrap
from service.mail.parse import characters
from service.text import normalize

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

_CLOSING = re.compile("|".join(_CLOSING_VERBS))
_SOON_CLOSED = re.compile(r"[\w +]{1,32}”\S{0,6} ", re.ASCII)

_TAG = re.compile(r"<[^>]*>")
_OPENING_TAGS = re.compile(r"(?:<[^>]*>)*")
_TEXT_WORD = re.compile(r"(\S+)")
_HTML_WORD = re.compile(r"((?:<[^>]*>|[^\s<]+)+)")
# Whatever a mail program might turn into a line break, with all that stands beside it.
_BREAK = r"</?(?:t[dhr]|br|p|div|table|h[1-6r]|li|[ou]l|pre|body|html|head|title)\b[^>]*>\s*"
# Not `(...)+`: a pattern that begins with a plain character is found much sooner.
_HTML_BREAK = re.compile(f"({_BREAK}(?:{_BREAK})*)")
_END_OF_BLOCK = re.compile(r"(</(?:tr|p)>\s*)")

# Most lines recur from mail to mail.
_remembered = lru_cache(maxsize=4096)


def guard_text(text: str) -> str:
    lines = text.lstrip().split("\n")
    lines[0] = _signed(lines[0], _as_read)
    return "\n".join(map(_text_lines, lines))


def guard_html(html: str) -> str:
    blocks = _END_OF_BLOCK.split(html)
    first = _first_with_text(blocks)
    pieces = _HTML_BREAK.split(blocks[first])
    line = _first_with_text(pieces)
    pieces[line] = _signed(pieces[line], _markup_as_read)
    blocks[first] = "".join(pieces)
    blocks[::2] = map(_html_lines, blocks[::2])
    return "".join(blocks)


def guard_subject(subject: str) -> str:
    """A subject is only ever read whole, and plain spaces keep it easy to search for."""
    return _text_line(subject).replace(_TIE, " ")


def _first_with_text(pieces: list[str]) -> int:
    return next((at for at, markup in enumerate(pieces) if _markup_as_read(markup)), 0)


def _text_line(line: str) -> str:
    return _guarded(_TEXT_WORD.split(line), _as_read)


@_remembered
def _text_lines(line: str) -> str:
    """Wrapped here, narrowly enough that a mail program has no cause to break a line again."""
    lines = wrap(_text_line(line))
    return lines[0] if len(lines) == 1 else "\n".join(map(_text_line, lines))


@lru_cache(maxsize=256)  # the mails of one turn share most of theirs
def _html_lines(block: str) -> str:
    pieces = _HTML_BREAK.split(block)
    pieces[::2] = map(_html_line, pieces[::2])
    return "".join(pieces)


@_remembered
def _html_line(markup: str) -> str:
    return _guarded(_HTML_WORD.split(markup), _markup_as_read)


def _guarded(pieces: list[str], as_read: Callable[[str], str]) -> str:
    """`pieces` are gaps and words by turns, with a gap at either end."""
    readings = list(map(as_read, pieces[1::2]))
    if not any(map(_has_verb, readings)):
        return "".join(pieces)
    words = [(2 * at + 1, word) for at, word in enumerate(readings) if word]
    (first, opening), last = words[0], words[-1][0]
    if _OPENING.match(opening):
        pieces[first] = _signed(pieces[first], as_read)
    previous, may_close = first, _CLOSING.search(opening)
    for at, (index, word) in enumerate(words[1:], start=1):
        if may_close:
            _tie(pieces, previous, index)
        elif _has_verb(word):
            if _OPENING.match(word) and not _ends_quoted_move(words[at : at + 12]):
                _tie(pieces, previous, index)
            may_close = _CLOSING.search(word)
        previous = index
    if may_close and strip_courtesies(" ".join(word for _, word in words)).endswith(_CLOSING_VERBS):
        pieces[last] += _TIE + _DOT
    return "".join(pieces)


def _signed(line: str, as_read: Callable[[str], str]) -> str:
    """The dot goes inside any opening tags, so that a button keeps it within itself."""
    if not as_read(line)[:1].isalnum():
        return line
    return _OPENING_TAGS.sub(rf"\g<0>{_DOT}{_TIE}", line, count=1)


def _ends_quoted_move(words: list[tuple[int, str]]) -> bool:
    """Such a tail keeps its plain spaces: no line is too short to hold the closing quote too."""
    tail = " ".join(word for _, word in words) + " "
    return words[0][1] in _GAME_VERBS and bool(_SOON_CLOSED.match(tail))


def _tie(pieces: list[str], left: int, right: int) -> None:
    for gap in range(left + 1, right, 2):
        pieces[gap] = _TIE * (1 if "\n" in pieces[gap] else len(pieces[gap]))


@_remembered
def _has_verb(word: str) -> bool:
    return bool(_OPENING.match(word) or _CLOSING.search(word))


@_remembered
def _as_read(word: str) -> str:
    return normalize.normalize(characters.narrow(characters.clean_line(word)))


@_remembered
def _markup_as_read(word: str) -> str:
    return _as_read(unescape(_TAG.sub("", word)))
