"""What frames a message: greetings, sign-offs, signatures, and what a gateway adds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from service.commands.answers import asks_to_stop
from service.commands.sentences import Reader, Sentence, split_sentences
from service.commands.word_lists import Use

_NAME = r"[A-ZÀ-Þ](?:[a-zß-ÿ][^\W\d_]*|\.|'[^\W\d_]+)(?:-[^\W\d_]+)?"
_EVERYONE = r"(?i:all|everyone|everybody|folks|guys|both|team|there|friends|again|ghostpost)"
_ADDRESSED = rf"(?:{_EVERYONE}|{_NAME}(?:(?: | and | & ){_NAME}){{0,2}})"
_GREETING = re.compile(
    rf"""(?i:hi|hiya|hello|hey|dear|greetings|(?:good\ )?(?:morning|afternoon|evening))
         (?:\ {_ADDRESSED}|\ [a-z]+(?=[,!]))? \ ?(?:[,!.:-]+\ ?|$)
       | (?:[^\s、。0-9]{{1,10}}(?:さん|さま|様|くん|ちゃん)へ?|各位)(?:[、,]\ ?|$)
       | (?:こんにちは|こんばんは|おはよう(?:ございます)?|お(?:疲れ|つかれ)(?:様|さま)です
           |(?:いつも)?お世話になって(?:おり|い)ます)[、。!]*""",
    re.VERBOSE,
)
_SIGN_OFF = re.compile(
    rf"""(?: (?i: (?:(?:with\ )?(?:best|kind|kindest|warm|warmest)\ )?(?:regards|wishes)
               | (?:yours\ )?(?:sincerely|truly|faithfully) | yours | warmly | all\ the\ best
               | (?:many\ )?thanks(?:\ again)? | thank\ you | cheers | (?:lots\ of\ |much\ )?love
               | (?:talk|speak|see\ you)\ soon | take\ care | bye | br | rgds
               | best(?=,) | good\ luck(?=,) )
           | Best )
         (?:,?\ (?P<name>{_ADDRESSED}))? [,.!]* (?:\ x+)?
       | (?:どうぞ)?(?:よろしく|宜しく)(?:お願い|おねがい)?(?:いたします|致します|します)?[。!]*
       | 敬具 | 以上(?:です)?。?""",
    re.VERBOSE,
)
_THANKED_BY_NAME = re.compile(
    r"\b((?i:thanks|thank you|cheers|sorry|please|good luck|your turn|over to you))"
    rf",? {_NAME}[.!]*$"
)
_SIGNED = re.compile(
    rf"(?:[-~] ?)?{_NAME}(?: (?:{_NAME}|[A-Z]|van|von|de|der)){{0,3}}(?: x+)?|[-~] ?\w+"
)
_SIGNED_IN_JAPANESE = re.compile(
    r"[一-鿿]{1,4} ?[一-鿿]{1,3}(?:より)?|株式会社.*|.{1,20}株式会社.*"
)
_TITLED = re.compile(r"(?:Dr|Mrs?|Ms|Prof|Rev)\.?(?: [A-Z][\w.,'-]*){1,5}")
_RULE = re.compile(r"--|[-_=*━─]{3,}")
_POSTSCRIPT = re.compile(r"(?:p\.s\.?:?|ps[:.](?! ?[a-z][0-9])|追伸:?) ?", re.IGNORECASE)
_ADDED = re.compile(
    r"""^sent\ (?:from|with|via)\ | ^get\ outlook | ^\[?(?:external|caution|warning|disclaimer)\b
      | \bthis\ (?:e-?mail|message|communication)\b.{0,80}
          \b(?:confidential|privileged|intended|originated|outside|external|scanned|virus)
      | ^note:.{0,200}\b(?:confidential|privileged)
      | \bintended\ recipient | \bdo\ not\ click | \bbefore\ printing | \bdon't\ often\ get\ email
      | から送信$ | (?:この|本)メール.{0,40}(?:機密|外部|社外|誤って|送信専用)""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTACT = re.compile(r"\S@\S|://|\bwww\.|[0-9][0-9 ()-]{7}[0-9]|〒")
_RUNNING_TEXT = re.compile(r"(?: [a-z']+,?){3}[^.!?]{0,80}[.!?]|[ぁ-ん][。!?]")


@dataclass(frozen=True)
class Line:
    text: str
    notation: str | None = None
    is_doubtful: bool = False


def message_in(lines: Iterable[Line], reader: Reader, writer: str) -> Iterator[Sentence]:
    """The sentences that are no part of the frame. `writer` is the player's name."""
    has_begun = is_signed = is_added = False
    for line in lines:
        if not line.text:
            is_added = False
            continue
        if line.notation:
            has_begun = True
            yield replace(reader.sentence(line.text), notation=line.notation)
            continue
        is_added |= bool(_ADDED.search(line.text))
        if _RULE.fullmatch(line.text):
            is_signed |= has_begun
            continue
        text = line.text
        if postscript := _POSTSCRIPT.match(text):
            text, is_signed = text[postscript.end() :], False
        is_signed |= has_begun and bool(_TITLED.fullmatch(text) or " | " in text)
        if is_signed and not _breaks_signature(reader.sentence(text)):
            continue
        for sentence in _sentences(text, reader):
            if is_added and not (sentence.is_plain and sentence.names_piece):
                continue
            if _signs_off(sentence, has_begun, writer):
                is_signed |= has_begun or sentence.text.endswith(",")
            elif not is_signed or _breaks_signature(sentence):
                # After some chat, a lone "Robin" may be the writer as well as a piece.
                may_be_name = has_begun and len(sentence.words) == 1 and _SIGNED.fullmatch(text)
                is_aside = is_signed and not any(word.is_verb for word in sentence.words)
                has_begun = True
                yield replace(
                    sentence, is_doubtful=bool(line.is_doubtful or may_be_name or is_aside)
                )


def is_courtesy(sentence: Sentence) -> bool:
    return all(word.is_padding for word in sentence.words) or bool(_CONTACT.search(sentence.text))


def _sentences(line: str, reader: Reader) -> Iterator[Sentence]:
    for text in split_sentences(line):
        while (greeting := _GREETING.match(text)) and greeting.end():
            text = text[greeting.end() :]
        sentence = reader.sentence(text)
        thanked = _THANKED_BY_NAME.search(text)
        if thanked and not reader.sentence(text[thanked.end(1) :]).terms:
            sentence = replace(reader.sentence(text[: thanked.end(1)]), text=text)
        if text:
            yield sentence


def _signs_off(sentence: Sentence, has_begun: bool, writer: str) -> bool:
    text = sentence.text
    if found := _SIGN_OFF.fullmatch(text):
        return has_begun or not (found["name"] and sentence.names_piece)
    if not has_begun or asks_to_stop(text):
        return False
    if _is_named(text, writer.split()):
        return True
    is_name = _SIGNED.fullmatch(text) or _SIGNED_IN_JAPANESE.fullmatch(text)
    is_known = all(word.term or word.use for word in sentence.words)
    return bool(is_name) and not (is_known or _breaks_signature(sentence))


def _is_named(text: str, names: Sequence[str]) -> bool:
    return text.strip("-~. ").casefold() in [
        name.casefold() for name in (*names, " ".join(names)) if name
    ]


def _breaks_signature(sentence: Sentence) -> bool:
    """Whether a sentence below a sign-off is still the player speaking to us."""
    if sentence.has(Use.RETRACTION, Use.RATHER, Use.WARNING) or _RUNNING_TEXT.search(sentence.text):
        return True
    if not sentence.names_piece:
        return False
    has_verb = any(word.is_verb for word in sentence.words)
    is_move = sentence.is_plain and not _SIGNED.fullmatch(sentence.text)
    return (
        has_verb or is_move or sentence.has(Use.MORE, Use.NEGATION, Use.CONDITION, Use.ALTERNATIVE)
    )
