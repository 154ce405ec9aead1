"""The examples in the player's manual."""

import re
from pathlib import Path

from engine import GAMES, Setup
from service.commands import SETTINGS, SPELLINGS, read_command

DOCS = Path(__file__).parents[4] / "docs"
MANUAL = (DOCS / "playing.md").read_text() + (DOCS / "clubs.md").read_text()
REPLY = re.compile(r"```reply\n(.*?)```", re.DOTALL)
GHOUL = GAMES["ghoul"](Setup(2, "fixed"))


def examples():
    typed = [line for reply in REPLY.findall(MANUAL) for line in reply.splitlines()]
    return typed + re.findall("`([^`]+)`", REPLY.sub("", MANUAL))


def test_every_example_is_a_command():
    assert [example for example in examples() if not read_command(example, GHOUL)] == []


def test_every_command_and_setting_has_an_example():
    commands = [read_command(example, GHOUL) for example in examples()]
    assert {command.verb for command in commands} == {"move", *SPELLINGS}
    assert {each.text.split()[0] for each in commands if each.verb == "set"} == set(SETTINGS)


def test_the_examples_in_its_tables_are_carried_out(sqlite_world):
    world = sqlite_world
    match_id = world.start()
    resting = next(seat.name for seat in world.seats(match_id) if not seat.awaited)
    world.now = world.now.replace(month=12, day=28)  # so that 3 January is near
    world.skip_to(world.now)
    for example in dict.fromkeys(examples()):
        command = read_command(example, GHOUL)
        if command.verb in ("set", "give", "away") and not re.search("ada@|notify|通知先", example):
            ruling = world.command(match_id, resting, command.verb, command.text)
            assert not ruling.refusal, example
            resting = next(seat.name for seat in world.seats(match_id) if not seat.awaited)
