"""Letting a `World` grow old."""

from datetime import timedelta

from sqlmodel import func, select

from service.jobs.prune import QUIET_FOR
from service.matches.create import Creator
from service.runtime.site import Job


def prune_all(world):
    world(Job.PRUNE)
    assert world.run() == []  # nobody is mailed about it


def grow_old(world):
    """Nothing happens for just long enough, and the site is pruned."""
    world.skip_to(world.now + QUIET_FOR + timedelta(seconds=1))
    prune_all(world)


def count(world, table):
    return world.rows(select(func.count()).select_from(table))[0]


def never_confirmed(world, names=("Ada", "Bo")):
    """Somebody typed these addresses into the start form, and the question has lapsed."""
    match = world.start(names=names, creator=Creator.ANYONE)
    world.wait(days=15)
    assert world.match(match).status == "cancelled"
    return match


def become_known(world, name):
    world.deliver(world.write(name, "help"))
    world.reply(world.last(name), "status")
    assert world.player(name).has_answered


def shelved(world):
    """A match in which Ada never made the first move."""
    match = world.ghoul(at_deadline="wait")
    return shelve(world, match)


def shelve(world, match):
    world.skip_to(world.now + timedelta(days=70))
    world.sweep()
    assert world.match(match).status == "shelved"
    return match
