"""Rejoins lines that the sender's client broke.

Otherwise "... so I might as well / resign" would end in a command that nobody typed.
"""

from collections.abc import Callable

from service.mail.parse.lines import Line, Role

# Clients wrap somewhere between these columns.
_NARROWEST, _WIDEST = 70, 80
_NEARLY_FULL = 55
_SENTENCE_ENDS = tuple(".!?:)。！？")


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
    if any(len(text) > _WIDEST and " " in text for text, role in lines if role is Role.NEW):
        return lines  # This client does not wrap what is typed.
    groups: list[tuple[list[str], Role]] = []
    edge = Line("", Role.NEW)
    for above, line, below in zip([edge, *lines], lines, [*lines[1:], edge], strict=False):
        if not _may_overflow(above, line):
            overflow = None
        elif (begins := begins_a_line(line.text)) is not None:
            overflow = None if begins else line.text
        else:
            overflow = _guess_overflow(above, line, below)
        if overflow:
            groups[-1][0].append(overflow)
        else:
            groups.append(([line.text], line.role))
    return [Line(" ".join(texts), role) for texts, role in groups]


def _may_overflow(above: Line, line: Line) -> bool:
    """Whether the first word of `line` would not have fitted on the line above."""
    if not line.text or line.role is not Role.NEW:
        return False
    if " " not in above.text or above.role not in (Role.NEW, Role.QUOTE):
        return False
    width = len(above.text) + (len("> ") if above.role is Role.QUOTE else 0)
    first_word = line.text.partition(" ")[0]
    return _NEARLY_FULL <= width <= _WIDEST and width + 1 + len(first_word) > _NARROWEST


def _guess_overflow(above: Line, line: Line, below: Line) -> str | None:
    inside_quote = above.role is below.role is Role.QUOTE
    if above.text.endswith(_SENTENCE_ENDS) and not inside_quote:
        return None
    # It may be a secret move typed below table talk, and then must not become part of the talk.
    reads_as_prose = line.text.endswith(_SENTENCE_ENDS) or len(line.text) >= _NEARLY_FULL
    return line.text if reads_as_prose else "…"
