"""GHOUL! as the engine's protocol sees it."""

from collections.abc import Sequence
from functools import cached_property
from random import Random

from engine.chance import shuffled
from engine.game import Choice, Game, Json, Prompt, Step
from engine.ghoul import turns
from engine.ghoul.bot import best_move
from engine.ghoul.grid import name_of, names_of
from engine.ghoul.hints import hints
from engine.ghoul.legality import checked_discard, checked_play
from engine.ghoul.lines import Reading, longest_run
from engine.ghoul.moves import discards, openings, plays
from engine.ghoul.notation import Discard, Move, parse, write_discard
from engine.ghoul.phrasebook import GhoulPhrasebook
from engine.ghoul.scoring import scored
from engine.ghoul.state import Ending, State
from engine.ghoul.tiles import TILES, YELLOW
from engine.ghoul.words import VERBS
from engine.options import Option
from engine.phrasebook import Phrasebook


class Ghoul(Game[State, Move]):
    """Events are listed in turns.py, refusals in notation.py and legality.py."""

    id = "ghoul"
    rules = 1
    players = range(2, 5)
    options = (Option("scoring", tuple(reading.value for reading in Reading)), Option("youngest"))
    verbs = tuple(VERBS)
    state_type = State
    uncovering = ("drew", "yellow")

    @cached_property
    def reading(self) -> Reading:
        return Reading(self.chosen["scoring"])

    def start(self) -> Step[State]:
        if "youngest" in self.chosen:
            youngest_first = [int(seat) for seat in self.chosen["youngest"].split(",")]
        else:
            youngest_first = shuffled(range(self.setup.players), self.setup.seed, "youngest")
        return turns.deal(shuffled((*TILES, YELLOW), self.setup.seed, "pile"), youngest_first)

    def prompts(self, state: State) -> Sequence[Prompt]:
        """The kind is `opening` or `turn`."""
        if state.ending:
            return ()
        return (Prompt(state.seat, f"t{state.turn}", "turn" if state.table else "opening"),)

    def parse(self, text: str) -> Move:
        return parse(text)

    def check(self, state: State, seat: int, move: Move) -> Choice:
        """A play's `why` is described in scoring.py. A discard has 0 points and no `why`."""
        if isinstance(move, Discard):
            return Choice(write_discard(checked_discard(state, move)), 0)
        return scored(state.board, checked_play(state, move), self.reading)

    def play(self, state: State, seat: int, move: Move) -> Step[State]:
        return self.check_and_play(state, seat, move)[0]

    def check_and_play(self, state: State, seat: int, move: Move) -> tuple[Step[State], Choice]:
        if isinstance(move, Discard):
            tiles = checked_discard(state, move)
            return turns.discard(state, tiles), Choice(write_discard(tiles), 0)
        laid = checked_play(state, move)
        choice = scored(state.board, laid, self.reading)
        return turns.place(state, laid, choice), choice

    def moves(self, state: State, seat: int) -> Sequence[Choice]:
        if not state.table:
            return openings(state.hand)
        return plays(state.board, state.hand, self.reading) + discards(state.hand, len(state.pile))

    def stop(self, state: State) -> Step[State]:
        return turns.stop(state)

    def view(self, state: State, seat: int | None) -> Json:
        """The same for everyone.

        board        tile by cell, in reading order
        hands        by seat, in tile order
        pile         how many tiles it holds, an undrawn yellow one included
        scores       by seat
        scoring      the reading: `lines`, `ends` or `new`
        turn         the seat to move, or null once the match is over
        opening      how many tiles the opening must have, or null once it is laid
        last_plays   by seat, the cells it filled in its latest turn
        idle_turns   turns in a row with no placement; at `idle_limit` the match ends
        yellow       the seat that drew the yellow tile, or null
        ending       null, `out`, `dead`, `stalled` or `stopped`
        went_out     the seat that ended the match by going out, or null
        """
        return {
            "board": {name_of(cell): tile for cell, tile in sorted(state.table)},
            "hands": [list(hand) for hand in state.hands],
            "pile": len(state.pile),
            "scores": list(state.scores),
            "scoring": self.reading.value,
            "turn": None if state.ending else state.seat,
            "opening": None if state.table else longest_run(state.hand),
            "last_plays": [names_of(cells) for cells in state.last_plays],
            "idle_turns": state.idle_turns,
            "idle_limit": turns.IDLE_ROUNDS * self.setup.players,
            "yellow": state.yellow,
            "ending": state.ending.value if state.ending else None,
            "went_out": state.seat if state.ending is Ending.OUT else None,
        }

    def scores(self, state: State) -> Sequence[int]:
        return state.scores

    def outcome(self, state: State) -> Sequence[tuple[int, ...]]:
        return [(score,) for score in state.scores]

    @staticmethod
    def bot(view: Json, prompt: Prompt, dice: Random) -> str:
        return best_move(view, prompt.seat, dice)

    def hints(self, state: State, seat: int, draft: str) -> Json:
        return hints(state, draft, self.reading)

    def phrasebook(self, state: State, seat: int) -> Phrasebook:
        return GhoulPhrasebook(state=state, reading=self.reading)
