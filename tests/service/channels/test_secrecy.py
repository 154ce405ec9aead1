"""Two matches that differ in Ada's secret post the same to every hook and to the others' phones."""

from itertools import count

import pytest

from engine import shuffled
from engine.candy import rounds
from service.runtime.tokens import TOKEN
from service.store import Store
from tests.support.clubs import TheClub
from tests.support.pages import Visitor
from tests.support.stand_in import set_hook, subscribe
from tests.support.world import World

pytestmark = pytest.mark.slow

NAMES = ("Ada", "Bo", "Cy")


class Twin:
    """Ada's own hook counts too, since others read it."""

    def __init__(self, world, stand_in, match):
        self.world, self.match = world, match
        self.hooks = [stand_in.hook(service) for service in ("discord", "slack", "ntfy")]
        self.phones = [stand_in.phone() for _ in NAMES[1:]]
        for name, hook in zip(NAMES, self.hooks, strict=True):
            set_hook(world, name, hook)
        for name, phone in zip(NAMES[1:], self.phones, strict=True):
            subscribe(Visitor(world).seat(match, name), phone)

    def say(self, name, text):
        self.world.reply(self.world.last(name), text)

    def keep_treats(self):
        for name in NAMES:
            self.say(name, self.world.legal_move(self.match, name))

    def seen(self):
        """Once all who are awaited have been reminded."""
        self.world.wait(hours=37)
        posts = [[(each.body, each.headers["Click"]) for each in it.received] for it in self.hooks]
        pushes = [phone.shown for phone in self.phones]
        assert all(posts)
        assert all(pushes)
        assert not TOKEN.search(str(posts))
        text = TOKEN.sub("TOKEN", str([posts, pushes]))
        return text.replace(self.match, "ID").replace(f"#{self.match[:4]}", "ID")


@pytest.fixture
def new_world(_blank_sqlite, tmp_path, stand_in, no_errors_logged):
    numbers = count()

    def new_world():
        path = tmp_path / f"{next(numbers)}.sqlite3"
        path.write_bytes(_blank_sqlite.read_bytes())
        return World(Store(f"sqlite:///{path}"), **stand_in.config)

    return new_world


@pytest.fixture
def candy(new_world, stand_in):
    def candy():
        world = new_world()
        twin = Twin(world, stand_in, world.start("candy", NAMES, options={"abilities": "off"}))
        twin.keep_treats()
        return twin

    return candy


def test_a_seal_and_a_change_of_it_show_in_no_post(candy):
    seen = []
    for seal, second_thought in (("ghost 1", "help"), ("ghost 9 haunt 2 best", "ghost 2")):
        twin = candy()
        twin.say("Ada", seal)
        twin.say("Bo", "ghost 5")
        twin.say("Ada", second_thought)
        seen.append(twin.seen())
    assert seen[0] == seen[1]


def test_nor_does_a_plan_that_is_carried_out_or_a_craving(candy, monkeypatch):
    def with_adas_swapped(items, seed, label):
        order = shuffled(items, seed, label)
        if label == "cravings":
            order[0], order[-1] = order[-1], order[0]
        return order

    seen = []
    for plan, deal in (("haunt 3", shuffled), ("haunt 1 3 best", with_adas_swapped)):
        monkeypatch.setattr(rounds, "shuffled", deal)
        twin = candy()
        for name, move in zip(NAMES, (f"ghost 1 {plan}", "ghost 2", "ghost 3"), strict=True):
            twin.say(name, move)
        twin.say("Cy", "haunt 1")
        twin.say("Bo", "haunt 2")
        assert twin.world.position(twin.match).view(None)["round"] == 2
        seen.append(twin.seen())
    assert seen[0] == seen[1]


def test_a_take_back_s_posts_show_no_change_of_plan(candy):
    seen = []
    for second_thought in ("haunt 5 best", "help"):
        twin = candy()
        for name, move in zip(NAMES, ("ghost 1 haunt 3", "ghost 2", "ghost 3"), strict=True):
            twin.say(name, move)
        twin.say("Cy", "haunt 1")
        twin.say("Cy", "undo")
        twin.phones[1].answer = 503
        twin.say("Bo", "no")
        twin.say("Ada", second_thought)
        twin.phones[1].answer = 201
        seen.append(twin.seen())
    assert seen[0] == seen[1]
    assert "Cy asks to take back" in seen[0]


def test_a_club_s_hook_is_told_nothing_of_seals_talk_or_notes(new_world, stand_in):
    seen = []
    for words in ("ghost 1\nsay: Boo!", "ghost 7\nnote: Seven first"):
        world, hook = new_world(), stand_in.hook()
        club = TheClub(world, 3)
        world.reply(club.says("Olga", f"set club notify {hook.url}")[0], "yes")
        club.begin("candy table=3 rounds=1 abilities=off")
        (match,) = club.playing
        for name in NAMES:
            world.move(match, name)
        world.reply(world.last("Ada", "turn"), words)
        assert sorted(world.awaited(match)) == ["Bo", "Cy"]
        world.wait(hours=37)
        seen.append(sorted(hook.lines))
    assert seen[0] == seen[1] != []
