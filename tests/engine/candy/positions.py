"""Positions built to order. Seat 0 values corn at 5, then down the list to chocolate at 0."""

from dataclasses import replace

import pytest

from engine import IllegalMove, Match, Setup
from engine.candy import Candy
from engine.candy.pieces import GHOSTS, ghost_sets, in_order
from engine.candy.state import Ghost, Place, Player, State, Turn

NAMES = "Ann Ben Cat Dan Eve Fay Gus Hal Ivy Jon Kit Lou".split()  # noqa: SIM905
BAG = "corn licorice peppermint gummies lollipop chocolate " * 5


def kid(ability="", courage=20, points=1, treats="", ghosts=()):
    """`ghosts` are pairs of seat and value, the top one last."""
    return {
        "row": f"{courage},{points},{ability}",
        "treats": tuple(treats.split()),
        "ghosts": tuple(Ghost(*ghost) for ghost in ghosts),
    }


def sealing(*kids, players=3, stashes=(), bag=BAG, options=None, **changes):
    """Round 1, before any seal. Six kids are on the street, and tie numbers rise down the stack."""
    kids = [*kids, *[kid()] * (len(NAMES) - len(kids))]
    rows = [f"{NAMES[tie]},{tie},{each['row']}" for tie, each in enumerate(kids)]
    deck = "\n".join(["name,tie,courage,points,ability", *rows])
    street = tuple(Place(n, each["ghosts"], each["treats"]) for n, each in enumerate(kids[:6]))
    stashes = [*stashes, *[""] * players][:players]
    seated = tuple(
        Player(seat, (GHOSTS,) * ghost_sets(players), treats=in_order(stash.split()))
        for seat, stash in enumerate(stashes)
    )
    stack = tuple(range(6, len(kids)))
    state = State(1, "ghost", seated, street, stack, tuple(bag.split()), opening=street)
    return Match(Candy(Setup(players, "seed", options or {}, deck)), replace(state, **changes))


def haunting(*kids, ghost=5, **setup):
    """Seat 0 is to haunt with `ghost`, and seat 1 comes next with a 1."""
    return sealing(*kids, phase="haunt", turns=(Turn(Ghost(0, ghost)), Turn(Ghost(1, 1))), **setup)


def with_player(match, seat, **changes):
    players = list(match.state.players)
    players[seat] = replace(players[seat], **changes)
    return replace(match, state=replace(match.state, players=tuple(players)))


def play(match, *moves):
    """Each move is by the first seat awaited, unless it is a pair of seat and move."""
    for move in moves:
        seat, text = (match.waiting[0], move) if isinstance(move, str) else move
        match, _ = match.play(seat, text)
    return match


def refusal(match, seat, text):
    with pytest.raises(IllegalMove) as caught:
        match.play(seat, text)
    return caught.value


def at(match, place):
    return match.view(0)["street"][place - 1]


def ghosts(match, place):
    return [(ghost["seat"], ghost["value"]) for ghost in at(match, place)["ghosts"]]


def treats(match, seat):
    return " ".join(match.view(None)["stashes"][seat]["treats"])


def kids(match, seat):
    return [card["name"] for card in match.view(None)["stashes"][seat]["kids"]]


def told(match, kind):
    return [event.data for event in match.events if event.kind == kind]
