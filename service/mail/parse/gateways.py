"""Finds what a mail gateway adds to a reply: a warning about outside mail, or a legal footer.

A player may use any of these words, so a line counts only if it also begins as such texts do.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from service.mail.parse.lines import Line, Role, ends_sentence
from service.text.width import columns

_MOST_LINES = 20
_LONGEST_LINE = 600
_WRAPPED_COLUMNS = 45

_RULE = re.compile(r"[-_=*#~+!—─━■□◆◇＊ ]{3,}")
_LABEL = (
    r"(?:caution|warning|attention|alert|important|security|legal|please|note|notice|disclaimer"
    r"|confidential(?:ity)?|privileged|statement|cyber|e-?mail"
    r"|ご?注意(?:事項|喚起)?|警告|重要|免責事項|メモ|注)"
)
_LABELS = rf"[\W_]*+(?:{_LABEL}[\W_]++){{0,4}}"
_HEADING = re.compile(rf"{_LABELS}{_LABEL}[\W_]*", re.I)
_EXTERNAL = (
    r"(?:(?:external|outside|unverified|untrusted|unusual|non-\w+(?= e))"
    r"(?: (?:e-?mail|mail|sender|message|source))?"
    r"|ext|externe?(?: e-?mail)?|(?:外部|社外|学外|組織外)(?:からの)?(?:メール|送信者)?)"
)
_TAG = re.compile(
    rf"{_LABELS}(?:{_EXTERNAL}"
    rf"(?:[\W_]+(?:{_LABEL}|(?:please )?(?:use caution|be careful)))?"
    r"|report (?:suspicious|phish(?:ing)?))(?: ?<\S+>)?[\W_]*"
    rf"|[-=_*#]{{3}}{_HEADING.pattern}",
    re.I,
)
_TAG_IN_FRONT = re.compile(rf"[\[【]{_EXTERNAL}[\]】]:? ?(?=.)", re.I)
_MAIL = r"(?:e-?mail|mail|message|communication|transmission)"
_OPENING = re.compile(
    rf"{_LABELS}(?:{_EXTERNAL}[\W_]*)?"
    rf"(?:(?:this|the) (?:electronic )?{_MAIL}|the (?:information|contents?|sender)"
    rf"|this is an? (?:external|confidential)|(?:{_MAIL} )?(?:sent |received )?from (?:an ext|outs)"
    r"|(?:do not|don.t|never) (?:click|open|reply|follow)|(?:use|exercise) caution|be (?:ca|aw)"
    r"|you (?:don.t (?:often|usually)|have not previously)|some people who"
    r"|if you (?:are not|(?:have )?receiv)"
    r"|think before|consider the environment|any (?:views|unauthori)|(?:この|本)(?:電子|E)?メール"
    r"|.{1,60} (?:is (?:a company )?)?registered in (?:england|scotland|ireland)"
    r"|(?:外部|社外|学外|組織外).{0,12}(?:メール|送信)|\S+@\S+ から"
    r"|リンクや|添付ファイル|誤って受信|万が?一)",
    re.I,
)
_LABELLED = re.compile(
    rf"[\W_]*+(?:{_LABEL}|{_EXTERNAL})(?:[\W_]+{_LABEL}){{0,3}} ?[:：\]】!*-]", re.I
)
_STOCK_PHRASE = re.compile(
    r"outside (?:of )?(?:the|our|your|this) \w|(?:originat\w+|came|comes|sent) (?:from )?outside"
    r"|external(?:ly| (?:e-?mail|sender|source|address|domain|party))|(?:un)?trusted sender"
    r"|click\w* (?:on )?(?:any )?links|(?:open\w*|any|or|and|its) attachments|phishing"
    r"|(?:recogni[sz]e|trust|verify|know|notify|contact|with) (?:the|this) sender"
    r"|content is safe|report suspicious|often get e-?mail|why this is important"
    r"|(?:is|are|be|contains?|strictly) (?:private and )?confidential|privileged|addressee"
    r"|intended (?:only |solely |exclusively )?(?:for|recipient)|received? (?:this|it) .{0,20}error"
    r"|could not be (?:validated|verified)|the property of|must not be|do not (?:forward|copy)"
    r"|subject to monitoring|be (?:disclosed|monitored)|public records|liability|those of the"
    r"|registered (?:in|office)|proprietary|: confidential"
    r"|prohibited|unauthori[sz]ed|(?:for|of) viruses|before printing|views (?:or|and|expressed)"
    r"|(?:外部|社外|学外|組織外)(?:から|の)|添付ファイル|フィッシング|不審な|機密|秘密情報|誤って(?:受信|届)"
    r"|(?:リンク|URL)[をのや]|送信者[にへを]|(?:削除|破棄)(?:して|を|くだ|いただ)|受け取る(?:こと|頻度)",
    re.I,
)
_ABOUT_ITSELF = re.compile(rf"this (?:{_MAIL}|address)|^disclaimer", re.I)
_PROOFPOINT = "ZjQcmQRYFpfptBanner"


def mark_gateway_text(lines: list[Line]) -> list[Line]:
    """The same lines, with each warning and footer marked, and its frame and heading too."""
    marked = _without_proofpoint(lines)
    index, at_top = 0, True
    while index < len(marked):
        text, role = marked[index]
        if not text or role is Role.BOILERPLATE or (_is_trim(text) and not _TAG.fullmatch(text)):
            index += 1
            continue
        # Further down, a box or a bar at the side is earlier mail.
        length = _length(marked, index) if at_top or role in (Role.NEW, Role.SIGNATURE) else 0
        if length:
            index = _mark(marked, index, index + length, at_top)
            continue
        if at_top and (tag := _TAG_IN_FRONT.match(text)):
            marked[index] = Line(text[tag.end() :], role)
        index, at_top = index + 1, False
    return marked


def _without_proofpoint(lines: list[Line]) -> list[Line]:
    """Proofpoint puts its warning between two marks, below a one-line preview of the mail."""
    texts = [line.text for line in lines[:_MOST_LINES]]
    is_at_top = f"{_PROOFPOINT}Start" in [*filter(None, texts)][:2]
    if not (is_at_top and f"{_PROOFPOINT}End" in texts):
        return list(lines)
    return lines[texts.index(f"{_PROOFPOINT}End") + 1 :]


def _length(lines: Sequence[Line], start: int) -> int:
    """How many lines from here are one text of a gateway's, with its wrapping. Often none."""
    first = lines[start].text[:_LONGEST_LINE]
    is_tag, opens = _TAG.fullmatch(first), _OPENING.match(first)
    if not (is_tag or opens or _LABELLED.match(first)):
        return 0
    texts = _with_wrapping(lines, start)
    beginning = list(islice(texts, 3))
    text = " ".join(beginning)
    phrases = len(_STOCK_PHRASE.findall(text))
    # A player's private note begins "Note:" too, so a label alone needs more proof.
    is_gateways = is_tag or phrases >= (1 if opens or _ABOUT_ITSELF.search(text) else 2)
    return len([*beginning, *texts]) if is_gateways else 0


