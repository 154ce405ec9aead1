import re

import pytest

from ghostpost.cli.common import print_table
from service.admin import matches
from service.matches.create import Creator
from service.store import Status


def rows(table):
    return {
        cells[0]: cells[1:] for cells in (re.split("  +", row) for row in table.splitlines()[1:])
    }


@pytest.mark.slow
def test_matches_are_listed_by_status_with_whom_they_wait_for(world, host):
    assert host("matches") == "No match is under way.\n"
    playing = world.start("candy")
    world.move(playing, "Ada")
    lobby = world.start(names=("Cy", "Di"), creator=Creator.STARTER)
    over = world.start()
    world.command(over, "Ada", "resign")
    assert rows(host("matches")) == {
        playing: [
            "candy",
            "playing",
            "2027-03-01 12:00",
            "Ada, Bo",
            "Bo",
            "0m",
            "2027-03-04 12:00",
            "-",
        ],
        lobby: [
            "ghoul",
            "inviting",
            "2027-03-01 12:00",
            "Cy, Di",
            "Di",
            "0m",
            "2027-03-08 12:00",
            "-",
        ],
    }
    assert {*rows(host("matches", "--status", "finished"))} == {over}
    assert {*rows(host("matches", "--status", "all"))} == {playing, lobby, over}


def test_the_list_shows_the_wait_the_deadline_the_absent_and_the_winners(world, host):
    playing = world.ghoul("Ada", "Bo", "Cy", bots=1, turn_limit="2d")
    world.command(playing, "Cy", "resign")
    world.command(playing, "Bo", "away", "3d")
    endless = world.start(names=("Flo", "Gus"), turn_limit="none")
    over = world.start(names=("Di", "Ed"))
    world.command(over, "Di", "resign")
    world.wait(hours=26)
    world.command(playing, "Ada", "say", "Talk does not end the wait")
    listed = rows(host("matches", "--status", "all"))
    players = "Ada, Bo (away until 2027-03-04 12:00), Cy (resigned), Shiver (bot)"
    assert listed[playing][3] == players
    assert listed[playing][4:] == [*world.awaited(playing), "1d 2h", "2027-03-03 12:00", "-"]
    assert listed[endless][5:] == ["1d 2h", "-", "-"]
    assert listed[over][3:] == ["Di (resigned), Ed", "-", "-", "-", "Ed"]


def test_a_cancelled_match_tells_its_players_once(world, host):
    match = world.start()
    world.mails.clear()
    assert host("cancel", match) == "The match is cancelled.\n"
    assert world.match(match).status == Status.CANCELLED
    assert "already cancelled" in host("cancel", match, code=1)
    assert "There is no match" in host("cancel", "nothing\0", code=1)
    world.wait(days=10)
    assert sorted(mail.to for mail in world.mails) == ["ada@example.org", "bo@example.org"]


def test_with_no_worker_a_cancellation_waits_for_one(world, host, monkeypatch):
    match = world.start()
    monkeypatch.setattr(matches, "await_ruling", lambda *_: None)
    assert "as soon as one runs" in host("cancel", match)
    world.wakes.clear()
    world.sweep()
    assert world.match(match).status == Status.CANCELLED


def test_a_table_lines_up_wide_letters_and_drops_escape_codes(capsys):
    print_table(("NAME", "N"), [("花子さん", "1"), ("\x1b[2JBo", None)])
    assert capsys.readouterr().out == "NAME      N\n花子さん  1\n[2JBo     -\n"
