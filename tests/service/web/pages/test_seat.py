import re

import pytest
from sqlmodel import select

from engine import GAMES
from service.inbox import queue as inbox
from service.runtime.tokens import TOKEN
from service.store import InboxRow, LogEntry
from tests.support.pages import Visitor, link_in


def moves_made(world):
    return world.rows(select(LogEntry.move).where(LogEntry.kind == "move"))


def play(visitor, match, name=None, move=None):
    name = name or visitor.world.awaited(match)[0]
    page = visitor.seat(match, name)
    return page.submit("#move", move=move or visitor.world.legal_move(match, name))


@pytest.fixture
def match(world):
    """Ada is to move."""
    match = world.start()
    if world.awaited(match) != ["Ada"]:
        world.move(match)
    return match


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_match_is_played_to_its_end_with_just_a_move_and_a_prompt(world, visitor, game):
    match = world.start(game, ("Ada",), bots=1)
    path = f"/s/{world.token(match, 'Ada')}"
    while prompt := world.seat(match, "Ada").awaited:
        fields = {"move": world.legal_move(match, "Ada"), "prompt": prompt}
        assert visitor.client.post(path, data=fields).status_code == 303
    page = visitor.get(path)
    assert "played to its end" in page.text("#result")
    assert "fixed" in page.text(".proof")
    assert page.follow("#result [download]").response.json == world.record(match)

    files = [
        each.attributes.get("href") or each.attributes["src"]
        for each in page.all("head [href], head [src]")
    ]
    assert sum(len(visitor.client.get(each).data) for each in [path, *files]) < 150_000


@pytest.mark.parametrize("game", GAMES)
def test_a_move_is_tapped_together_with_links_alone(world, visitor, game):
    match = world.start(game)
    page = visitor.seat(match, world.awaited(match)[0])
    seen = set()
    while not page.all("#table form.confirm"):
        taps = [
            each.attributes["href"] for each in page.all("a.tap[data-focus]") + page.all("a.tap")
        ]
        seen.add(tap := next(each for each in taps if each not in seen and "draft=#" not in each))
        page = visitor.get(tap)
    move = page.attribute("form.confirm [name=move]", "value")
    assert page.submit("form.confirm").status == 200
    assert moves_made(world) == [move]


def test_a_double_click_counts_once_and_both_show_success(any_world):
    match = any_world.start()
    name = any_world.awaited(match)[0]
    page, move = Visitor(any_world).seat(match, name), any_world.legal_move(match, name)
    for _ in range(2):
        assert "was accepted" in page.submit("#move", move=move).text("#answer")
    assert moves_made(any_world) == [move]


def test_a_seal_can_be_changed_and_changed_back(world, visitor, start_sealing):
    match = start_sealing()
    for number in ("3", "5", "3"):
        assert play(visitor, match, "Ada", number).status == 200
    assert moves_made(world)[-3:] == ["ghost 3", "ghost 5", "ghost 3"]


def test_a_refused_move_is_explained_and_kept(world, visitor, match):
    before = moves_made(world)
    page = play(visitor, match, move="play <b>Zoë</b>")
    assert page.status == 422
    assert page.text("#answer [role=alert]")
    assert page.attribute("#move", "value") == "play <b>Zoë</b>"
    assert moves_made(world) == before


def test_an_overlong_move_is_not_cut_down_to_a_legal_one(world, visitor, match):
    before = moves_made(world)
    padded = world.legal_move(match, world.awaited(match)[0]) + " " * 1000 + "x"
    assert play(visitor, match, move=padded).status == 413
    assert moves_made(world) == before


def test_trying_a_move_plays_nothing(world, visitor, match):
    before, move = moves_made(world), world.legal_move(match, "Ada")
    page = visitor.seat(match, "Ada").submit("#move", move=move, verb="try")
    assert "is legal" in page.text("#answer")
    assert moves_made(world) == before
    page.submit("#move")
    assert moves_made(world) == [*before, move]


