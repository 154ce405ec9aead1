import pytest

from tests.support.pages import Visitor

HOST = {"Authorization": "Bearer host"}
MEMBERS = [{"name": name, "email": f"{name}@example.org"} for name in ("Ada", "Bo", "Cy")]
CLUB = {
    "name": "Owls",
    "organiser": {"name": "Olga", "email": "olga@example.org"},
    "members": MEMBERS,
}


@pytest.fixture
def client(sqlite_world):
    return Visitor(sqlite_world, host_token="host").client


@pytest.mark.slow
def test_a_season_is_started_and_followed(sqlite_world, client):
    created = client.post("/api/clubs", json=CLUB | {"invite": False}, headers=HOST)
    organiser = {"Authorization": f"Bearer {created.json['token']}"}
    seasons = f"/api/clubs/{created.json['id']}/seasons"
    begun = client.post(seasons, json={"game": "ghoul"}, headers=organiser)
    assert (created.status_code, begun.status_code) == (201, 201)
    sqlite_world.run()
    path = f"{seasons}/{begun.json['id']}"
    for match in client.get(path, headers=organiser).json["matches"]:
        sqlite_world.command(match["id"], max(match["players"]), "resign")
    season = client.get(path, headers=HOST).json
    assert (season["status"], {match["status"] for match in season["matches"]}) == (
        "finished",
        {"finished"},
    )
    assert season["standings"] == [
        {"name": name, "played": 2, "points": points}
        for name, points in (("Ada", 2), ("Bo", 1), ("Cy", 0))
    ]


def test_what_is_refused(sqlite_world, client):
    ours, other = (client.post("/api/clubs", json=CLUB, headers=HOST).json for _ in range(2))
    seasons, body = f"/api/clubs/{ours['id']}/seasons", {"game": "ghoul"}
    stranger = {"Authorization": f"Bearer {other['token']}"}
    answers = [
        client.post("/api/clubs", json=CLUB),
        client.post("/api/clubs", json=CLUB | {"members": [{"email": "nobody"}]}, headers=HOST),
        client.post(seasons, json=body),
        client.post(seasons, json=body, headers=stranger),
        client.post(seasons, json=body, headers=HOST),  # nobody has joined
        client.post(seasons, json=body | {"rounds": "5"}, headers=HOST),
        client.post("/api/clubs/none/seasons", json=body, headers=HOST),
        client.get(f"{seasons}/none", headers=HOST),
    ]
    assert [answer.status_code for answer in answers] == [401, 422, 401, 403, 422, 400, 404, 404]
    assert all(answer.json["error"] for answer in answers)
