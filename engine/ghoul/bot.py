"""The bot. Hands are face up, so it can work out the next player's best answer to each play.

A play is worth its points, less most of what that answer scores, plus some of what the tiles kept
could score afterwards. The weights come from matches against a player that takes the most points.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Self, cast

from engine.game import Choice, Json
from engine.ghoul.grid import Board, board_of
from engine.ghoul.lines import Reading
from engine.ghoul.moves import discards, openings, plays
from engine.ghoul.notation import Place, parse
from engine.ghoul.tiles import Tile, without
from engine.ghoul.turns import OUT_POINTS

PLAYS_WEIGHED = 24
ANSWER_WEIGHT = 0.8
FOLLOW_UP_WEIGHT = 0.6
DECISIVE = 100


def best_move(view: Json, seat: int, dice: Random) -> str:
    outlook = _Outlook.of(view, seat)
    board, hand = outlook.board, outlook.hand
    choices = plays(board, hand, outlook.reading) if board else openings(hand)
    if not choices:
        largest_discard = discards(hand, view["pile"])[-1]
        return largest_discard.move
    dice.shuffle(choices)
    choices.sort(key=lambda choice: choice.points or 0, reverse=True)
    return max(choices[:PLAYS_WEIGHED], key=outlook.value).move


@dataclass(frozen=True)
class _Outlook:
    board: Board
    hand: Sequence[Tile]
    next_hand: Sequence[Tile]
    drawable: int
    """The tiles in the pile, less the yellow one."""
    lead: int
    reading: Reading

    @classmethod
    def of(cls, view: Json, seat: int) -> Self:
        hands, scores = view["hands"], view["scores"]
        return cls(
            board=board_of(view["board"]),
            hand=hands[seat],
            next_hand=hands[(seat + 1) % len(hands)],
            drawable=view["pile"] - (view["yellow"] is None),
            lead=scores[seat] - max(scores[:seat] + scores[seat + 1 :]),
            reading=Reading(view["scoring"]),
        )

    def value(self, choice: Choice) -> float:
        play, points = cast(Place, parse(choice.move)), choice.points or 0
        kept = without(self.hand, play.tiles)
        if not kept and not self.drawable:
            return points + (DECISIVE if self.lead + points + OUT_POINTS > 0 else -DECISIVE)
        board = {**self.board, **dict(zip(play.cells, play.tiles, strict=True))}
        answer = self._best(board, self.next_hand, can_go_out=self.drawable <= len(play.tiles))
        follow_up = self._best(board, kept, can_go_out=not self.drawable)
        return points - ANSWER_WEIGHT * answer + FOLLOW_UP_WEIGHT * follow_up

    def _best(self, board: Board, hand: Sequence[Tile], can_go_out: bool) -> int:
        def points(choice: Choice) -> int:
            goes_out = can_go_out and set(hand) <= set(choice.move.split())
            return (choice.points or 0) + (OUT_POINTS if goes_out else 0)

        return max(map(points, plays(board, hand, self.reading)), default=0)
