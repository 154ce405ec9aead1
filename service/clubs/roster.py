"""Reading a list of people as it is pasted, or as spreadsheets and address books save it."""

import csv
import io
import quopri
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from engine import Refusal
from engine.decoding import decode_text
from service.matches.create import Guest
from service.messages.clubs import BadRoster, BadRosterRow
from service.text.addresses import name_and_address
from service.text.names import name_from, one_line
from service.text.normalize import clip, normalize

MOST_BYTES = 2**20

Row = tuple[int, Sequence[str]]

_MOST_ROWS = 2000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = ",;\t|、"
_ADDRESS_HEADING = re.compile(
    r"(?:primary |home |work |contact )?e? ?mail(?: address)?(?: 1 value| 1| value)?|address"
    r"|e?メール(?: ?アドレス)?|電子メール ?アドレス|アドレス"
)
# Such as a form's question. In a row by itself it is more likely a title.
_LOOSE_ADDRESS_HEADING = re.compile(r".*(?:\be? ?mail\b|メール).*|address|アドレス")
# Each is a heading, or the headings of a name's parts. The first that is filled in gives the name.
_NAME_HEADINGS = (
    ("(?:full |display |member |player )?name|member|player|氏名|名前|お名前|表示名",),
    ("(?:first|given) ?name|forename", "(?:last|family) ?name|surname"),
    ("姓", "名"),
    ("nickname|ニックネーム",),
    (r"(?!.*(?:mail|メール)).*(?:\bname\b|名前|氏名).*",),
)
_LOOKS_LIKE_ADDRESS = re.compile(r"@|\w\.[a-z]{2,}\b")
_NO_NAME = re.compile(r"^\W*\d|\d{3}")
_QUOTED = "QUOTED-PRINTABLE"
_VCARD_LINE = re.compile(r"(?:\w+\.)?(FN|EMAIL|END)(;[^:]*)?:(.*)", re.IGNORECASE)


def read_file(file: bytes, language: str | None = None) -> list[Guest]:
    if len(file) > MOST_BYTES:
        raise BadRoster("too-large", most=MOST_BYTES >> 20)
    if file.startswith(_WORKBOOKS):
        raise BadRoster("workbook")
    return read_roster(decode_text(file), language)


def read_roster(text: str, language: str | None = None) -> list[Guest]:
    """A repeated address counts once."""
    lines = text.replace("\0", "").splitlines(keepends=True)
    people: dict[str, str] = {}
    is_vcard = "BEGIN:VCARD" in text[:100].upper()
    found = list(islice(_cards(lines) if is_vcard else _people(_rows(lines)), _MOST_ROWS + 1))
    if len(found) > _MOST_ROWS:
        raise BadRoster("too-many-rows", most=_MOST_ROWS)
    for row, name, typed in found:
        try:
            beside_it, address = name_and_address(typed.replace("mailto:", ""))
        except Refusal:
            raise BadRosterRow(row, clip(one_line(typed or name))) from None
        people.setdefault(address, name_from(name or beside_it, address))
    return [Guest(name, address, language=language) for address, name in people.items()]


def _rows(lines: Sequence[str]) -> list[Row]:
    """Numbered as a spreadsheet shows them, and split at whichever delimiter most lines hold."""
    delimiter = max(_DELIMITERS, key=lambda each: _cells_apart(lines, each))
    reader = csv.reader(
        io.StringIO("".join(lines), newline=""), delimiter=delimiter, skipinitialspace=True
    )
    try:
        rows = [[normalize(cell) for cell in cells] for cells in reader]
    except csv.Error:
        raise BadRosterRow(reader.line_num, "") from None
    return [(row, cells) for row, cells in enumerate(rows, start=1) if any(cells)]


def _cells_apart(lines: Sequence[str], delimiter: str) -> tuple[int, bool]:
    """A comma may be part of a name, so it loses a tie."""
    unquoted = (re.sub('"[^"]*"', "", line) for line in lines[:_MOST_ROWS])
    return sum(delimiter in line for line in unquoted), delimiter not in ",、"


