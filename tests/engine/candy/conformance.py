"""What the conformance suite needs to know about Candy."""

from collections import Counter
from dataclasses import replace

from engine.candy.pieces import CRAVINGS, GHOSTS, TREATS, in_order
from engine.candy.state import BEST


def pieces(game, state):
    places = [place for place in state.street if place]
    found = Counter(state.bag + state.discards + state.stack)
    for place in places:
        found.update((place.kid, *place.treats))
    for player in state.players:
        found.update(player.drawn + player.treats + player.kids)

    ghosts = Counter((ghost.seat, ghost.value) for place in places for ghost in place.ghosts)
    ghosts.update((t.ghost.seat, t.ghost.value) for t in state.turns if t.haunted is None)
    boxed = Counter()
    for seat, player in enumerate(state.players):
        ghosts.update((seat, value) for hand in player.hands for value in hand)
        boxed.update((seat, value) for _ in player.hands for value in GHOSTS)
    # Spent ghosts leave the game, so only one too many can show.
    return found + (ghosts | boxed)


def with_other_secrets(game, state, viewer, rng):
    if state.phase == "over":
        return state
    others = [seat for seat in range(len(state.players)) if seat != viewer]
    cards = [c for c in range(len(CRAVINGS)) if viewer is None or c != state.players[viewer].card]
    rng.shuffle(cards)
    unseen = [*state.bag, *state.discards, *(t for s in others for t in state.players[s].drawn)]
    rng.shuffle(unseen)

    def draw(count):
        return tuple(unseen.pop() for _ in range(count))

    players = list(state.players)
    for seat in others:
        player = players[seat]
        drawn = in_order(draw(len(player.drawn)))
        may_plan = player.sealed or state.ghosts_to_come(seat)
        players[seat] = replace(
            player,
            card=cards.pop(),
            drawn=drawn,
            keeping=in_order(rng.sample(drawn, len(player.keeping))),
            sealed=tuple(map(rng.choice, player.hands)) if player.sealed else (),
            plan=rng.choice([(), (BEST,), (2, 1), (3, BEST)]) if may_plan else player.plan,
        )
    return replace(
        state,
        players=tuple(players),
        stack=tuple(rng.sample(state.stack, len(state.stack))),
        bag=draw(len(state.bag)),
        discards=draw(len(state.discards)),
    )


def wild_move(game, state, seat, rng):
    def numbers(most):
        return " ".join(str(rng.randint(0, most)) for _ in range(rng.randint(1, 2)))

    is_planning = state.mover not in (None, seat)
    target = rng.choice([rng.randint(0, 9), BEST, rng.choice(game.deck).name])
    return rng.choice(
        [
            f"keep {' '.join(rng.choices(TREATS, k=rng.randint(1, 4)))}",
            f"ghost {numbers(10)}",
            f"ghost {numbers(10)} haunt 9",
            "haunt 9" if is_planning else f"haunt {target}",
            "haunt 0 1" if is_planning else f"haunt {numbers(9)}",
            f"choose {rng.randint(0, 7)}",
        ]
    )
