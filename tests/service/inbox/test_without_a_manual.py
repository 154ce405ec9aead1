"""What players write when they have read nothing but their mails."""

import pytest

from service.store import Status
from tests.support.world import World, who_got_what

OPENING = "play RS+ M50 RM N50 RC+ O50"


@pytest.fixture
def world(sqlite_store, no_errors_logged):
    return World(sqlite_store)


def suggestion(mails):
    (refusal,) = mails
    return refusal.ruling.refusal["details"]["suggestion"]


@pytest.mark.parametrize("text", ["Yes", "はい", "Yes!\njoin"])
def test_yes_to_an_invitation_joins(world, text):
    (question,) = world.deliver(world.write("Ada", "new ghoul", Cc="bo@example.org"))
    world.reply(question, text)
    world.reply(world.last("Bo"), text)
    assert world.match(question["X-Ghostpost-Match"]).status == Status.PLAYING
    assert not any(mail.rule for mail in world.mails)


def test_yes_agrees_to_an_end_only_while_that_is_on_offer(world):
    match = world.ghoul()
    world.command(match, "Bo", "end")
    withdrawn = world.last("Ada")
    world.move(match)
    assert world.reply(withdrawn, "yes")[0].rule == "nothing-to-confirm"
    world.command(match, "Bo", "end")
    world.reply(world.last("Ada"), "yes")
    assert world.match(match).ending == "agreed"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("I'm back", "back"),
        ("I resign.", "resign"),
        ("Sorry, busy week!", None),
    ],
)
def test_a_near_miss_is_suggested_and_not_played(world, text, meant):
    match = world.ghoul()
    assert suggestion(world.reply(world.last("Ada"), text)) == meant
    assert not world.moves(match)


@pytest.mark.parametrize("text", ["Hi!\n7", "#7"])
def test_a_number_that_is_not_quite_bare_is_played(world, text):
    match = world.start("candy", ("Ada", "Bo", "Cy"))
    for name in ("Ada", "Bo", "Cy"):
        world.move(match, name)
    world.reply(world.last("Ada"), text)
    assert world.moves(match)[-1].move == "ghost 7"


def test_a_newcomer_who_nearly_starts_a_match_is_told_how(world):
    assert suggestion(world.deliver(world.write("Ada", "new goul bots=1"))) == "new ghoul bots=1"
    assert suggestion(world.deliver(world.write("Bo", "", Subject="New game of Candy"))) == (
        "new candy"
    )
    assert not world.deliver(world.write("Cy", "Helps", Subject="New offers"))


def test_new_with_my_friends_starts_a_match_with_those_in_copy(world):
    (question,) = world.deliver(
        world.write("Ada", "New ghoul with my friends!", Cc="bo@example.org")
    )
    assert [seat.name for seat in world.seats(question["X-Ghostpost-Match"])] == ["Ada", "Bo"]


def test_a_curled_apostrophe_in_an_address_is_straightened(world):
    (question,) = world.deliver(world.write("Ada", "new ghoul", Cc="bo@example.org"))
    world.reply(question, "join\ninvite o’neil@example.org")
    assert "o'neil@example.org" in [mail.to for mail in world.mails]


def test_a_move_that_counts_gets_a_receipt_though_another_line_is_refused(world):
    world.ghoul()
    sent = world.reply(world.last("Ada"), f"{OPENING}\nset zone Atlantis")
    assert who_got_what(sent) == ["ada receipt", "bo turn"]
    assert world.last("Ada").rule == "unknown-zone"
    assert "something else did not" in world.last("Ada")["Subject"]


def test_a_move_in_reply_to_a_mail_that_asked_for_none_is_not_called_late(world):
    match = world.ghoul()
    begun = world.last("Bo")
    world.move(match)
    move = world.legal_move(match, "Bo")
    (refusal,) = world.reply(begun, move)
    assert (refusal.kind, refusal.rule) == ("refusal", "unasked")
    assert who_got_what(world.reply(refusal, move)) == ["ada turn", "bo receipt"]


def test_a_rematch_in_the_mail_that_ends_the_match_is_an_invitation_of_its_own(world):
    match = world.ghoul()
    world.command(match, "Bo", "end")
    sent = world.reply(world.last("Ada"), "end\nrematch")
    assert who_got_what(sent) == ["ada result", "bo invitation", "bo result"]
    world.reply(world.last("Bo", "invitation"), "join")
    assert world.match(world.match(match).rematch_id).status == Status.PLAYING
    assert world.reply(world.last("Bo", "result"), "rematch")[0].says("has already begun")


def test_such_a_rematch_against_a_bot_sends_its_first_turn(world):
    match = world.start("candy", ("Ada",), bots=1)
    sent = world.reply(world.last("Ada"), "end\nrematch")
    assert [mail.kind for mail in sent] == ["result", "turn"]
    assert world.seat(world.match(match).rematch_id, "Ada").clock_from


@pytest.mark.parametrize(("offset", "zone"), [("+0900", "Tokyo"), ("+0400", "UTC+4")])
def test_the_zone_of_a_reply_is_suggested_in_words_that_set_it(world, offset, zone):
    match = world.ghoul()
    dated = {"Date": f"Fri, 30 Oct 2026 21:00:00 {offset}"}
    world.reply(world.last("Ada"), world.legal_move(match, "Ada"), **dated)
    world.move(match)
    assert f"“set time zone {zone}”" in " ".join(world.last("Ada").text.split())
    (receipt,) = world.reply(world.last("Ada"), f"set time zone {zone}")
    assert not receipt.rule


@pytest.mark.parametrize(
    ("text", "standing"),
    [("Count me in", "joined"), ("No, thanks", "declined"), ("No thanks", "declined")],
)
def test_no_label_in_an_invitation_casts_doubt_on_a_plain_answer(world, text, standing):
    (question,) = world.deliver(world.write("Ada", "new ghoul", Cc="bo@example.org"))
    world.reply(question, "yes")
    world.reply(world.last("Bo"), text)
    assert world.seat(question["X-Ghostpost-Match"], "Bo").standing == standing
