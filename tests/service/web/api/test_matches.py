import pytest
from sqlmodel import select

from engine import commitment, verify
from service.inbox import queue as inbox
from service.store import LogEntry, MatchRow, Player
from service.web.app import WebConfig, create_app

HOST = "the-host-token"
PLAYERS = [{"name": "Ada", "email": "ada@example.org"}, {"name": "Bo"}]
MATCH = {"game": "ghoul", "players": PLAYERS, "invite": False, "seed": "any text"}


class Api:
    def __init__(self, world):
        self.world = world
        self.client = create_app(world.site, WebConfig(host_token=HOST)).test_client()

    def __call__(self, path, token=None, json=None, **how):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        method = "POST" if json is not None or "data" in how else "GET"
        headers |= how.pop("headers", {})
        return self.client.open(
            f"/api/matches{path}", method=method, json=json, headers=headers, **how
        )

    def open(self, **fields):
        """The match's path, and the tokens of the seat to move and then of the others."""
        made = self("", HOST, MATCH | fields).json
        self.world.run()
        waiting = self(f"/{made['id']}").json["waiting"]
        seats = sorted(made["seats"], key=lambda seat: seat["seat"] not in waiting)
        return f"/{made['id']}", *(seat["token"] for seat in seats)

    def legal(self, path, token):
        move = self(f"{path}/moves", token).json[0]["move"]
        return {"prompt": self(path, token).json["prompt"], "move": move}


@pytest.fixture
def api(world):
    return Api(world)


def assert_refused(response, status, words):
    assert response.status_code == status
    assert words in response.json["error"]


@pytest.mark.slow
def test_a_match_is_made_played_and_recorded(api):
    made = api("", HOST, MATCH | {"options": {"scoring": "ends"}})
    assert made.status_code == 201
    assert [(seat["seat"], seat["name"]) for seat in made.json["seats"]] == [(0, "Ada"), (1, "Bo")]
    path, tokens = f"/{made.json['id']}", [seat["token"] for seat in made.json["seats"]]
    assert_refused(api(f"{path}/record"), 409, "playing")

    state = api(path).json
    assert (state["prompt"], state["commitment"]) == (None, commitment("any text"))
    while state["status"] == "playing":
        token = tokens[state["waiting"][0]]
        played = api(f"{path}/moves", token, api.legal(path, token))
        assert played.status_code == 200
        state = played.json

    record = api(f"{path}/record").json
    assert verify(record).winners == state["winners"]
    assert (record["seed"], record["options"]) == ("any text", {"scoring": "ends"})
    assert (record["players"], record["scores"]) == (["Ada", "Bo"], state["scores"])


def test_by_default_the_players_are_invited(api, world):
    made = api("", HOST, {"game": "ghoul", "players": PLAYERS}).json
    world.run()
    state = api(f"/{made['id']}").json
    assert (state["status"], state["waiting"], state["view"]) == ("inviting", [], {})
    assert api(f"/{made['id']}/moves", made["seats"][0]["token"]).json == []
    world.reply(world.last("Ada", "invitation"), "join")
    assert api(f"/{made['id']}").json["status"] == "playing"


def test_moves_have_points_only_where_the_game_has_them(api):
    path, mover, other = api.open()
    assert set(api(f"{path}/moves", mover).json[0]) == {"move", "points"}
    assert api(f"{path}/moves", other).json == []
    path, mover, _ = api.open(game="candy")
    assert set(api(f"{path}/moves", mover).json[0]) == {"move"}
    assert api(path, mover).json["scores"] is None


def test_a_refused_move_changes_nothing(api, world):
    path, mover, other = api.open()
    legal, before = api.legal(path, mover), api(path, mover).json
    for token, change, status in [
        (mover, {"move": "discard RS"}, 422),
        (mover, {"move": "pass the salt\0"}, 422),
        (mover, {"move": ""}, 422),
        (mover, {"prompt": "t99\0"}, 409),
        (other, {}, 409),
        (other, {"prompt": None}, 409),
    ]:
        response = api(f"{path}/moves", token, legal | change)
        assert (response.status_code, bool(response.json["error"])) == (status, True)
    assert api(path, mover).json == before
    assert len(world.rows(select(LogEntry))) == 1


def test_a_repeat_is_stale_unless_it_has_the_same_idempotency_key(api, world):
    path, mover, _ = api.open()
    legal, key = api.legal(path, mover), {"Idempotency-Key": "first"}
    assert [api(f"{path}/moves", mover, legal, headers=key).status_code for _ in "12"] == [200, 200]
    assert api(f"{path}/moves", mover, legal).status_code == 409
    assert (
        api(f"{path}/moves", mover, legal | {"move": "discard RS"}, headers=key).status_code == 422
    )
    assert len(world.rows(select(LogEntry))) == 2


def test_a_move_that_is_stored_but_not_ruled_on_is_accepted_and_counts_later(
    api, world, monkeypatch
):
    path, mover, _ = api.open()
    monkeypatch.setattr(inbox, "await_ruling", lambda *_: None)
    assert api(f"{path}/moves", mover, api.legal(path, mover)).status_code == 202
    world.run()
    assert api(path, mover).json["prompt"] is None


