"""What every registered game must do, at every player count and with every choice of option.

A game's own part is tests/engine/GAME/conformance.py:

    pieces(game, state)                          a Counter that stays the same through a match
    with_other_secrets(game, state, viewer, rng) a state that differs only in what the viewer, a
                                                 seat or None, may not know
    wild_move(game, state, seat, rng)            a readable move that is often illegal, and never a
                                                 legal one of a sort that `moves` leaves out
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from importlib import import_module
from itertools import pairwise, product
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from engine import GAMES, IllegalMove, Match, Setup, UnreadableMove, selfplay, verify
from engine.chance import digest
from engine.match import SLIPS
from engine.record import positions, record_of

RECORDS = Path(__file__).parent / "records"
MOST_MOVES = 2000


@dataclass(frozen=True)
class Table:
    game: str
    players: int
    options: tuple[tuple[str, str], ...]

    def __str__(self):
        return "-".join([self.game, str(self.players), *(value for _, value in self.options)])


def tables():
    for game in GAMES.values():
        offers = [[(o.name, choice) for choice in o.choices] for o in game.options if o.choices]
        orders = [option.name for option in game.options if option.orders_seats]
        for players in game.players:
            for options in product(*offers):
                yield Table(game.id, players, options)
            backwards = ",".join(str(seat) for seat in reversed(range(players)))
            yield from (Table(game.id, players, ((name, backwards),)) for name in orders)


@dataclass(frozen=True)
class Playout:
    positions: list[Match]
    record: dict

    @property
    def game(self):
        return self.positions[0].game

    @property
    def kit(self):
        return import_module(f"tests.engine.{self.game.id}.conformance")

    def some(self, count, rng):
        """The first and last positions, and `count` others."""
        first, *middle, last = self.positions
        return [first, *rng.sample(middle, min(count, len(middle))), last]

    def turns(self, count, rng):
        return [(match, seat) for match in self.some(count, rng) for seat in match.prompts]


@cache
def play_out(table):
    """A match of random moves, in which optional prompts are sometimes answered too."""
    rules, rng = GAMES[table.game], Random(str(table))
    setup = Setup(
        table.players, str(table), dict(table.options), rules.standard_deck(), rules.rules
    )
    match = Match.start(rules(setup))
    history, moves = [match], []
    while not match.over and len(moves) < MOST_MOVES:
        seat = rng.choice(match.waiting if rng.random() < 0.8 else list(match.prompts))
        listed = match.moves(seat)
        if not listed and seat not in match.waiting:
            continue
        match, choice = match.play(seat, rng.choice(listed).move)
        history.append(match)
        moves.append({"seat": seat, "move": choice.move})
    return Playout(history, record_of(match, ["Someone"] * table.players, moves))


@pytest.fixture(params=list(tables()), ids=str)
def playout(request):
    return play_out(request.param)


@pytest.fixture
def rng(request):
    return Random(request.node.name)


def viewers(match):
    return [None, *range(match.game.setup.players)]


def assert_is_json(value):
    assert json.loads(json.dumps(value, allow_nan=False)) == value


def assert_is_decided(match):
    assert match.over
    assert len(match.scores) == match.game.setup.players
    assert match.winners
    assert [rank[0] for rank in match.game.outcome(match.state)] == match.scores


def test_a_match_ends_and_until_then_waits_for_someone(playout):
    *playing, end = playout.positions
    assert all(match.waiting for match in playing)
    assert_is_decided(end)


def test_a_seat_has_one_prompt_at_most(playout):
    for match in playout.positions:
        assert len(playout.game.prompts(match.state)) == len(match.prompts)


def test_a_prompt_key_never_recurs_for_a_seat(playout):
    closed = set()
    for before, after in pairwise(playout.positions):
        was, now = ({(p.seat, p.key) for p in m.prompts.values()} for m in (before, after))
        assert not now & closed
        closed |= was - now


def test_an_answered_prompt_no_longer_holds_the_match_up(playout):
    for (before, after), move in zip(
        pairwise(playout.positions), playout.record["moves"], strict=True
    ):
        now = after.prompts.get(move["seat"])
        assert not (now and now.required and now.key == before.prompts[move["seat"]].key)


def test_pieces_are_conserved(playout):
    first, *later = (playout.kit.pieces(playout.game, m.state) for m in playout.positions)
    assert first
    assert all(pieces == first for pieces in later)


def test_listed_moves_are_distinct_accepted_and_canonical(playout, rng):
    for match, seat in playout.turns(6, rng):
        listed = match.moves(seat)
        assert len({choice.move for choice in listed}) == len(listed)
        assert listed or seat not in match.waiting
        for choice in rng.sample(listed, min(12, len(listed))):
            _, played = match.play(seat, choice.move)
            assert (played.move, played.points) == (choice.move, choice.points)
            assert match.check(seat, choice.move.swapcase()) == played
            assert choice.move.startswith(playout.game.verbs)
            assert_is_json(played.why)


def test_moves_that_are_not_listed_are_refused(playout, rng):
    refusals = []
    for match, seat in playout.turns(6, rng):
        listed = {choice.move for choice in match.moves(seat)}
        for _ in range(20):
            text = playout.kit.wild_move(playout.game, match.state, seat, rng)
            try:
                assert match.check(seat, text).move in listed, text
            except IllegalMove as refusal:
                assert text not in listed
                refusals.append(refusal.details)
    assert refusals
    assert_is_json(refusals)


def test_a_record_replays_to_the_same_end(playout):
    assert verify(json.loads(json.dumps(playout.record))).state == playout.positions[-1].state


@cache
def snapshots(state_type):
    return TypeAdapter(state_type)


def test_a_state_survives_a_snapshot(playout, rng):
    adapter = snapshots(playout.game.state_type)
    for match in playout.some(15, rng):
        restored = adapter.validate_json(adapter.dump_json(match.state))
        assert restored == match.state
        assert hash(restored) == hash(match.state)
        assert playout.game.view(restored, 0) == match.view(0)


def test_views_hints_and_events_are_json(playout, rng):
    assert_is_json([event.data for match in playout.positions for event in match.events])
    for match in playout.some(4, rng):
        assert_is_json([match.view(viewer) for viewer in viewers(match)])
        assert_is_json([match.hints(seat, "") for seat in match.prompts])


def all_that_is_shown(match, viewer):
    shown = [match.view(viewer), match.scores, match.waiting, match.prompts.get(viewer)]
    if viewer in match.prompts:
        listed = match.moves(viewer)
        moves = [choice.move for choice in (*listed[:1], *listed[-1:])]
        shown += [listed, *(match.check(viewer, move) for move in moves)]
        shown += [match.hints(viewer, draft) for draft in ("", *moves)]
    if viewer in match.waiting:
        shown.append(match.bot_move(viewer))
    return shown


def test_nothing_shown_changes_when_only_a_secret_does(playout, rng):
    changed = 0
    for match in playout.some(3, rng):
        for viewer in viewers(match):
            state = playout.kit.with_other_secrets(playout.game, match.state, viewer, rng)
            other = replace(match, state=state)
            assert all_that_is_shown(other, viewer) == all_that_is_shown(match, viewer)
            changed += state != match.state
    assert changed


def test_a_match_can_be_stopped_anywhere(playout):
    for match in playout.positions[:-1]:
        stopped = match.stop()
        assert_is_decided(stopped)
        assert_is_json([stopped.view(None), *(event.data for event in stopped.events)])


def test_the_record_of_a_stopped_match_replays(playout, rng):
    count = rng.randrange(len(playout.record["moves"]))
    end = playout.positions[count].resign(0).stop()
    record = record_of(end, playout.record["players"], playout.record["moves"][:count], "agreed")
    assert verify(record).state == end.state


def test_the_bot_answers_legally_wherever_it_takes_over(playout, rng):
    for match in playout.some(6, rng):
        for seat in match.waiting:
            after, _ = match.play(seat, match.bot_move(seat))
            assert after.state != match.state


@pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("level", SLIPS)
def test_bots_finish_a_match_among_themselves(rules, level):
    setup = Setup(rules.players[-1], "bots", deck=rules.standard_deck(), rules=rules.rules)
    assert_is_decided(selfplay(rules(setup), partial(Match.bot_move, level=level))[0])


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_any_text_is_a_move_or_is_refused(name):
    playout = play_out(next(table for table in tables() if table.game == name))
    game = playout.game
    words = sorted({word for move in playout.record["moves"] for word in move["move"].split()})
    scraps = st.sampled_from(words) | st.text(max_size=4) | st.integers().map(str)
    sentences = st.builds(
        lambda verb, glue, rest: glue.join([verb, *rest]),
        st.sampled_from(game.verbs),
        st.sampled_from([" ", " ", "", ", "]),
        st.lists(scraps, max_size=8),
    )

    @settings(derandomize=True, deadline=None, database=None, max_examples=400)
    @given(sentences | st.text(), st.sampled_from(playout.positions[:-1]))
    def fuzz(text, match):
        seat = match.waiting[0]
        assert_is_json(match.hints(seat, text))
        try:
            move = game.parse(text)
        except UnreadableMove as refusal:
            assert_is_json(refusal.details)
            return
        assert move == game.parse(text)
        with suppress(IllegalMove):
            match.play(seat, text)

    fuzz()


@pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)
def test_prose_and_huge_lines_are_no_moves(rules):
    game = rules(Setup(rules.players[0], "prose", deck=rules.standard_deck()))
    for verb, rest in product(rules.verbs, ["nice with the others", "9" * 5000]):
        with pytest.raises(UnreadableMove):
            game.parse(f"{verb} {rest}")


def stored_records():
    return {path.stem: json.loads(path.read_bytes()) for path in sorted(RECORDS.glob("*.json"))}


def test_each_game_has_a_stored_record_of_its_newest_rules():
    stored = {(record["game"], record["rules"]) for record in stored_records().values()}
    assert stored >= {(game.id, game.rules) for game in GAMES.values()}


@pytest.mark.parametrize("name", stored_records())
def test_a_stored_record_replays_for_ever_with_the_same_events(name):
    """The service stores events, so a change to them needs a new version of the rules."""
    record = stored_records()[name]
    assert verify(record).over
    events = [asdict(event) for match in positions(record) for event in match.events]
    found = digest(json.dumps(events, sort_keys=True))
    pin = RECORDS / f"{name}.events.sha256"
    assert pin.exists(), f"For a new record, write {found} to {pin.name}."
    assert found == pin.read_text().strip()
