"""Careless tables: moves, take-backs, answers and deadlines in any order."""

from random import Random

import pytest

from engine import verify
from engine.selfplay import random_move
from tests.support.pages import Visitor

STEPS = 60


class Walk:
    def __init__(self, world, game, names, bots, dice):
        self.world, self.names, self.dice = world, names, dice
        self.match = world.start(game, names, bots=bots, turn_limit="1d", reserve="1d")
        self.visitor = Visitor(world)
        self.open, self.closed = set(), set()

    def step(self):
        name = self.dice.choice(self.names)
        if self.world.match(self.match).take_back_request:
            acts = {self.agree: 8, self.answer_any_mail: 2, self.move: 1, self.dawdle: 1}
        else:
            acts = {self.move: 10, self.undo: 5, self.plan: 3, self.answer_any_mail: 1}
            acts |= {self.dawdle: 1, self.propose: 1}
        self.dice.choices(list(acts), acts.values())[0](name)

    def move(self, _):
        self.world.move(self.match, self.dice.choice(self.world.awaited(self.match)))

    def plan(self, name):
        position, seat = self.world.position(self.match), self.world.seat(self.match, name).number
        if (prompt := position.prompts.get(seat)) and position.moves(seat):
            move = random_move(position, seat)
            assert not self.world.command(self.match, name, "move", move, prompt=prompt.key).refusal

    def undo(self, name):
        name = next((seat.name for seat in self.world.seats(self.match) if seat.undoable), name)
        self.world.reply(self.world.last(name), "undo")

    def agree(self, name):
        page = self.look(name)
        if page.all('[value="allow-undo"]'):
            assert page.command("allow-undo").status == 200

    def answer_any_mail(self, name):
        mail = self.dice.choice(self.world.inbox(name)[-4:])
        self.world.reply(mail, self.dice.choice(["yes", "no", "oops"]))

    def dawdle(self, _):
        self.world.wait(hours=30)

    def propose(self, name):
        if self.names[1:] and name == self.names[0]:
            self.world.command(self.match, name, "end")

    def look(self, name, path=""):
        page = self.visitor.get(f"/s/{self.world.token(self.match, name)}{path}")
        assert page.status == 200
        return page

    def check_keys(self):
        prompts = self.world.position(self.match).prompts
        now = {(seat, prompt.key) for seat, prompt in prompts.items()}
        self.closed |= self.open - now
        self.open = now
        assert not now & self.closed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "people", "bots"), [("ghoul", 3, 1), ("candy", 2, 0), ("candy", 3, 1)]
)
def test_no_key_recurs_and_the_record_verifies(sqlite_world, game, people, bots):
    world, names = sqlite_world, ("Ada", "Bo", "Cy")[:people]
    walk = Walk(world, game, names, bots, Random(f"{game} {people}"))
    world.command(walk.match, names[-1], "set", "language ja")
    for _ in range(STEPS):
        if world.awaited(walk.match):
            walk.step()
            walk.check_keys()
    for name in names:
        world.command(walk.match, name, "end")
    assert world.match(walk.match).take_backs
    assert verify(world.record(walk.match))
    for step in range(len(walk.look("Ada", "/replay").all("#step-words p"))):
        walk.look("Ada", f"/replay?step={step}")
