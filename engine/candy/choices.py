"""Legal moves in canonical form, with what a preview needs."""

from engine.candy.forecast import after_answer, after_haunt, taker_of
from engine.candy.legal import Referee
from engine.candy.notation import Choose, Haunt, Keep, Move, Seal, written
from engine.candy.pieces import worth
from engine.game import Choice


def choice(referee: Referee, move: Move) -> Choice:
    """Candy's moves have no points. `why` is for the mover alone, and has `kind`, the prompt's.

    keep    treats, worth
    ghost   ghosts, plan, dropped     `dropped` is the plan that a seal with none would end
    plan    plan, changed      `changed` are the plan's places that can no longer apply
    haunt   value, kid, treats, worth, scares     `kid` is `{place, name, name_ja}`
    choose  number

    `scares` says that the mover is sure to get the kid. The last two kinds also have `then`, `asks`
    and `perhaps`, which forecast.py describes.
    """
    referee.check_timing(move)
    street, state, craving = referee.street, referee.state, referee.player.craving
    why: dict[str, object]
    match move:
        case Keep():
            treats = referee.treats(move.treats)
            text = written("keep", treats)
            why = {"treats": list(treats), "worth": worth(treats, craving)}
        case Seal():
            ghosts, plan = referee.ghosts(move.ghosts), referee.plan(move.plan)
            text = written("ghost", ghosts, plan)
            why = {"ghosts": list(ghosts), "plan": list(plan)}
            why["dropped"] = [] if plan else list(referee.player.plan)
        case Haunt() if referee.wanted == "plan":
            plan = referee.plan(move.targets)
            text = written("haunt", plan or ["none"])
            changed = [p for p in plan if street.planned((p,), state.opening, craving) is None]
            why = {"plan": list(plan), "changed": changed}
        case Haunt():
            index = referee.haunted(move.targets)
            text = written("haunt", [index + 1])
            why = _haunt(referee, index)
        case Choose():
            answer = referee.answer(move.number)
            text = written("choose", [move.number])
            why = {"number": move.number, **after_answer(street.deck, state, answer)}
    return Choice(text, why={"kind": referee.wanted, **why})


def _haunt(referee: Referee, index: int) -> dict[str, object]:
    forecast = after_haunt(referee.street.deck, referee.state, index)
    value = referee.state.turns[referee.state.acted].ghost.value
    treats = referee.street.standing(index).loose_treats
    return {
        "value": value,
        "kid": referee.street.mention(index),
        "treats": list(treats),
        "worth": worth(treats, referee.player.craving),
        "scares": taker_of(forecast, index) == referee.seat,
        **forecast,
    }
