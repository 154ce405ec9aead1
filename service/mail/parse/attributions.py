"""Recognises what a client writes above earlier mail: an attribution, a banner or a header block.

Most are recognised by their punctuation, dates and addresses, which works in any language. The
word lists are for short forms that lack those, such as "Ada wrote:".
"""

import re
from collections.abc import Sequence

LOOKAHEAD = 16
"""No introduction is judged by more lines than this."""
_LONGEST_LINE = 500

_ADDRESS = re.compile(r"[\w\"]@[\w-]+\.\w|<[^<>@ ]+@")
_BRACKETED_ADDRESS = re.compile(r"[<\[] ?[^<>\[\]@ ]+@")
_TIME = re.compile(r"(?<![\d.])\d\d?(?:[:.h]|[時时시] ?| h )\d\d(?!\.?\d)")
_DATE = re.compile(r"(?<!\d)(?:\d{4}|\d\d?([./-]) ?\d\d?\1 ?\d\d)(?!\d)")
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|écrit|escribió|escreveu|escriure|scritto|schreef|skrev|skrifaði"
    r"|kirjoitti|kirjutas|napisał\w?|pisze|napsal\w?|napísal\w?|napisao|írta|scris|yazdı|έγραψε"
    r"|(?:на)?писал\w?|пишет?|написав|rašė|rakstīja|menulis|viết|כתב\w?|كتب\w?|نوشت|लिखा)\b"
    r"|^(?:quoting|zitat von|citando|citeren|selon)\b|書きました|のメッセージ"
    r"|写道|寫道|작성|เขียนว่า",
    re.I,
)
# "Here is what I wrote down:" and "ボブへのメッセージ:" introduce the sender's own words.
_OWN_WORDS = re.compile(
    r"\b(?:i|we)(?: \w+)? wrote\b|\b(?:wrote|writes) \w|へのメッセージ|(?<![はが])書きました", re.I
)
_WEEKDAY_OR_MONTH = r"(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
# A line that is only a date, a time and a name, such as "2026-11-06 20:05 GMT+09:00 Ghostpost"
_STAMP_AND_NAME = re.compile(
    rf"(?i:(?:on )?(?:{_WEEKDAY_OR_MONTH}[a-z]*\.?,? ){{0,2}})\d.{{5,30}}?\d:\d\d(?: ?[ap]m)?"
    r"(?: [+-]\d{4})?[,、 ]+[^\W\da-zぁ-ん]\S*(?: \S+){0,5}(?<![.?。])"
)
# People put dashes around their own headings too, but fewer of them.
_WIDE_BANNER = re.compile(r"[-_=—─]{4,}[^-_=—─]+[-_=—─]{4}")
_BANNER = re.compile(r"[-_=—─]{2}.*[-_=—─]{2}")
_ORIGINAL = re.compile(r"original (?:message|e?-?mail)|reply message|元のメッセージ|原始邮件", re.I)
_FORWARDED = re.compile(
    r"forwarded (?:message|by|mail)|weitergeleitete\w? nachricht|message (?:transféré|réexpédié)"
    r"|mensaje reenviado|mensagem (?:re)?encaminhada|messaggio inoltrato|doorgestuurd bericht"
    r"|пересылаемое сообщение|転送(?:された)?メッセージ|转发的?邮件",
    re.I,
)
_FIELD = re.compile(r"\*{0,2}([^\d:：*<>@,.!?]{1,24}?)\*{0,2} ?[:：](?!//)\*{0,2} ?(.*)")
_FROM = re.compile(
    r"from|von|de|da|van|fra|från|frá|od|lähettäjä|feladó|kimden|dari|từ|από|от|від|מאת|من|จาก"
    r"|差出人|送信者|发件人|寄件者|보낸 ?사람",
    re.I,
)
_OTHER_LABEL = re.compile(r"to|cc|date|sent|subject|reply-to|宛先|件名|日時|日付|送信日時", re.I)
_COLONS = (":", "：")


