from datetime import timedelta

import pytest
from sqlalchemy import UniqueConstraint
from sqlmodel import SQLModel, col, select

from bench.speed.cloning import multiply
from service.inbox import queue as inbox
from service.jobs import old_matches
from service.jobs.prune import BATCH, QUIET_FOR, prune
from service.mail.envelope import Envelope
from service.mail.incoming import intake
from service.runtime.site import Job
from service.store import InboxRow, MatchRow, Player
from service.web.app import WebConfig, create_app
from tests.service.test_hot_path import tables_read_whole
from tests.support.pruning import become_known, count, grow_old, never_confirmed, prune_all, shelved
from tests.support.wiretap import Traffic, tapped
from tests.support.world import World


def test_raw_mail_goes_after_the_set_time_unless_it_awaits_a_ruling(store):
    world = World(store, keep_raw_mail=timedelta(days=2))

    def kept():
        return [bool(raw) for raw in world.rows(select(InboxRow.raw).order_by(col(InboxRow.id)))]

    old = world.write("Ada", "help")
    world.deliver(old)
    intake.receive(world.site, world.write("Bo", "help"), Envelope())
    world.wakes.clear()
    world.now += timedelta(days=2)
    world.deliver(world.write("Cy", "help"))
    prune(world.site)
    assert kept() == [True, True, True]
    world.now += timedelta(seconds=1)
    prune(world.site)
    assert kept() == [False, True, True]
    assert world.deliver(old) == []  # still known for a repeat


def old_and_unplayed(world):
    """Ada is a player, and Bo a stranger. Returns a mail of hers that would wake the match."""
    become_known(world, "Ada")
    shelved(world)
    world.skip_to(world.now + QUIET_FOR + timedelta(seconds=1))
    return world.draft(world.last("Ada"), "back")


@pytest.mark.slow
def test_a_run_does_one_batch_and_wakes_the_next(world):
    never_confirmed(world)
    multiply(world.site.store, BATCH + 5)
    world.skip_to(world.now + QUIET_FOR + timedelta(days=1))
    prune(world.site)
    assert (count(world, MatchRow), [*world.wakes]) == (5, [(Job.PRUNE, ())])
    world.run()
    prune_all(world)
    assert (count(world, MatchRow), count(world, Player)) == (0, 0)


def test_runs_go_round_the_whole_site_a_stretch_at_a_time(world, monkeypatch):
    monkeypatch.setattr("service.jobs.prune.LOOKED_AT", 2)
    never_confirmed(world)
    multiply(world.site.store, 5)
    for _ in range(2):  # too early, and so these are passed over
        prune_all(world)
    world.skip_to(world.now + QUIET_FOR + timedelta(days=1))
    left = [(prune_all(world), count(world, MatchRow))[1] for _ in range(3)]
    assert left == [4, 2, 0]


def test_a_match_that_cannot_be_pruned_holds_up_no_other(store, monkeypatch, caplog):
    world = World(store)
    never_confirmed(world)
    multiply(store, 3)
    first, handle = min(world.rows(select(MatchRow.id))), old_matches.prune_or_compact
    monkeypatch.setattr(
        old_matches,
        "prune_or_compact",
        lambda site, match, since: 1 / 0 if match == first else handle(site, match, since),
    )
    grow_old(world)
    assert world.rows(select(MatchRow.id)) == [first]
    assert "ZeroDivisionError" in caplog.text


def test_no_query_reads_a_large_table_whole(world):
    never_confirmed(world)
    match = world.ghoul("Cy", "Di")
    for name in ("Cy", "Di"):
        world.command(match, name, "end")
    with tapped(world.site.store, traffic := Traffic()):
        grow_old(world)
    for sql, values in traffic.statements:
        if " LIMIT " in sql and "max(" in sql:  # the next stretch, which begins at a table's top
            continue
        small = {"pulse", "fact", "pigeonhole"}
        assert tables_read_whole(world.site.store, sql, values) <= small, sql


def test_whatever_refers_to_a_pruned_table_has_an_index():
    """Or the database would read that whole table for each row that is deleted."""
    pruned = {"match", "seat", "player", "outbox", "inbox", "club", "member"}
    for table in SQLModel.metadata.sorted_tables:
        keys = [each for each in table.constraints if isinstance(each, UniqueConstraint)]
        whole = [
            index
            for index in table.indexes
            if str(index.dialect_kwargs.get("sqlite_where"))
            in ("None", f"{index.columns[0].name} IS NOT NULL")
        ]
        indexed = {each.columns[0].name for each in (table.primary_key, *keys, *whole)}
        refers = {key.parent.name for key in table.foreign_keys if key.column.table.name in pruned}
        assert refers <= indexed, table.name


def test_a_reply_whose_match_goes_as_it_is_being_stored_is_answered(world):
    reply, reached = old_and_unplayed(world), []

    def prune_before_the_write(sql, _):
        if sql.startswith("SELECT outbox") and not reached:
            reached.append(sql)
            prune(world.site)

    with tapped(world.site.store, lambda *_: None, prune_before_the_write):
        world.receive(reply)
    assert count(world, MatchRow) == 0
    assert [mail.rule for mail in world.run()] == ["mail-forgotten"]


def test_a_reply_that_comes_once_its_match_is_chosen_saves_it(world, monkeypatch):
    reply, handle = old_and_unplayed(world), old_matches.prune_or_compact
    monkeypatch.setattr(
        old_matches, "prune_or_compact", lambda *args: (world.receive(reply), handle(*args))
    )
    prune(world.site)
    world.run()
    assert world.rows(select(MatchRow.status)) == ["playing"]


@pytest.mark.slow
@pytest.mark.parametrize("attempt", range(3))
def test_a_reply_that_races_two_runs_wakes_the_match_or_is_told(world, attempt):
    reply = old_and_unplayed(world)
    mails = world.at_once(lambda: world.receive(reply), *[lambda: prune(world.site)] * 2)
    was_told = "mail-forgotten" in [mail.rule for mail in mails]
    assert world.rows(select(MatchRow.status)) == ([] if was_told else ["playing"])


@pytest.mark.parametrize("way", ["page", "api"])
def test_a_move_whose_match_goes_as_it_is_being_stored_finds_nothing(
    world, monkeypatch, no_errors_logged, way
):
    match = shelved(world)
    token, submit = world.token(match, "Ada"), inbox.submit
    move = {"prompt": "t1", "move": world.legal_move(match, "Ada")}
    monkeypatch.setattr(inbox, "submit", lambda *args: (grow_old(world), submit(*args))[1])
    client = create_app(world.site, WebConfig()).test_client()
    if way == "page":
        answer = client.post(f"/s/{token}", data=move)
    else:
        bearer = {"Authorization": f"Bearer {token}"}
        answer = client.post(f"/api/matches/{match}/moves", json=move, headers=bearer)
    assert (answer.status_code, count(world, MatchRow), count(world, InboxRow)) == (404, 0, 0)


@pytest.mark.parametrize("steps", [[30], [40, 40], [3650], [3650, -3650]])
def test_steps_of_the_clock_bring_nothing_nearer_to_its_deletion(world, steps):
    never_confirmed(world)  # which leaves it quiet for about a week
    for days in steps:
        world.now += timedelta(days=days)
        prune_all(world)  # before any sweep has seen the step
        world.sweep()
        prune_all(world)
    left = []
    for days in (75, 16):
        world.skip_to(world.now + timedelta(days=days))
        prune_all(world)
        left.append(count(world, MatchRow))
    assert left == [1, 0]
