"""How a half-written move can go on, for the page on which moves are tapped together."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Literal

from engine.candy.choices import choice
from engine.candy.legal import Referee
from engine.candy.notation import Choose, Haunt, Keep, Move, Seal, written
from engine.candy.state import BEST, Plan
from engine.errors import IllegalMove, Refusal
from engine.game import Choice, Json

_VERBS = {"keep": "keep", "ghost": "ghost", "haunt": "haunt", "plan": "haunt", "choose": "choose"}
_TREATS_BY_NUMBER = re.compile(r"keep( [1-9]){1,3}")


@dataclass(frozen=True)
class _Draft:
    """`picks` are the numbers of drawn treats, a ghost or 0 by set, a place, or an answer."""

    picks: tuple[int, ...] = ()
    plan: Plan = ()


def hints(referee: Referee, text: str, parse: Callable[[str], Move]) -> Json:
    """What a draft has picked, and the draft that each tap leads to. Tapping a pick undoes it.

    kind      the prompt's
    treats    picked so far
    ghosts    picked so far, by set, with null for a set that has no pick
    plan      places picked so far, and perhaps "best"; on the seat's turn, the one to haunt
    answer    the number picked, or null
    move      the canonical move if the draft is legal as it stands, else null
    why       that move's `why`, else null
    saved     the move that the seat has made already and may still change, or null
    choices   `{move, why}` by each draft that is a whole move with no plan, treats in order
    undo      the draft less its plan's last step, or else less its picks; null if it has neither
    taps      only those that fit the prompt; each has `picked` and `draft`:
        treats   by drawn treat, with `treat`
        ghosts   by set, then by ghost in hand, with `value`
        places   by place (null if empty), with `place`
        best     one tap, or null
        answers  by answer, with `number`

    A draft writes 0 for a set with no pick (`ghost 0 3`), and may number its treats (`keep 1 3`),
    since two can be alike. A verb alone picks nothing. An empty draft, like a nonsense one, stands
    for what is saved, so that changing one part of a move keeps the rest.
    """
    kind, saved = referee.wanted, _saved(referee)
    try:
        draft = _read(referee, text, parse)
    except Refusal:
        draft = saved or _blank(referee)
    legal = _choice(referee, draft)
    wholes = {_write(kind, each): _choice(referee, each) for each in _whole_drafts(referee)}
    ghosts = draft.picks if kind == "ghost" else (0,) * len(referee.player.hands)
    undone = replace(draft, plan=draft.plan[:-1]) if draft.plan else _blank(referee)
    return {
        "kind": kind,
        "treats": list(_treats(referee, draft)) if kind == "keep" else [],
        "ghosts": [value or None for value in ghosts],
        "plan": list(draft.picks if kind == "haunt" else draft.plan),
        "answer": draft.picks[0] if kind == "choose" and draft.picks else None,
        "move": legal and legal.move,
        "why": legal and legal.why,
        "saved": saved and (made := _choice(referee, saved)) and made.move,
        "choices": {key: {"move": one.move, "why": one.why} for key, one in wholes.items() if one},
        "undo": None if undone == draft else _write(kind, undone),
        "taps": _taps(referee, draft),
    }


def _blank(referee: Referee) -> _Draft:
    return _Draft((0,) * len(referee.player.hands) if referee.wanted == "ghost" else ())


def _saved(referee: Referee) -> _Draft | None:
    player = referee.player
    if player.has_sealed:
        return _Draft(player.sealed or _numbered(referee, player.keeping), player.plan)
    if referee.wanted == "plan" and player.plan:
        return _Draft(plan=tuple(to for to in player.plan if _can_plan_for(referee, to)))
    return None


def _can_plan_for(referee: Referee, step: int | str) -> bool:
    return not isinstance(step, int) or referee.street.holds(step - 1)


def _read(referee: Referee, text: str, parse: Callable[[str], Move]) -> _Draft:
    if text == _VERBS[referee.wanted]:
        return _blank(referee)
    if referee.wanted == "keep" and _TREATS_BY_NUMBER.fullmatch(text):
        numbers = dict.fromkeys(map(int, text.split()[1:]))
        drawn = [number for number in numbers if number <= len(referee.player.drawn)]
        return _Draft(tuple(drawn[: referee.to_keep]))
    move = parse(text)
    referee.check_timing(move)
    match move:
        case Keep():
            check = referee.treats if len(move.treats) >= referee.to_keep else referee.some_treats
            return _Draft(_numbered(referee, check(move.treats)))
        case Seal():
            return _Draft(_some_ghosts(referee, move.ghosts), referee.plan(move.plan))
        case Haunt() if referee.wanted == "haunt":
            return _Draft((referee.haunted(move.targets) + 1,))
        case Haunt():
            return _Draft(plan=referee.plan(move.targets))
        case Choose():
            referee.answer(move.number)
            return _Draft((move.number,))


def _write(kind: str, draft: _Draft) -> str:
    if kind == "plan":
        return written("haunt", draft.plan)
    return written(_VERBS[kind], draft.picks, draft.plan)


def _numbered(referee: Referee, treats: tuple[str, ...]) -> tuple[int, ...]:
    drawn = referee.player.drawn
    return tuple(
        index + 1
        for index, treat in enumerate(drawn)
        if drawn[:index].count(treat) < treats.count(treat)
    )


def _treats(referee: Referee, draft: _Draft) -> tuple[str, ...]:
    return tuple(referee.player.drawn[number - 1] for number in sorted(draft.picks))


def _some_ghosts(referee: Referee, values: tuple[int, ...]) -> tuple[int, ...]:
    hands = referee.player.hands
    padded = values + (0,) * (len(hands) - len(values))
    if len(padded) == len(hands):
        for order in (padded, padded[::-1]):
            if all(value in (0, *hand) for value, hand in zip(order, hands, strict=True)):
                return order
    return referee.ghosts(values)


def _choice(referee: Referee, draft: _Draft) -> Choice | None:
    with suppress(IllegalMove):
        match referee.wanted:
            case "keep":
                return choice(referee, Keep(_treats(referee, draft)))
            case "ghost":
                return choice(referee, Seal(draft.picks, draft.plan))
            case "haunt":
                return choice(referee, Haunt(draft.picks))
            case "plan" if draft.plan or referee.player.plan:
                return choice(referee, Haunt(draft.plan))
            case "choose" if draft.picks:
                return choice(referee, Choose(draft.picks[0]))
    return None


def _whole_drafts(referee: Referee) -> Iterator[_Draft]:
    match referee.wanted:
        case "keep":
            numbers = range(1, len(referee.player.drawn) + 1)
            yield from map(_Draft, combinations(numbers, referee.to_keep))
        case "ghost":
            yield from map(_Draft, product(*referee.player.hands))
        case "haunt":
            yield from (_Draft((index + 1,)) for index in referee.street.indexes)
        case "plan":
            yield _Draft()
        case "choose":
            yield from (_Draft((index + 1,)) for index in range(len(referee.answers)))


def _taps(referee: Referee, draft: _Draft) -> Json:
    kind, player, picks = referee.wanted, referee.player, draft.picks

    def tap(picked: bool, then: _Draft, **what: object) -> Json:
        return {"picked": picked, "draft": _write(kind, then), **what}

    def pick(one: int, room: int = 1, /, **what: object) -> Json:
        """With no room left, it takes the place of the latest pick."""
        others = tuple(each for each in picks if each != one)
        return tap(
            one in picks, _Draft(others if one in picks else (*picks[: room - 1], one)), **what
        )

    def ghost(hand: int, value: int) -> Json:
        picked = picks[hand] == value
        then = (*picks[:hand], 0 if picked else value, *picks[hand + 1 :])
        return tap(picked, replace(draft, picks=then), value=value)

    def step(to: int | Literal["best"], /, **what: object) -> Json:
        if kind == "haunt":
            return pick(referee.haunted([to]) + 1, **what)
        others = [each for each in draft.plan if each != to]
        # `best` always applies, so it stays last.
        plan = others if to in draft.plan else sorted([*others, to], key=lambda each: each == BEST)
        return tap(to in draft.plan, _Draft(picks, tuple(plan)), **what)

    taps: Json = {"treats": [], "ghosts": [], "places": [], "best": None, "answers": []}
    if kind == "keep":
        drawn = enumerate(player.drawn, start=1)
        taps["treats"] = [pick(number, referee.to_keep, treat=treat) for number, treat in drawn]
    if kind == "ghost":
        taps["ghosts"] = [
            [ghost(n, value) for value in hand] for n, hand in enumerate(player.hands)
        ]
    if kind in ("ghost", "haunt", "plan"):
        places = enumerate(referee.state.street, start=1)
        taps["places"] = [place and step(number, place=number) for number, place in places]
        taps["best"] = step(BEST)
    if kind == "choose":
        taps["answers"] = [pick(n, number=n) for n in range(1, len(referee.answers) + 1)]
    return taps
