"""What happens: the deal, a turn, and the end.

Every event is public, since hands are face up. Kinds, with their data:

    dealt {hands}                       Each seat's first five tiles.
    opens {seat, length, tied}          `seat` must open with `length` tiles. `tied` lists the other
                                        seats with as long a run, which lost by being older.
    placed {seat, move, points, tiles, cells, lines, lone}      As `why` in scoring.py.
    discarded {seat, tiles}
    drew {seat, tiles}                  Left out when nothing was drawn.
    yellow {seat, points}               The seat drew the yellow tile.
    skipped {seat}                      The pile is empty and no tile of the seat's fits.
    out {seat, points}                  The seat has no tile left, and the match is over.
    ended {ending}                      Always last: `out`, `dead` (no tile fits anywhere),
                                        `stalled` (three rounds with no placement) or `stopped`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from engine.game import Choice, Event, Step
from engine.ghoul.grid import Board
from engine.ghoul.lines import longest_run
from engine.ghoul.state import Ending, State
from engine.ghoul.survey import Survey
from engine.ghoul.tiles import HAND_SIZE, YELLOW, Tile, TileSet, in_order, tile_set, without

YELLOW_POINTS = 5
OUT_POINTS = 5
IDLE_ROUNDS = 3

Item = TypeVar("Item")


def deal(pile: Sequence[Tile], youngest_first: Sequence[int]) -> Step[State]:
    players = len(youngest_first)
    turn = _Turn(State(tuple(pile), ((),) * players, (0,) * players, ((),) * players))
    for seat in range(players):
        turn.change(seat=seat)
        turn.draw()
    hands = turn.state.hands
    length = max(longest_run(hand) for hand in hands)
    opener, *tied = (seat for seat in youngest_first if longest_run(hands[seat]) == length)
    events = (
        Event("dealt", {"hands": [list(hand) for hand in hands]}),
        *(event for event in turn.events if event.kind == "yellow"),
        Event("opens", {"seat": opener, "length": length, "tied": sorted(tied)}),
    )
    return Step(replace(turn.state, seat=opener), events)


def place(state: State, laid: Board, choice: Choice) -> Step[State]:
    turn = _Turn(state)
    turn.change(
        table=state.table + tuple(laid.items()),
        hands=turn.own(state.hands, without(state.hand, laid.values())),
        last_plays=turn.own(state.last_plays, tuple(laid)),
        idle_turns=0,
    )
    turn.score("placed", choice.points or 0, move=choice.move, **choice.why or {})
    turn.draw()
    return turn.finish()


def discard(state: State, tiles: Sequence[Tile]) -> Step[State]:
    turn = _Turn(state)
    turn.change(
        pile=state.pile + in_order(tiles),
        hands=turn.own(state.hands, without(state.hand, tiles)),
    )
    turn.idle("discarded", tiles=list(in_order(tiles)))
    turn.draw()
    return turn.finish()


def end(state: State, ending: Ending, events: Sequence[Event] = ()) -> Step[State]:
    return Step(replace(state, ending=ending), (*events, Event("ended", {"ending": ending.value})))


class _Turn:
    """The state as one step changes it, and the events so far."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.events: list[Event] = []

    def change(self, **fields: Any) -> None:
        self.state = replace(self.state, **fields)

    def own(self, by_seat: tuple[Item, ...], item: Item) -> tuple[Item, ...]:
        """`by_seat` with `item` for the seat whose turn it is."""
        return (*by_seat[: self.state.seat], item, *by_seat[self.state.seat + 1 :])

    def tell(self, kind: str, **data: Any) -> None:
        self.events.append(Event(kind, {"seat": self.state.seat, **data}))

    def score(self, kind: str, points: int, **data: Any) -> None:
        scores = self.state.scores
        self.change(scores=self.own(scores, scores[self.state.seat] + points))
        self.tell(kind, points=points, **data)

    def idle(self, kind: str, **data: Any) -> None:
        state = self.state
        self.change(last_plays=self.own(state.last_plays, ()), idle_turns=state.idle_turns + 1)
        self.tell(kind, **data)

    def draw(self) -> None:
        pile, hand = self.state.pile, self.state.hand
        wanted = HAND_SIZE - len(hand)
        if YELLOW in pile[:wanted]:
            pile = tuple(tile for tile in pile if tile != YELLOW)
            self.change(yellow=self.state.seat)
            self.score("yellow", YELLOW_POINTS)
        drawn = in_order(pile[:wanted])
        self.change(pile=pile[wanted:], hands=self.own(self.state.hands, in_order(hand + drawn)))
        if drawn:
            self.tell("drew", tiles=list(drawn))

    def finish(self) -> Step[State]:
        """Pass the turn to the next seat that can do something, or end the match."""
        if not self.state.hand:
            self.score("out", OUT_POINTS)
            return end(self.state, Ending.OUT, self.events)
        playable = Survey(self.state.board).playable()
        if not playable & _unplayed(self.state):
            return end(self.state, Ending.DEAD, self.events)
        players = len(self.state.hands)
        while self.state.idle_turns < IDLE_ROUNDS * players:
            self.change(seat=(self.state.seat + 1) % players, turn=self.state.turn + 1)
            if self.state.pile or playable & tile_set(self.state.hand):
                return Step(self.state, tuple(self.events))
            self.idle("skipped")
        return end(self.state, Ending.STALLED, self.events)


def _unplayed(state: State) -> TileSet:
    return tile_set(
        tile for tiles in (state.pile, *state.hands) for tile in tiles if tile != YELLOW
    )
