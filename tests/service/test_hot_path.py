"""What a turn asks of the store. These numbers may fall; think twice before raising one."""

import re
from contextlib import contextmanager

import pytest
from sqlalchemy import text

from bench.speed.cloning import multiply
from bench.speed.local import LocalMatch
from bench.speed.scripts import duels
from engine import Match
from service.store import Seat
from service.views.my_matches import my_matches
from service.web.app import WebConfig, create_app
from tests.support.wiretap import Traffic, tapped

SMALL_TABLES = {"pulse", "pause", "fact"}


@pytest.fixture
def watch(world):
    @contextmanager
    def watching():
        with tapped(world.site.store, traffic := Traffic()):
            yield traffic

    return watching


def reply_for(world, match):
    name = world.awaited(match)[0]
    return world.draft(world.last(name, "turn"), world.legal_move(match, name))


def test_a_turn_by_mail(world, watch):
    match = world.ghoul()
    for _ in range(3):
        reply = reply_for(world, match)
        with watch() as traffic:
            assert len(world.deliver(reply)) == 2
    assert len(traffic.statements) <= 33
    assert traffic.commits <= 6
    assert traffic.waits_for_disk == 2  # the reply and its ruling must outlive a power cut


def test_a_turn_by_api_between_players_who_take_no_mail(world, watch):
    client = create_app(world.site, WebConfig("host")).test_client()
    body = {"game": "ghoul", "players": [{"name": "Ada"}, {"name": "Bo"}], "invite": False}
    match = client.post("/api/matches", json=body, headers={"Authorization": "Bearer host"}).json[
        "id"
    ]
    for _ in range(3):
        name = world.awaited(match)[0]
        move = {"prompt": world.seat(match, name).awaited, "move": world.legal_move(match, name)}
        bearer = {"Authorization": f"Bearer {world.token(match, name)}"}
        with watch() as traffic:
            assert client.post(f"/api/matches/{match}/moves", json=move, headers=bearer).json["id"]
    assert len(traffic.statements) <= 15
    assert traffic.commits <= 2
    assert traffic.waits_for_disk == 2


def test_no_move_replays_the_earlier_ones(sqlite_world, monkeypatch):
    [script] = duels(1, 6)
    match, played, play = LocalMatch(sqlite_world, script), [], Match.play
    monkeypatch.setattr(Match, "play", lambda *move: played.append(move[2]) or play(*move))
    for turn in script.turns:
        match.play(turn)
    assert played == [turn.move for turn in script.turns]


def test_a_sweep_with_nothing_due_is_one_query(world, watch):
    world.ghoul()
    with watch() as traffic:
        world.sweep()
    assert (len(traffic.statements), traffic.commits) == (1, 0)


def test_no_hot_query_reads_a_whole_table(world, watch):
    match = world.ghoul()
    reply, dropped = reply_for(world, match), world.draft(world.last("Bo"), "status")
    player = world.player("Ada")
    with watch() as traffic:
        world.deliver(reply)
        world.receive(dropped)
        world.wakes.clear()
        world.tick(3)
    world.skip_to(world.deadline(match, "Bo"))
    with watch() as more, world.site.store.read() as session:
        my_matches(world.site, session, player)
    with watch() as last:
        assert world.sweep()

    statements = dict(traffic.statements + more.statements + last.statements)
    queries = {sql: values for sql, values in statements.items() if not sql.startswith("INSERT")}
    assert queries
    for sql, values in queries.items():
        assert tables_read_whole(world.site.store, sql, values) <= SMALL_TABLES, sql


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
def test_a_sweep_keeps_to_its_indexes_once_postgresql_has_settled_on_a_plan(world, watch):
    world.ghoul()
    multiply(world.site.store, 2000)
    with watch() as traffic:
        world.sweep()
    scans = "SELECT pg_stat_get_xact_numscans('seat'::regclass)"
    with world.site.store.write() as session:
        run = session.connection().exec_driver_sql
        before = run(scans).scalar()
        for _ in range(20):
            run(*traffic.statements[0])
        assert run(scans).scalar() == before


def test_postgresql_plans_a_frequent_read_only_once(postgresql_store):
    postgresql_store.close()
    for _ in range(10):
        with postgresql_store.read() as session:
            session.get(Seat, 1)
    with postgresql_store.read() as session:
        planned = session.scalars(text("SELECT statement FROM pg_prepared_statements")).all()
    assert any("FROM seat" in each for each in planned)


def tables_read_whole(store, sql, values):
    with store.write() as session:
        explain = session.connection().exec_driver_sql
        if store.embedded:
            plan = "\n".join(row[-1] for row in explain(f"EXPLAIN QUERY PLAN {sql}", values))
            return set(re.findall(r"SCAN (?!CONSTANT)(\w+)", plan))
        explain("SET LOCAL enable_seqscan = off")  # or it would rightly scan tables this small
        plan = "\n".join(row[0] for row in explain(f"EXPLAIN {sql}", values))
        return set(re.findall(r'Seq Scan on "?(\w+)', plan))


def test_more_matches_take_no_more_queries_to_list(world, watch):
    queries = []
    for _ in range(2):
        world.ghoul("Ada", "Bo")
        world.ghoul("Bo", "Ada")
        player = world.player("Ada")
        with watch() as traffic, world.site.store.read() as session:
            my_matches(world.site, session, player)
        queries.append(len(traffic.statements))
    assert queries[0] == queries[1]
