import pytest
from sqlmodel import select

from engine import GAMES
from service.matches.decks import add_deck
from service.store import MatchRow, Player
from tests.support.pages import Visitor, link_in
from tests.support.world import World

ADA_AND_BO = {"name": "Ada", "address": "ada@example.org", "address1": "bo@example.org"}


def matches(world):
    return world.rows(select(MatchRow))


@pytest.mark.parametrize("game", GAMES)
def test_playing_a_bot_takes_one_tap_and_no_address(world, visitor, game):
    page = visitor.get("/").submit(f'.game input[value="{game}"]')
    assert page.path.startswith("/s/")
    assert page.all("#table *")
    assert [(match.game, match.status) for match in matches(world)] == [(game, "playing")]
    assert world.mails == []


def test_a_starter_confirms_from_their_mailbox_before_any_friend_is_mailed(world, visitor):
    page = visitor.get("/").submit("#start", **ADA_AND_BO, language1="ja")
    assert page.text("h1") == "Check your mail"
    assert "/s/" not in page.html
    assert world.inbox("Bo") == []

    visitor.get(link_in(world.last("Ada"), "s")).command("join")
    assert world.last("Bo", "invitation")["Content-Language"] == "ja"


def test_the_form_sets_options_pace_and_zone(world, visitor):
    chosen = {"ghoul.scoring": "new", "limit": "1d", "at_deadline": "wait", "zone": "Tokyo"}
    visitor.get("/").submit("#start", **ADA_AND_BO, **chosen, kind2="bot", kind3="open")
    [match] = matches(world)
    assert (match.options, match.turn_seconds) == ({"scoring": "new"}, 86400)
    assert match.at_deadline == "wait"
    ada, bo, bot, free = world.seats(match.id)
    assert (ada.player.zone, bo.player.zone, bot.bot, free.standing) == (
        "Asia/Tokyo",
        None,
        True,
        "open",
    )


def test_a_starter_can_suggest_their_zone(world, visitor):
    visitor.get("/").submit("#start", **ADA_AND_BO, zone="Tokyo", suggest_zone="on")
    assert {player.zone for player in world.rows(select(Player))} == {"Asia/Tokyo"}


def test_the_hosts_decks_are_on_offer(world, visitor):
    with world.site.store.write() as session:
        add_deck(session, "candy", "ours", GAMES["candy"].standard_deck().encode())
    page = visitor.get("/")
    assert page.text('[name="candy.deck"] option') == "Standard ours"
    page.submit("#start", name="Ada", game="candy", kind1="bot", **{"candy.deck": "ours"})
    assert matches(world)[0].deck_name == "ours"


def test_a_double_click_opens_one_match(any_world):
    visitor = Visitor(any_world)
    form = visitor.get("/")
    first, second = (form.submit(".game form") for _ in range(2))
    assert first.path == second.path
    assert visitor.get("/").submit(".game form").path != first.path

    for _ in range(2):
        form.submit("#start", **ADA_AND_BO)
    assert len(matches(any_world)) == 3
    assert len(any_world.inbox("Ada")) == 1


def test_two_strangers_who_post_the_same_fields_get_a_seat_each(visitor):
    fields = {"game": "ghoul", "name": "Ada", "kind1": "bot"}
    assert visitor.post("/", **fields).path != visitor.post("/", **fields).path


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"address1": "bo@"}, "bo@"),
        ({"address1": "ADA@example.org"}, "ada@example.org"),
        ({"address": ""}, "address"),
        ({"name": "A" * 41}, "40"),
        ({"game": "chess"}, "chess"),
        ({"ghoul.scoring": "double"}, "double"),
        ({"limit": "soon"}, "soon"),
        ({"zone": "Atlantis"}, "Atlantis"),
        ({"kind2": "bot", "kind3": "bot", "kind4": "bot"}, "4"),
        ({"kind1": "none"}, "2"),
    ],
)
def test_bad_input_is_explained_and_the_rest_is_kept(world, visitor, wrong, named):
    page = visitor.get("/").submit("#start", **ADA_AND_BO | {"name1": "<b>Zoë</b>"} | wrong)
    assert page.status == 422
    assert named in page.text("[role=alert]")
    assert page.attribute("[name=name1]", "value") == "<b>Zoë</b>"
    assert (matches(world), world.mails) == ([], [])


