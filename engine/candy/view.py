"""What a seat or a spectator may know."""

from engine.candy.actions import Answer, answers, next_seat
from engine.candy.deck import Deck
from engine.candy.forecast import sure_scare
from engine.candy.pieces import ROUNDS, Craving, treats_kept, worth
from engine.candy.reveal import turn_json
from engine.candy.scoring import breakdown, card
from engine.candy.state import Player, State
from engine.candy.street import Street
from engine.game import Json


def view(deck: Deck, state: State, seat: int | None) -> Json:
    """A card is `{name, name_ja, flavour, flavour_ja, courage, tie, points, kind, ability}`.

    `kind` and `ability` (see `Ability`) are null for a kid who does nothing. Seen by all:
        round, rounds, phase
        street      by place: a card with the keys that `_place` lists, or null if it is empty
        stashes     by seat: `{treats, kids}`, where each kid is a card
        hands       by seat, then by set
        keep        how many starting treats are kept
        has_sealed  by seat: whether it has chosen its treats or its ghosts
        revealed    the latest reveal: `{seat, value, drew, place}`. `drew` is the tie-break's kid,
                    `{name, name_ja, tie}`, and `place` is where it haunted; either may be null
        turn        the index in `revealed` of the ghost whose turn it is, or null
        mover       the seat that must haunt or choose, or null
        question    see `_question`, or null
        stack, bag  how many kids and treats are left
        cravings    by seat, null until the end
        scoring     by seat, null until the end: see `breakdown`
    The viewer's own, each null if there is none:
        seat, craving
        drawn, keeping   starting treats drawn and chosen, until all have chosen
        sealed      ghosts, by set
        plan        places, and perhaps "best"
        best        the place that `best` means just now
        score       the score if the match ended now
    """
    street = Street(deck, state.street)
    craving = None if seat is None else state.players[seat].craving
    over, seats = state.phase == "over", range(len(state.players))
    return {
        "round": state.round,
        "rounds": ROUNDS,
        "phase": state.phase,
        "street": [
            place and _place(street, state, index, seat) for index, place in enumerate(state.street)
        ],
        "stashes": [_stash(deck, player) for player in state.players],
        "hands": [[list(hand) for hand in player.hands] for player in state.players],
        "keep": treats_kept(len(seats)),
        "has_sealed": [player.has_sealed and not over for player in state.players],
        "revealed": [
            turn_json(deck, turn) | {"place": None if turn.haunted is None else turn.haunted + 1}
            for turn in state.turns
        ],
        "turn": None if state.mover is None else state.acted,
        "mover": state.mover,
        "question": _question(street, state, craving),
        "stack": len(state.stack),
        "bag": len(state.bag),
        "cravings": [dict(player.craving) for player in state.players] if over else None,
        "scoring": [breakdown(deck, state, scorer) for scorer in seats] if over else None,
    } | (dict.fromkeys(_OWN) if seat is None else _own(street, state, seat))


_OWN = ("seat", "craving", "drawn", "keeping", "sealed", "plan", "best", "score")


def _own(street: Street, state: State, seat: int) -> Json:
    player = state.players[seat]
    return {
        "seat": seat,
        "craving": dict(player.craving),
        "drawn": list(player.drawn) or None,
        "keeping": list(player.keeping) or None,
        "sealed": list(player.sealed) or None,
        "plan": list(player.plan) or None,
        "best": street.best(player.craving) + 1 if street.indexes else None,
        "score": breakdown(street.deck, state, seat)["total"],
    }


def _stash(deck: Deck, player: Player) -> Json:
    return {"treats": list(player.treats), "kids": [card(deck[kid]) for kid in player.kids]}


def _place(street: Street, state: State, index: int, seat: int | None) -> Json:
    """A card, whose `courage` is the printed one, and how the kid stands.

    place
    ghosts        `{seat, value}`, the top one last
    treats
    loose_treats  those that a haunt would take
    worth, gain   what `treats` and `loose_treats` are worth to the viewer; null to a spectator
    traits        the effects that bear on the kid, its own or a neighbour's, such as "shield"
    courage_now   as the neighbours leave it
    fright        what the ghosts add up to, as they count here
    courage_left  the difference, but not below 0
    scared_by     the lowest ghost whose haunt would scare it, actions aside, or null
    scare         `{value, seat}`: the lowest ghost whose haunt is sure to scare it, actions and
                  all, and who would get it (null to a spectator); or null
    changed       whether it has changed this round, so that plans pass it by
    """
    standing = street.standing(index)
    place, loose = standing.place, standing.loose_treats
    craving = None if seat is None else state.players[seat].craving
    sure = sure_scare(street.deck, state, index, standing, seat or 0)
    return card(standing.kid) | {
        "place": index + 1,
        "ghosts": [ghost.json() for ghost in place.ghosts],
        "treats": list(place.treats),
        "loose_treats": list(loose),
        "worth": craving and worth(place.treats, craving),
        "gain": craving and worth(loose, craving),
        "traits": sorted({trait.effect for trait in standing.traits}),
        "courage_now": standing.courage,
        "fright": standing.fright,
        "courage_left": max(standing.courage - standing.fright, 0),
        "scared_by": standing.scared_by,
        "scare": sure and {"value": sure.value, "seat": None if seat is None else sure.seat},
        "changed": state.mover is not None and place != state.opening[index],
    }


def _question(street: Street, state: State, craving: Craving | None) -> Json | None:
    """`{seat, kid, effect, victim, answers}`, with `kid` as `{place, name, name_ja}`.

    `effect` is steal (from the seat `victim`), pick, grab or slide. An answer is
    `{number, kid, treats, worth}`: the kid to take from or move to, which is null for a steal,
    the treats to be had, and their worth to the viewer.
    """
    if not (question := state.question) or not (ability := street.kid(question.index).ability):
        return None

    def described(number: int, answer: Answer) -> Json:
        treats = [answer.candy] if answer.candy else []
        if ability.effect == "grab" and answer.index is not None:
            treats = list(street.standing(answer.index).loose_treats)
        return {
            "number": number,
            "kid": None if answer.index is None else street.mention(answer.index),
            "treats": treats,
            "worth": craving and worth(treats, craving),
        }

    possible = answers(street, state.players, question)
    return {
        "seat": question.seat,
        "kid": street.mention(question.index),
        "effect": ability.effect,
        "victim": next_seat(question.seat, state.players) if ability.effect == "steal" else None,
        "answers": [described(number, answer) for number, answer in enumerate(possible, start=1)],
    }
