"""How a half-written move can go on, for the page on which moves are tapped together."""

from collections.abc import Sequence
from contextlib import suppress

from engine.candy.choices import choice
from engine.candy.legal import Referee
from engine.candy.notation import Choose, Haunt, Keep, Move, Seal, written
from engine.candy.pieces import without
from engine.candy.state import BEST, Plan
from engine.errors import IllegalMove
from engine.game import Json


def hints(referee: Referee, draft: Move | None) -> Json:
    """What a draft has picked, and the draft that each tap leads to. Tapping a pick undoes it.

    kind      the prompt's
    treats    picked so far
    ghosts    picked so far, by set, with null for a set that has no pick
    plan      places picked so far, and perhaps "best"; on the seat's turn, the one to haunt
    answer    the number picked, or null
    move      the canonical move if the draft is legal as it stands, else null
    why       that move's `why`, else null
    taps      only those that fit now; each has `picked` and `draft`:
        treats   by drawn treat, with `treat`
        ghosts   by set, then by ghost in hand, with `value`
        places   by place (null if empty), with `place`; none until the ghosts are picked
        best     one tap, or null
        answers  by answer, with `number`

    A draft writes 0 for a set with no pick: `ghost 0 3`. A nonsense draft counts as an empty one.
    """
    if draft is not None:
        with suppress(IllegalMove):
            referee.check_timing(draft)
            return _hints(referee, draft)
    return _hints(referee, None)


def _hints(referee: Referee, draft: Move | None) -> Json:
    treats: tuple[str, ...] = ()
    ghosts = (0,) * len(referee.player.hands)
    plan: Plan = ()
    answer = None
    match draft:
        case Keep():
            treats = _some_treats(referee, draft.treats)
        case Seal():
            ghosts = _some_ghosts(referee, draft.ghosts)
            plan = referee.plan(draft.plan)
        case Haunt() if referee.wanted == "haunt":
            plan = (referee.haunted(draft.targets) + 1,)
        case Haunt():
            plan = referee.plan(draft.targets)
        case Choose():
            referee.answer(answer := draft.number)
    legal = None
    with suppress(IllegalMove):
        legal = choice(referee, draft) if draft else None
    return {
        "kind": referee.wanted,
        "treats": list(treats),
        "ghosts": [value or None for value in ghosts],
        "plan": list(plan),
        "answer": answer,
        "move": legal and legal.move,
        "why": legal and legal.why,
        "taps": _taps(referee, treats, ghosts, plan, answer),
    }


def _some_treats(referee: Referee, treats: Sequence[str]) -> tuple[str, ...]:
    whole = len(treats) >= referee.to_keep
    return referee.treats(treats) if whole else referee.some_treats(treats)


def _some_ghosts(referee: Referee, values: tuple[int, ...]) -> tuple[int, ...]:
    hands = referee.player.hands
    padded = values + (0,) * (len(hands) - len(values))
    if len(padded) == len(hands):
        for order in (padded, padded[::-1]):
            if all(value in (0, *hand) for value, hand in zip(order, hands, strict=True)):
                return order
    return referee.ghosts(values)


def _taps(
    referee: Referee, treats: Sequence[str], ghosts: Sequence[int], plan: Plan, answer: int | None
) -> Json:
    taps: Json = {"treats": [], "ghosts": [], "places": [], "best": None, "answers": []}
    wanted = referee.wanted
    if wanted == "keep":
        taps["treats"] = _treat_taps(referee, treats)
    if wanted == "ghost":
        taps["ghosts"] = _ghost_taps(referee, ghosts, plan)
    if wanted in ("haunt", "plan") or all(ghosts):
        taps |= _place_taps(referee, ghosts, plan)
    if wanted == "choose":
        taps["answers"] = [
            _tap(number == answer, "" if number == answer else f"choose {number}", number=number)
            for number in range(1, len(referee.answers) + 1)
        ]
    return taps


def _tap(picked: bool, draft: str, **what: object) -> Json:
    return {"picked": picked, "draft": draft, **what}


def _draft(verb: str, items: Sequence[object]) -> str:
    return written(verb, items) if items else ""


def _treat_taps(referee: Referee, treats: Sequence[str]) -> list[Json]:
    """With enough picked already, another treat takes the place of the last."""
    drawn, room = referee.player.drawn, referee.to_keep
    taps = []
    for position, treat in enumerate(drawn):
        picked = drawn[:position].count(treat) < treats.count(treat)
        then = without(treats, [treat]) if picked else (*treats[: room - 1], treat)
        taps.append(_tap(picked, _draft("keep", then), treat=treat))
    return taps


def _ghost_taps(referee: Referee, ghosts: Sequence[int], plan: Plan) -> list[list[Json]]:
    def tap(hand: int, value: int) -> Json:
        picked = ghosts[hand] == value
        then = [*ghosts[:hand], 0 if picked else value, *ghosts[hand + 1 :]]
        return _tap(picked, written("ghost", then, plan) if any(then) else "", value=value)

    return [[tap(n, value) for value in hand] for n, hand in enumerate(referee.player.hands)]


def _place_taps(referee: Referee, ghosts: Sequence[int], plan: Plan) -> Json:
    def draft(target: int | str) -> str:
        then: list[int | str] = [step for step in plan if step != target]
        if target not in plan:
            # `best` always applies, so it stays last.
            added = sorted([*then, target], key=lambda step: step == BEST)
            then = [target] if referee.wanted == "haunt" else added
        return written("ghost", ghosts, then) if all(ghosts) else _draft("haunt", then)

    return {
        "places": [
            place and _tap(number in plan, draft(number), place=number)
            for number, place in enumerate(referee.state.street, start=1)
        ],
        "best": _tap(BEST in plan, draft(BEST)),
    }
