"""Finds earlier mail and signatures among the lines that have no quote marks."""

import re
from itertools import takewhile

from service.mail.parse.attributions import LOOKAHEAD, announces_forward, introduction_length
from service.mail.parse.gateways import mark_gateway_text
from service.mail.parse.lines import Line, Role

_SIGNATURE_MARK = re.compile(r"--|- --")
# Some signatures begin with one of these, but people also rule off their own text.
_RULE = re.compile(r"__|—|_{20,}")
_ADVERTISEMENT = re.compile(
    r"(?:sent (?:from|with|via|using)|get outlook for|envoyé de|enviado d\w+|inviato da) .{1,60}"
    r"|von meinem .{1,40} gesendet\.?|[\w ]{1,20}から送信",
    re.I | re.ASCII,
)


def mark_history(lines: list[Line]) -> list[Line]:
    """The same lines, with introductions, history, signatures and boilerplate marked as such."""
    lines = mark_gateway_text(lines)
    done: list[Line] = []
    introduced, unmarked = False, Role.NEW
    while (index := len(done)) < len(lines):
        text, role = line = lines[index]
        if role in (Role.HISTORY, Role.BOXED) or (role is Role.NEW and announces_forward(text)):
            break
        if role is Role.QUOTE:
            quote = _run(lines, index)
            done += quote
            introduced, unmarked = _only_introduces(quote), Role.NEW
        elif _ADVERTISEMENT.fullmatch(text):
            done.append(Line(text, Role.BOILERPLATE))
        elif not text or role in (Role.SIGNATURE, Role.BOILERPLATE, Role.DOUBTFUL):
            done.append(line)
        elif length := (role is Role.INTRODUCTION) or _introduction(lines, index):
            done += [Line(each.text, Role.INTRODUCTION) for each in lines[index : index + length]]
            introduced = True
        elif introduced:
            break
        elif _SIGNATURE_MARK.fullmatch(text) or _RULE.fullmatch(text):
            is_signature = unmarked is Role.SIGNATURE or _SIGNATURE_MARK.fullmatch(text)
            unmarked = Role.SIGNATURE if is_signature else Role.DOUBTFUL
            done.append(Line(text, Role.BOILERPLATE))
        else:
            done.append(Line(text, unmarked))
    return done + [_in_history(line) for line in lines[len(done) :]]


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


def _in_history(line: Line) -> Line:
    return line if line.role in (Role.QUOTE, Role.BOILERPLATE) else Line(line.text, Role.HISTORY)
