"""Finds the newly written lines of a reply. Each of its two forms is a check on the other."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

from service.mail.parse.content import Content
from service.mail.parse.html_text import html_lines
from service.mail.parse.lines import Line, Role, plain_lines, words
from service.mail.parse.parts import scan
from service.mail.parse.quoted_history import sort_out
from service.mail.parse.unwrap import unwrap

_EARLIER_MAIL = (Role.QUOTE, Role.INTRODUCTION, Role.HISTORY)
# Each of these lines is searched for in the whole of the other form.
_MAX_CHECKED_LINES = 200
# A line of this many words is not in both the reply and the history by chance.
_TELLING_WORDS = 5


def fresh_text(raw: bytes) -> Iterator[list[str]]:
    """The newly written lines of the plain part, then those of the HTML part.

    One empty line stands between two that were apart, so that nobody joins them.
    """
    reply = _Reply(Content(scan(raw)))
    if reply.content.plain:
        # Where the plain part shows no history, the HTML part may still mark some.
        is_unmarked = not _has_history(reply.plain) and reply.content.html
        yield _checked(reply.plain, reply.html) if is_unmarked else _fresh(reply.plain)
    if reply.content.html:
        yield _checked(reply.html, reply.plain)


class _Reply:
    def __init__(self, content: Content) -> None:
        self.content = content

    @cached_property
    def plain(self) -> list[Line]:
        lines = sort_out(plain_lines(self.content.plain))
        if self.content.flowed:
            return lines
        return unwrap(lines, self.begins_html_line)

    @cached_property
    def html(self) -> list[Line]:
        return sort_out(html_lines(self.content.html))

    @cached_property
    def html_beginnings(self) -> set[str]:
        return {_beginning(text) for text in _fresh(self.html) if text}

    def begins_html_line(self, text: str) -> bool | None:
        return _beginning(text) in self.html_beginnings if self.content.html else None


def _checked(lines: list[Line], other: list[Line]) -> list[str]:
    """The fresh lines of one form, less whatever the other form holds to be earlier mail."""
    left_out = " ".join(words(text) for text, role in other if text and role is not Role.FRESH)
    if not left_out:
        return _fresh(lines)
    left_out = f" {left_out} "
    agreed = {words(text) for text in _fresh(other) if text}
    # If only the other form found the history, it is hiding somewhere among these lines.
    trusted = _has_history(lines) or not _has_history(other)
    # A client may run the last typed line into its attribution.
    introduction = next((words(text) for text, role in other if role is Role.INTRODUCTION), "")
    kept = []
    for text in _fresh(lines)[:_MAX_CHECKED_LINES]:
        key = words(text)
        if not text or key in agreed or (trusted and introduction.startswith(f"{key} ")):
            kept.append(text)
        elif f" {key} " in left_out:
            trusted = trusted and len(key.split()) < _TELLING_WORDS
            kept.append("")
        else:
            kept.append(text if trusted else "")
    return _paragraphs(kept)


def _fresh(lines: list[Line]) -> list[str]:
    return _paragraphs(text if role is Role.FRESH else "" for text, role in lines)


def _paragraphs(texts: Iterable[str]) -> list[str]:
    runs = (run for is_written, run in groupby(texts, key=bool) if is_written)
    return [text for run in runs for text in ("", *run)][1:]


def _has_history(lines: list[Line]) -> bool:
    return any(line.role in _EARLIER_MAIL for line in lines)


def _beginning(text: str) -> str:
    return words(text)[:24]
