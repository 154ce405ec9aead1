from datetime import timedelta

import pytest
from sqlmodel import select, update

from engine import Refusal
from engine.record import verify
from service.commands import Command
from service.inbox import queue as inbox
from service.runtime.site import Job
from service.store import InboxRow, MatchRow, Status, Way
from tests.support.world import sqlite_only, who_got_what

OPENING = "play RS+ M50 RM N50 RC+ O50"
ANOTHER_OPENING = "play RM M50 RS+ N50 RC+ O50"


@pytest.fixture
def match(world):
    return world.ghoul()


@pytest.fixture
def turn(world, match):
    return world.last("Ada", "turn")


def submit(world, match, name, verb, text="", prompt=None, key=None):
    origin = inbox.Origin(Way.LINK, match, world.seat(match, name).id)
    return inbox.submit(world.site, origin, Command(verb, text), prompt, key)


def test_a_move_gets_a_receipt_and_the_next_player_a_turn(world, match, turn):
    first, second = world.reply(turn, f"Hello!\n\n{OPENING}\n\nAda", Message_ID="<1@example.org>")
    assert who_got_what([first]) + who_got_what([second]) == ["bo turn", "ada receipt"]
    assert second.ruling.find("moved")["move"] == OPENING
    assert second.shown.in_reply_to == "1@example.org"
    assert "placed" in first.events
    assert world.awaited(match) == ["Bo"]


@pytest.mark.slow
@sqlite_only
def test_a_whole_match_ends_in_one_result_each_and_a_record_that_replays(world, match):
    while world.awaited(match):
        sent = world.move(match)
        assert len({mail.to for mail in sent}) == len(sent)
    assert who_got_what(sent) == ["ada result", "bo result"]
    assert verify(world.record(match)).over
    assert sent[0].shown.view.seed == "pumpkin 1"
    assert world.inbox("Ada")[0].shown.view.seed is None
    assert world.reply(world.last("Bo", "turn"), "discard RE")[0].rule == "wrong-status"
    assert not world.wait(days=365)


def test_a_move_on_the_web_mails_only_the_next_player(world, match, turn):
    sent_before = len(world.mails)
    assert world.command(match, "Ada", "move", OPENING, prompt=turn.row.prompt).find("moved")
    assert who_got_what(world.mails[sent_before:]) == ["bo turn"]


@sqlite_only
def test_receipts_can_be_turned_off_but_refusals_cannot(world, turn):
    world.reply(turn, "set receipts off")
    assert who_got_what(world.reply(turn, OPENING)) == ["bo turn"]
    assert who_got_what(world.reply(turn, OPENING)) == ["ada refusal"]


@pytest.mark.parametrize(
    "text",
    ["play RE M50", "play RS+ nowhere", "Lovely weather", "", f"{OPENING}\n{ANOTHER_OPENING}"],
)
@sqlite_only
def test_a_bad_move_changes_nothing_and_its_refusal_can_be_answered(world, match, turn, text):
    deadline = world.deadline(match, "Ada")
    world.wait(hours=1)
    (refusal,) = world.reply(turn, text)
    assert (refusal.to, refusal.kind) == ("ada@example.org", "refusal")
    assert not world.moves(match)
    assert world.deadline(match, "Ada") == deadline
    assert who_got_what(world.reply(refusal, OPENING)) == ["ada receipt", "bo turn"]


@sqlite_only
def test_a_refusal_shows_the_line_as_read_or_the_nearest_miss(world, turn):
    assert world.reply(turn, "Hi\nPlay RE M50")[0].ruling.refusal["line"] == "Play RE M50"
    assert world.reply(turn, "Hi\nstauts")[0].ruling.refusal["details"] == {"suggestion": "status"}
    assert world.reply(turn, f"{OPENING}\n{ANOTHER_OPENING}")[0].notices == ["did-you-mean"]


@sqlite_only
def test_the_same_move_written_twice_is_one_move(world, match, turn):
    world.reply(turn, f"{OPENING}\n{OPENING.lower()}")
    assert len(world.moves(match)) == 1


def test_a_move_out_of_turn_is_refused(world, match):
    assert world.reply(world.last("Bo"), "discard RE")[0].rule == "not-your-turn"
    assert not world.moves(match)


def test_an_old_mail_or_an_open_tab_never_plays_a_later_turn(world, match, turn):
    world.move(match)
    receipt = world.last("Ada", "receipt")
    world.move(match)
    move = world.legal_move(match, "Ada")
    for prompt in (turn.row.prompt, None):
        assert world.command(match, "Ada", "move", move, prompt=prompt).refusal["rule"] == "stale"
    assert world.reply(receipt, move)[0].rule == "unasked"
    (refusal,) = world.reply(turn, move)
    assert (refusal.rule, len(world.moves(match))) == ("stale", 2)
    assert who_got_what(world.reply(refusal, move)) == ["ada receipt", "bo turn"]