def _with_wrapping(lines: Sequence[Line], start: int) -> Iterator[str]:
    above = ""
    for line in lines[start : start + _MOST_LINES]:
        text = line.text[:_LONGEST_LINE]
        if above and (line.role is not lines[start].role or not _wraps(above, text)):
            return
        yield text
        above = text


def _wraps(above: str, text: str) -> bool:
    if not text or columns(above) < _WRAPPED_COLUMNS or _LABELLED.match(text):
        return False
    is_long = columns(text) >= _WRAPPED_COLUMNS
    if ends_sentence(above):
        return is_long and bool(_STOCK_PHRASE.search(text))
    is_last_words = ends_sentence(text) and not any(map(str.isdigit, text))
    return is_long or is_last_words or bool(_STOCK_PHRASE.search(text))


def _mark(lines: list[Line], start: int, end: int, at_top: bool) -> int:
    """Marks these lines with the trim around them, and returns where to go on."""
    last = lines[end - 1]
    # The end of a wrapped warning may instead be the first line that was typed.
    is_unsure = at_top and end - start > 1 and not _STOCK_PHRASE.search(last.text)
    while start and _is_trim_line(lines[start - 1], at_top):
        start -= 1
    following = [line.text for line in lines[end : end + 2]]
    rule = next((at for at, text in enumerate(following, start=1) if text), 0)
    stop = end + rule if rule and _RULE.fullmatch(following[rule - 1]) else end
    lines[start:stop] = [Line(line.text, Role.BOILERPLATE) for line in lines[start:stop]]
    if is_unsure:
        lines[end - 1] = Line(last.text, Role.DOUBTFUL)
    return stop


def _is_trim_line(line: Line, at_top: bool) -> bool:
    may_be = line.role is Role.NEW or (at_top and line.role is Role.BOXED)
    return may_be and (not line.text or _is_trim(line.text))


def _is_trim(text: str) -> bool:
    return len(text) <= _LONGEST_LINE and bool(_RULE.fullmatch(text) or _HEADING.fullmatch(text))
