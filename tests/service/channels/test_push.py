"""Turning Web Push on and off, what a phone is shown, and turns by push alone."""

import json
import time
from datetime import timedelta

import pytest

from service.channels import http
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.players.channels import MOST_DEVICES
from service.runtime.site import Job
from service.runtime.transaction import transaction
from tests.support.pages import Visitor
from tests.support.stand_in import HANG, SECRET, StandIn, subscribe, vapid_claims
from tests.support.world import World, sqlite_only, who_got_what


@pytest.fixture
def phone(stand_in):
    return stand_in.phone()


def with_a_guest(world):
    """Ada is to move, and Bo has no address."""
    plan = MatchPlan("ghoul", [Guest("Ada", "ada@example.org"), Guest("Bo")], seed="pumpkin 1")
    with transaction(world.site) as tx:
        match = create_match(tx, plan, Creator.VOUCHING_HOST).row.id
    world.run()
    return match


def move_on_the_page(world, match, name):
    prompt = world.seat(match, name).awaited
    world.command(match, name, "move", world.legal_move(match, name), prompt=prompt)


def test_a_push_is_encrypted_signed_and_opens_its_seat(world, visitor, stand_in, phone):
    match = world.ghoul()
    page = subscribe(visitor.seat(match, "Bo"), phone)
    assert "will tell you of your turns in this match" in page.text("#answer")
    assert SECRET not in page.html
    assert who_got_what(world.move(match)) == ["ada receipt", "bo turn"]

    (shown,), (sent,) = phone.shown, phone.received
    assert (shown["title"], shown["url"]) == ("Your turn", f"/s/{world.token(match, 'Bo')}")
    assert shown["body"].startswith(f"GHOUL! with Ada · #{match[:4]} · Ada s")
    assert shown["body"].endswith(" · 3 days left")
    assert b"Your turn" not in sent.body
    assert (sent.headers["Content-Encoding"], sent.headers["TTL"]) == ("aes128gcm", "86400")
    claims = vapid_claims(sent, visitor.get("/push-key").html)
    assert (claims["aud"], claims["sub"]) == (stand_in.origin, "mailto:play@ghostpost.localhost")
    assert time.time() < claims["exp"] < time.time() + 86400


def test_a_guest_with_no_address_gets_turns_nudges_reminders_and_the_result(world, visitor, phone):
    match = with_a_guest(world)
    subscribe(visitor.seat(match, "Bo"), phone)
    world.move(match)
    assert world.seat(match, "Bo").clock_from == world.now
    world.command(match, "Ada", "nudge")
    world.wait(hours=37)
    world.command(match, "Ada", "resign")
    assert phone.titles == [
        "Your turn",
        "A nudge from Ada: your turn",
        "Reminder: your turn",
        "Your match is over",
    ]
    assert "You won!" in phone.shown[-1]["body"]


@sqlite_only
def test_a_guest_s_hook_needs_no_mailbox(world, visitor, stand_in):
    match, hook = with_a_guest(world), stand_in.hook()
    assert "will be posted" in visitor.seat(match, "Bo").command("notify", text=hook.url).text()
    world.move(match)
    assert len(hook.received) == 1


def test_a_guest_who_adds_an_address_keeps_push_for_that_seat_alone(world, visitor, phone):
    match = with_a_guest(world)
    subscribe(visitor.seat(match, "Bo"), phone).command("address", text="bo@example.org")
    world.reply(world.last("Bo"), "yes")
    world.move(match)
    world.ghoul("Bo", "Cy")
    assert [each["tag"] for each in phone.shown] == [match]


@sqlite_only
def test_a_seat_s_link_turns_push_on_for_that_seat_and_a_sign_in_for_all(world, stand_in):
    first, borrowed, own = world.ghoul(), stand_in.phone(), stand_in.phone()
    subscribe(Visitor(world).seat(first, "Bo"), borrowed)
    bo = Visitor(world)
    bo.sign_in("Bo")
    subscribe(bo.seat(first, "Bo"), own)
    second = world.ghoul("Bo", "Cy")
    world.move(first)
    assert [each["tag"] for each in borrowed.shown] == [first]
    assert [each["tag"] for each in own.shown] == [second, first]


