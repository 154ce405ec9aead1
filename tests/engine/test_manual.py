"""The examples in the manual's pages on the engine do what the pages say."""

import json
import re
from pathlib import Path

from click.testing import CliRunner

from engine import Match, Setup
from engine.ghoul import Ghoul
from ghostpost.cli.records import selfplay, verify
from tests.engine.ghoul.drawing import position

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def test_every_move_in_the_ghoul_page_can_be_read():
    game = Ghoul(Setup(2, "manual"))
    moves = re.findall(r"`((?:play|discard|置く|捨てる) [^`]+)`", page("ghoul.md"))
    assert len({game.parse(move) for move in moves}) > 8


def test_the_scoring_examples_score_as_shown():
    rows = re.findall(r"\| `(play .+)` \| (\d+) \| (\d+) \| (\d+) \|", page("ghoul.md"))
    assert rows
    for move, *shown in rows:
        matches = (position("GE GC", "GS GM GW BE BC", scoring=s) for s in ("lines", "ends", "new"))
        assert [str(match.check(0, move).points) for match in matches] == shown


def test_every_key_of_the_view_is_described():
    described = page("ghoul.md").partition("## The view")[2]
    view = Match.start(Ghoul(Setup(2, "manual"))).view(None)
    assert [key for key in view if f"`{key}`" not in described] == []


def test_the_records_page_shows_what_verify_prints():
    record = CliRunner().invoke(selfplay, ["ghoul", "--seed", "boo"]).stdout
    assert CliRunner().invoke(verify, ["-"], input=record).stdout in page("records.md")
    assert [key for key in json.loads(record) if f"`{key}`" not in page("records.md")] == []


def test_the_example_bot_plays_a_match():
    (example,) = re.findall(r"```python\n(.+?)```", page("bots.md"), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["end"].over
