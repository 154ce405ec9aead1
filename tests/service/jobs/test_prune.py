from datetime import timedelta

from sqlmodel import col, select

from service.jobs.prune import prune
from service.mail.envelope import Envelope
from service.mail.incoming import intake
from service.store import InboxRow
from tests.support.world import World


def test_raw_mail_goes_after_the_set_time_unless_it_awaits_a_ruling(store):
    world = World(store, keep_raw_mail=timedelta(days=2))

    def kept():
        return [bool(raw) for raw in world.rows(select(InboxRow.raw).order_by(col(InboxRow.id)))]

    old = world.write("Ada", "help")
    world.deliver(old)
    intake.receive(world.site, world.write("Bo", "help"), Envelope())
    world.wakes.clear()
    world.now += timedelta(days=2)
    world.deliver(world.write("Cy", "help"))
    prune(world.site)
    assert kept() == [True, True, True]
    world.now += timedelta(seconds=1)
    prune(world.site)
    assert kept() == [False, True, True]
    assert world.deliver(old) == []  # still known for a repeat
