"""Setting a chat hook, and what is posted to it."""

import re

import pytest

from service.runtime.tokens import TOKEN
from tests.support.clubs import TheClub
from tests.support.pages import link_in
from tests.support.stand_in import SECRET, StandIn, set_hook
from tests.support.world import sqlite_only, who_got_what


def all_mail(world):
    return " ".join(f"{mail['Subject']} {mail.text} {mail.html}" for mail in world.mails)


def test_turns_reminders_and_the_result_are_posted_as_well_as_mailed(world, stand_in):
    match, hook = world.ghoul(), stand_in.hook()
    assert set_hook(world, "Bo", hook).says("will be posted to ntfy")
    assert who_got_what(world.move(match)) == ["ada receipt", "bo turn"]
    assert who_got_what(world.wait(hours=37)) == ["bo reminder"]
    world.move(match)
    world.command(match, "Ada", "resign")
    assert [line.removeprefix(f"GHOUL! · #{match[:4]} · ") for line in hook.lines] == [
        "It is Bo’s turn · 3 days left",
        "Reminder: it is still Bo’s turn · 1 day 12 hours left",
        "Ada and Bo have finished. Bo won. The match ended by resignation.",
    ]
    assert {each.headers["Click"] for each in hook.received} == {f"http://127.0.0.1:8000/m/{match}"}
    assert SECRET not in all_mail(world)


@pytest.mark.slow
@sqlite_only
def test_a_hook_counts_only_once_the_mailbox_has_said_yes(world, visitor, stand_in):
    match, hook = world.ghoul(), stand_in.hook("slack")
    page = visitor.seat(match, "Bo").command("notify", text=hook.url)
    assert "Nothing changes until you confirm it" in page.text("#answer")
    question = world.last("Bo")
    world.move(match)
    assert not hook.received

    confirmed = visitor.get(link_in(question, "c")).submit("main button")
    assert "posted to Slack" in confirmed.text()
    world.move(match)
    world.move(match)
    assert len(hook.received) == 1

    seat = visitor.seat(match, "Bo")
    assert "Posts go to Slack" in seat.text("#notifications")
    assert SECRET not in page.html + confirmed.html + seat.html + all_mail(world)
    assert "Nothing more is posted" in seat.command("notify", text="off").text("#answer")
    world.command(match, "Ada", "resign")
    assert len(hook.received) == 1


@sqlite_only
def test_a_fresh_mail_is_asked_about_once_and_its_off_is_too(world, stand_in):
    match, hook = world.ghoul(), stand_in.hook()
    (question,) = world.deliver(world.write("Bo", f"set notify {hook.url}"))
    assert world.reply(question, "yes")[0].notices == ["hook-set"]
    (question,) = world.deliver(world.write("Bo", "set notify off"))
    world.move(match)
    assert len(hook.received) == 1
    assert world.reply(question, "yes")[0].notices == ["hook-off"]
    assert world.reply(world.last("Bo"), "set notify off")[0].rule == "no-hook"
    assert SECRET not in all_mail(world)


@sqlite_only
@pytest.mark.parametrize(
    "written",
    [
        "set notify\n{}",
        "Set notify to <{}>",
        "set notify {0}<{0}>",
        "set notify: {}.",
        "設定 通知先 {}",
        "Here you go!\n\nset notify\n{}\n\nBo",
    ],
)
def test_the_address_is_read_however_a_mail_program_has_dressed_it(world, stand_in, written):
    match, hook = world.ghoul(), stand_in.hook("discord")
    world.reply(world.last("Bo"), "set talk on")
    world.reply(world.last("Bo"), written.format(hook.url))
    world.reply(world.last("Bo"), "yes")
    world.move(match)
    assert len(hook.received) == 1
    assert SECRET not in all_mail(world) + str(world.view(match, "Ada").log)


@sqlite_only
def test_a_hook_that_is_pasted_with_no_command_is_not_passed_on_as_talk(world, stand_in):
    match = world.ghoul()
    world.reply(world.last("Bo"), "set talk on")
    world.reply(world.last("Bo"), f"Lovely weather today\n\n{stand_in.hook('discord').url}")
    log = str(world.view(match, "Ada").log)
    assert "Lovely weather" in log
    assert SECRET not in log


@sqlite_only
def test_a_new_hook_takes_the_place_of_the_old(world, stand_in):
    match, old, new = world.ghoul(), stand_in.hook(), stand_in.hook()
    set_hook(world, "Bo", old)
    set_hook(world, "Bo", new)
    world.move(match)
    assert (len(old.received), len(new.received)) == (0, 1)


@sqlite_only
@pytest.mark.parametrize(
    ("url", "rule", "said"),
    [
        ("{}/", "bad-hook", "That is not the address"),
        ("my-topic", "bad-hook", "That is not the address"),
        ("{}/s3cr3t" + "x" * 350, "bad-hook", "up to 350 characters"),
    ],
)
def test_what_is_no_hook_is_refused_and_not_repeated(world, visitor, stand_in, url, rule, said):
    page = visitor.seat(world.ghoul(), "Bo").command("notify", text=url.format(stand_in.origin))
    assert said in page.text("#answer")
    assert SECRET not in page.html
    (answer,) = world.reply(world.last("Bo"), f"set notify {url.format(stand_in.origin)}")
    assert answer.rule == rule
    assert answer.says(said)
    assert SECRET not in all_mail(world)


