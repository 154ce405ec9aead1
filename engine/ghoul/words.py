"""The words of a move, in English and Japanese."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from engine.errors import UnreadableMove
from engine.ghoul.tiles import COLOURS, MINI, SYMBOLS


def _meanings(**spellings: str) -> dict[str, str]:
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


VERBS = _meanings(play="play place 置く おく", discard="discard 捨てる すてる")
COLOUR_NAMES = _meanings(
    R="red 赤 あか",
    G="green 緑 みどり",
    B="blue 青 あお",
    P="purple 紫 むらさき",
    O="orange 橙 だいだい オレンジ",
)
SYMBOL_NAMES = _meanings(
    S="skull ドクロ どくろ 髑髏 ガイコツ がいこつ 骸骨",
    M="moon 月 つき 三日月",
    E="eye 目 目玉 めだま",
    C="cat 猫 ネコ ねこ",
    W="web cobweb クモの巣 くもの巣 蜘蛛の巣 巣",
)
DIRECTIONS = _meanings(right="right across 右 横", down="down 下 縦", left="left 左", up="up 上")
_MINIS = ("mini", "(mini)", "ミニ", "(ミニ)", "ミニ付き")
_FILLERS = ("at", "on", "and", "を", "に", "へ", "と", "から", "向き", "方向")
_LONGEST_QUOTE = 30


class Kind(StrEnum):
    """One letter each, so that the shape of a move can be matched as text."""

    VERB = "v"
    TILE = "t"
    MINI = "m"
    CELL = "c"
    DIRECTION = "d"
    FILLER = "_"


class Word(NamedTuple):
    kind: Kind
    meaning: str = ""
    japanese: bool = False


def _any_of(words: Iterable[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))


_WORD = re.compile(
    rf"""
    (?: (?P<verb>{_any_of(VERBS)})
      | (?P<cell>[a-z]{{1,2}}[0-9]{{1,3}})
      | (?: (?P<colour>{_any_of(COLOUR_NAMES)}) 色?[のい]? [\s-]*+
            (?P<symbol>{_any_of(SYMBOL_NAMES)})
          | (?P<code>[{COLOURS.lower()}][{SYMBOLS.lower()}])
        ) (?P<plus>\+)?
      | (?P<direction>{_any_of(DIRECTIONS)})
      | (?P<mini>{_any_of(_MINIS)})
      | {_any_of(_FILLERS)} | [,;、]
    )
    (?! (?<=[a-z0-9]) [a-z0-9] )  # Japanese needs no space between words, but English does.
    \s*+
    """,
    re.VERBOSE,
)


def words_of(text: str) -> Iterator[Word]:
    text = text.lower().strip().rstrip(".!。")
    position = 0
    while position < len(text):
        found = _WORD.match(text, position)
        if not found:
            rest = text[position : position + _LONGEST_QUOTE]
            raise UnreadableMove("unknown-word", word=rest.split()[0])
        yield _word(found)
        position = found.end()


def _word(found: re.Match[str]) -> Word:
    if found["verb"]:
        return Word(Kind.VERB, VERBS[found["verb"]], japanese=not found["verb"].isascii())
    if found["cell"]:
        return Word(Kind.CELL, found["cell"].upper())
    if found["code"] or found["colour"]:
        face = found["code"] or COLOUR_NAMES[found["colour"]] + SYMBOL_NAMES[found["symbol"]]
        return Word(Kind.TILE, face.upper() + (MINI if found["plus"] else ""))
    if found["direction"]:
        return Word(Kind.DIRECTION, DIRECTIONS[found["direction"]])
    return Word(Kind.MINI if found["mini"] else Kind.FILLER)
