"""Rejoins lines that the sender's client broke.

Otherwise "... so I might as well / resign" would end in a command that nobody typed.
"""

from collections.abc import Callable
from enum import Enum, auto

from service.mail.parse.lines import Line, Role, ends_sentence
from service.text.width import columns

# Clients wrap somewhere between these columns.
_NARROWEST, _WIDEST = 70, 80
_NEARLY_FULL = 55
# A quote is wrapped a second time on its way, and so may break anywhere from here on.
_LONG_QUOTE = 40


class _Break(Enum):
    TYPED = auto()
    WRAPPED = auto()
    UNSURE = auto()


def unflow(text: str, *, delete_space: bool) -> str:
    """Undoes format=flowed (RFC 3676). Doing so a second time changes nothing that is read."""
    paragraphs: list[tuple[int, list[str]]] = []
    flows = False
    for line in text.removesuffix("\n").split("\n"):
        unmarked = line.lstrip(">")
        depth, piece = len(line) - len(unmarked), unmarked.removeprefix(" ")
        is_signature_mark = piece == "-- "
        if not flows or is_signature_mark or depth != paragraphs[-1][0]:
            paragraphs.append((depth, []))
        flows = piece.endswith(" ") and not is_signature_mark and not piece.isspace()
        paragraphs[-1][1].append(piece[:-1] if flows and delete_space else piece)
    joined = (">" * depth + "".join(pieces).rstrip(" ") for depth, pieces in paragraphs)
    return "\n".join(joined) + ("\n" if text.endswith("\n") and not flows else "")


def unwrap(lines: list[Line], begins_a_line: Callable[[str], bool | None]) -> list[Line]:
    """Joins each new line that is only the overflow of the new or quoted line above.

    `begins_a_line` says whether a text begins a line of the HTML part, or `None` without one.
    """
    wraps = not any(len(text) > _WIDEST and " " in text for text, role in lines if role is Role.NEW)
    groups: list[tuple[list[str], Role]] = []
    edge = Line("", Role.NEW)
    for above, line, below in zip([edge, *lines], lines, [*lines[1:], edge], strict=False):
        if not ((wraps and _would_not_fit(above, line)) or _breaks_quote(above, line)):
            verdict = _Break.TYPED
        elif (begins := begins_a_line(line.text)) is not None:
            verdict = _Break.TYPED if begins else _Break.WRAPPED
        else:
            verdict = _guess(above, line, below)
        if verdict is _Break.TYPED:
            groups.append(([line.text], line.role))
        elif verdict is _Break.WRAPPED:
            groups[-1][0].append(line.text)
        else:
            # It may be a secret move typed below table talk, and must not become part of the talk.
            groups[-1][0].append("…")
            groups.append(([line.text], Role.DOUBTFUL))
    return [Line(" ".join(texts), role) for texts, role in groups]


def _would_not_fit(above: Line, line: Line) -> bool:
    """Whether the first word of `line` would not have fitted on the line above."""
    if not line.text or line.role is not Role.NEW:
        return False
    if " " not in above.text or above.role not in (Role.NEW, Role.QUOTE):
        return False
    width = len(above.text) + (len("> ") if above.role is Role.QUOTE else 0)
    first_word = line.text.partition(" ")[0]
    return _NEARLY_FULL <= width <= _WIDEST and width + 1 + len(first_word) > _NARROWEST


def _breaks_quote(above: Line, line: Line) -> bool:
    """Whether `line` directly follows a long quoted line that stops in the middle of a sentence."""
    if not line.text or line.role is not Role.NEW or above.role is not Role.QUOTE:
        return False
    last_word = above.text.rpartition(" ")[2].rstrip(",、")
    is_unfinished = last_word[-1:].isalpha() and "/" not in last_word
    return is_unfinished and columns(above.text) >= _LONG_QUOTE


def _guess(above: Line, line: Line, below: Line) -> _Break:
    inside_quote = above.role is below.role is Role.QUOTE
    if ends_sentence(above.text):
        return _Break.UNSURE if inside_quote else _Break.TYPED
    if above.role is Role.QUOTE:
        return _Break.WRAPPED if inside_quote and below.text[:1].islower() else _Break.UNSURE
    reads_as_prose = ends_sentence(line.text) or len(line.text) >= _NEARLY_FULL
    return _Break.WRAPPED if reads_as_prose else _Break.UNSURE
