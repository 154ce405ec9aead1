"""What becomes of a post when the other end refuses, hangs or is gone, and what the host sees."""

import json
import re
import shutil
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest
from sqlmodel import select

from service.admin.delivery_log import delivery_log
from service.admin.erase_player import erase_player
from service.admin.export_player import export_player
from service.admin.restore import restore_site
from service.admin.stuck import find_stuck, retry_one
from service.channels import http, send
from service.jobs.registry import jobs_of
from service.mail.incoming.intake import read_mail
from service.mail.outgoing.smtp_errors import RelayDown
from service.outbox.posts import BACK_OFF
from service.runtime.site import Job
from service.store import IS_POST, Channel, OutboxPause, OutboxRow, Store
from service.store.backup import back_up
from tests.support.certificates import Certificates
from tests.support.clubs import TheClub
from tests.support.console import signed_in_host
from tests.support.host import dump, ghostpost
from tests.support.pages import Visitor
from tests.support.stand_in import HANG, HANG_UP, SECRET, TRICKLE, StandIn, set_hook, subscribe
from tests.support.world import World, sqlite_only, who_got_what


@pytest.fixture
def match(world):
    return world.ghoul()


@pytest.fixture
def hook(world, match, stand_in):
    set_hook(world, "Bo", hook := stand_in.hook())
    return hook


@pytest.fixture
def phone(visitor, match, stand_in):
    subscribe(visitor.seat(match, "Bo"), phone := stand_in.phone())
    return phone


@pytest.fixture(params=["hook", "phone"])
def end(request, world):
    return request.getfixturevalue(request.param)


def posts(world):
    rows = world.rows(select(OutboxRow).where(IS_POST).order_by(OutboxRow.id))
    return [(row.delivery, row.error) for row in rows]


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (500, "It answered 500"),
        (HANG, "No answer within 0.3 seconds"),
        (TRICKLE, "No answer within 0.3 seconds"),
        (HANG_UP, "The connection failed (ServerDisconnectedError)"),
    ],
)
@sqlite_only
def test_a_post_that_fails_is_tried_again_and_holds_nothing_up(
    world, match, end, answer, why, monkeypatch
):
    end.answer, asked_at = answer, world.now
    with monkeypatch.context() as patch:
        if answer in (HANG, TRICKLE):
            patch.setattr(http, "TIMEOUT_SECONDS", 0.3)
        assert who_got_what(world.move(match)) == ["ada receipt", "bo turn"]
    assert posts(world) == [("deferred", why)]
    assert who_got_what(world.reply(world.last("Bo"), "help")) == ["bo notice"]
    assert not world.rows(select(OutboxPause))

    end.answer = 204
    world.wait(seconds=5)
    assert posts(world) == [("sent", None)]
    assert world.deadline(match, "Bo") == asked_at + timedelta(days=3)


def test_it_is_given_up_after_six_hours_and_the_channel_is_kept(world, match, end):
    end.answer = 503
    world.move(match)
    world.wait(hours=6)
    assert (len(end.received), posts(world)) == (len(BACK_OFF) + 1, [("failed", "It answered 503")])
    end.answer = 200
    world.command(match, "Ada", "resign")
    assert posts(world)[-1] == ("sent", None)


@sqlite_only
def test_a_service_that_asks_us_to_wait_gets_none_of_its_posts_meanwhile(world, match, hook):
    hook.answer, hook.headers = 429, {"Retry-After": "60"}
    world.jobs, jobs = {**world.jobs, Job.POST: lambda: None}, world.jobs
    world.move(match)
    world.ghoul("Bo", "Cy")
    world.jobs = jobs
    world.wait(seconds=1)
    hook.answer = 200
    world.wait(seconds=59)
    assert len(hook.received) == 1
    world.wait(seconds=1)
    assert posts(world) == [("sent", None)] * 2


@sqlite_only
def test_a_redirect_is_not_followed(world, match, end, stand_in):
    elsewhere = stand_in.hook()
    end.answer, end.headers = 307, {"Location": elsewhere.url}
    world.move(match)
    assert (posts(world), elsewhere.received) == ([("failed", "It answered 307, a redirect")], [])