@sqlite_only
def test_a_device_is_told_once_however_often_it_was_turned_on(world, visitor, phone):
    match = world.ghoul()
    subscribe(subscribe(visitor.sign_in("Bo"), phone), phone)
    subscribe(Visitor(world).seat(match, "Bo"), phone)
    world.move(match)
    world.reply(world.last("Bo"), "stop")  # which puts the turn to the seat again
    assert len(phone.received) == 1


@sqlite_only
@pytest.mark.parametrize("how", ["here", "everywhere", "sign out", "new links"])
def test_push_ends(world, visitor, phone, how):
    match = world.ghoul()
    page = subscribe(visitor.sign_in("Bo"), phone)
    device = page.attribute("#notifications", "data-devices")
    if how == "here":
        page.command("unsubscribe", device=device)
    elif how == "everywhere":
        world.reply(world.last("Bo"), "set push off")
    elif how == "sign out":
        page.submit("[action='/me/out'] button", device=device)
    else:
        world.reply(world.reply(world.last("Bo"), "new links")[0], "yes")
        assert world.last("Bo").says("Push has ended on all your devices")
    assert "bo turn" in who_got_what(world.move(match))
    assert not phone.received


@sqlite_only
def test_a_push_that_waits_never_takes_a_seat_s_new_link_to_its_former_player(
    world, visitor, phone
):
    match = world.ghoul()
    subscribe(visitor.sign_in("Bo"), phone)
    phone.answer = 503
    world.move(match)
    world.reply(world.last("Bo", "turn"), "hand over to eve@example.org")
    world.reply(world.last("Eve"), "yes")
    world.wait(hours=1)
    assert len(phone.received) == 1


@pytest.mark.slow
@sqlite_only
def test_the_oldest_device_makes_room(world, visitor, stand_in):
    match, phones = world.ghoul(), [stand_in.phone() for _ in range(MOST_DEVICES + 1)]
    for phone in phones:
        subscribe(visitor.seat(match, "Bo"), phone)
    world.move(match)
    assert [len(phone.received) for phone in phones] == [0] + [1] * MOST_DEVICES


@sqlite_only
def test_a_subscription_that_we_cannot_use_is_refused(world, visitor, phone):
    page, good = visitor.seat(world.ghoul(), "Bo"), phone.subscription
    keys = good["keys"]
    for bad in (
        "",
        "[" * 3000,
        "[1]",
        json.dumps(good | {"endpoint": 7}),
        json.dumps(good | {"endpoint": "no address"}),
        json.dumps(good | {"endpoint": phone.url + "x" * 2000}),
        json.dumps(good | {"keys": keys | {"auth": "c2hvcnQ"}}),
        json.dumps(good | {"keys": keys | {"auth": "é"}}),
        json.dumps(good | {"keys": keys | {"p256dh": "B" + "A" * 86}}),
    ):
        refused = page.command("subscribe", text=bad)
        assert (refused.status, "still off" in refused.text("#answer")) == (422, True), bad
    with StandIn() as unlisted:
        refused = subscribe(page, unlisted.phone())
    assert "to which this site does not post" in refused.text("#answer")
    assert not refused.attribute("#notifications", "data-devices")


@sqlite_only
def test_the_home_screen_opens_the_seat_of_whoever_is_not_signed_in(world, visitor):
    def start_url(page):
        manifest = page.follow("[rel=manifest]").response.json
        assert all(visitor.client.get(icon["src"]).status_code == 200 for icon in manifest["icons"])
        return manifest["start_url"]

    match = world.ghoul()
    assert start_url(visitor.get(f"/m/{match}")) == "/me"
    assert start_url(visitor.seat(match, "Bo")) == f"/s/{world.token(match, 'Bo')}"
    visitor.sign_in("Bo")
    assert start_url(visitor.seat(match, "Bo")) == "/me"


