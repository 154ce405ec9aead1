"""Positions drawn as text."""

import pytest

from engine import Match, Refusal, Setup
from engine.ghoul import Ghoul
from engine.ghoul.grid import CENTRE, DOWN
from engine.ghoul.state import State
from engine.ghoul.tiles import in_order


def position(table, *hands, pile="PS PM PE PC PW PS+", scoring="lines", **fields):
    """Seat 0 is to move. The table's top left cell is M50, and a dot is an empty cell."""
    hands = [*hands, "OW"] if len(hands) == 1 else hands
    state = State(
        table=tuple(
            (CENTRE + row * DOWN + column, tile)
            for row, line in enumerate(table.strip().splitlines())
            for column, tile in enumerate(line.split())
            if tile != "."
        ),
        pile=tuple(pile.split()),
        hands=tuple(in_order(hand.split()) for hand in hands),
        last_plays=((),) * len(hands),
        **{"scores": (0,) * len(hands)} | fields,
    )
    return Match(Ghoul(Setup(len(hands), "drawn", {"scoring": scoring})), state)


def after(match, *moves):
    for move in moves:
        match, _ = match.play(match.waiting[0], move)
    return match


def refusal(match, move):
    with pytest.raises(Refusal) as caught:
        match.check(0, move)
    return caught.value.rule, caught.value.details


def told(match):
    return [(event.kind, event.data) for event in match.events]


def kinds(match):
    return [event.kind for event in match.events]