@pytest.mark.parametrize("status", [404, 410])
def test_a_channel_that_is_gone_is_closed_and_a_hook_s_owner_is_told(
    world, match, hook, phone, status
):
    hook.answer = phone.answer = status
    assert who_got_what(world.move(match)) == ["ada receipt", "bo notice", "bo turn"]
    assert world.last("Bo").says("ntfy says that your hook is gone")
    world.wait(days=2)
    assert (len(hook.received), len(phone.received)) == (1, 1)
    assert world.rows(select(Channel.url, Channel.keys)) == [(None, None)] * 2


@sqlite_only
def test_a_certificate_that_nobody_vouches_for_gets_no_post(store, no_errors_logged):
    with StandIn(Certificates().server_context()) as forged:
        world, hook = World(store, **forged.config), forged.hook()
        match = world.ghoul()
        set_hook(world, "Bo", hook)
        world.move(match)
    assert posts(world) == [("deferred", "Its certificate or its TLS was not accepted")]
    assert not hook.received


@sqlite_only
def test_a_host_that_is_taken_off_the_list_gets_no_more(world, match, end):
    config = replace(world.site.config, notify_origins=())
    world.jobs = jobs_of(replace(world.site, config=config), world)
    world.move(match)
    assert posts(world) == [("failed", "Its host is no longer in GHOSTPOST_NOTIFY_HOSTS")]
    assert not end.received


@sqlite_only
def test_posts_go_while_the_relay_is_down_and_start_no_clock(world, match, end):
    world.relay_fault = lambda _: RelayDown("down")
    world.move(match)
    world.ghoul("Cy", "Di")
    world.command(match, "Ada", "nudge")
    assert len(end.received) == 2
    assert world.seat(match, "Bo").clock_from is None


@sqlite_only
@pytest.mark.parametrize("moves_in_the_night", [False, True])
def test_nothing_is_posted_while_the_player_sleeps(world, match, end, moves_in_the_night):
    world.reply(world.last("Bo"), "set zone UTC\nset sleep 11-19")
    assert "bo turn" in who_got_what(world.move(match))
    world.wait(hours=6, minutes=59)
    assert not end.received
    if moves_in_the_night:
        world.move(match)
    world.wait(minutes=1)
    assert len(end.received) == (not moves_in_the_night)


@sqlite_only
@pytest.mark.slow
def test_a_club_s_post_waits_for_the_sleeper_whom_it_names_and_no_other_does(world, stand_in):
    club, hook = TheClub(world), stand_in.hook()
    world.reply(club.says("Olga", f"set club notify {hook.url}")[0], "yes")
    for name in ("Olga", "Ada"):
        club.says(name, "set zone UTC\nset sleep 11-19")
    club.begin("candy table=4 rounds=1")
    assert (len(hook.lines), "Ada" in str(hook.lines)) == (3, False)
    world.wait(hours=7)
    assert "It is Ada’s turn" in hook.lines[3]


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
def test_racing_senders_send_a_post_once(world, match, hook, phone):
    jobs, world.jobs = world.jobs, {**world.jobs, Job.POST: lambda: None}
    world.move(match)
    world.jobs = jobs
    world.at_once(*[jobs[Job.POST]] * 6)
    assert (len(hook.received), len(phone.received)) == (1, 1)


