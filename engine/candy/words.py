"""Splitting what people type into words, alike for moves and for the names that they mention."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")
Words = tuple[str, ...]

_FOLD = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)} | dict.fromkeys(b"'")
_FOLD[ord("’")] = None
_SEPARATORS = re.compile(r"[,;:、。・&+!]|(?<=[a-z])[-.]|\.(?![0-9])")
# Japanese needs no spaces, so each of its characters counts as a word.
_WORD = re.compile(r"[0-9]+|[a-z]+|\S")


def words_of(text: str) -> Words:
    """Ignores letter case, character width, light punctuation and the two kinds of kana."""
    folded = _plain_forms(text).casefold().translate(_FOLD)
    return tuple(_WORD.findall(_SEPARATORS.sub(" ", folded)))


def _plain_forms(text: str) -> str:
    """NFKC, except that a footnote's `²` or a list's `⑦` does not become a digit."""
    if text.isascii():
        return text
    runs = groupby(text, key=lambda character: unicodedata.category(character) == "No")
    return "".join(
        "".join(run) if is_mark else unicodedata.normalize("NFKC", "".join(run))
        for is_mark, run in runs
    )


class Lexicon(Generic[Meaning]):
    """Phrases of one or more words, and what they mean."""

    def __init__(self, entries: Iterable[tuple[str, Meaning]]) -> None:
        self._meanings = {words_of(phrase): meaning for phrase, meaning in entries}
        self._longest = max(map(len, self._meanings))

    def find(self, words: Words, start: int) -> tuple[Meaning, int] | None:
        """The meaning of the longest phrase at `start`, and where it ends."""
        for end in range(min(len(words), start + self._longest), start, -1):
            if words[start:end] in self._meanings:
                return self._meanings[words[start:end]], end
        return None
