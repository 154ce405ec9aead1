import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from bench.simulation.simulation import simulate
from bench.simulation.story import LEAKED, LOST, REPEATED, Broken
from engine import Event
from service.mail.incoming import intake
from service.matches import life_cycle

pytestmark = pytest.mark.slow

# A site's first five matches are played out, however few moves are asked for.
SEED, MOVES = "short", 1
COMMON = [
    "Faults: clock steps",
    "Faults: crashes",
    "Faults: mails that came after a later one",
    "Faults: mails that came twice",
    "Faults: outages of the whole site",
    "Faults: wake-up calls lost",
    "Matches of candy ended and verified",
    "Matches of ghoul ended and verified",
    "Moves by API",
    "Moves by mail",
    "Moves by page",
    "Moves in loose words, played at once",
    "Pushes that arrived",
    "Seasons ended, with the points that their records give",
]


@pytest.fixture(scope="module")
def story():
    return simulate(SEED, MOVES)


def test_a_short_run_keeps_every_promise(story):
    assert [name for name in COMMON if not story.counts[name]] == []


def test_another_process_replays_the_run_from_its_seed(story):
    again = subprocess.run(
        [sys.executable, "-m", "bench.simulation", SEED, "--moves", str(MOVES)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "random"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert f"digest {story.digest}" in again.stdout


def lose_every_third_mail(monkeypatch):
    receive, numbers = intake.receive, count(1)
    monkeypatch.setattr(intake, "receive", lambda *mail: next(numbers) % 3 and receive(*mail))


def play_each_move_again_if_the_rules_allow(monkeypatch):
    log_move = life_cycle.log_move

    def twice(match, seat, position, choice, made_by=None):
        log_move(match, seat, position, choice, made_by)
        if any(each.move == choice.move for each in position.moves(seat.number)):
            log_move(match, seat, *position.play(seat.number, choice.move), made_by)

    monkeypatch.setattr(life_cycle, "log_move", twice)


def show_private_events_to_everyone(monkeypatch):
    monkeypatch.setattr(Event, "visible_to", lambda *_: True)


@pytest.mark.parametrize(
    ("plant", "kind"),
    [
        (lose_every_third_mail, LOST),
        (play_each_move_again_if_the_rules_allow, REPEATED),
        (show_private_events_to_everyone, LEAKED),
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, plant, kind):
    plant(monkeypatch)
    with pytest.raises(Broken) as broken:
        simulate(SEED, MOVES)
    assert broken.value.kind == kind
