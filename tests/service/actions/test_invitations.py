"""Asking again, and withdrawing an invitation, by mail."""

import pytest

from service.mail.outgoing.smtp_errors import TryLater
from service.matches.create import Creator


def lobby(world, *names):
    return world.start(names=("Ada", *names), creator=Creator.STARTER)


def ada_says(world, match, text):
    world.command(match, "Ada", "signin")  # for a mail to answer
    world.reply(world.last("Ada"), text)
    return world.last("Ada")


@pytest.mark.parametrize("text", ["invite bo@example.org", "Invite Bo again", "招待 Bo"])
def test_someone_who_declined_can_be_asked_again(sqlite_world, text):
    world = sqlite_world
    match = lobby(world, "Bo")
    world.reply(world.last("Bo"), "decline")
    assert world.last("Ada").says("invite Bo")
    world.reply(world.last("Ada"), text)
    world.reply(world.inbox("Bo", "invitation")[1], "join")
    assert world.match(match).status == "playing"


def test_but_not_for_ever(sqlite_world):
    match = lobby(sqlite_world, "Bo")
    for _ in range(3):
        sqlite_world.command(match, "Bo", "decline")
        ruling = sqlite_world.command(match, "Ada", "invite", "Bo")
    assert ruling.refusal["rule"] == "asked-enough"
    assert len(sqlite_world.inbox("Bo", "invitation")) == 3


@pytest.mark.parametrize("text", ["withdraw bo@example.org", "Uninvite bo", "撤回 Bo"])
def test_a_mistyped_invitation_is_withdrawn_and_the_right_one_sent(world, text):
    match = lobby(world, "Bo", "Cy")
    world.command(match, "Cy", "join")
    ada_says(world, match, f"{text}\ninvite bo@example.net")
    assert world.reply(world.last("Bo"), "join")[0].rule == "off-the-table"
    world.reply(world.last("bo@example.net"), "join")
    assert world.view(match).scene.names == ["Ada", "Cy", "Bo"]


def test_a_withdrawn_invitation_sends_nothing_more_and_can_be_made_again(world):
    world.relay_fault = lambda recipient: TryLater("451") if recipient.startswith("bo") else None
    match = lobby(world, "Bo")
    world.command(match, "Ada", "withdraw", "Bo")
    world.relay_fault = lambda _: None
    world.wait(days=8)
    assert world.inbox("Bo") == []
    world.command(match, "Ada", "invite", "bo@example.org")
    world.reply(world.last("Bo"), "join")
    assert world.match(match).status == "playing"


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("Ada", "Cy", "already-joined"),
        ("Ada", "Zed", "unknown-guest"),
        ("Ada", "", "unknown-guest"),
        ("Cy", "Bo", "starter-only"),
        ("Cy", "", "nothing-to-withdraw"),
    ],
)
def test_only_the_starter_withdraws_and_only_an_invitation(sqlite_world, name, text, rule):
    match = lobby(sqlite_world, "Bo", "Cy")
    sqlite_world.command(match, "Cy", "join")
    assert sqlite_world.command(match, name, "withdraw", text).refusal["rule"] == rule
    assert len(sqlite_world.view(match).seats) == 3
