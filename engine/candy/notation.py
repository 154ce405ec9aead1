"""Moves as they are typed, in English or Japanese."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeVar

from engine.candy.pieces import TREATS
from engine.candy.state import BEST
from engine.candy.words import Lexicon, Words, words_of
from engine.errors import UnreadableMove

Item = TypeVar("Item")

LONGEST_LINE = 500
_MOST_DIGITS = 6


@dataclass(frozen=True)
class Named:
    """A kid called by name: an index into the deck."""

    kid: int


Target = int | Named | Literal["best"]


@dataclass(frozen=True)
class Keep:
    """Each of `treats` is a treat, or else a prefix that fits several."""

    treats: tuple[str, ...]


@dataclass(frozen=True)
class Seal:
    ghosts: tuple[int, ...]
    plan: tuple[Target, ...] = ()


@dataclass(frozen=True)
class Haunt:
    targets: tuple[Target, ...]


@dataclass(frozen=True)
class Choose:
    number: int


Move = Keep | Seal | Haunt | Choose

VERB_NAMES = {
    "keep": ("keep", "キープ", "残す", "のこす"),
    "ghost": ("ghost", "ghosts", "ゴースト", "おばけ", "オバケ", "お化け"),
    "haunt": ("haunt", "おどかす", "脅かす", "驚かす", "とりつく", "取りつく", "取り憑く"),
    "choose": ("choose", "選ぶ", "えらぶ", "選択"),
}
TREAT_NAMES = {
    "corn": ("candy corn", "コーン", "キャンディコーン", "キャンディーコーン"),
    "licorice": ("liquorice", "リコリス"),
    "peppermint": ("peppermints", "mint", "ペパーミント", "ミント", "ハッカ"),
    "gummies": ("gummy", "グミ"),
    "lollipop": ("lollipops", "lolly", "ロリポップ", "ペロペロキャンディ", "ペロペロキャンディー"),
    "chocolate": ("chocolates", "チョコレート", "チョコ"),
    "junk": ("ガラクタ", "ハズレ"),
}
BEST_NAMES = (BEST, "ベスト", "おまかせ", "お任せ")
_NONE_NAMES = ("none", "nobody", "なし", "無し")
_JOINERS = ("and", "or", "then", "と")

VERBS = tuple(name for names in VERB_NAMES.values() for name in names)


def treats_beginning(prefix: str) -> list[str]:
    return [treat for treat in TREATS if treat.startswith(prefix)]


def _treat_entries() -> Iterator[tuple[str, str]]:
    for treat, names in TREAT_NAMES.items():
        yield from ((name, treat) for name in names)
        for length in range(1, len(treat) + 1):
            prefix = treat[:length]
            yield prefix, treat if treats_beginning(prefix) == [treat] else prefix


_VERBS = Lexicon((name, verb) for verb, names in VERB_NAMES.items() for name in names)
_TREATS = Lexicon(_treat_entries())


def is_reserved(name: str) -> bool:
    """Whether a kid of this name would spoil the reading of plans."""
    plain = {words_of(text) for text in BEST_NAMES + _JOINERS}
    words = words_of(name)
    return words in plain or all(word.isdigit() or (word,) in plain for word in words)


@lru_cache(maxsize=32)
def targets_among(names: tuple[tuple[str, str], ...]) -> Lexicon[Target]:
    """The words for a target, given each kid's two names."""
    entries: list[tuple[str, Target]] = [(name, BEST) for name in BEST_NAMES]
    entries += [(name, Named(kid)) for kid, both in enumerate(names) for name in both if name]
    return Lexicon(entries)


def read_move(text: str, targets: Lexicon[Target]) -> Move:
    """Raises `UnreadableMove` with the rule `unreadable`, which has no details."""
    words = words_of(text) if len(text) <= LONGEST_LINE else ()
    match _VERBS.find(words, 0):
        case ("keep", start):
            return Keep(_listed(words[start:], _TREATS.find))
        case ("ghost", start):
            return _seal(words[start:], targets)
        case ("haunt", start):
            return Haunt(_targets(words[start:], targets))
        case ("choose", start) if len(numbers := _listed(words[start:], _number)) == 1:
            return Choose(numbers[0])
    raise UnreadableMove("unreadable")


def written(verb: str, items: Iterable[object], plan: Sequence[object] = ()) -> str:
    text = " ".join([verb, *map(str, items)])
    return f"{text} {written('haunt', plan)}" if plan else text


def _seal(words: Words, targets: Lexicon[Target]) -> Seal:
    for start in range(len(words)):
        match _VERBS.find(words, start):
            case ("haunt", end):
                return Seal(_listed(words[:start], _number), _targets(words[end:], targets))
    return Seal(_listed(words, _number))


def _targets(words: Words, targets: Lexicon[Target]) -> tuple[Target, ...]:
    def target(words: Words, start: int) -> tuple[Target, int] | None:
        return targets.find(words, start) or _number(words, start)

    # `haunt none` withdraws a plan. A host's deck may have a kid of that name.
    if words in map(words_of, _NONE_NAMES) and not targets.find(words, 0):
        return ()
    return _listed(words, target)


def _number(words: Words, start: int) -> tuple[int, int] | None:
    word = words[start]
    is_number = word.isascii() and word.isdigit() and len(word) <= _MOST_DIGITS
    return (int(word), start + 1) if is_number else None


def _listed(
    words: Words, find: Callable[[Words, int], tuple[Item, int] | None]
) -> tuple[Item, ...]:
    """One or more items, with nothing else but joining words after the first."""
    items: list[Item] = []
    start = 0
    while start < len(words) or not items:
        if words and (found := find(words, start)):
            item, start = found
            items.append(item)
        elif items and words[start] in _JOINERS:
            start += 1
        else:
            raise UnreadableMove("unreadable")
    return tuple(items)
