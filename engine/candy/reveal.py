"""Putting the sealed ghosts in turn order."""

from engine.candy.deck import Deck
from engine.candy.state import Ghost, Turn
from engine.candy.table import Table
from engine.chance import shuffled
from engine.game import Json


def turn_order(table: Table) -> list[Turn]:
    sealed = [player.sealed for player in table.players]
    turns = []
    for value in sorted({value for values in sealed for value in values}, reverse=True):
        tied = [seat for seat in table.seats if value in sealed[seat]]
        for seat, drew in _break_tie(table, tied, value):
            turns += [Turn(Ghost(seat, value), drew)] * sealed[seat].count(value)
    return turns


def _break_tie(table: Table, seats: list[int], value: int) -> list[tuple[int, int | None]]:
    """The seats in order, each with the kid that it drew."""
    if len(seats) == 1:
        return [(seats[0], None)]
    if len(table.stack) < len(seats):
        return [(seat, None) for seat in shuffled(seats, table.seed, f"tie:{table.round}:{value}")]
    drawn = table.stack[: len(seats)]
    table.stack = table.stack[len(seats) :] + drawn
    draws = sorted(zip(seats, drawn, strict=True), key=lambda draw: -table.deck[draw[1]].tie)
    return list(draws)


def turn_json(deck: Deck, turn: Turn) -> Json:
    """`{seat, value, drew}`, where `drew` is `{name, name_ja, tie}` if a kid settled a tie."""
    kid = None if turn.drew is None else deck[turn.drew]
    return turn.ghost.json() | {"drew": kid and kid.names() | {"tie": kid.tie}}
