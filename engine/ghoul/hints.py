"""How a move that is being tapped together can go on."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

from engine.errors import IllegalMove, Refusal, UnreadableMove
from engine.game import Choice, Json
from engine.ghoul.grid import ACROSS, AXES, CENTRE, Board, Cell, cell_named, name_of, names_of
from engine.ghoul.legality import check_placement, checked_discard, from_hand
from engine.ghoul.lines import JOINERS, Reading, longest_run
from engine.ghoul.moves import plays
from engine.ghoul.notation import Discard, write_discard
from engine.ghoul.scoring import scored
from engine.ghoul.state import State
from engine.ghoul.survey import Survey
from engine.ghoul.tiles import BIT, Tile, face, tile_set, without
from engine.ghoul.words import Kind, words_of


def hints(state: State, draft: str, reading: Reading) -> Json:
    """A draft is `play RS M51 GS` (tiles placed, then perhaps one picked) or `discard RS GM`.

    One that leads to no legal move counts as empty. The hints are

        mode          `play` or `discard`; the draft `discard` alone chooses the mode
        placed        `[{"tile", "cell"}]`, in the order of the draft
        picked        the tile that waits for a cell, or null
        targets       for each tile still in hand, the cells on which it can go next
        discarding    the tiles chosen for a discard
        may_discard   the most tiles that may be discarded this turn; 0 if none may
        choice        `{"move", "points", "why"}` if the draft, less any picked tile, is a legal
                      move; else null

    Any draft made by adding a target, or by dropping the last tile, is a good one too.
    """
    try:
        return _hints(state, draft, reading)
    except Refusal:
        return _play_hints(state, {}, None, reading)


def every_play(
    board: Board, hand: Sequence[Tile], reading: Reading
) -> Iterator[tuple[Board, Choice | None]]:
    """All that taps can lay, each once, with its score. An opening that is too short has none."""
    if not board:
        for laid in _openings(hand):
            yield laid, scored(board, laid, reading) if len(laid) == longest_run(hand) else None
        return
    for play in plays(board, hand, reading):
        _, *words = play.move.split()
        laid = dict(zip(map(cell_named, words[1::2]), words[::2], strict=True))
        yield laid, scored(board, laid, reading)


def _openings(hand: Sequence[Tile]) -> Iterator[Board]:
    """Each part of a longest run, in each order, on each stretch that covers the centre."""
    longest = longest_run(hand)
    runs = [run for run in combinations(hand, longest) if tile_set(run) in JOINERS]
    for length in range(1, longest + 1):
        orders = dict.fromkeys(order for run in runs for order in permutations(run, length))
        axes = AXES if length > 1 else (ACROSS,)  # One tile lies the same along both.
        for order, axis, before in product(orders, axes, range(length)):
            yield {CENTRE + (index - before) * axis: tile for index, tile in enumerate(order)}


def _hints(state: State, draft: str, reading: Reading) -> Json:
    words = list(words_of(draft))
    shape = "".join(word.kind for word in words)
    named = [word.meaning for word in words if word.kind is Kind.TILE]
    cells = [cell_named(word.meaning) for word in words if word.kind is Kind.CELL]
    if shape == "v" + "t" * len(named) and words[0].meaning == "discard":
        return _discard_hints(state, checked_discard(state, Discard(tuple(named))))
    pairs = "v" + "tc" * len(set(cells))
    if shape not in (pairs, pairs + "t") or words[0].meaning != "play":
        raise UnreadableMove("unclear-cells")
    tiles = from_hand(state.hand, named)
    laid = dict(zip(cells, tiles, strict=False))
    if laid and not _leads_on(state, laid):
        raise UnreadableMove("unclear-cells")
    return _play_hints(state, laid, tiles[-1] if len(tiles) > len(laid) else None, reading)


def _blank(state: State, mode: str, choice: Choice | None) -> Json:
    return {
        "mode": mode,
        "placed": [],
        "picked": None,
        "targets": {},
        "discarding": [],
        "may_discard": min(len(state.hand), len(state.pile)) if state.table else 0,
        "choice": choice and {"move": choice.move, "points": choice.points, "why": choice.why},
    }


def _discard_hints(state: State, tiles: Sequence[Tile]) -> Json:
    choice = Choice(write_discard(tiles), 0) if tiles else None
    return _blank(state, "discard", choice) | {"discarding": list(tiles)}


def _play_hints(state: State, laid: Board, picked: Tile | None, reading: Reading) -> Json:
    complete = len(laid) >= (1 if state.table else longest_run(state.hand))
    return _blank(state, "play", scored(state.board, laid, reading) if complete else None) | {
        "placed": [{"tile": tile, "cell": name_of(cell)} for cell, tile in laid.items()],
        "picked": picked,
        "targets": _targets(state, laid),
    }


def _targets(state: State, laid: Board) -> dict[Tile, list[str]]:
    fits: dict[Cell, int] = Survey({**state.board, **laid}).fits or {CENTRE: ~0}
    fitting_is_enough = state.table and not laid
    return {
        tile: names_of(
            cell
            for cell in sorted(fits)
            if fits[cell] & BIT[tile]
            and (fitting_is_enough or _leads_on(state, {**laid, cell: tile}))
        )
        for tile in without(state.hand, laid.values())
    }


def _leads_on(state: State, laid: Board) -> bool:
    """Whether `laid` is a legal play, or the start of an opening that the hand can complete."""
    try:
        check_placement(state.board, laid)
    except IllegalMove:
        return False
    if state.table:
        return True
    shared = set.intersection(*(set(face(tile)) for tile in laid.values()))
    runs = ([tile for tile in state.hand if mark in tile] for mark in shared)
    return any(longest_run(run) == longest_run(state.hand) for run in runs)