def test_each_route_wants_the_right_token(api):
    path, mover, _ = api.open()
    _, stranger, _ = api.open()
    assert_refused(api("", None, MATCH), 401, "host's token")
    assert_refused(api("", mover, MATCH), 401, "host's token")
    assert_refused(api("", "é", MATCH), 401, "host's token")
    assert_refused(api(path, "a" * 32), 401, "unknown or revoked")
    assert_refused(api(path, stranger), 403, "in this match")
    assert_refused(api(path, headers={"Authorization": "Basic abc"}), 401, "Bearer")
    assert_refused(api(f"{path}/moves"), 401, "seat's token")
    assert_refused(api(f"{path}/moves", HOST, api.legal(path, mover)), 403, "in this match")
    assert_refused(api("/nothing%00", mover), 404, "no such match")
    assert_refused(api(f"{path}/nothing"), 404, "nothing at this address")
    assert api(path, HOST).json == api(path).json


def test_a_bots_token_cannot_move(sqlite_world):
    api = Api(sqlite_world)
    made = api("", HOST, MATCH | {"game": "candy", "players": [PLAYERS[0], {"bot": True}]}).json
    path, bot = f"/{made['id']}", made["seats"][1]["token"]
    assert_refused(api(f"{path}/moves", bot, api.legal(path, bot)), 403, "No person")
    assert not sqlite_world.moves(made["id"])


def test_a_move_that_is_too_long_is_not_cut_down_to_another(sqlite_world):
    api = Api(sqlite_world)
    path, mover, _ = api.open()
    legal = api.legal(path, mover)
    padded = legal | {"move": legal["move"] + " " * 2000 + "and more"}
    assert_refused(api(f"{path}/moves", mover, padded), 400, "1000")


def test_the_hosts_api_is_off_without_a_token(sqlite_world):
    client = create_app(sqlite_world.site, WebConfig()).test_client()
    assert_refused(client.post("/api/matches", json=MATCH), 403, "GHOSTPOST_HOST_TOKEN")


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"game": "chess"}, 422, "chess"),
        ({"options": {"speed": "fast"}}, 422, "speed"),
        ({"options": {"scoring": "odd\0"}}, 422, "lines"),
        ({"game": "candy", "options": {"deck": "mine"}}, 422, "standard"),
        ({"players": [{"bot": True}] * 5}, 422, "4"),
        ({"players": []}, 422, "2"),
        ({"players": [PLAYERS[0], {"email": "ADA@example.org"}]}, 422, "ada@example.org"),
        ({"players": [PLAYERS[0], {"email": "bo@"}]}, 422, "bo@"),
        ({"players": [PLAYERS[0], {"name": "x" * 41}]}, 422, "40"),
        ({"players": [PLAYERS[0], {}]}, 422, "name"),
        ({"turn_limit": "soon"}, 422, "soon"),
        ({"at_deadline": "shrug"}, 422, "shrug"),
        ({"seed": "\0"}, 422, "seed"),
        ({"invite": "no"}, 400, '"invite"'),
        ({"players": [{"name": 7}]}, 400, '"players.0.name"'),
        ({"colour": "red"}, 400, "no such field"),
    ],
)
def test_a_bad_match_is_refused_with_its_cause(sqlite_world, change, status, words):
    assert_refused(Api(sqlite_world)("", HOST, MATCH | change), status, words)
    assert not sqlite_world.rows(select(MatchRow))
    assert not sqlite_world.rows(select(Player))


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b'{"game": "\\ud800"}', b"[" * 50000])
def test_bad_json_is_refused(sqlite_world, body):
    assert_refused(Api(sqlite_world)("", HOST, data=body), 400, "is wrong")


def test_a_body_past_the_limit_is_refused_by_name(sqlite_world):
    assert_refused(Api(sqlite_world)("", HOST, data=b" " * 2**20), 413, "64 KB")


def test_a_match_takes_a_reserve_and_a_bots_level(api):
    bot = {"bot": True, "level": "easy"}
    path, token, _ = api.open(players=[PLAYERS[0], bot], reserve="2d", take_backs=False)
    view = api.world.view(path[1:])
    assert (view.seats[1].level, view.allows_take_backs) == ("easy", False)
    assert api(path, token).json["reserve"] == 2 * 86400
    assert api("", HOST, MATCH | {"players": [PLAYERS[0], bot | {"level": "x"}]}).status_code == 422


def test_no_call_from_before_a_take_back_plays_after_it(api):
    path, token, _ = api.open(players=[PLAYERS[0], {"bot": True}])
    move = api.legal(path, token)
    api(f"{path}/moves", token, move)
    api.world.command(path[1:], "Ada", "undo")
    assert api(f"{path}/moves", token, move).status_code == 409
    assert api(f"{path}/moves", token, api.legal(path, token)).status_code == 200
