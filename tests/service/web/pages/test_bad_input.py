"""Whatever is sent, no page fails, which the `world` would notice in the log, or runs a tag."""

from itertools import cycle
from urllib.parse import quote

import pytest
from sqlmodel import SQLModel

from engine import GAMES
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.runtime.tokens import Purpose
from service.runtime.transaction import transaction
from tests.support.pages import Visitor, link_in

TAG = "<blink>Zoë</blink>"
NUL_AND_TAG = f"\0{TAG}"
ODD = ("", NUL_AND_TAG, "line\r\nbreak", "²" * 5, "9" * 5000)
VERBS = (
    *("move", "try", "say", "note", "join", "invite", "start", "rematch", "nudge", "give"),
    *("away", "back", "set", "address"),
)


def assert_sound(page):
    assert page.status < 500
    assert not page.all("blink, [style], script:not([src])")


@pytest.mark.parametrize(
    "route", ["s/{}", "s/{}/pulse", "s/{}/replay", "j/{}", "c/{}", "u/{}", "in/{}"]
)
def test_a_wrong_token_is_a_dead_link(world, visitor, route):
    unknown = [world.site.tokens.issue(purpose, "a" * 16) for purpose in Purpose]
    for token in ("x", "%00", "é" * 32, *unknown):
        page = visitor.get("/" + route.format(token))
        assert (page.status, page.text("h1")) == (404, "This link has given up the ghost")
        assert visitor.post(page.path).status in (404, 405)


def test_a_wrong_match_or_game_is_not_found(any_world):
    visitor = Visitor(any_world)
    for route in ("/m/{}", "/m/{}/pulse", "/m/{}/replay", "/rules/{}"):
        for name in ("a" * 16, "%00", "web"):
            assert visitor.get(route.format(name)).status == 404


@pytest.mark.slow
def test_any_text_in_a_seats_forms(any_world):
    path = f"/s/{any_world.token(any_world.start(), 'Ada')}"
    visitor = Visitor(any_world)
    fields = ("text", "move", "prompt", "revision", "name", "language", "zone", "sleep", "digest")
    for verb in VERBS:
        for text in ODD if verb in ("move", "say") else [NUL_AND_TAG]:
            assert_sound(visitor.post(path, verb=verb, **dict.fromkeys(fields, text)))


def test_any_text_in_the_start_form(any_world):
    visitor = Visitor(any_world)
    good = {
        "game": "candy",
        "name": "Ada",
        "address": "ada@example.org",
        "address1": "b@example.org",
    }
    others = ("name1", "language1", "kind1", "zone", "limit", "at_deadline", "once", "csrf")
    for field in (*good, *others, "candy.deck", "candy.abilities", "candy.\0"):
        assert_sound(visitor.post("/", **good | {field: NUL_AND_TAG}))


@pytest.mark.parametrize("game", GAMES)
def test_any_text_in_a_pages_address(world, visitor, game):
    match = world.start(game)
    seat = world.seat(match, world.awaited(match)[0])
    path = f"/s/{world.token(match, seat.name)}"
    for text in map(quote, (*ODD, "-1", "play " + TAG)):
        visitor.client.set_cookie("zone", text[:100])
        assert_sound(visitor.get(f"{path}?prompt={seat.awaited}&draft={text}&did={text}"))
        assert_sound(visitor.get(f"{path}/replay?step={text}&lang={text}"))


@pytest.mark.slow
@pytest.mark.parametrize(("game", "language"), list(zip(GAMES, cycle(["en", "ja"]))))
def test_a_name_stays_text_and_a_get_changes_nothing(world, visitor, game, language):
    guests = [Guest(TAG, "ada@example.org", language=language), Guest(TAG, "bo@example.org")]
    with transaction(world.site) as tx:
        match = create_match(tx, MatchPlan(game, guests), Creator.VOUCHING_HOST).row.id
        lobby = create_match(tx, MatchPlan(game, [*guests, Guest(open=True)]), Creator.STARTER).row
    world.run()
    visitor.sign_in("Ada")
    world.command(match, TAG, "links")
    paths = [
        *("/", "/me", f"/rules/{game}", link_in(world.last("Ada"), "c")),
        f"/j/{world.site.tokens.issue(Purpose.OPEN_SEAT, lobby.open_nonce)}",
        *(f"/s/{world.token(each, TAG)}" for each in (match, lobby.id)),
        *(f"/m/{match}{view}" for view in ("", "/replay?step=1")),
    ]

    def everything():
        return [world.rows(table.select()) for table in SQLModel.metadata.sorted_tables]

    for verb in ("end", "resign"):
        world.command(match, f"{TAG} 2", verb)
        before = everything()
        for page in map(visitor.get, paths):
            assert (page.status, page.attribute("html", "lang")) == (200, language)
            assert_sound(page)
        assert everything() == before