def test_a_page_left_open_never_plays_a_later_turn(world, visitor, match):
    old = visitor.seat(match, "Ada")
    world.move(match)
    world.move(match)
    before = moves_made(world)

    assert old.submit("#move", move=world.legal_move(match, "Ada")).status == 409
    assert moves_made(world) == before
    tapped = old.follow("a.tap")
    assert "has moved on" in tapped.text("#answer")
    assert tapped.all("#table")[0].html == visitor.seat(match, "Ada").all("#table")[0].html


def test_a_move_that_is_stored_but_not_ruled_on_says_so(world, visitor, match, monkeypatch):
    monkeypatch.setattr(inbox, "WAIT_SECONDS", 0)
    monkeypatch.setattr(world, "await_ruled", lambda *_: None)
    page = play(visitor, match, move="play nonsense")
    assert page.status == 202
    assert "safely stored" in page.text("#answer")

    again = visitor.get(re.search(r'url=([^"]+)', page.html)[1])
    assert again.status == 422
    assert again.attribute("#move", "value") == "play nonsense"


def test_the_title_and_the_pulse_tell_of_my_turn(any_world):
    match, visitor = any_world.start(), Visitor(any_world)
    [waiting] = {"Ada", "Bo"} - set(any_world.awaited(match))
    pages = [visitor.seat(match, waiting), visitor.get(f"/m/{match}")]

    def are_current():
        pulses = ((visitor.get(f"{page.path}/pulse"), page) for page in pages)
        return {pulse.html == page.attribute("#live", "data-pulse") for pulse, page in pulses}

    assert "Your turn" not in pages[0].text("head title")
    assert are_current() == {True}
    any_world.move(match)
    assert are_current() == {False}
    assert "Your turn" in visitor.seat(match, waiting).text("head title")


@pytest.mark.slow
def test_nothing_that_others_see_depends_on_a_seal(visitor, start_sealing):
    def seen_after(*seals):
        match = start_sealing()
        for seal in seals:
            assert play(visitor, match, "Ada", seal).status == 200
        views = ("", "/pulse", "/replay?step=99")
        paths = [
            at + view for at in (f"/m/{match}", visitor.seat(match, "Bo").path) for view in views
        ]
        return [TOKEN.sub("", visitor.get(path).html).replace(match, "") for path in paths]

    assert seen_after("2") == seen_after("9", "4", "7")


def test_talk_is_for_the_table_and_a_note_for_its_writer(visitor, match):
    visitor.seat(match, "Ada").submit("#talk-text", verb="say", text="<b>Boo</b>")
    page = visitor.seat(match, "Ada").submit("#talk-text", verb="note", text="my plan")
    assert page.text(".talk") == "Ada <b>Boo</b> Private note my plan"
    assert visitor.seat(match, "Bo").text(".talk") == "Ada <b>Boo</b>"
    assert "Boo" not in visitor.get(f"/m/{match}").text()


@pytest.mark.slow
def test_a_stand_ins_move_is_marked_and_the_seat_can_be_taken_back(world, visitor):
    match = world.start(turn_limit="1h")
    while world.seat(match, "Ada").misses < 3:
        world.move(match) if world.awaited(match) == ["Bo"] else world.wait(hours=1)
    page = visitor.seat(match, "Ada")
    assert "A stand-in moved for you." in page.text("#log")
    page.submit("#absent button")
    assert world.seat(match, "Ada").misses == 0


def test_those_who_wait_can_nudge_and_give_time(world, visitor, match):
    visitor.seat(match, "Bo").command("nudge").command("give", text="2d")
    assert world.last("Ada", "reminder").says("Bo is waiting")
    assert "5 days left" in visitor.seat(match, "Ada").text("#players")


