"""A host can play: their pages give away no hand, card, move or link."""

import re
from itertools import count

import pytest
from sqlmodel import select

from engine import GAMES
from service.mail.outgoing.smtp_errors import RelayDown, TryLater, Undeliverable
from service.runtime import tokens
from service.store import MatchRow, OutboxRow, Seat, Store
from tests.support.console import signed_in_host
from tests.support.world import World

NAMES = ("Ada", "Bo")
PATHS = (
    "/host",
    "/host/matches?status=all",
    "/host/stuck",
    *(f"/host/mail?address={name.lower()}@example.org" for name in NAMES),
)


def seen_by(host):
    pages = [host.get(path) for path in PATHS]
    assert {page.status for page in pages} == {200}
    return "\n".join(page.html for page in pages)


def secrets_of(world):
    """A link holds its row's nonce."""
    columns = (Seat.nonce, OutboxRow.nonce, MatchRow.seed)
    return {value for column in columns for value in world.rows(select(column))}


@pytest.fixture
def twin(_blank_sqlite, tmp_path, monkeypatch, no_errors_logged):
    """Makes sites that share a signing key and draw the same ids and tokens."""
    numbers = count()

    def make():
        path, drawn = tmp_path / f"{next(numbers)}.sqlite3", count()
        path.write_bytes(_blank_sqlite.read_bytes())
        monkeypatch.setattr(tokens.secrets, "token_bytes", lambda n: next(drawn).to_bytes(n))
        world = World(Store(f"sqlite:///{path}"))
        return world, signed_in_host(world)

    return make


@pytest.mark.slow
@pytest.mark.parametrize(("deals", "turns"), [(3, 2), pytest.param(8, 6, marks=pytest.mark.slow)])
@pytest.mark.parametrize("game", GAMES)
def test_other_deals_and_moves_look_the_same_byte_for_byte(twin, game, deals, turns):
    """The pages may depend on who was awaited and who moved, and on nothing else."""
    looks, moves = {}, {}
    for seed in range(deals):
        world, host = twin()
        match, story = world.start(game, NAMES, seed=f"deal {seed}"), ()
        for _ in range(turns):
            story += (*world.awaited(match), "then")
            world.move(match)
            world.reply(world.last("Bo"), f"note My plan {seed}\nsay Good luck {seed}")
            now = (*story, *world.awaited(match))
            looks.setdefault(now, set()).add(seen_by(host))
            moves.setdefault(now, set()).add(tuple(each.move for each in world.moves(match)))
    assert any(len(played) > 1 for story, played in moves.items() if story.count("then") == turns)
    assert {len(each) for each in looks.values()} == {1}


@pytest.mark.parametrize(
    ("game", "tries"),
    [
        ("candy", ("ghost 1", "ghost 77", "try ghost 1")),
        ("ghoul", ("discard RS RS RS RS", "play RS A1 GS Z9")),
    ],
)
def test_the_rule_that_a_move_broke_is_not_shown(twin, game, tries):
    world, host = twin()
    match = world.start(game, NAMES)
    name = world.awaited(match)[0]
    rules = {world.reply(world.last(name, "turn"), text)[0].rule for text in tries} - {None}
    assert rules
    assert [rule for rule in rules if rule in seen_by(host)] == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", ["pumpkin", "lantern"])
@pytest.mark.parametrize("game", GAMES)
def test_no_page_holds_a_move_link_or_seed_from_start_to_end(sqlite_world, game, seed):
    world, host = sqlite_world, signed_in_host(sqlite_world)
    match, seen = world.start(game, NAMES, seed=seed), []
    for turn in count():
        if turn % 10 == 0 or not world.awaited(match):
            seen.append(seen_by(host))
        if not world.awaited(match):
            break
        world.move(match)
    moves = {each.move for each in world.moves(match) if " " in each.move}
    everything = "\n".join(seen)
    assert moves
    assert [each for each in moves | secrets_of(world) if each in everything] == []
    assert not re.search(r'"/(s|j|c|in|u|m)/', everything)


@pytest.mark.parametrize("fault", [RelayDown, TryLater, Undeliverable])
def test_a_link_that_the_relay_quotes_is_not_shown(sqlite_store, fault):
    world = World(sqlite_store)
    match, host = world.ghoul(), signed_in_host(world)
    token = world.token(match, "Bo")
    words = f"554 Blocked /s/{token} from <PLAY+{token.upper()}@x>"
    world.relay_fault = lambda to: to.startswith("bo@") and fault(words)
    world.move(match)
    world.wait(minutes=5)
    seen = seen_by(host)
    assert "554 Blocked /s/[token]" in seen
    assert [each for each in secrets_of(world) if each in seen.lower()] == []
