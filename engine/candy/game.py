"""Candy as the service sees it."""

from collections.abc import Sequence
from functools import cached_property
from random import Random

from engine.candy import rounds
from engine.candy.bot import bot_move
from engine.candy.choices import choice
from engine.candy.deck import canonical_text, deck_of, standard_text
from engine.candy.hints import hints
from engine.candy.legal import Referee
from engine.candy.notation import (
    VERBS,
    Choose,
    Haunt,
    Keep,
    Move,
    Seal,
    Target,
    read_move,
    targets_among,
)
from engine.candy.phrasebook import phrasebook
from engine.candy.scoring import breakdown
from engine.candy.state import State
from engine.candy.street import Street
from engine.candy.table import Table
from engine.candy.view import view
from engine.candy.words import Lexicon
from engine.game import Choice, Game, Json, Prompt, Setup, Step
from engine.options import Option
from engine.phrasebook import Phrasebook


class Candy(Game[State, Move]):
    id = "candy"
    rules = 1
    players = range(2, 7)
    options = (Option("abilities", ("on", "off")),)
    verbs = VERBS
    state_type = State
    uncovering = ("drew", "fed", "arrived", "round")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        text = standard_text() if setup.deck is None else setup.deck
        self.deck = deck_of(text, self.chosen["abilities"] == "on")

    def start(self) -> Step[State]:
        return Step(rounds.deal(self.deck, self.setup.seed, self.setup.players))

    def prompts(self, state: State) -> Sequence[Prompt]:
        """Of kind `keep`, `ghost`, `haunt`, `choose` or, while a turn is to come, `plan`."""
        prompts = (_prompt(state, seat) for seat in range(len(state.players)))
        return [prompt for prompt in prompts if prompt]

    def parse(self, text: str) -> Move:
        return read_move(text, self._targets)

    def check(self, state: State, seat: int, move: Move) -> Choice:
        return choice(self._referee(state, seat), move)

    def play(self, state: State, seat: int, move: Move) -> Step[State]:
        referee, table = self._referee(state, seat), self._table(state)
        match move:
            case Keep():
                rounds.keep(table, seat, referee.treats(move.treats))
            case Seal():
                rounds.seal(table, seat, referee.ghosts(move.ghosts), referee.plan(move.plan))
            case Haunt() if referee.wanted == "plan":
                rounds.make_plan(table, seat, referee.plan(move.targets))
            case Haunt():
                rounds.haunt(table, referee.haunted(move.targets))
            case Choose():
                rounds.choose(table, referee.answer(move.number))
        return table.step()

    def moves(self, state: State, seat: int) -> Sequence[Choice]:
        referee = self._referee(state, seat)
        return [choice(referee, move) for move in referee.moves()]

    def stop(self, state: State) -> Step[State]:
        table = self._table(state)
        rounds.end(table, "stopped")
        return table.step()

    def view(self, state: State, seat: int | None) -> Json:
        return view(self.deck, state, seat)

    def scores(self, state: State) -> Sequence[int] | None:
        return [rank[0] for rank in self.outcome(state)] if state.phase == "over" else None

    def outcome(self, state: State) -> Sequence[tuple[int, ...]]:
        sums = (breakdown(self.deck, state, seat) for seat in range(len(state.players)))
        return [(score["total"], *score["tie_break"]) for score in sums]

    @staticmethod
    def bot(view: Json, prompt: Prompt, dice: Random) -> str:
        return bot_move(view, prompt, dice)

    def hints(self, state: State, seat: int, draft: str) -> Json:
        return hints(self._referee(state, seat), draft, self.parse)

    def phrasebook(self, state: State, seat: int) -> Phrasebook:
        return phrasebook(self._referee(state, seat))

    @classmethod
    def standard_deck(cls) -> str:
        return standard_text()

    @classmethod
    def read_deck(cls, file: bytes) -> str:
        return canonical_text(file)

    @cached_property
    def _targets(self) -> Lexicon[Target]:
        return targets_among(tuple((kid.name, kid.name_ja) for kid in self.deck))

    def _referee(self, state: State, seat: int) -> Referee:
        return Referee(Street(self.deck, state.street), state, seat)

    def _table(self, state: State) -> Table:
        return Table(self.deck, self.setup.seed, state)


def _prompt(state: State, seat: int) -> Prompt | None:
    player, phase = state.players[seat], state.phase
    if phase == "keep":
        return Prompt(seat, "keep", phase, required=not player.has_sealed, secret=True)
    if phase == "ghost":
        bare = "ghost" if len(player.hands) == 1 else None
        return Prompt(seat, f"g{state.round}", phase, not player.has_sealed, bare, secret=True)
    if state.mover == seat:
        return Prompt(seat, f"{phase[0]}{player.calls}", phase, bare=phase)
    if state.ghosts_to_come(seat):
        return Prompt(seat, f"p{player.calls}", "plan", required=False, bare="haunt", secret=True)
    return None
