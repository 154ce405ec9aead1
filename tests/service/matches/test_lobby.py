import json

import pytest
from sqlmodel import select

from engine import Refusal
from service.commands import Command
from service.inbox import queue as inbox
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.runtime.transaction import transaction
from service.store import MatchRow, Standing, Status, Way
from tests.support.world import Ruling, World, who_got_what

ADA, BO, CY = (Guest(name, f"{name.lower()}@example.org") for name in ("Ada", "Bo", "Cy"))


def opened(world, plan, creator=Creator.ANYONE):
    with transaction(world.site) as tx:
        match = create_match(tx, plan, creator).row.id
    world.run()
    return match


def invited(world, names=("Ada", "Bo", "Cy"), **plan):
    return world.start(names=names, creator=Creator.STARTER, **plan)


def says(world, name, text):
    return world.reply(world.last(name), text)


def sit(world, match, name):
    wish = json.dumps({"name": name, "language": None, "zone": None})
    row = inbox.submit(world.site, inbox.Origin(Way.LINK, match), Command("sit", wish))
    return Ruling(inbox.await_ruling(world.site, row, seconds=0))


def finished(world, *names, **plan):
    match = world.ghoul(*names, **plan)
    for name in names:
        world.command(match, name, "end")
    return match


def test_the_starter_confirms_before_any_friend_is_mailed(world):
    match = world.start(names=("Ada", "Bo", "Cy"), creator=Creator.ANYONE)
    assert who_got_what(world.mails) == ["ada invitation"]
    assert says(world, "Ada", "start")[0].rule == "join-first"
    assert says(world, "Ada", "invite di@example.org")[0].rule == "join-first"

    sent = says(world, "Ada", "join")
    assert who_got_what(sent) == ["ada notice", "bo invitation", "cy invitation"]
    assert world.last("Bo").ruling.find("invited")["by"] == "Ada"
    assert world.last("Bo")["X-Ghostpost-Match"] == match


def test_the_match_starts_when_all_have_joined(world):
    match = invited(world, seed="pumpkin 1")
    assert who_got_what(says(world, "Bo", "join")) == ["bo notice"]
    assert world.match(match).status == Status.INVITING
    assert who_got_what(says(world, "Cy", "Join.")) == ["ada turn", "bo notice", "cy notice"]
    assert world.match(match).status == Status.PLAYING


def test_an_unconfirmed_match_lapses_and_no_friend_ever_hears_of_it(world):
    match = world.start(creator=Creator.ANYONE)
    world.wait(days=60)
    assert who_got_what(world.mails) == ["ada invitation"]
    assert world.match(match).status == Status.CANCELLED


def test_an_unanswered_invitation_gets_one_reminder_and_lapses(world):
    match = invited(world)
    says(world, "Bo", "join")
    assert who_got_what(world.wait(days=4)) == ["cy reminder"]
    (news,) = world.wait(days=4)
    assert news.ruling.find("guest-answered") == {
        "kind": "guest-answered", "name": "Cy", "answer": "lapsed", "can_start": True,
    }  # fmt: skip
    assert who_got_what(world.wait(days=60)) == ["ada notice", "bo notice"]
    assert world.match(match).status == Status.CANCELLED


def test_a_lapsed_guest_may_still_join_by_answering_the_reminder(world):
    match = invited(world, ("Ada", "Bo"))
    world.wait(days=8)
    world.reply(world.last("Bo", "reminder"), "join")
    assert world.match(match).status == Status.PLAYING


def test_a_hosts_lobby_ends_though_its_starter_has_no_address(world):
    match = opened(world, MatchPlan("ghoul", [Guest("Ada"), BO]), Creator.HOST)
    world.wait(days=60)
    assert world.match(match).status == Status.CANCELLED


@pytest.mark.slow
def test_the_starter_goes_on_with_those_who_have_joined(world):
    match = invited(world, ("Ada", "Bo", "Cy", "Di"), options={"youngest": "3,1,2,0"})
    says(world, "Bo", "decline")
    assert world.command(match, "Ada", "start").refusal["rule"] == "too-few-joined"
    says(world, "Di", "join")
    assert says(world, "Di", "start")[0].rule == "starter-only"

    world.command(match, "Ada", "start")
    assert [seat.number for seat in world.seats(match)] == [0, None, None, 1]
    assert world.match(match).options["youngest"] == "1,0"
    assert world.view(match).scene.names == ["Ada", "Di"]
    assert says(world, "Cy", "join")[0].rule == "left-out"
    assert not [mail for mail in world.wait(days=8) if mail.to.startswith(("bo", "cy"))]


def test_a_guest_who_is_invited_later_is_the_oldest(world):
    match = invited(world, ("Ada", "Bo"), options={"youngest": "1,0"})
    world.command(match, "Ada", "invite", "Cy Young <CY@example.org>")
    says(world, "Bo", "join")
    says(world, "Cy", "join")
    assert world.match(match).options["youngest"] == "1,0,2"
    assert world.view(match).scene.names == ["Ada", "Bo", "Cy Young"]