def test_a_site_that_posts_nowhere_offers_neither_push_nor_hooks(sqlite_store):
    world = World(sqlite_store, notify_origins=())
    assert not Visitor(world).seat(world.ghoul(), "Bo").all("#notifications, #push-offer")


class TestByPushAlone:
    @pytest.fixture
    def match(self, world, visitor, phone):
        match = world.ghoul()
        subscribe(visitor.seat(match, "Bo"), phone).command("push", text="only")
        return match

    def test_a_turn_is_not_mailed_but_its_clock_runs_and_its_reminder_is(self, world, match, phone):
        asked_at = world.now
        assert who_got_what(world.move(match) + world.wait(hours=1)) == ["ada receipt"]
        assert world.deadline(match, "Bo") == asked_at + timedelta(days=3)
        assert who_got_what(world.wait(hours=36)) == ["bo reminder"]
        assert phone.titles == ["Your turn", "Reminder: your turn"]
        assert "bo receipt" in who_got_what(
            world.reply(world.last("Bo"), world.legal_move(match, "Bo"))
        )

    @sqlite_only
    @pytest.mark.parametrize("answer", [410, 403, 503, HANG])
    def test_a_turn_whose_push_fails_is_mailed(self, world, match, phone, answer, monkeypatch):
        monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.3)
        phone.answer, asked_at = answer, world.now
        assert who_got_what(world.move(match) + world.wait(seconds=2)) == ["ada receipt", "bo turn"]
        assert world.seat(match, "Bo").clock_from == asked_at

    @sqlite_only
    def test_so_is_one_whose_push_no_worker_sends(self, world, match):
        world.jobs = {**world.jobs, Job.POST: lambda: None}
        assert "bo turn" in who_got_what(world.move(match) + world.wait(seconds=20))

    @sqlite_only
    def test_one_device_that_works_is_enough(self, world, visitor, match, phone, stand_in):
        subscribe(visitor.seat(match, "Bo"), stand_in.phone())
        phone.answer = 410
        assert who_got_what(world.move(match) + world.wait(hours=1)) == ["ada receipt"]

    @sqlite_only
    def test_a_turn_in_the_night_comes_by_push_in_the_morning(self, world, match, phone):
        world.reply(world.last("Bo"), "set zone UTC\nset sleep 11-19")
        asked_at = world.now
        assert who_got_what(world.move(match) + world.wait(hours=6)) == ["ada receipt"]
        assert (phone.titles, world.seat(match, "Bo").clock_from) == ([], asked_at)
        assert world.wait(hours=2) == []
        assert phone.titles == ["Your turn"]

    @sqlite_only
    def test_nor_is_it_mailed_if_it_was_played_in_the_night(self, world, match, phone):
        world.reply(world.last("Bo"), "set zone UTC\nset sleep 11-19")
        world.move(match)
        move_on_the_page(world, match, "Bo")
        assert (world.wait(hours=8), phone.titles) == ([], [])

    @sqlite_only
    def test_talk_is_still_mailed(self, world, match):
        world.reply(world.last("Ada"), f"say: Boo!\n{world.legal_move(match, 'Ada')}")
        world.wait(seconds=2)
        assert world.last("Bo").kind == "notice"
        assert world.last("Bo").says("Boo!")
        assert world.seat(match, "Bo").clock_from

    @sqlite_only
    def test_a_match_that_no_device_serves_is_mailed_at_once(self, world, match):
        assert "bo turn" in who_got_what(world.move(world.ghoul()))

    @sqlite_only
    def test_on_brings_the_mail_back(self, world, match, phone):
        world.reply(world.last("Bo"), "設定 プッシュ オン")
        assert "bo turn" in who_got_what(world.move(match))
        assert phone.titles == ["Your turn"]

    @sqlite_only
    def test_it_needs_a_device_and_a_word_that_we_know(self, world, match):
        assert world.reply(world.last("Ada"), "set push only")[0].rule == "no-push"
        assert world.reply(world.last("Bo"), "set push loudly")[0].rule == "bad-push-setting"