def _people(rows: Sequence[Row]) -> Iterator[tuple[int, str, str]]:
    for at, (_, cells) in enumerate(rows):
        if any("@" in cell for cell in cells):
            break
        headings = [re.sub(r"[\W_]+", " ", cell.lower()).strip() for cell in cells]
        is_alone = sum(map(bool, headings)) == 1
        if any(map((_ADDRESS_HEADING if is_alone else _LOOSE_ADDRESS_HEADING).fullmatch, headings)):
            yield from _under_headings(headings, rows[at + 1 :])
            return
    has_begun = False
    for row, cells in rows:
        filled = list(filter(None, cells))
        is_title = not has_begun and len(filled) == 1 and not _LOOKS_LIKE_ADDRESS.search(filled[0])
        if not is_title:
            has_begun = True
            yield from ((row, name, address) for name, address in _in_one_row(filled))


def _under_headings(headings: Sequence[str], rows: Sequence[Row]) -> Iterator[tuple[int, str, str]]:
    def under(pattern: str, cells: Sequence[str]) -> list[str]:
        pairs = zip(headings, cells, strict=False)
        return [cell for heading, cell in pairs if cell and re.fullmatch(pattern, heading)]

    for row, cells in rows:
        names = (
            " ".join(c for part in parts for c in under(part, cells)[:1])
            for parts in _NAME_HEADINGS
        )
        # "Address" may head a postal one, and Google puts all of a person's in one cell.
        found = under(_ADDRESS_HEADING.pattern, cells) + under(
            _LOOSE_ADDRESS_HEADING.pattern, cells
        )
        name = next(filter(None, names), "")
        best = min(found, key=lambda cell: "@" not in cell, default="")
        yield row, name if name or best else " ".join(cells), best.partition(" ::: ")[0]


def _in_one_row(cells: Sequence[str]) -> list[tuple[str, str]]:
    """A name and an address in either order, or a list as a mail program writes it."""
    with_address = [cell for cell in cells if "@" in cell]
    if len(with_address) > 1:
        return [pair for cell in with_address for pair in _in_one_row([cell])]
    if not with_address:
        return [("", " ".join(cells))]
    cell = with_address[0]
    others = _name_beside(cell, cells)
    if "<" in cell:
        name, _, address = cell.rpartition("<")
        return [(" ".join([*others, name.strip('" ')]), address.rstrip(">;,"))]
    words = cell.split()
    addresses = [word.strip("(),;") for word in words if "@" in word]
    name = " ".join(others or [word for word in words if "@" not in word]).strip(":- ")
    return [(name if len(addresses) == 1 else "", address) for address in addresses]


def _name_beside(address: str, cells: Sequence[str]) -> list[str]:
    """Every member will see it, so a phone number or a remark must not become part of it."""
    at = cells.index(address)
    before, after = (
        [cell for cell in side if not _NO_NAME.search(cell)]
        for side in (cells[:at], cells[at + 1 :])
    )
    parts = before[:2] or after[:1]
    return parts[:1] if any(" " in part for part in parts) else parts


def _cards(lines: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    """vCard, of which only the name and the first address matter."""
    card: dict[str, str] = {}
    for row, line in _unfolded(lines):
        if found := _VCARD_LINE.fullmatch(line):
            value = found[3]
            if _QUOTED in (found[2] or "").upper():  # as Android saves a name that is not ASCII
                value = quopri.decodestring(value.encode()).decode(errors="replace")
            card.setdefault(found[1].upper(), re.sub(r"\\(.)", r"\1", value))
        if card.pop("END", None):
            yield row, card.get("FN", ""), card.get("EMAIL", "")
            card = {}


def _unfolded(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """A long line goes on after a space or, if it is quoted-printable, after a final `=`."""
    first, parts = 1, [""]
    for row, line in enumerate((each.rstrip("\r\n") for each in [*lines, ""]), start=1):
        if parts[-1].endswith("=") and _QUOTED in parts[0][:100].upper():
            parts[-1:] = [parts[-1][:-1], line]
        elif line.startswith((" ", "\t")):
            parts.append(line[1:])
        else:
            yield first, "".join(parts).strip()
            first, parts = row, [line]