def test_a_double_click_counts_once_and_gets_the_same_ruling(world, match, turn):
    def click(text=OPENING):
        return world.command(match, "Ada", "move", text, prompt=turn.row.prompt, key="k")

    assert click() == click()
    assert len(world.moves(match)) == 1
    with pytest.raises(Refusal, match="key-reused"):
        click(ANOTHER_OPENING)


def test_a_row_given_to_two_workers_is_ruled_on_once(world, match, turn):
    row = submit(world, match, "Ada", "move", OPENING, turn.row.prompt)
    sent = world.at_once(*[lambda: world.jobs[Job.RULE](row)] * 3)
    assert who_got_what(sent) == ["bo turn"]
    assert [notice.kind for notice in inbox.ruling_on(world.site, row)] == ["moved"]


def test_a_seats_rows_are_ruled_on_in_the_order_they_came(world, match, turn):
    for move in (OPENING, ANOTHER_OPENING):
        world.receive(world.draft(turn, move))
    world.wakes.reverse()
    world.run()
    assert [entry.move for entry in world.moves(match)] == [OPENING]


def test_the_sweep_takes_up_whatever_lost_its_wake_up_call(world, turn):
    world.receive(world.draft(turn, OPENING))
    world.wakes.clear()
    world.skip_to(world.now + timedelta(seconds=2))
    world.jobs[Job.RULE]()
    world.wakes.clear()
    assert who_got_what(world.sweep()) == ["ada receipt", "bo turn"]


@pytest.mark.parametrize(
    "damage",
    [{"snapshot": None}, {"snapshot": b"\x00\xff{"}, {"snapshot": b"{}"}, {"snapshot_format": "?"}],
)
def test_a_snapshot_is_disposable(world, match, damage):
    world.move(match)
    state = world.position(match).state
    with world.site.store.write() as session:
        session.exec(update(MatchRow).values(damage))
    assert world.position(match).state == state
    assert who_got_what(world.move(match)) == ["ada turn", "bo receipt"]


def test_a_mail_rendered_late_shows_its_own_position(world, match, turn):
    then = turn.shown.view
    world.move(match)
    world.move(match)
    assert turn.shown.view.scene == then.scene
    assert turn.shown.view.log == then.log
    assert then.me.deadline
    assert turn.shown.view.me.deadline is None


def test_try_help_rules_and_status_play_nothing(world, match, turn):
    other = world.start("candy")
    (answer,) = world.reply(turn, f"try {OPENING}\ntry play RE M50\nhelp\nrules\nstatus")
    assert answer.kind == "notice"
    assert answer.notices == ["tried", "tried-in-vain", "help", "rules", "status"]
    assert {summary.id for summary in answer.shown.matches} == {match, other}
    assert not world.moves(match)
    world.reply(answer, OPENING)
    assert (
        world.moves(match)[0].events[0]["data"]["points"]
        == (answer.ruling.find("tried")["choice"]["points"])
    )


def test_talk_rides_once_in_the_others_next_mail_and_is_kept_from_spectators(world, match, turn):
    world.reply(turn, f"{OPENING}\nsay Boo!")
    assert "say" in world.last("Bo", "turn").events
    world.move(match)
    assert "say" not in world.last("Bo", "receipt").events
    assert who_got_what(world.reply(world.last("Bo"), "say Your go")) == ["bo notice"]
    assert "say" not in [line.event.kind for line in world.view(match).log]


def test_a_note_comes_back_with_its_writers_next_turn_alone(world, match, turn):
    world.reply(turn, f"note Keep the purple one\n{OPENING}")
    for _ in range(3):
        world.move(match)
    noted = [mail for mail in world.mails if "note" in mail.events]
    assert noted == [world.inbox("Ada", "turn")[1]]


@sqlite_only
def test_paragraphs_are_never_joined(world, match, turn):
    prose = "I have looked at this hand for three days and I think that I might just"
    assert world.reply(turn, f"{prose}\nresign")[0].rule == "no-command"
    assert world.reply(turn, f"{prose}\n\nstatus")[0].notices[0] == "status"


@pytest.mark.parametrize(
    "junk", ["", " ", "\x00", "\ud800", "a\x00\udfffb", "x" * 100_000], ids=len
)
def test_whatever_the_web_sends_is_stored_as_text_and_ruled_on(world, match, junk):
    for verb in (
        "move",
        "typed-move",
        "typed-try",
        "try",
        "say",
        "note",
        "set",
        "away",
        "give",
        "invite",
        "new",
        "frolic",
    ):
        key = junk and verb + junk
        assert world.command(match, "Ada", verb, junk, prompt=junk, key=key).notices
    for key in ("address", "language", "zone", "sleep", "digest", "name"):
        assert world.command(match, "Ada", "set", f"{key} {junk}").notices
    assert "" not in world.rows(select(InboxRow.prompt))
    assert world.match(match).status == Status.PLAYING
