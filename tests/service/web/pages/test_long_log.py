"""A page reads only the end of a long log, and its reader cannot tell."""

from dataclasses import replace

import pytest

from engine import Event
from service.matches.locked import LockedMatch
from service.messages import events
from service.runtime.transaction import transaction
from service.views.match import WHOLE_LOG
from service.web.pages import spectators
from tests.support.pages import Visitor
from tests.support.talk import add_talk

SIX = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo")


def play(world, match, name=None):
    name = name or world.awaited(match)[0]
    move, prompt = world.legal_move(match, name), world.seat(match, name).awaited
    assert not world.command(match, name, "move", move, prompt=prompt).refusal


def shown(page):
    return [node.html for node in page.all("#headlines, #stage, #log, #talk")]


@pytest.fixture
def from_whole_log(monkeypatch):
    def get(visitor, path):
        with monkeypatch.context() as patch:
            patch.setattr(spectators, "LATEST_LOG", replace(WHOLE_LOG))
            return visitor.get(path)

    return get


@pytest.mark.slow
@pytest.mark.parametrize(("game", "names"), [("ghoul", SIX[:2]), ("candy", SIX)])
def test_it_is_the_page_that_the_whole_log_would_give(sqlite_world, from_whole_log, game, names):
    world, visitor = sqlite_world, Visitor(sqlite_world)
    match = world.start(game, names)
    for turn in range(75):
        if not world.awaited(match):
            break
        play(world, match)
        add_talk(world, match, names[turn % 2], 1, as_notes=turn % 3 == 0)
        if turn > 20 and turn % 5 < 2:
            path = f"/s/{world.token(match, 'Bo')}" if turn % 5 else f"/m/{match}"
            assert shown(visitor.get(path)) == shown(from_whole_log(visitor, path))
    assert turn > 30


def test_much_talk_pushes_no_move_off_the_page_and_is_not_all_read(world, visitor, monkeypatch):
    match = world.ghoul()
    play(world, match)
    add_talk(world, match, "Ada", 300)
    read = []
    monkeypatch.setattr(Event, "visible_to", lambda event, seat: not read.append(event))
    page = visitor.seat(match, "Bo")
    assert len(read) < 50
    assert "Ada laid" in page.text("#log")
    assert [line.text() for line in page.all("#talk li bdi:last-child")][-1] == "Line 299 from Ada"
    assert len(page.all("#talk li")) == 15
    assert page.text("#headline-talk small") == "and more"
    assert len(page.follow("#log .more").all("#talk li")) == 300


def test_the_whole_log_stays_open_for_someone_who_answers_it(world, visitor):
    match = world.ghoul()
    add_talk(world, match, "Ada", 20)
    page = visitor.post(f"/s/{world.token(match, 'Bo')}?log=all", verb="say", text="I see")
    assert len(page.all("#talk li")) == 21


def test_notes_of_another_seat_change_nothing_on_my_page(world, visitor):
    match = world.ghoul()
    add_talk(world, match, "Bo", 2, as_notes=True)
    add_talk(world, match, "Ada", 3)
    before = visitor.seat(match, "Bo")
    add_talk(world, match, "Ada", 40, as_notes=True)
    assert len(before.all("#talk li")) == 5
    assert shown(visitor.seat(match, "Bo")) == shown(before)


def test_a_request_to_take_back_is_shown_however_much_has_followed(world, visitor):
    match = world.ghoul()
    play(world, match)
    world.command(match, "Ada", "undo")
    asked = visitor.seat(match, "Bo").text("#take-back p")
    with transaction(world.site) as tx:
        locked = LockedMatch.lock(tx, match)
        for _ in range(50):
            locked.log(events.WasGiven(giver="Ada", seconds=60), locked.players[1])
    assert visitor.seat(match, "Bo").text("#take-back p") == asked
