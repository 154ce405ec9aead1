import pytest

from service.matches import life_cycle
from service.matches.locked import LockedMatch
from service.messages import notices
from service.runtime.transaction import transaction
from tests.support.pages import Visitor


@pytest.mark.parametrize(
    ("game", "mark"), [("ghoul", ".to-move"), ("candy", ".reveal [aria-current]")]
)
def test_the_table_of_a_match_that_was_called_off_marks_no_turn(sqlite_world, game, mark):
    world, visitor = sqlite_world, Visitor(sqlite_world)
    match = world.start(game)
    while not visitor.get(f"/m/{match}").all(mark):
        world.move(match)
    with transaction(world.site) as tx:
        life_cycle.cancel(LockedMatch.lock(tx, match), notices.CancelledByHost())
    assert not visitor.get(f"/m/{match}").all(mark)
