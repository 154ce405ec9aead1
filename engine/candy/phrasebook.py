"""Candy's words for the open prompt. Their kinds are listed in short_moves.py."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.candy.legal import Referee
from engine.candy.notation import BEST_NAMES, TREAT_NAMES, VERB_NAMES
from engine.candy.pieces import GHOSTS
from engine.candy.short_moves import guess
from engine.candy.state import BEST
from engine.phrasebook import Guess, Phrasebook, Role, Term

_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ORDINALS = (
    *("first 1st", "second 2nd", "third 3rd", "fourth 4th"),
    *("fifth 5th", "sixth 6th", "seventh 7th", "eighth 8th"),
)
_KANJI = "一二三四五六七八九"
_OF_A_SET = (
    *("{} set", "from the {}", "from the {} set", "from my {} set"),
    *("for the {}", "for the {} set"),
)
_SHORTEST_PREFIX = 4
# Parts of names that people also say of themselves: "Night!", "taking the train".
_EVERYDAY = {
    *("lost", "night", "early", "hot", "train", "bath", "party", "jackpot", "top", "team"),
    *("birthday", "little", "big", "long", "short", "left", "light", "head", "street", "traffic"),
}

_ALWAYS = {
    **{name: Term("G", role="verb") for name in VERB_NAMES["ghost"]},
    **{name: Term("H", role="verb") for name in VERB_NAMES["haunt"]},
    **Term("H", role="verb").spelt(
        """haunting, haunts, to haunt, scare, scaring, spook, spooking, visit, visiting, target,
        targeting, plan, my plan is, plan to haunt, planning to haunt, おどかし, おどかして,
        脅かし, 脅かして, 驚かし, 驚かせ, とりつき, 取りつき, 取り憑き, 狙い, 狙う, ねらい,
        ねらう, 作戦"""
    ),
    **Term("_", role="verb").spelt("seal, sealing, bid, bidding, send, sending, 伏せ, 伏せる"),
    **{name: Term("b", BEST, "maybe") for name in BEST_NAMES},
    **Term("G", role="verb").spelt(
        "my ghost is, my ghosts are, my ghost will be, two ghosts, both ghosts, my card is"
    ),
    **Term("P").spelt("kid, child, place, position, spot, slot, house"),
    **Term("p").spelt("on, onto, at, to, for, →"),
    **Term("w").spelt("with, using"),
    **Term("o").spelt("or, or else, else, otherwise, failing that, だめなら, なければ"),
    **Term("_").spelt(
        "number, numbers, nr, #, card, cards, option, answer, then, -, 番, 番目, 子, カード, 次に"
    ),
    **{name: Term("t", treat, "piece") for treat, names in TREAT_NAMES.items() for name in names},
    **{
        treat[:length]: Term("t", treat, "piece")
        for treat in TREAT_NAMES
        for length in range(_SHORTEST_PREFIX, len(treat) + 1)
    },
    **Term("t", "gummies", "piece").spelt("gummy bears, gummi"),
    **Term("t", "chocolate", "piece").spelt("chocolate bar, chocolate bars"),
    **Term("t", "lollipop", "piece").spelt("lollies, lollypop"),
    **Term("t", "peppermint", "piece").spelt("mints"),
}
_KEEPING = {
    **{name: Term("_", role="verb") for name in VERB_NAMES["keep"]},
    **Term("_", role="verb").spelt(
        """keeping, hold on to, hang on to, give me, gimme, 残し, 残して, のこし, のこして, もらい,
        もらう"""
    ),
    **Term("n", "2").spelt("both, x2, 2x, ×2, 両方, ふたつ"),
    **Term("n", "3").spelt("x3, 3x, ×3"),
    **Term("_").spelt("of, piece, pieces, one of each of, つ, 個, こ, ずつ"),
    **Term("_", sure=False).spelt("junk the"),
}
_SEALING = {
    **{
        phrase.format(word): Term(kind)
        for kind, word in (("1", "first"), ("2", "second"))
        for phrase in _OF_A_SET
    },
    **Term("1").spelt("1組目"),
    **Term("2").spelt("2組目"),
    **Term("1", sure=False).spelt("first, 1st"),
    **Term("2", sure=False).spelt("second, 2nd"),
    **Term("s", "1", "maybe", sure=False).spelt("the one"),
    **Term("D").spelt("double, both, pair of, twice, x2, x 2, 両方, 2枚, 2つ, とも"),
    **{f"{a}/{b}": Term("n", f"{a} {b}", "maybe", sure=False) for a in GHOSTS for b in GHOSTS},
    **{f"2 x {n}": Term("N", str(n), "piece", sure=False) for n in GHOSTS},
    **{f"{n}{end}": Term("N", str(n), "piece") for n in GHOSTS for end in ("s", "'s")},
    **{f"{word}s": Term("N", str(n), "maybe") for n, word in enumerate(_NUMBER_WORDS, start=1)},
}


@dataclass(frozen=True, kw_only=True)
class CandyPhrasebook(Phrasebook):
    referee: Referee

    def guess(self, terms: Sequence[Term]) -> Guess:
        return guess(self.referee, terms)


def phrasebook(referee: Referee) -> Phrasebook:
    if referee.wanted == "keep":
        return CandyPhrasebook(_ALWAYS | _numbers(len(GHOSTS), "link") | _KEEPING, referee=referee)
    terms = _ALWAYS | _numbers(max(len(GHOSTS), len(referee.answers)), "piece")
    terms |= _SEALING if referee.wanted == "ghost" else _ordinals()
    parts, names = _kids(referee)
    return CandyPhrasebook(parts | terms | names, referee=referee)


def _numbers(most: int, role: Role) -> dict[str, Term]:
    in_words: Role = "maybe" if role == "piece" else role
    return {
        **{str(n): Term("n", str(n), role) for n in range(1, most + 1)},
        **{word: Term("s", str(n), role) for n, word in enumerate(_NUMBER_WORDS, start=1)},
        **{word: Term("s", str(n), in_words) for n, word in enumerate(_KANJI, start=1)},
        "one": Term("s", "1", in_words),
    }


def _ordinals() -> dict[str, Term]:
    return {
        f"{word} {noun}": Term("n", str(n), "piece")
        for n, spellings in enumerate(_ORDINALS, start=1)
        for word in spellings.split()
        for noun in ("kid", "one", "option")
    }


def _kids(referee: Referee) -> tuple[dict[str, Term], dict[str, Term]]:
    """The parts of the names on the street, and the whole names."""
    street = referee.street
    names = {
        name: str(index + 1)
        for index in street.indexes
        for name in street.deck[street[index].kid].names().values()
    }
    places_by_part = defaultdict(set)
    for name, place in names.items():
        for part in _parts(name):
            places_by_part[part].add(place)
    parts = {}
    for part, places in sorted(places_by_part.items()):
        is_everyday = part in _EVERYDAY
        kind = "?" if len(places) > 1 else "e" if is_everyday else "k"
        parts[part] = Term(kind, " ".join(sorted(places)), "maybe" if is_everyday else "piece")
    return parts, {name: Term("k", place, "piece") for name, place in names.items()}


def _parts(name: str) -> Iterator[str]:
    """Japanese has no spaces, so there a word is found by の and by changes of script."""
    parts = re.split(r"[\s\-の・]", name.lower())
    parts += re.findall("[ァ-ー]+|[一-鿿]+", name) + re.findall("[一-鿿].*", name)
    return (part for part in parts if len(part) > 1 and part not in ("of", "the", "and", "first"))
