import csv
import io
import re

import pytest

from tests.support.clubs import TheClub
from tests.support.pages import Visitor
from tests.support.world import who_got_what

pytestmark = pytest.mark.slow


def club_page(visitor, mail):
    return visitor.get(re.search(r"/club/\w{32}", mail.text)[0])


def test_a_club_is_started_joined_and_played_on_the_web(world, visitor):
    sheet = (io.BytesIO("Name;E-mail\n=Cy;cy@example.org\n".encode("utf-16")), "members.csv")
    me = {"club": "Owls", "name": "Ada", "address": "ada@example.org", "plays": "on"}
    form = visitor.get("/clubs/new")
    refused = form.submit("[name=club]", **me, members="bo.example.org")
    assert (refused.status, "Row 1" in refused.text(), world.mails) == (422, True, [])
    form.submit("[name=club]", **me, members="Bo <bo@example.org>", file=sheet)
    assert who_got_what(world.mails) == ["ada invitation"]
    page = club_page(visitor, world.last("Ada")).command("join")
    club_page(visitor, world.last("Cy")).command("join")
    shared = visitor.get(page.attribute("#invite input[readonly]", "value"))
    shared.submit("[name=name]", name="Di", address="di@example.org")
    club_page(visitor, world.last("Di")).command("join")

    forecast = page.command("forecast", game="candy", table="3")
    assert "Matches in all: 1." in forecast.text("#club-answer")
    forecast.submit("#begin-season")
    match = world.last("Di", "turn")["X-Ghostpost-Match"]
    assert "Waiting for Di" in visitor.get(page.path).text("#under-way")
    for name in ("Ada", "Di"):
        world.command(match, name, "resign")
    page = club_page(visitor, world.last("Di"))
    assert page.text("#standings .standings tr:nth-child(2)").split() == ["1=Cy11"]
    assert page.all(".ratings")
    assert [cell.text() for cell in page.all(".cross tr:nth-child(2) td")] == ["·", "0.5", "0.5"]
    assert not page.all("#organise")
    assert "@example.org" not in page.html
    rows = csv.DictReader(io.StringIO(visitor.client.get(f"{page.path}/results.csv").text))
    assert {row["player"] for row in rows} == {"Ada", "Di", "'=Cy"}


def test_the_organisers_controls_work_and_are_theirs_alone(world, visitor):
    club = TheClub(world)
    club.begin()
    page = visitor.get(club.path("Olga"))
    assert "/s/" not in page.html
    until = f"{world.now.date().replace(day=20)}"
    for verb, fields in (
        ("announce", {"text": "Supper\non Friday"}),
        ("nudge", {}),
        ("give", {}),
        ("pause", {"text": until}),
        ("resume", {}),
        ("invite", {"members": "flo@example.org"}),
        ("replace", {"name": "Bo", "text": "eve@example.org"}),
        ("promote", {"name": "Ada"}),
        ("remove", {"name": "Di"}),
        ("challenge", {}),
        ("cancel-season", {}),
    ):
        sent = len(world.mails)
        assert visitor.post(club.path("Cy"), verb=verb, game="ghoul", **fields).status == (
            200 if verb == "challenge" else 422
        )
        page = page.command(verb, **fields)
        assert (page.status, len(world.mails) > sent) == (200, verb != "give"), page.text(
            "#club-answer"
        )
    visitor.get(club.path("Ada")).command("accept")
    assert club.names(club.playing[-1]) == ["Cy", "Ada"]


def test_a_signed_in_organiser_is_mailed_who_was_invited_and_sees_who_has_joined(
    sqlite_world,
):
    world, visitor = sqlite_world, Visitor(sqlite_world)
    world.ghoul("Ada", "Cy")
    world.reply(world.last("Cy"), "stop")
    visitor.sign_in("Ada")
    pasted = f"bo@example.org, cy@example.org, {world.site.config.address}"
    page = visitor.get("/clubs/new").submit("[name=club]", club="Owls", members=pasted)
    assert world.last("Ada").says("1 invitation is on its way. We cannot mail Cy")
    assert "In the club so far: Ada. No answer yet from Bo." in page.text("#gathering")