def test_the_host_sees_what_became_of_posts_and_never_where_they_go(world, match, hook, phone):
    hook.answer, read = 500, partial(read_mail, world.site)
    world.move(match)
    world.wait(seconds=10)
    _, log = delivery_log(world.site, "bo@example.org", read)
    assert [(it.kind, it.channel, it.state) for it in log if it.channel] == [
        ("turn", "ntfy", "deferred"),
        ("turn", "push", "sent"),
    ]
    stuck = find_stuck(world.site)
    assert [(it.who, it.channel) for it in stuck.refused_posts] == [("bo@example.org", "ntfy")]
    assert not stuck.refused
    host = signed_in_host(world)
    mail_page, stuck_page = host.get("/host/mail?address=bo@example.org"), host.get("/host/stuck")
    assert "Turn · Push Taken by the service" in mail_page.text()
    assert "Turn to bo@example.org · ntfy It answered 500" in stuck_page.text()
    export = export_player(world.site, "bo@example.org", read)
    assert [(it["kind"], it["host"]) for it in export["channels"]] == [
        ("ntfy", "127.0.0.1"),
        ("push", "127.0.0.1"),
    ]
    assert len(export["posts"]) == 2
    assert SECRET not in f"{log} {stuck} {mail_page.html} {stuck_page.html} {json.dumps(export)}"

    hook.answer, deadline = 200, world.deadline(match, "Bo")
    stuck_page.submit("li button")
    assert posts(world) == [("sent", None)] * 2
    assert world.deadline(match, "Bo") == deadline


@sqlite_only
def test_posts_that_no_worker_takes_are_shown_apart_from_mail(world, match, hook):
    world.jobs = {**world.jobs, Job.POST: lambda: None}
    world.move(match)
    world.wait(minutes=3)
    stuck = find_stuck(world.site)
    assert [(each.job, each.count) for each in stuck.backlogs] == [(Job.POST, 1)]
    assert "Push and chat posts are overdue" in signed_in_host(world).get("/host").text()


def test_the_command_line_shows_them_too(sqlite_store, stand_in, tmp_path):
    world, hook = World(sqlite_store, **stand_in.config), stand_in.hook("slack")
    match = world.ghoul()
    set_hook(world, "Bo", hook)
    hook.answer = 500
    world.move(match)
    world.wait(seconds=10)
    sqlite_store.close()
    shutil.copy(sqlite_store.engine.url.database, tmp_path / "ghostpost.sqlite3")
    site = {"data": tmp_path, "notify_hosts": stand_in.hosts}
    stuck, log = ghostpost("stuck", code=1, **site), ghostpost("mail", "bo@example.org", **site)
    assert "A push or chat service keeps refusing" in stuck
    assert "turn to bo@example.org by slack" in stuck
    assert re.search("turn by slack .* deferred until .*: It answered 500", log)
    assert SECRET not in stuck + log


def test_a_post_that_breaks_its_worker_is_set_aside_and_can_be_retried(
    sqlite_store, stand_in, monkeypatch, caplog
):
    world, hook = World(sqlite_store, **stand_in.config), stand_in.hook()
    match = world.ghoul()
    set_hook(world, "Bo", hook)
    with monkeypatch.context() as patch:
        patch.setattr(send, "chat_message", lambda *_: {}[hook.url])
        world.move(match)
        world.wait(minutes=5)
    (item,) = find_stuck(world.site).set_aside
    assert SECRET not in f"{item} {caplog.text}"
    retry_one(world.site, item.item)
    world.run()
    assert len(hook.received) == 1


def test_erasing_a_player_leaves_no_address_and_sends_nothing_more(world, match, hook, phone):
    hook.answer = 500
    world.move(match)
    erase_player(world.site, "bo@example.org", partial(read_mail, world.site))
    world.wait(hours=1)
    assert (len(hook.received), len(phone.received)) == (1, 1)
    assert SECRET not in dump(world.site.store)


@pytest.mark.slow
def test_a_restored_site_keeps_its_channels_and_its_key(
    world, visitor, match, hook, phone, stand_in, tmp_path
):
    hook.answer = 500
    world.move(match)
    back_up(world.site.store, tmp_path / "backup", world.now)
    restore_site(store := Store(f"sqlite:///{tmp_path}/new"), tmp_path / "backup", world.now)
    hook.answer = 200
    restored = World(store, **stand_in.config)
    restored.wait(hours=1)
    assert (len(hook.received), phone.titles) == (2, ["Your turn"] * 2)
    assert Visitor(restored).get("/push-key").html == visitor.get("/push-key").html
    store.close()
