"""One playing of a game, with what all games share: resignations, early endings and winners."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from engine.chance import dice
from engine.errors import IllegalMove
from engine.game import Choice, Event, Game, Json, Prompt, Step

SLIPS = {"easy": 0.8, "normal": 0.4, "hard": 0.0}
"""The levels of a bot, each with the share of its moves that are slips: made at random."""


@dataclass(frozen=True)
class Match:
    """An immutable position. `events` are those of the step that led to it."""

    game: Game[Any, Any]
    state: Any
    events: tuple[Event, ...] = ()
    resigned: frozenset[int] = frozenset()
    take_backs: int = 0

    @classmethod
    def start(cls, game: Game[Any, Any]) -> Self:
        step = game.start()
        return cls(game, step.state, step.events)

    @cached_property
    def prompts(self) -> dict[int, Prompt]:
        """A take-back returns to an earlier state, so it changes the keys: none may recur."""
        prompts = self.game.prompts(self.state)
        if self.take_backs:
            prompts = [replace(each, key=f"{each.key}-{self.take_backs}") for each in prompts]
        return {prompt.seat: prompt for prompt in prompts}

    @property
    def waiting(self) -> list[int]:
        return sorted(seat for seat, prompt in self.prompts.items() if prompt.required)

    @property
    def over(self) -> bool:
        return not self.prompts

    @property
    def scores(self) -> list[int] | None:
        scores = self.game.scores(self.state)
        return None if scores is None else list(scores)

    @property
    def winners(self) -> list[int]:
        if not self.over:
            return []
        outcome = self.game.outcome(self.state)
        ranks = {seat: rank for seat, rank in enumerate(outcome) if seat not in self.resigned}
        return [seat for seat, rank in ranks.items() if rank == max(ranks.values())]

    @property
    def places(self) -> list[int]:
        """By seat, once the match is over. Ties share a place, and those who resigned come last."""
        outcome = self.game.outcome(self.state)
        merits = [(seat not in self.resigned, rank) for seat, rank in enumerate(outcome)]
        return [1 + sum(other > merit for other in merits) for merit in merits]

    def view(self, seat: int | None) -> Json:
        return self.game.view(self.state, seat)

    def moves(self, seat: int) -> Sequence[Choice]:
        return self.game.moves(self.state, seat) if seat in self.prompts else ()

    def hints(self, seat: int, draft: str) -> Json:
        return self.game.hints(self.state, seat, draft) if seat in self.prompts else {}

    def check(self, seat: int, text: str) -> Choice:
        return self.game.check(self.state, seat, self._read(seat, text))

    def play(self, seat: int, text: str) -> tuple[Self, Choice]:
        step, choice = self.game.check_and_play(self.state, seat, self._read(seat, text))
        return self._after(step), choice

    def bot_move(self, seat: int, level: str = "hard") -> str:
        # By the game's own key, or a take-back would throw the bot's dice again.
        prompt, seed = replace(self, take_backs=0).prompts[seat], self.game.setup.seed
        slip_dice = dice(seed, f"slip:{seat}:{prompt.key}")
        if slip_dice.random() < SLIPS[level]:
            moves = self.moves(seat)
            return slip_dice.choice([each for each in moves if each.points] or moves).move
        return self.game.bot(self.view(seat), prompt, dice(seed, f"bot:{seat}:{prompt.key}"))

    def resign(self, seat: int) -> Self:
        """The seat can no longer win. Its prompts stay open, for a stand-in to answer."""
        return replace(self, events=(), resigned=self.resigned | {seat})

    def stop(self) -> Self:
        return self._after(self.game.stop(self.state))

    def _read(self, seat: int, text: str) -> Any:
        move = self.game.parse(text)
        if self.over:
            raise IllegalMove("match-over")
        if seat not in self.prompts:
            raise IllegalMove("not-your-turn", waiting=self.waiting)
        return move

    def _after(self, step: Step[Any]) -> Self:
        return replace(self, state=step.state, events=step.events)
