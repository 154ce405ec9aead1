from datetime import timedelta
from functools import partial
from itertools import count

import pytest

from service.runtime import downtime
from service.runtime.site import Job
from tests.support.wiretap import tapped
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


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
@pytest.mark.parametrize("reads_before", [1, 2, 3])
def test_an_alarm_that_meets_the_first_sweep_after_an_outage_ends_no_turn(world, reads_before):
    match_id, reads = world.ghoul(turn_limit="1h"), count(1)
    world.now += timedelta(hours=2)

    def sweep_in_between(sql, _):
        if "FROM pulse" in sql and next(reads) == reads_before:
            downtime.count_downtime(world.site)

    world(Job.ALARM)
    with tapped(world.site.store, lambda *_: None, sweep_in_between):
        world.run()
    assert next(reads) > reads_before
    assert (world.moves(match_id), world.seat(match_id, "Ada").misses) == ([], 0)
