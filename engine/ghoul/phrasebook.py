"""GHOUL! in ordinary words: from terms to tiles, cells and a direction.

A term's kind is one letter, so that the shape of a move can be matched as text:

    v verb    t tile    o colour   s symbol   m mini   + mini, after its tile   a the whole hand
    c cell    x column  y row      r "to"     d direction   b best   n beside   e all except
    p "put" or "lay"    D a bare "down"       _ nothing
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile, islice, product

from engine.ghoul.grid import cell_named, name_of
from engine.ghoul.lines import Reading
from engine.ghoul.notation import STEPS
from engine.ghoul.short_moves import placements
from engine.ghoul.state import State
from engine.ghoul.tiles import HAND_SIZE, MINI, TILES, face
from engine.ghoul.words import COLOUR_NAMES, DIRECTIONS, SYMBOL_NAMES, VERBS
from engine.phrasebook import Guess, Phrasebook, Term

_TERMS = {
    **{word: Term("v", verb, "verb") for word, verb in VERBS.items()},
    **Term("v", "play", "verb").spelt(
        """playing, placing, put down, putting down, lay down, laying down, add, adding,
        open with, opening with, start with, starting with, goes, go, opening, my opening is,
        open, to go, 置き, 置いて, おき, おいて, 並べ, 並べる, 並べて, 配置"""
    ),
    **Term("p", "play", "verb").spelt("put, putting, lay, laying"),
    **Term("v", "discard", "verb").spelt(
        """discarding, swap, swapping, swap out, exchange, exchanging, trade, trade in, dump,
        dumping, ditch, ditching, get rid of, getting rid of, throw away, throwing away,
        throw out, throw back, put back, 捨て, 捨てて, すて, すてて, 交換"""
    ),
    **Term("v", "discard", "verb", sure=False).spelt(
        """bin, toss, chuck, drop, throw, lose, change, replace, return, redraw, scrap, pile,
        bag, 戻し"""
    ),
    **{word: Term("o", colour, "maybe") for word, colour in COLOUR_NAMES.items()},
    **{word: Term("s", symbol, "maybe") for word, symbol in SYMBOL_NAMES.items()},
    **{f"{word}s": Term("o", name, "maybe", sure=False) for word, name in COLOUR_NAMES.items()},
    **{f"{word}s": Term("s", name, "maybe", sure=False) for word, name in SYMBOL_NAMES.items()},
    **{f"{word}い": Term("o", COLOUR_NAMES[word], "maybe") for word in ("赤", "青")},
    **Term("s", "W", "maybe").spelt("spiderweb, spider web"),
    **Term("m").spelt("mini, ミニ, ミニ付き"),
    **Term("+").spelt("+"),
    **Term("a", role="maybe").spelt(
        "everything, all my tiles, all five, all 5, whole hand, entire hand, 全部, すべて, 全て"
    ),
    **Term("e", sure=False).spelt(
        "all but, all except, everything but, everything except, the rest, 以外"
    ),
    **{word: Term("d", way) for word, way in DIRECTIONS.items()},
    **Term("D", "down").spelt("down"),
    **{f"going {word}": Term("d", way) for word, way in DIRECTIONS.items()},
    **Term("d", "right").spelt("rightwards, rightward, to the right, horizontally, left to right"),
    **Term("d", "left").spelt("leftwards, leftward, to the left, right to left"),
    **Term("d", "down").spelt("down from, downwards, downward, vertically, top to bottom"),
    **Term("d", "up").spelt("upwards, upward, bottom to top"),
    **Term("r").spelt("to, through, thru, -, ~, 〜, から"),
    **Term("b", role="maybe").spelt(
        """best, the best spot, the best place, best spot, best place, best score, most points,
        for the most points, for most points, wherever scores most, where they score most,
        wherever they score most, where it scores most, wherever it scores most, ベスト,
        おまかせ, お任せ, 最高点"""
    ),
    **Term("_").spelt(
        """at, on, in, onto, into, from, starting, starting at, starting from, then, tile,
        tiles, cell, cells, square, squares, @, →, >, =, /, in that order, in this order,
        over at, over in, over on, over to, for new ones, for a new one, for new tiles,
        respectively, plus, 色, まで, 向き, 方向, タイル, マス, 手札, の順, の順番, 順に"""
    ),
    # "M50の右" is the cell beside M50, and not a run that starts there.
    **Term("n", "down").spelt("under, underneath, below, beneath"),
    **Term("n", "up").spelt("above, over, on top of"),
    **Term("n", "left").spelt("left of, to the left of"),
    **Term("n", "right").spelt("right of, to the right of"),
    **Term("n").spelt("next to, beside, by"),
    **Term("_", role="maybe", sure=False).spelt("another tile, other tile, もう一枚, もう1枚"),
    **Term("_", sure=False).spelt("の右, の左, の上, の下, の横"),
}
_FACES = {face(tile) for tile in TILES}
_MOST_WAYS = 9
_EVERYDAY_CODES = {"PS", "PM", "RE"}
_EVERYDAY_IN_LOWER_CASE = {"BE", "OW", "OM", "GM", "BS", "BC", "PC"}


@dataclass(frozen=True, kw_only=True)
class GhoulPhrasebook(Phrasebook):
    state: State
    reading: Reading
    terms: Mapping[str, Term] = field(default_factory=lambda: _TERMS)

    def term(self, word: str) -> Term | None:
        name = word.upper()
        if not word.isascii():
            return None
        if name in _FACES:
            is_word = name in _EVERYDAY_CODES or (name in _EVERYDAY_IN_LOWER_CASE and word != name)
            return Term("t", word, "maybe" if is_word else "piece")
        if re.fullmatch("[A-Z]{1,2}[0-9]{2}", name):
            return Term("c", name, "piece")
        if re.fullmatch("[0-9]{2}[A-Z]", name):
            return Term("c", name[2] + name[:2], "maybe", sure=False)
        if re.fullmatch("[B-HJ-WYZ]|[0-9]{2}", name):
            return Term("y" if name.isdigit() else "x", name, sure=False)
        return None

    def guess(self, terms: Sequence[Term]) -> Guess:
        terms = list(dropwhile(lambda term: term.value == "right", terms))  # "Right, RS M50"
        terms = list(_with_plain_verbs(terms))
        joined = self._joined([term for term in terms if term.kind not in "v_"])
        guesses = [self._guess(terms, way) for way in islice(product(*joined), _MOST_WAYS)]
        moves = [move for each in guesses for move in each.moves]
        return Guess(moves, len(guesses) == 1 and guesses[0].sure)

    def _guess(self, terms: Sequence[Term], joined: Sequence[Term]) -> Guess:
        verbs = {term.value for term in terms if term.kind == "v"}
        parts = list(self._without_landmarks(_with_minis(joined)))
        tiles = [part.value for part in parts if part.kind == "t"]
        if not 0 < len(tiles) <= HAND_SIZE:
            return Guess()
        is_sure = len(verbs) < 2 and all(part.sure for part in parts) and not _is_chatty(terms)
        if "discard" in verbs and not any(part.kind == "c" for part in parts):
            if any(part.kind == "e" for part in parts):
                tiles = [tile for tile in self.state.hand if face(tile) not in map(face, tiles)]
            return Guess(["discard " + " ".join(tiles)], is_sure and len(parts) == len(tiles))
        found = placements(self.state, self.reading, parts)
        is_sure &= "discard" not in verbs and not any(term.kind == "a" for term in terms)
        return Guess(found.moves, found.sure and is_sure)

    def _joined(self, terms: Sequence[Term]) -> Iterator[list[Term]]:
        """What each part could be. Colours and symbols make tiles, and columns and rows cells."""
        shape = "".join(term.kind for term in terms)
        for found in re.finditer("om?s+|o+s|so(?!s)|xy|.", shape):
            run = terms[found.start() : found.end()]
            colours, symbols = ([t.value for t in run if t.kind == kind] for kind in "os")
            if colours and symbols:
                is_plain = found[0] in ("os", "oms")
                mini = MINI if "m" in found[0] else ""
                faces = (colour + symbol for colour in colours for symbol in symbols)
                yield from ([Term("t", each + mini, sure=is_plain)] for each in faces)
            elif found[0] in ("o", "s", "a"):
                yield from self._held(run[0])
            elif found[0] == "xy":
                yield [Term("c", run[0].value + run[1].value)]
            elif found[0] not in "xy":
                yield [replace(run[0], value=run[0].value.upper()) if found[0] == "t" else run[0]]

    def _without_landmarks(self, parts: Sequence[Term]) -> Iterator[Term]:
        """In "under the green eye" or "left of M50", what is named only shows the way."""
        shape = "".join(part.kind for part in parts)
        for found in re.finditer("n[tc]?|.", shape):
            first, last = parts[found.start()], parts[found.end() - 1]
            if first.kind != "n":
                yield first
                continue
            yield Term("_", sure=False)
            marks = [cell for cell, tile in self.state.table if face(tile) == face(last.value)]
            if last.kind == "c":
                marks = [cell_named(last.value)]
            elif "c" in shape or last.kind != "t":
                continue
            if first.value and len(marks) == 1:
                yield Term("c", name_of(marks[0] + STEPS[first.value]))

    def _held(self, term: Term) -> Iterator[list[Term]]:
        """A colour or symbol is any one such tile in hand. "Moons" and "everything" are all."""
        held = [Term("t", tile) for tile in self.state.hand if term.value in face(tile)]
        is_one = held and term.sure and term.kind != "a"
        # `_with_minis` drops a lone "to" but keeps its doubt, so "the red one" is asked about.
        yield [Term("r", sure=term.kind == "a")]
        yield from [held] if is_one else ([tile] for tile in held)


def _with_plain_verbs(terms: Sequence[Term]) -> Iterator[Term]:
    """In "put RS and RC down at M50", the "down" is part of the verb."""
    is_putting = False
    for term in terms:
        if not (is_putting and term.kind == "D"):
            yield replace(term, kind={"p": "v", "D": "d"}.get(term.kind, term.kind))
        is_putting = term.kind == "p" or (is_putting and term.kind not in "cD")


def _with_minis(terms: Sequence[Term]) -> list[Term]:
    """Each mini is folded into its tile, and a "to" is kept only between two cells."""
    shape, parts = "".join(term.kind for term in terms), []
    for found in re.finditer(r"mt\+?|t\+|tm(?!t)|crc|.", shape):
        run = terms[found.start() : found.end()]
        if "t" in found[0] and len(run) > 1:
            tile = run[found[0].index("t")]
            # In "RS mini GS" it could belong to either.
            is_between = found[0][0] == "m" and shape[: found.start()].endswith("t")
            parts.append(Term("t", face(tile.value) + MINI, sure=tile.sure and not is_between))
        elif found[0] in ("m", "+", "r"):
            if found[0] == "m" or not run[0].sure:
                parts.append(Term("_", sure=False))
        else:
            parts += run
    return parts


def _is_chatty(terms: Sequence[Term]) -> bool:
    """Whether a tile may be only a word, as in "Ow!", "PS" or "gm, RS M50"."""
    codes = [term for term in terms if term.kind == "t"]
    has_word = any(term.role == "maybe" and not term.value.isupper() for term in codes)
    has_word |= [term.value for term in terms] == ["PS"]
    return has_word and (len(terms) == 1 or any(term.value.isupper() for term in codes))
