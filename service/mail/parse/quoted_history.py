"""Finds earlier mail and signatures among the lines that have no quote marks."""

import re
from itertools import takewhile

from service.mail.parse.attributions import LOOKAHEAD, announces_forward, introduction_length
from service.mail.parse.lines import Line, Role

_SIGNATURE_MARK = re.compile(r"--|- --|__|—|_{20,}")
_ADVERTISEMENT = re.compile(
    r"(?:sent (?:from|with|via|using)|get outlook for|envoyé de|enviado d\w+|inviato da) .{1,60}"
    r"|von meinem .{1,40} gesendet\.?|[\w ]{1,20}から送信",
    re.I | re.ASCII,
)


def mark_history(lines: list[Line]) -> list[Line]:
    """The same lines, with introductions, history and signatures marked as such."""
    done: list[Line] = []
    introduced = in_signature = False
    while (index := len(done)) < len(lines):
        text, role = line = lines[index]
        if role is Role.HISTORY or (role is Role.NEW and announces_forward(text)):
            break
        if role is Role.QUOTE:
            quote = _run(lines, index)
            done += quote
            introduced, in_signature = _only_introduces(quote), False
        elif not text or role is Role.SIGNATURE:
            done.append(line)
        elif length := (role is Role.INTRODUCTION) or _introduction(lines, index):
            done += _as(Role.INTRODUCTION, lines[index : index + length])
            introduced = True
        elif introduced:
            break
        else:
            in_signature = in_signature or bool(_SIGNATURE_MARK.fullmatch(text))
            is_signature = in_signature or _ADVERTISEMENT.fullmatch(text)
            done.append(Line(text, Role.SIGNATURE) if is_signature else line)
    return done + _as(Role.HISTORY, lines[len(done) :])


def _introduction(lines: list[Line], index: int) -> int:
    ahead = takewhile(lambda line: line.role is Role.NEW, lines[index : index + LOOKAHEAD])
    return introduction_length([line.text for line in ahead])


def _run(lines: list[Line], start: int) -> list[Line]:
    end = start
    while end < len(lines) and lines[end].role is lines[start].role:
        end += 1
    return lines[start:end]


def _only_introduces(quote: list[Line]) -> bool:
    """Apple Mail may put a mark before its attribution and none before the mail itself."""
    texts = [line.text for line in quote if line.text]
    if not 0 < len(texts) <= LOOKAHEAD:
        return False
    return announces_forward(texts[0]) or introduction_length(texts) == len(texts)


def _as(role: Role, lines: list[Line]) -> list[Line]:
    return [Line(line.text, role) for line in lines]
