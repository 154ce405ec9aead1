"""Rejoins lines that the sender's client broke.

Otherwise "... so I might as well / resign" would end in a command that nobody typed.
"""

from collections.abc import Callable
from itertools import pairwise

from service.mail.reading.lines import Line, Role

# Clients wrap somewhere between these columns.
_NARROWEST, _WIDEST = 70, 80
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


def unwrap(lines: list[Line], begins_a_line: Callable[[str], bool] | None) -> list[Line]:
    """Joins each fresh line that is only the overflow of the fresh or quoted line above.

    `begins_a_line` asks the HTML part, if there is one, where the writer's own breaks are.
    """
    if any(len(text) > _WIDEST and " " in text for text, role in lines if role is Role.FRESH):
        return lines  # This client does not wrap what is typed.
    groups = [[line] for line in lines[:1]]
    for (above, line), below in zip(pairwise(lines), [*lines[2:], None], strict=False):
        if line.role is Role.FRESH and _is_full(above, line):
            if begins_a_line:
                overflows = not begins_a_line(line.text)
            else:
                in_quote = below is not None and above.role is below.role is Role.QUOTE
                overflows = in_quote or not above.text.endswith(_SENTENCE_ENDS)
            if overflows:
                groups[-1].append(line)
                continue
        groups.append([line])
    return [Line(" ".join(line.text for line in group), group[0].role) for group in groups]


def _is_full(above: Line, line: Line) -> bool:
    """Whether the first word of `line` would not have fitted on the line above."""
    if not line.text or " " not in above.text or above.role not in (Role.FRESH, Role.QUOTE):
        return False
    width = len(above.text) + (len("> ") if above.role is Role.QUOTE else 0)
    first_word = line.text.partition(" ")[0]
    return _NARROWEST // 2 < width <= _WIDEST and width + 1 + len(first_word) > _NARROWEST