def introduction_length(lines: Sequence[str]) -> int:
    """How many of these lines, from the first, introduce earlier mail. Often none."""
    lines = [line[:_LONGEST_LINE] for line in lines]
    return _is_banner(lines[0]) or _header_block(lines) or _attribution(lines)


def announces_forward(line: str) -> bool:
    framed = line.endswith((*_COLONS, "--"))
    return framed and len(line) <= _LONGEST_LINE and bool(_FORWARDED.search(line))


def _is_banner(line: str) -> bool:
    if _ORIGINAL.fullmatch(line.strip("-_=*<>: ")) and not line[0].isalpha():
        return True
    # Only the beginning is matched: Samsung runs the whole earlier mail on after it.
    if (wide := _WIDE_BANNER.match(line)) and any(map(str.isalpha, wide[0])):
        return "PGP SIGNED" not in line
    return bool(_BANNER.fullmatch(line) and (_WROTE.search(line) or _ADDRESS.search(line)))


def _attribution(lines: Sequence[str]) -> int:
    first = lines[0]
    if _is_attribution(first):
        return 1
    if not _has_date_and_time(first):
        # The name may come first and the date on a second line.
        both = " ".join(lines[:2])
        is_wrapped = len(first) > 40 and "<" in first and both.count("@") == 1
        return 2 if is_wrapped and _is_attribution(both) else 0
    for count, last in enumerate(lines[1:4], start=2):
        if not last or _has_date_and_time(last):
            break
        text = " ".join(lines[:count])
        # A short line with a date, such as an `away` command, is unlikely to have been wrapped.
        plausible = len(first) > 50 or _ADDRESS.search(text) or _WROTE.search(text)
        if plausible and _is_attribution(text):
            return count
    # Some clients end the line without a colon.
    return bool(
        _BRACKETED_ADDRESS.search(first) or _says_wrote(first) or _STAMP_AND_NAME.fullmatch(first)
    )


def _is_attribution(text: str) -> bool:
    if not text.endswith(_COLONS):
        return False
    return _has_date_and_time(text) or bool(_ADDRESS.search(text)) or _says_wrote(text)


def _says_wrote(text: str) -> bool:
    return bool(_WROTE.search(text)) and not _OWN_WORDS.search(text)


def _has_date_and_time(text: str) -> bool:
    return bool(_TIME.search(text) and _DATE.search(text))


def _header_block(lines: Sequence[str]) -> int:
    first = _FIELD.fullmatch(lines[0])
    if not first:
        return 0
    length, labels = _fields(lines)
    text = " ".join(lines[:length])
    clues = (
        bool(_ADDRESS.search(text)) + _has_date_and_time(text) + sum(map(_is_known_label, labels))
    )
    if _FROM.fullmatch(first[1]):
        return length if clues >= 2 or not first[2] else 0
    # "PS: good luck" may stand right above a block without being part of it.
    belongs = _is_known_label(first[1]) or _ADDRESS.search(first[2]) or _has_date_and_time(first[2])
    if not belongs and (not first[2] or any(map(_FROM.fullmatch, labels[1:2]))):
        return 0
    return length if len(labels) >= 2 and clues >= 1 and len(labels) + clues >= 4 else 0


def _fields(lines: Sequence[str]) -> tuple[int, list[str]]:
    """How many lines the run of `Label: value` fields takes up, and its labels."""
    length = 0
    labels: list[str] = []
    double_spaced = not any(lines[1:2])
    for index, line in enumerate(lines):
        if not line and double_spaced:
            continue
        field = _FIELD.fullmatch(line)
        if not line or (field and field[1] in labels):
            break
        if field:
            labels.append(field[1])
        elif length < index or not (len(lines[index - 1]) > 60 or _BRACKETED_ADDRESS.match(line)):
            break
        length = index + 1
    return length, labels


def _is_known_label(label: str) -> bool:
    return bool(_FROM.fullmatch(label) or _OTHER_LABEL.fullmatch(label))
