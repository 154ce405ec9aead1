"""What a move would lead to, found by playing it on a table that holds no secrets.

The move is played once for each way in which the unknown could turn out. What happens every time
is certain. Other players' turns are not played, since their plans are secret.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from engine.candy import rounds
from engine.candy.actions import Answer, answers
from engine.candy.deck import Deck, Kid
from engine.candy.pieces import GHOSTS, TREATS
from engine.candy.state import Ghost, State, Turn
from engine.candy.street import Standing
from engine.candy.table import Table
from engine.game import Event, Json

Play = Callable[[Table], None]

_UNKNOWN_KID = Kid("", courage=1, tie=0, points=0)
_FROM_THE_BAG = ("drew", "fed")
# After these actions, the haunted kid no longer has the ghosts or treats that the haunt left it.
_CHANGE_THE_HAUNTED = ("slide", "pull", "gather")


def after_haunt(deck: Deck, state: State, index: int) -> Json:
    return _forecast(deck, state, partial(rounds.begin_turn, index=index))


def after_answer(deck: Deck, state: State, answer: Answer) -> Json:
    return _forecast(deck, state, partial(rounds.resume_turn, answer=answer))


def sure_scare(deck: Deck, state: State, index: int, standing: Standing, seat: int) -> Ghost | None:
    """The lowest ghost of `seat` that is sure to scare the kid, with the seat that would get it."""
    ability, ghosts = standing.kid.ability, standing.place.ghosts
    if not (ability and ability.kind == "blue" and ability.effect in _CHANGE_THE_HAUNTED):
        taker = ghosts[-1].seat if ghosts and standing.has("under") else seat
        return Ghost(taker, lowest) if (lowest := standing.scared_by) else None

    def taker_with(value: int) -> int | None:
        turn = replace(state, turns=(Turn(Ghost(seat, value)),), acted=0, question=None)
        return taker_of(after_haunt(deck, turn, index), index)

    # Every view asks, and mostly no ghost will do. So the highest is tried first.
    if (taker_of_highest := taker_with(GHOSTS[-1])) is None:
        return None
    too_low = bisect_left(GHOSTS, True, key=lambda value: taker_with(value) is not None)
    return Ghost(taker_of_highest, GHOSTS[too_low])


def taker_of(forecast: Json, index: int) -> int | None:
    """The seat that is sure to get the kid at `index`."""
    scares = (event for event in forecast["then"] if event["kind"] == "scared")
    return next((each["seat"] for each in scares if each["kid"]["place"] == index + 1), None)


def _forecast(deck: Deck, state: State, play: Play) -> Json:
    """`{then, asks, perhaps}`.

    then      what is certain after the haunt: each event's data with its `kind`. One that draws
              from the bag has a `count` in place of its treats.
    asks      `{seat, kid}` for the first question that is certain to be put, or null
    perhaps   the kids whose scare hangs on an answer, a draw or the kid who comes next
    """
    futures = list(_futures(deck, state, play, TREATS[0]))
    if any(event.kind in _FROM_THE_BAG for future in futures for event in future):
        futures += [each for treat in TREATS[1:] for each in _futures(deck, state, play, treat)]
    first, *others = (list(_until_a_new_kid(future)) for future in futures)
    certain = [event for event in first if all(event in other for other in others)]
    sure = [event["kid"] for event in certain if event["kind"] == "scared"]
    scared = (event.data["kid"] for future in futures for event in future if event.kind == "scared")
    doubtful = {
        kid["place"]: kid for kid in scared if kid not in sure and kid["name"] != _UNKNOWN_KID.name
    }
    asked = [event for event in certain if event["kind"] == "asked"]
    return {
        "then": [event for event in certain if event["kind"] not in ("haunted", "asked")],
        "asks": {"seat": asked[0]["seat"], "kid": asked[0]["kid"]} if asked else None,
        "perhaps": list(doubtful.values()),
    }


def _futures(deck: Deck, state: State, play: Play, treat: str) -> Iterator[list[Event]]:
    """With nothing but `treat` in the bag, and none but unknown kids in the stack."""
    blind = replace(
        state,
        bag=(treat,) * (len(state.bag) + len(state.discards)),
        discards=(),
        stack=(len(deck),) * len(state.stack),
    )
    return _branches(Table((*deck, _UNKNOWN_KID), "", blind), play)


def _branches(table: Table, play: Play) -> Iterator[list[Event]]:
    """The events for each answer, up to the question of a second kid that runs off."""
    play(table)
    question, events = table.question, table.events
    if question:
        kid = table.street.mention(question.index)
        events.append(Event("asked", {"seat": question.seat, "kid": kid}))
    if not question or sum(event.kind == "scared" for event in events) > 1:
        yield events
        return
    for answer in answers(table.street, table.players, question):
        branch = Table(table.deck, table.seed, table.step().state)
        branch.events += events
        yield from _branches(branch, partial(rounds.resume_turn, answer=answer))


def _until_a_new_kid(events: list[Event]) -> Iterator[Json]:
    for event in events:
        if event.kind == "arrived":
            return
        told = {"kind": event.kind, **event.data}
        if event.kind in _FROM_THE_BAG:
            told["count"] = len(told.pop("treats"))
        yield told
