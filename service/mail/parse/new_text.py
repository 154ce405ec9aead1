"""Finds the newly written lines of a reply. The plain and HTML parts check each other."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby, islice

from service.mail.parse.body import Body
from service.mail.parse.doubtful import doubtful_paragraphs
from service.mail.parse.html_text import html_lines
from service.mail.parse.lines import Line, Role, plain_lines, words
from service.mail.parse.message import parse_message
from service.mail.parse.quoted_history import mark_history
from service.mail.parse.unwrap import unwrap

_EARLIER_MAIL = (Role.QUOTE, Role.INTRODUCTION, Role.HISTORY)
# Each of these lines is searched for in the whole of the other part.
_MAX_CHECKED_LINES = 200
_MAX_DOUBTFUL_PARAGRAPHS = 10
# A line of this many words that is also in the history was copied from there.
_COPIED_LINE_WORDS = 5


def read_new_text(raw: bytes) -> Iterator[list[str]]:
    return NewText(Body(parse_message(raw))).parts()


class NewText:
    """Each part is cut once, when it is first needed."""

    def __init__(self, body: Body) -> None:
        self.body = body

    def parts(self) -> Iterator[list[str]]:
        """The newly written lines of the plain part, then those of the HTML part.

        Lines that were not adjacent have one empty line between them, so that they are not joined.
        """
        if self.body.plain:
            # Where the plain part shows no history, the HTML part may still mark some.
            is_unmarked = not _has_history(self.plain) and self.body.html
            yield _cross_checked(self.plain, self.html) if is_unmarked else _new_lines(self.plain)
        if self.body.html:
            yield _cross_checked(self.html, self.plain)

    def doubtful(self) -> list[str]:
        """The lines that were left out, though the sender may have typed them."""
        if _marks_all_history(self.plain) and not any(doubtful_paragraphs(self.plain)):
            return []  # The usual reply, whose HTML need not be read at all.
        return _doubtful(self.plain, self.html) or _doubtful(self.html, self.plain)

    @cached_property
    def plain(self) -> list[Line]:
        lines = mark_history(plain_lines(self.body.plain))
        if self.body.flowed:
            return lines
        return unwrap(lines, self.begins_html_line)

    @cached_property
    def html(self) -> list[Line]:
        return mark_history(html_lines(self.body.html))

    @cached_property
    def html_beginnings(self) -> set[str]:
        return {_beginning(text) for text in _new_lines(self.html) if text}

    def begins_html_line(self, text: str) -> bool | None:
        return _beginning(text) in self.html_beginnings if self.body.html else None


def _cross_checked(lines: list[Line], other: list[Line]) -> list[str]:
    """The new lines of one part, without those that the other part marks as earlier mail."""
    left_out = " ".join(words(text) for text, role in other if text and role is not Role.NEW)
    if not left_out:
        return _new_lines(lines)
    left_out = f" {left_out} "
    agreed = {words(text) for text in _new_lines(other) if text}
    # If only the other part found the history, some of these lines may belong to it.
    trusted = _has_history(lines) or not _has_history(other)
    # A client may run the last typed line into its attribution.
    introduction = next((words(text) for text, role in other if role is Role.INTRODUCTION), "")
    kept = []
    for text in _new_lines(lines)[:_MAX_CHECKED_LINES]:
        key = words(text)
        if not text or key in agreed or (trusted and introduction.startswith(f"{key} ")):
            kept.append(text)
        elif f" {key} " in left_out:
            trusted = trusted and len(key.split()) < _COPIED_LINE_WORDS
            kept.append("")
        else:
            kept.append(text if trusted else "")
    return _paragraphs(kept)


def _doubtful(lines: list[Line], other: list[Line]) -> list[str]:
    """The doubtful lines of one part, without those that the other part has only in its quotes."""
    paragraphs = list(islice(doubtful_paragraphs(lines), _MAX_DOUBTFUL_PARAGRAPHS))
    if not paragraphs:
        return []
    quoted = " ".join(words(text) for text, role in other if role is Role.QUOTE)
    unquoted = {words(text) for text, role in other if role is not Role.QUOTE}
    texts = (text for paragraph in paragraphs for text in (*paragraph, ""))
    return _paragraphs(
        text if words(text) in unquoted or f" {words(text)} " not in f" {quoted} " else ""
        for text in texts
    )


def _new_lines(lines: list[Line]) -> list[str]:
    return _paragraphs(text if role is Role.NEW else "" for text, role in lines)


def _paragraphs(texts: Iterable[str]) -> list[str]:
    runs = (run for is_written, run in groupby(texts, key=bool) if is_written)
    return [text for run in runs for text in ("", *run)][1:]


def _has_history(lines: list[Line]) -> bool:
    return any(line.role in _EARLIER_MAIL for line in lines)


def _marks_all_history(lines: list[Line]) -> bool:
    """If so, a line that is doubtful in the other part is either new or a quote in this one."""
    roles = {line.role for line in lines if line.text}
    return Role.QUOTE in roles and roles <= {Role.NEW, Role.INTRODUCTION, Role.QUOTE}


def _beginning(text: str) -> str:
    return words(text)[:24]