@sqlite_only
def test_a_hook_on_a_host_that_is_not_listed_is_refused_and_never_reached(world):
    match = world.ghoul()
    with StandIn() as unlisted:
        hook = unlisted.hook()
        (answer,) = world.reply(world.last("Bo"), f"set notify {hook.url}")
        world.reply(answer, "yes")
        world.move(match)
    assert answer.says(f"does not post to {unlisted.origin}")
    assert not hook.received
    assert SECRET not in all_mail(world)


@sqlite_only
@pytest.mark.slow
def test_a_name_is_only_text_and_a_post_opens_no_seat(world, stand_in):
    match = world.ghoul()
    name = "@everyone <!here> [x](http://a.org) *b*"
    world.command(match, "Bo", "set", f"name {name}")
    hooks = {service: stand_in.hook(service) for service in ("discord", "slack", "ntfy")}
    for hook in hooks.values():
        set_hook(world, "Bo", hook)
        for _ in range(2):
            (awaited,) = world.awaited(match)
            world.reply(
                world.last("Bo" if awaited == name else "Ada", "turn"),
                world.legal_move(match, awaited),
            )
    (discord,), (slack,), (ntfy,) = (
        hooks["discord"].bodies,
        hooks["slack"].bodies,
        hooks["ntfy"].lines,
    )
    assert discord["allowed_mentions"] == {"parse": []}
    assert r"@everyone \<!here\> \[x\](http\://a.org) \*b\*" in discord["content"].replace(
        "\u200b", ""
    )
    assert slack["mrkdwn"] is False
    assert "&lt;!here&gt;" in slack["text"]
    assert name in ntfy.replace("\u200b", "")
    for text in (discord["content"], slack["text"], ntfy):
        assert not re.search(r"@\w|a\.org|/s/", text)
        assert not TOKEN.search(text)
    assert discord["content"].endswith(f"\nhttp://127.0.0.1:8000/m/{match}")


@sqlite_only
def test_posts_are_in_the_language_of_whoever_set_the_hook(world, stand_in):
    match, hook = world.ghoul(), stand_in.hook()
    world.command(match, "Bo", "set", "language ja")
    set_hook(world, "Bo", hook)
    world.move(match)
    assert "Boさんの番です" in hook.lines[0]


@sqlite_only
def test_stop_ends_the_mail_and_not_the_posts(world, stand_in):
    match, hook = world.ghoul(), stand_in.hook()
    set_hook(world, "Bo", hook)
    world.reply(world.last("Bo"), "stop")
    assert who_got_what(world.move(match)) == ["ada receipt"]
    assert world.command(match, "Ada", "nudge").find("nudge-sent")
    assert len(hook.received) == 2


def test_a_hook_follows_its_player_to_a_new_address(world, stand_in):
    match, hook = world.ghoul(), stand_in.hook()
    set_hook(world, "Bo", hook)
    (question,) = world.reply(world.last("Bo"), "set address bo@new.example.org")
    world.reply(question, "yes")
    world.reply(world.last("bo@new.example.org"), "yes")
    assert who_got_what(world.move(match)) == ["ada receipt", "bo turn"]
    assert world.mails[-2].to == "bo@new.example.org"
    assert len(hook.received) == 1


@pytest.mark.slow
def test_a_club_s_hook_gets_every_turn_and_each_result_once(world, stand_in):
    club, hook = TheClub(world), stand_in.hook()
    (question,) = club.says("Olga", f"set club notify {hook.url}")
    assert world.reply(question, "yes")[0].notices == ["club-hook-set"]
    (question,) = club.says("Ada", f"set notify {hook.url}")  # the same channel, for herself
    world.reply(question, "yes")
    club.begin("ghoul at-once=1")
    awaited = [world.awaited(match)[0] for match in club.playing]
    assert sorted(hook.lines) == sorted(
        f"GHOUL! · Owls, round 1 · It is {name}’s turn · 3 days left" for name in awaited
    )
    for match in club.playing:
        club.lose(match, club.names(match)[0])
    assert sum("have finished" in line for line in hook.lines) == 2

    posted = len(hook.lines)
    world.start("ghoul", ("Olga", "Bo"))
    assert len(hook.lines) == posted
    assert SECRET not in all_mail(world)


@pytest.mark.slow
@sqlite_only
def test_only_an_organiser_sets_the_club_s_hook_and_the_page_asks_the_mailbox_too(
    world, visitor, stand_in
):
    club, hook = TheClub(world), stand_in.hook("discord")
    assert club.says("Ada", f"set club notify {hook.url}")[0].rule == "organiser-only"
    assert not visitor.get(club.path("Ada")).all("#club-notify")

    visitor.get(club.path("Olga")).command("club-notify", text=hook.url)
    assert "Posts go to" not in visitor.get(club.path("Olga")).text("#club-notify")
    visitor.get(link_in(world.last("Olga"), "c")).submit("main button")
    page = visitor.get(club.path("Olga"))
    assert "Posts go to Discord" in page.text("#club-notify")
    assert SECRET not in page.html + all_mail(world)

    assert club.says("Ada", "set club notify off")[0].rule == "organiser-only"
    assert "Nothing more is posted" in page.command("club-notify", text="off").text("#club-answer")
    club.begin()
    assert not hook.received
