"""Push and hooks through real workers: those of `ghostpost serve`, and those of compose.yaml."""

import json
from urllib.parse import urlencode

import pytest

from tests.support.deployed import Composed
from tests.support.needs import eventually
from tests.support.served import HOST_TOKEN, Served
from tests.support.stand_in import SECRET, StandIn

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("production")]

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize("deployment", [Served, Composed])
def test_a_turn_is_posted_and_tried_again_by_the_sweep(deployment, tmp_path):
    with StandIn() as stand_in, deployment(tmp_path, notify_hosts=stand_in.hosts) as site:
        players = [{"name": "Ada"}, {"name": "Bo"}]
        body = {"game": "ghoul", "players": players, "invite": False, "seed": "pumpkin 1"}
        _, match = site.api("/matches", body, token=HOST_TOKEN)
        (ada, bo), path = (seat["token"] for seat in match["seats"]), f"/matches/{match['id']}"
        hook, phone = stand_in.hook(), stand_in.phone()
        hook.answer = 503
        for verb, text in (("notify", hook.url), ("subscribe", json.dumps(phone.subscription))):
            site.request("POST", f"/s/{bo}", urlencode({"verb": verb, "text": text}), FORM)
        eventually(lambda: "Posts go to ntfy" in site.request("GET", f"/s/{bo}").text, "the hook")

        prompt = site.api(path, token=ada)[1]["prompt"]
        move = site.api(f"{path}/moves", token=ada)[1][0]["move"]
        site.api(f"{path}/moves", {"prompt": prompt, "move": move}, token=ada)
        eventually(lambda: phone.received and hook.received[1:], "the posts")

    assert phone.titles == ["Your turn"]
    assert "It is Bo’s turn" in hook.lines[1]
    logs = [each.read_text() for each in tmp_path.rglob("*log") if each.is_file()]
    assert logs
    assert SECRET not in str(logs)