def test_going_away_and_coming_back(world, visitor, match):
    page = visitor.seat(match, "Ada").command("away", text="2027-02-27")
    assert (page.status, page.attribute("#time[open] #away-until", "value")) == (422, "2027-02-27")
    page = page.command("away", text="2027-03-08")
    assert "8 Mar" in page.text("#away")
    assert not page.submit("#away button").all("#away")


def test_a_match_ends_by_agreement(world, visitor, match):
    visitor.seat(match, "Ada").command("end")
    page = visitor.seat(match, "Bo").submit("#end-proposed button")
    assert "agreed to stop" in page.text("#result")


def test_a_rematch_takes_one_tap_each(world, visitor, match):
    ada = visitor.seat(match, "Ada").submit("#resigning button").command("rematch")
    again = world.match(match).rematch_id
    assert ada.path == f"/s/{world.token(again, 'Ada')}"

    bo = visitor.seat(match, "Bo")
    assert "A rematch is on offer" in bo.text("#result")
    assert bo.command("rematch").path == f"/s/{world.token(again, 'Bo')}"
    assert world.match(again).status == "playing"


def test_a_rematch_that_was_called_off_is_on_offer_no_more(world, visitor, match):
    visitor.seat(match, "Ada").submit("#resigning button").command("rematch")
    world.command(world.match(match).rematch_id, "Ada", "decline")
    assert "on offer" not in visitor.seat(match, "Bo").text("#result")


def test_only_the_settings_that_were_changed_are_set(world, visitor, match):
    page = visitor.seat(match, "Ada").submit("#settings form", language="ja", sleep="23-7")
    assert page.attribute("html", "lang") == "ja"
    commands = world.rows(select(InboxRow.text).where(InboxRow.verb == "set"))
    assert commands == ["language ja", "sleep 23-7"]

    page = page.submit("#settings form", sleep="", zone="Atlantis")
    assert (page.status, page.attribute("[open] [name=zone]", "value")) == (422, "Atlantis")
    assert world.seat(match, "Ada").player.sleep is None


def test_the_browsers_zone_is_shown_at_once_and_kept_with_the_first_post(world, visitor, match):
    visitor.client.set_cookie("zone", "Asia%2FTokyo")
    assert "21:00" in visitor.seat(match, "Ada").text("#ask")
    assert world.seat(match, "Ada").player.zone is None
    play(visitor, match)
    assert world.seat(match, "Ada").player.zone == "Asia/Tokyo"


def test_mail_is_stopped_and_started_again(world, visitor, match):
    page = visitor.seat(match, "Ada").command("stop")
    assert world.seat(match, "Ada").player.stopped
    page.submit("#stopped button")
    assert not world.seat(match, "Ada").player.stopped


def test_a_bounced_address_is_mended_from_the_seat(world, visitor, match):
    with world.site.store.write() as session:
        session.merge(world.player("Ada")).bounced = True
    visitor.seat(match, "Ada").submit("#mended-address", text="ada@example.com")
    visitor.get(link_in(world.last("ada@example.com"), "c")).submit("main button")
    assert world.seat(match, "Ada").player.address == "ada@example.com"
    assert not visitor.seat(match, "Ada").all("#bounced")


def test_a_seats_link_shows_no_address_and_no_other_match(world, visitor, match):
    other = world.start(names=("Ada", "Cy"))
    page = visitor.seat(match, "Ada").command("signin")
    assert "on its way" in page.text("#answer")
    assert link_in(world.last("Ada"), "in") not in page.html
    assert not any(
        secret in page.html for secret in ("ada@", "bo@", "cy@", other, "Cy", "/me/next")
    )


@pytest.mark.parametrize("verb", ["cancel", "rehome", "sit", "yes", "new", "", "\0"])
def test_only_the_pages_own_verbs_are_passed_on(world, visitor, match, verb):
    assert visitor.post(visitor.seat(match, "Ada").path, verb=verb, text="1").status == 400
    assert world.rows(select(InboxRow).where(InboxRow.way == "link")) == []
