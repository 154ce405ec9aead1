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
from itertools import chain
from typing import Any

from engine.game import Choice, Event, Step
from engine.ghoul.grid import Board
from engine.ghoul.lines import longest_run
from engine.ghoul.state import Ending, State
from engine.ghoul.survey import any_fits
from engine.ghoul.tiles import HAND_SIZE, YELLOW, Tile, in_order, without

YELLOW_POINTS = 5
OUT_POINTS = 5
IDLE_ROUNDS = 3


def deal(pile: Sequence[Tile], youngest_first: Sequence[int]) -> Step[State]:
    players = len(youngest_first)
    turn = _Turn(State(tuple(pile), ((),) * players, (0,) * players, ((),) * players))
    for seat in range(players):
        turn.seat = seat
        turn.refill(())
    hands = turn.hands
    length = max(longest_run(hand) for hand in hands)
    turn.seat, *tied = (seat for seat in youngest_first if longest_run(hands[seat]) == length)
    turn.events = [
        Event("dealt", {"hands": [list(hand) for hand in hands]}),
        *(event for event in turn.events if event.kind == "yellow"),
    ]
    turn.tell("opens", length=length, tied=sorted(tied))
    return turn.step()


def place(state: State, laid: Board, choice: Choice) -> Step[State]:
    turn = _Turn(state)
    turn.table += tuple(laid.items())
    turn.last_plays[turn.seat] = tuple(laid)
    turn.idle_turns = 0
    turn.score("placed", choice.points or 0, move=choice.move, **choice.why or {})
    turn.refill(without(state.hand, laid.values()))
    return turn.finish()


def discard(state: State, tiles: Sequence[Tile]) -> Step[State]:
    turn, gone = _Turn(state), in_order(tiles)
    turn.pile += gone
    turn.idle("discarded", tiles=list(gone))
    turn.refill(without(state.hand, gone))
    return turn.finish()


def stop(state: State) -> Step[State]:
    return Step(state) if state.ending else _Turn(state).end(Ending.STOPPED)


class _Turn:
    """A working copy of the state for one step, and the events so far."""

    def __init__(self, state: State) -> None:
        self.pile = state.pile
        self.hands = list(state.hands)
        self.scores = list(state.scores)
        self.last_plays = list(state.last_plays)
        self.table = state.table
        self.seat = state.seat
        self.number = state.turn
        self.idle_turns = state.idle_turns
        self.yellow = state.yellow
        self.events: list[Event] = []

    def step(self, ending: Ending | None = None) -> Step[State]:
        state = State(
            pile=self.pile,
            hands=tuple(self.hands),
            scores=tuple(self.scores),
            last_plays=tuple(self.last_plays),
            table=self.table,
            seat=self.seat,
            turn=self.number,
            idle_turns=self.idle_turns,
            yellow=self.yellow,
            ending=ending,
        )
        return Step(state, tuple(self.events))

    def tell(self, kind: str, **data: Any) -> None:
        self.events.append(Event(kind, {"seat": self.seat, **data}))

    def score(self, kind: str, points: int, **data: Any) -> None:
        self.scores[self.seat] += points
        self.tell(kind, points=points, **data)

    def idle(self, kind: str, **data: Any) -> None:
        self.last_plays[self.seat] = ()
        self.idle_turns += 1
        self.tell(kind, **data)

    def refill(self, kept: tuple[Tile, ...]) -> None:
        wanted = HAND_SIZE - len(kept)
        if YELLOW in self.pile[:wanted]:
            self.pile = tuple(tile for tile in self.pile if tile != YELLOW)
            self.yellow = self.seat
            self.score("yellow", YELLOW_POINTS)
        drawn, self.pile = in_order(self.pile[:wanted]), self.pile[wanted:]
        self.hands[self.seat] = in_order(kept + drawn)
        if drawn:
            self.tell("drew", tiles=list(drawn))

    def finish(self) -> Step[State]:
        """Pass the turn to the next seat that can do something, or end the match."""
        if not self.hands[self.seat]:
            self.score("out", OUT_POINTS)
            return self.end(Ending.OUT)
        board, players = dict(self.table), len(self.hands)
        if not any_fits(board, [tile for tile in chain(self.pile, *self.hands) if tile != YELLOW]):
            return self.end(Ending.DEAD)
        while self.idle_turns < IDLE_ROUNDS * players:
            self.seat = (self.seat + 1) % players
            self.number += 1
            if self.pile or any_fits(board, self.hands[self.seat]):
                return self.step()
            self.idle("skipped")
        return self.end(Ending.STALLED)

    def end(self, ending: Ending) -> Step[State]:
        self.events.append(Event("ended", {"ending": ending.value}))
        return self.step(ending)