def test_a_declined_seat_makes_room_for_another(world):
    match = invited(world, ("Ada", "Bo", "Cy", "Di"))

    def invite(address):
        refusal = world.command(match, "Ada", "invite", address).refusal
        return refusal and refusal["rule"]

    assert invite("ed@example.org") == "table-full"
    assert who_got_what(says(world, "Bo", "decline")) == ["ada notice", "bo notice"]
    assert invite("cy@example.org") == "already-invited"
    assert invite("ed@") == "bad-address"
    assert invite("ed@example.org") is None
    assert says(world, "Bo", "join")[0].rule == "table-full"


def test_a_starter_who_declines_calls_it_off_for_those_who_joined(world):
    match = invited(world)
    says(world, "Bo", "join")
    world.command(match, "Ada", "decline")
    assert world.match(match).status == Status.CANCELLED
    assert world.last("Bo").notices == ["called-off"]
    assert who_got_what(world.inbox("Cy") + world.wait(days=30)) == ["cy invitation"]


def test_a_guest_cannot_flood_the_starter_by_changing_their_mind(sqlite_world):
    match = invited(sqlite_world)
    for verb in ("join", "decline") * 10:
        sqlite_world.command(match, "Bo", verb)
    assert len(sqlite_world.inbox("Ada")) == 5


def test_open_seats_are_taken_by_link_once_the_starter_has_confirmed(world):
    match = opened(world, MatchPlan("ghoul", [ADA, Guest(open=True), Guest(open=True)]))
    assert sit(world, match, "Early").refusal["rule"] == "wrong-status"
    assert world.last("Ada").shown.open_seat_token is None
    assert says(world, "Ada", "join")[0].shown.open_seat_token
    assert sit(world, match, "\u200b").refusal["rule"] == "name-missing"
    assert sit(world, match, "ada").find("seated")
    assert sit(world, match, "Cy").find("seated")
    assert world.view(match).scene.names == ["Ada", "ada 2", "Cy"]
    assert sit(world, match, "Late").refusal["rule"] == "wrong-status"


def test_one_person_can_play_a_bot_at_once(world):
    match = opened(world, MatchPlan("ghoul", [Guest("Ada"), Guest(bot=True)], seed="fixed"))
    assert [move.made_by for move in world.moves(match)] == ["bot"]
    assert world.awaited(match) == ["Ada"]
    assert world.seat(match, "Ada").clock_from == world.now
    assert not world.mails


def test_a_rematch_invites_the_same_table_on_the_same_terms(world):
    plan = {"options": {"youngest": "0,1,2"}, "turn_limit": "12h", "at_deadline": "wait"}
    match = finished(world, "Ada", "Bo", "Cy", **plan)
    sent = says(world, "Bo", "rematch")
    assert who_got_what(sent) == ["ada invitation", "bo notice", "cy invitation"]
    old = world.match(match)
    new = world.match(old.rematch_id)
    assert [seat.name for seat in world.seats(new.id)] == ["Bo", "Cy", "Ada"]
    assert new.options["youngest"] == "2,0,1"
    assert (new.turn_limit, new.at_deadline) == (old.turn_limit, old.at_deadline)
    assert new.seed != old.seed


def test_two_who_ask_for_a_rematch_at_once_get_one_match(world):
    finished(world, "Ada", "Bo")
    for name in ("Ada", "Bo"):
        world.receive(world.draft(world.last(name, "result"), "rematch"))
    world.at_once(world.work, world.work)
    assert sorted(world.rows(select(MatchRow.status))) == [Status.FINISHED, Status.PLAYING]


def test_a_rematch_that_came_to_nothing_can_be_asked_for_again(world):
    match = finished(world, "Ada", "Bo")
    world.command(match, "Ada", "rematch")
    world.wait(days=15)
    world.command(match, "Bo", "rematch")
    assert world.match(world.match(match).rematch_id).status == Status.INVITING


def test_a_match_is_started_by_mail_with_friends_in_to_and_cc(world):
    to = f"{world.site.config.address}, Bo Peep <bo@example.org>"
    text = "new candy abilities=off limit=2d deadline=forfeit bots=1"
    sent = world.deliver(world.write("Ada", text, To=to, Cc="cy@example.org, ada@example.org"))
    assert who_got_what(sent) == ["ada invitation"]
    match = world.match(sent[0]["X-Ghostpost-Match"])
    assert (match.game, match.options) == ("candy", {"abilities": "off"})
    assert (match.turn_limit.days, match.at_deadline) == (2, "forfeit")
    assert [(seat.name, seat.standing) for seat in world.seats(match.id)] == [
        ("Ada", Standing.INVITED),
        ("Bo Peep", Standing.HELD),
        ("Cy", Standing.HELD),
        ("Shiver", Standing.JOINED),
    ]


