"""The API's description, against the app's routes and against the running service."""

import re
import subprocess
import sys

import pytest
import tomlkit

from service.web.app import WebConfig, create_app
from tests.support.needs import eventually
from tests.support.served import HOST_TOKEN, Served

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PEOPLE = [{"name": name, "email": f"{name}@example.org"} for name in ("ada", "bo")]
MATCH = {"game": "ghoul", "players": PEOPLE, "invite": False, "seed": "pumpkin 1"}
CLUB = {"name": "Owls", "organiser": PEOPLE[0], "members": PEOPLE, "invite": False}


def test_every_route_of_the_api_is_described(sqlite_world):
    app = create_app(sqlite_world.site, WebConfig())
    paths = app.test_client().get("/api/openapi.json").json["paths"]
    described = {(re.sub("{.*?}", "", path), how.upper()) for path in paths for how in paths[path]}
    routes = {
        (re.sub("<.*?>", "", rule.rule), method)
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/api/") and rule.rule != "/api/openapi.json"
    }
    assert described == routes


def real_things(site):
    """For each operation: a token that it takes and ids that exist, so that it gets past them."""
    match, over = (site.api("/matches", MATCH, token=HOST_TOKEN)[1] for _ in range(2))
    site.request("POST", f"/s/{over['seats'][0]['token']}", "verb=resign", FORM)
    eventually(lambda: site.api(f"/matches/{over['id']}/record")[0] == 200, "a record")
    club, idle_club = (site.api("/clubs", CLUB, token=HOST_TOKEN)[1] for _ in range(2))
    _, season = site.api(f"/clubs/{club['id']}/seasons", {"game": "candy"}, token=HOST_TOKEN)
    seat = match["seats"][0]["token"], {"match_id": match["id"]}
    return {
        "matches_create": (HOST_TOKEN, {}),
        "matches_show": seat,
        "matches_moves": seat,
        "matches_play": seat,
        "matches_download": (HOST_TOKEN, {"match_id": over["id"]}),
        "clubs_create": (HOST_TOKEN, {}),
        "clubs_start_season": (idle_club["token"], {"club_id": idle_club["id"]}),
        "clubs_show_season": (club["token"], {"club_id": club["id"], "season_id": season["id"]}),
    }


@pytest.mark.slow
def test_schemathesis_finds_no_fault(tmp_path):
    with Served(tmp_path) as site:
        operations = [
            {
                "include-operation-id": name,
                "headers": {"Authorization": f"Bearer {token}"},
                "parameters": ids,
            }
            for name, (token, ids) in real_things(site).items()
        ]
        # The rules refuse much that is of the right shape, such as an illegal move.
        checks = {"positive_data_acceptance": {"expected-statuses": ["2xx", 404, 409, 422]}}
        config = {"operations": operations, "checks": checks}
        (tmp_path / "schemathesis.toml").write_text(tomlkit.dumps(config))
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/openapi.json"]
        options = ["--seed=1", "--max-examples=10", "--phases=examples,coverage,fuzzing"]
        run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        print(run.stdout)
        assert run.returncode == 0, run.stdout + run.stderr
    assert "ERROR" not in site.log.read_text()