def test_a_site_may_keep_starting_to_its_own_people(sqlite_store):
    visitor = Visitor(World(sqlite_store, starters=("example.com",)))
    page = visitor.get("/")
    assert "Play a bot now" not in page.text()
    assert page.submit("#start", **ADA_AND_BO).status == 403


def test_only_the_very_player_who_is_signed_in_skips_the_confirmation(world, visitor):
    world.start(names=("Ada", "Cy"))
    visitor.sign_in("Ada")
    form = visitor.get("/")
    assert form.submit("#start", address1="bo@example.org", csrf="").path == "/check-your-mail"
    assert form.submit("#start", **ADA_AND_BO | {"address": "cy@example.org"}).path == (
        "/check-your-mail"
    )
    assert world.inbox("Bo") == []

    assert visitor.get("/").submit("#start", address1="bo@example.org").path.startswith("/s/")
    assert world.inbox("Bo", "invitation")


@pytest.mark.parametrize("path", ["/", "/check-your-mail"])
def test_the_mailroom_is_offered_only_where_there_is_one(world, visitor, path):
    assert "/mailroom" not in visitor.get(path).html
    assert Visitor(world, has_mailroom=True).get(path).all('form[action="/mailroom/demo"]')


def test_the_language_is_the_one_chosen_or_else_the_browsers(visitor):
    def language(path="/", accepted="en"):
        return visitor.get(path, **{"Accept-Language": accepted}).attribute("html", "lang")

    assert [language(accepted=each) for each in ("fr", "fr, ja-JP;q=0.5")] == ["en", "ja"]
    assert language("/?lang=xx") == "en"
    assert language("/?lang=ja") == "ja"
    assert language("/rules/ghoul") == "ja"


def test_an_address_may_be_pasted_with_its_name(world, visitor):
    pasted = {"address": "Ada <ada@example.org>", "address1": '"Peep, Bo" <Bo@example.org>,'}
    visitor.get("/").submit("#start", name="Ada", **pasted)
    assert [(seat.name, seat.player.address) for seat in world.seats(matches(world)[0].id)] == [
        ("Ada", "ada@example.org"),
        ("Peep, Bo", "bo@example.org"),
    ]


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"address1": "", "name1": "Bo"}, "address1"),
        ({"address1": ""}, "address1"),
        ({"address1": "bo@example.org, Cy <cy@example.org>"}, "address1"),
        ({"kind2": "friend", "address2": "BO@example.org"}, "address2"),
        ({"address": ""}, "address"),
        ({"name": " "}, "name"),
        ({"name1": "B" * 41}, "name1"),
        ({"zone": "Atlantis"}, "zone"),
    ],
)
def test_the_field_at_fault_is_marked(visitor, wrong, field):
    page = visitor.get("/").submit("#start", **ADA_AND_BO | wrong)
    assert [each.attributes["name"] for each in page.all("[aria-invalid]")] == [field]


@pytest.mark.parametrize("path", ["/", "/rules/ghoul"])
def test_a_signed_in_players_match_against_a_bot_is_theirs(world, visitor, path):
    world.start(names=("Ada", "Cy"))
    visitor.sign_in("Ada")
    seat = visitor.get(path).submit('input[value="bot"]')
    assert seat.text(".player.me bdi") == "Ada"
    assert seat.path in visitor.get("/me").html


def test_another_site_cannot_start_a_match_in_a_visitors_name(world, visitor):
    world.start(names=("Ada", "Cy"))
    visitor.sign_in("Ada")
    fields = {"game": "ghoul", "name": "X", "kind1": "bot"}
    sent = visitor.client.post("/", data=fields, headers={"Sec-Fetch-Site": "cross-site"})
    assert sent.location not in visitor.get("/me").html


@pytest.mark.parametrize(("chosen", "level"), [({}, "easy"), ({"level": "normal"}, "normal")])
def test_a_bot_now_is_easy_unless_another_is_chosen(visitor, chosen, level):
    page = visitor.get("/").submit(".play-a-bot button", **chosen)
    assert f"{level} bot" in page.text("#players")