def test_new_may_stand_in_the_subject(sqlite_world):
    raw = sqlite_world.write("Ada", "Fancy a game?", Subject="New GHOUL!", Cc="bo@example.org")
    assert who_got_what(sqlite_world.deliver(raw)) == ["ada invitation"]


@pytest.mark.parametrize(
    ("text", "copied", "rule"),
    [
        ("new ghoul", None, "nobody-invited"),
        ("new ghoul bots=many", None, "bad-bots"),
        ("new ghoul bots=4", None, "player-count"),
        ("new ghoul limit=soon", "bo@example.org", "bad-limit"),
        ("new ghoul seed=mine", "bo@example.org", "unknown-option"),
        ("new candy deck=missing", "bo@example.org", "bad-choice"),
        ("new ghoul\nnew candy", "bo@example.org", "new-alone"),
    ],
)
def test_a_bad_new_is_refused_to_its_sender_alone(sqlite_world, text, copied, rule):
    (refusal,) = sqlite_world.deliver(sqlite_world.write("Ada", text, Cc=copied))
    assert (refusal.to, refusal.kind, refusal.rule) == ("ada@example.org", "refusal", rule)
    assert not sqlite_world.rows(select(MatchRow))


def test_new_beside_a_move_cannot_take_over_the_answer(sqlite_world):
    match = sqlite_world.ghoul()
    says(sqlite_world, "Ada", f"{sqlite_world.legal_move(match, 'Ada')}\nnew candy bots=1")
    answer = sqlite_world.last("Ada")
    assert (answer["X-Ghostpost-Match"], answer.rule) == (match, "new-alone")
    assert "moved" in answer.notices


@pytest.mark.usefixtures("no_errors_logged")
@pytest.mark.parametrize(
    ("sender", "kind"),
    [
        ("ada@example.org", "invitation"),
        ("anyone@club.example.com", "invitation"),
        ("bo@example.org", "refusal"),
        ("eve@notclub.example.com", "refusal"),
    ],
)
def test_a_host_can_limit_who_may_start(sqlite_store, sender, kind):
    world = World(sqlite_store, starters=("ada@example.org", "club.example.com"))
    (answer,) = world.deliver(world.write(sender, "new ghoul bots=1"))
    assert answer.kind == kind


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"game": "chess"}, "unknown-game"),
        ({"game": "\x00\ud800"}, "unknown-game"),
        ({"guests": []}, "player-count"),
        ({"guests": [ADA]}, "player-count"),
        ({"guests": [ADA, *[Guest(bot=True)] * 4]}, "player-count"),
        ({"guests": [ADA, Guest("Twin", " ADA@example.org")]}, "address-twice"),
        ({"guests": [ADA, Guest("Bo", "bo@")]}, "bad-address"),
        ({"guests": [ADA, Guest("Bo", "bo@example.org\nBcc: cy@example.org")]}, "bad-address"),
        ({"guests": [ADA, Guest("Bo", "b\ud800\x00@example.org")]}, "bad-address"),
        ({"guests": [ADA, Guest("\x00")]}, "name-missing"),
        ({"guests": [ADA, Guest("x" * 41)]}, "name-too-long"),
        ({"guests": [Guest(open=True), Guest(bot=True)]}, "name-missing"),
        ({"guests": [Guest("Ada"), BO]}, "starter-needs-address"),
        ({"guests": [ADA, Guest("Bo", zone="Mars/\ud800")]}, "unknown-zone"),
        ({"guests": [ADA, Guest("Bo", language="elvish")]}, "unknown-language"),
        ({"options": {"col\ud800ur": "red"}}, "unknown-option"),
        ({"options": {"scoring": "\x00"}}, "bad-choice"),
        ({"options": {"youngest": "0,0"}}, "bad-seat-order"),
        ({"turn_limit": "0s"}, "bad-limit"),
        ({"at_deadline": "explode"}, "bad-at-deadline"),
        ({"seed": ""}, "bad-seed"),
        ({"seed": "\x00"}, "bad-seed"),
    ],
)
def test_a_bad_plan_is_refused_and_nothing_is_kept(sqlite_world, change, rule):
    with pytest.raises(Refusal) as refused:
        opened(sqlite_world, MatchPlan(**{"game": "ghoul", "guests": [ADA, BO]} | change))
    assert refused.value.rule == rule
    assert str(refused.value).encode().count(0) == 0
    assert not sqlite_world.rows(select(MatchRow))


def test_a_name_is_kept_as_one_line_of_text(world):
    guests = [Guest("<b>Zoë</b>\r\nBcc: x\x00\ud800", "zoe@example.org"), Guest("x" * 40)]
    match = opened(world, MatchPlan("ghoul", guests))
    assert [seat.name for seat in world.seats(match)] == ["<b>Zoë</b> Bcc: x", "x" * 40]
