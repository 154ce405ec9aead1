"""The move that Candy's terms come to, by what the seat is asked for.

A term's kind is one letter, so that the shape of a move can be matched as text:

    G ghost   H haunt   P place   p "on"   w "with"   o "or"   1, 2 a set   D double   _ nothing
    n number  s number in words   N number in the plural       t treat      b best
    k kid     e kid, by an everyday word      ? one of several kids
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

from engine.candy.legal import Referee
from engine.candy.notation import written
from engine.phrasebook import Guess, Term

_NUMBERS = "ns"
_TARGETS = "nske?b"
_MOST_PLANS = 9


def guess(referee: Referee, terms: Sequence[Term]) -> Guess:
    terms = [term for term in terms if term.kind != "_"]
    if re.search("[ke]s$", _shape(terms)) and terms[-1].value == "1":  # "the robot one"
        return replace(guess(referee, terms[:-1]), sure=False)
    if referee.wanted == "keep":
        return _keep(terms)
    if referee.wanted == "choose":
        numbers = _values(terms, _NUMBERS)
        return Guess([written("choose", [number]) for number in numbers], len(terms) == 1)
    found = _seal(referee, terms) if referee.wanted == "ghost" else _haunt(referee, terms)
    # In "two 4" or "the 7 one", the word is no ghost or place.
    is_mixed = re.search("sn|ns", _shape(terms))
    return Guess(found.moves, found.sure and not is_mixed)


def _shape(terms: Sequence[Term]) -> str:
    return "".join(term.kind for term in terms)


def _values(terms: Sequence[Term], kinds: str) -> list[str]:
    return [term.value for term in terms if term.kind in kinds]


def _keep(terms: Sequence[Term]) -> Guess:
    """A count stands before its treat or, if one ends the list, after it."""
    shape = _shape(terms).replace("s", "n")
    counts_follow = bool(re.fullmatch("(tn?)*tn", shape))
    treats: list[str] = []
    for found in re.finditer("tn?" if counts_follow else "n?t", shape):
        run = terms[found.start() : found.end()]
        treats += _values(run, "t") * int(next(iter(_values(run, _NUMBERS)), 1))
    if shape == "tnt":  # "corn and 2 junk", but "コーン2つとガラクタ"
        first, count, last = _values(terms, "tns")
        other = [first] * int(count) + [last]
        return Guess([written("keep", treats), written("keep", other)], sure=True)
    is_sure = counts_follow or bool(re.fullmatch("(n?t)+", shape))
    return Guess([written("keep", treats)] if treats else [], is_sure)


def _seal(referee: Referee, terms: Sequence[Term]) -> Guess:
    shape, sets = _shape(terms), len(referee.player.hands)
    if plan_first := re.fullmatch(f"(H[^Gw]+)[Gw]+[{_NUMBERS}G]+", shape):
        seal, plan = terms[plan_first.end(1) :], terms[: plan_first.end(1)]
    else:
        # Japanese puts the verb last, so there the plan begins where the ghosts are complete.
        ghosts = re.match(f"(?:G*[{_NUMBERS}]G?){{{sets}}}(?=.+H$)|[^HPpke?b]+", shape)
        end = ghosts.end() if ghosts else 0
        seal, plan = terms[:end], terms[end:]
    values, seal_shape = _values(seal, _NUMBERS + "N"), re.sub("[Gw]", "", _shape(seal))
    if "N" in seal_shape or "D" in seal_shape:
        values = values[-1:] * sets
    elif re.search("2.*1", seal_shape):
        values.reverse()
    if not values:
        return _plan_alone(referee, terms) if "H" in shape else Guess()
    is_sure = bool(re.fullmatch("[ns]+|[ns][12][ns][12]|[12][ns][12][ns]|D[nN]|sN|nD", seal_shape))
    is_sure &= sets == 2 or not re.search("[DN]", seal_shape)
    is_sure &= "sN" not in seal_shape or seal[-2].value == "2"
    # With no verb, "7 at 5" may be a time and "7, best" a sign-off.
    is_sure &= not plan or (_is_plain_plan(plan) and not re.match("p?[nsb]+$", _shape(plan)))
    return Guess([written("ghost", values, each) for each in _plans(plan)], is_sure)


def _plan_alone(referee: Referee, terms: Sequence[Term]) -> Guess:
    """It may be meant for ghosts that are sealed already. If none is, it is to be refused."""
    plans = [plan for plan in _plans(terms) if plan]
    if sealed := [str(value) for value in referee.player.sealed]:
        return Guess([written("ghost", sealed, plan) for plan in plans])
    return Guess([written("haunt", plan) for plan in plans], _is_plain_plan(terms))


def _haunt(referee: Referee, terms: Sequence[Term]) -> Guess:
    terms = _without_own_ghost(referee, terms)
    shape = _shape(terms)
    if re.fullmatch(f"G[{_NUMBERS}]+", shape):
        return Guess([written("ghost", _values(terms, _NUMBERS))], sure=True)
    plans = [plan for plan in _plans(terms) if plan]
    is_sure = _is_plain_plan(terms) and not re.fullmatch("p[ns]|b", shape)
    if referee.wanted == "haunt" and plans and len(plans[0]) > 1:
        targets = dict.fromkeys(target for plan in plans for target in plan)
        # "Kid 3, the Sticky Slime" names one kid twice.
        return Guess([written("haunt", [each]) for each in targets], is_sure and "o" not in shape)
    return Guess([written("haunt", plan) for plan in plans], is_sure)


def _without_own_ghost(referee: Referee, terms: Sequence[Term]) -> Sequence[Term]:
    """As in "my 8 haunts 3" and "haunt 3 with my 8"."""
    own = [str(value) for value in referee.state.ghosts_to_come(referee.seat)]
    for found in re.finditer("^G?[ns]G?(?=H.|p[Pke])|(?<=.)wG?[ns]G?$", _shape(terms)):
        if _values(terms[found.start() : found.end()], _NUMBERS)[0] in own:
            return [*terms[: found.start()], *terms[found.end() :]]
    return terms


def _is_plain_plan(terms: Sequence[Term]) -> bool:
    shape = _shape(terms)
    target = "P?[nskeb]P?" if "H" in shape else "P?[nskb]P?"
    return bool(re.fullmatch(f"(?:Gp|GH|p|H*){target}(?:o?H?{target})*H?", shape))


def _plans(terms: Sequence[Term]) -> list[tuple[str, ...]]:
    """More than one where a word fits several kids."""
    steps = (places.split() for places in _values(terms, _TARGETS))
    return list(islice(product(*steps), _MOST_PLANS))
