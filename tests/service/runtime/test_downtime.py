from datetime import timedelta
from functools import partial

from service.runtime import downtime
from tests.support.world import World


def test_a_deadline_waits_until_the_mailbox_has_answered_and_an_unseen_outage_is_given_back(
    store, no_errors_logged
):
    world = World(store, has_mailbox=True)
    connected = partial(downtime.send_heartbeat, world.site, downtime.MAILBOX)
    downtime.mailbox_is_read(world.site)
    match = world.ghoul(turn_limit="10s")
    assert not downtime.is_deadline_near(world.site)
    world.tick(12, each=connected)
    assert downtime.is_deadline_near(world.site)
    assert not world.moves(match)

    downtime.add_downtime(world.site, timedelta(seconds=12))
    world.tick(9, each=partial(downtime.mailbox_is_read, world.site))
    assert not world.moves(match)
    world.tick(3, each=partial(downtime.mailbox_is_read, world.site))
    assert world.moves(match)
