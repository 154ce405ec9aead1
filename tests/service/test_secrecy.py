"""Two matches that differ in one seat's secret look the same to everyone else, byte for byte."""

import re
from itertools import count

import pytest

from engine import shuffled
from engine.candy import rounds
from service.runtime import tokens
from service.store import Store
from service.web.app import WebConfig, create_app
from tests.support.world import World

pytestmark = pytest.mark.slow

NAMES = ("Ada", "Bo", "Cy")
OTHERS = NAMES[1:]


class Twin:
    """One of two sites that share a signing key and draw the same ids and tokens."""

    def __init__(self, blank, path, monkeypatch):
        path.write_bytes(blank.read_bytes())
        self.world = World(Store(f"sqlite:///{path}"))
        self.client = create_app(self.world.site, WebConfig()).test_client()
        numbers = count()
        monkeypatch.setattr(tokens.secrets, "token_bytes", lambda n: next(numbers).to_bytes(n))
        self.match = self.world.start("candy", NAMES, options={"abilities": "off"})
        self.seen = []
        self.look()

    def say(self, name, text):
        self.world.reply(self.world.last(name), text)
        self.look()

    def keep_treats(self):
        for name in NAMES:
            self.say(name, self.world.legal_move(self.match, name))

    def look(self):
        """Note all that Bo, Cy and a spectator can get at."""
        api = f"/api/matches/{self.match}"
        pages = [self.client.get(path) for path in (api, f"{api}/record")]
        pages += self._with_linked_pages(f"/m/{self.match}")
        for name in OTHERS:
            token = self.world.token(self.match, name)
            bearer = {"Authorization": f"Bearer {token}"}
            pages += [self.client.get(path, headers=bearer) for path in (api, f"{api}/moves")]
            pages += self._with_linked_pages(f"/s/{token}")
        mails = [mail for name in OTHERS for mail in self.world.inbox(name)]
        texts = [f"{page.status} {page.text}" for page in pages]
        texts += [f"{mail.message.items()} {mail.text} {mail.html}" for mail in mails]
        self.seen.append([without_ids(text) for text in texts])

    def _with_linked_pages(self, path):
        """The page, and those below it that it names, such as the replay and what it polls."""
        page = self.client.get(path)
        below = sorted(set(re.findall(rf'"({path}/[\w/]+)"', page.text)))
        return [page, *(self.client.get(each) for each in below)]


def without_ids(text):
    return re.sub(r"<[\w.]+@example\.org>", "ID", tokens.TOKEN.sub("TOKEN", text))


@pytest.fixture
def twin(_blank_sqlite, tmp_path, monkeypatch, no_errors_logged):
    numbers = count()
    return lambda: Twin(_blank_sqlite, tmp_path / f"{next(numbers)}.sqlite3", monkeypatch)


def test_a_seal_shows_nowhere_until_the_reveal(twin):
    seen = []
    for seal in ("ghost 1", "ghost 9 haunt 2 best"):
        site = twin()
        site.keep_treats()
        site.say("Ada", seal)
        site.say("Bo", "ghost 5")
        site.say("Cy", "status")
        site.say("Cy", "ghost 4")
        seen.append(site.seen)
    assert seen[0][:-1] == seen[1][:-1]
    assert seen[0][-1] != seen[1][-1]


def test_nobody_can_tell_that_a_seal_was_changed(twin):
    seen = []
    for second_thought in ("ghost 2", "help"):
        site = twin()
        site.keep_treats()
        site.say("Ada", "ghost 1")
        site.say("Ada", second_thought)
        site.say("Bo", "ghost 5")
        seen.append(site.seen)
    assert seen[0] == seen[1]


def test_a_plan_stays_secret_even_after_it_is_carried_out(twin):
    seen = []
    for plan, later in (("haunt 3", "help"), ("haunt 4 5", "haunt 1 3 best")):
        site = twin()
        site.keep_treats()
        site.say("Ada", f"ghost 1 {plan}")
        site.say("Bo", "ghost 2")
        site.say("Cy", "ghost 3")
        site.say("Ada", later)
        site.say("Cy", "haunt 1")
        site.say("Bo", "haunt 2")
        assert site.world.position(site.match).view(None)["round"] == 2
        seen.append(site.seen)
    assert seen[0] == seen[1]


def test_a_craving_shows_nowhere_until_the_end(twin, monkeypatch):
    def with_adas_swapped(items, seed, label):
        order = shuffled(items, seed, label)
        if label == "cravings":
            order[0], order[-1] = order[-1], order[0]
        return order

    seen = []
    for deal in (shuffled, with_adas_swapped):
        monkeypatch.setattr(rounds, "shuffled", deal)
        site = twin()
        site.keep_treats()
        for ghost in range(1, 10):
            for name in NAMES:
                site.world.reply(site.world.last(name), f"ghost {ghost}")
            while (awaited := site.world.awaited(site.match)) and len(awaited) == 1:
                site.world.move(site.match)
            site.look()
        seen.append(site.seen)
    assert seen[0][:-1] == seen[1][:-1]
    assert seen[0][-1] != seen[1][-1]


def test_a_take_back_gives_away_no_plan_and_no_change_of_one(twin):
    seen = []
    for second_thought in ("haunt 5 best", "help"):
        site = twin()
        site.keep_treats()
        for name, seal in zip(NAMES, ("ghost 1 haunt 3", "ghost 2", "ghost 3"), strict=True):
            site.world.reply(site.world.last(name), seal)
        site.say("Cy", "haunt 1")
        site.say("Ada", second_thought)
        site.say("Cy", "undo")
        site.say("Ada", "yes")
        site.say("Bo", "yes")
        assert site.world.awaited(site.match) == ["Cy"]
        seen.append(site.seen)
    assert seen[0] == seen[1]
