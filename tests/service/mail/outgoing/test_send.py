from datetime import timedelta
from itertools import pairwise

import pytest
from sqlmodel import select

from service.jobs.sweep import resume
from service.mail.outgoing import send
from service.mail.outgoing.smtp_errors import RelayDown, TryLater, Undeliverable
from service.runtime.retries import MOST_TRIES
from service.runtime.site import Job
from service.store import Delivery, MailKind, OutboxRow
from tests.support.world import MONDAY_NOON, World, address_of, who_got_what


class Crash(BaseException):
    """The process dies here."""


def refuse(world, fault, name=None):
    """Have the relay refuse this player's mail, or everyone's. Returns the times of the tries."""
    tries = []

    def relay_fault(recipient):
        if name is None or recipient == address_of(name):
            tries.append(world.now)
            return fault
        return None

    world.relay_fault = relay_fault
    return tries


def mend(world):
    world.relay_fault = lambda _: None


def outbox(world, name):
    mine = select(OutboxRow).where(OutboxRow.address == address_of(name))
    return world.rows(mine.order_by(OutboxRow.id))


@pytest.mark.slow
def test_a_4xx_is_tried_for_days_at_growing_intervals_and_holds_up_nobody_else(world):
    tries = refuse(world, TryLater("452 \x00full"), "Bo")
    match = world.ghoul(turn_limit="none")
    world.command(match, "Bo", "signin")
    world.command(match, "Ada", "signin")
    assert who_got_what(world.mails) == ["ada notice", "ada turn"]
    world.wait(days=5)
    waits = [later - earlier for earlier, later in pairwise(sorted(set(tries)))]
    assert waits == sorted(waits)
    assert waits[0] < timedelta(minutes=1)
    assert outbox(world, "Bo")[0].delivery == Delivery.DEFERRED
    world.wait(hours=12)
    assert [row.delivery for row in outbox(world, "Bo")] == [Delivery.FAILED] * 2
    assert world.player("Bo").takes_mail


def test_an_undeliverable_mail_is_not_tried_again_and_later_mail_still_goes(world):
    tries = refuse(world, Undeliverable("needs SMTPUTF8"), "Bo")
    match = world.ghoul()
    world.wait(days=1)
    assert len(tries) == 1
    mend(world)
    assert who_got_what(world.move(match)) == ["ada receipt", "bo turn"]


def test_an_unknown_mailbox_stops_mail_to_it_and_the_table_is_told(world):
    tries = refuse(world, Undeliverable("550 5.1.1", bad_address=True), "Bo")
    match = world.ghoul()
    assert world.last("Ada").notices == ["player-bounced"]
    world.move(match)
    world.wait(days=4)
    assert len(tries) == 1
    assert world.moves(match)[-1].made_by == "stand-in"


@pytest.mark.slow
def test_a_relay_that_is_down_pauses_the_outbox_and_nothing_is_dropped(world):
    tries = refuse(world, RelayDown("535 bad login"))
    world.start("candy", ("Ada", "Bo", "Cy"))
    assert len(tries) == 1
    world.wait(hours=3)
    assert MOST_TRIES < len(tries) < 40
    world.skip_to(world.now + timedelta(days=30))
    world.sweep()
    mend(world)
    assert who_got_what(world.wait(minutes=10)) == ["ada turn", "bo turn", "cy turn"]


@pytest.mark.slow
@pytest.mark.usefixtures("no_errors_logged")
def test_the_hourly_cap_delays_mail_and_a_failed_try_does_not_count(store):
    world = World(store, mails_per_hour=2)
    refuse(world, RelayDown("421"))
    world.start("candy", ("Ada", "Bo", "Cy"))
    world.wait(seconds=10)
    mend(world)
    assert len(world.wait(minutes=1)) == 2
    assert not world.wait(minutes=58)
    assert len(world.wait(minutes=3)) == 1


def test_a_slow_recipient_holds_up_no_other(world):
    def slow_for_ada(recipient):
        if recipient == address_of("Ada"):
            mend(world)
            world.command(world.rows(select(OutboxRow.match_id))[0], "Ada", "signin")
            world.sweep()  # other workers go on meanwhile
            assert who_got_what(world.mails) == ["bo turn", "cy turn"]

    world.relay_fault = slow_for_ada
    world.start("candy", ("Ada", "Bo", "Cy"))
    assert [mail.kind for mail in world.inbox("Ada")] == ["turn", "notice"]


def test_a_job_that_meets_a_slow_relay_hands_the_rest_of_its_mails_on(world):
    deliver, sent_by_each = world.jobs[Job.DELIVER], []

    def dawdle(_recipient):
        world.now += timedelta(seconds=0.6)

    def counted(*ids):
        before = len(world.mails)
        deliver(*ids)
        sent_by_each.append(len(world.mails) - before)

    world.relay_fault, world.jobs[Job.DELIVER] = dawdle, counted
    world.start("candy", ("Ada", "Bo", "Cy", "Di"))
    assert sent_by_each == [2, 1, 1]


@pytest.mark.parametrize("fault", [TryLater("451"), RelayDown("421")], ids=repr)
def test_a_players_mails_keep_their_order(world, fault):
    match = world.ghoul()
    refuse(world, fault, "Ada")
    world.move(match)
    mend(world)
    world.command(match, "Ada", "signin")
    world.wait(minutes=1)
    assert [mail.kind for mail in world.inbox("Ada")] == ["turn", "receipt", "notice"]


@pytest.mark.slow
def test_a_mail_that_the_relay_refuses_for_hours_is_overtaken(world):
    match = world.ghoul()

    def send_all_but_receipts(sender, recipient, message):
        if b"X-Ghostpost-Kind: receipt" in message:
            raise TryLater("451")
        World.send(world, sender, recipient, message)

    world.send = send_all_but_receipts
    world.move(match)
    world.move(match)
    world.wait(hours=4)  # Both players are refused, so the outbox pauses meanwhile.
    assert [mail.kind for mail in world.inbox("Ada")] == ["turn", "turn"]


def test_a_crash_after_sending_repeats_the_mail_with_the_same_message_id(world):
    match = world.ghoul()

    def send_and_die(*mail):
        del world.send
        world.send(*mail)
        raise Crash

    world.send = send_and_die
    with pytest.raises(Crash):
        world.move(match)
    world.command(match, "Bo", "signin")
    world.now += timedelta(seconds=1)
    resume(world.site)
    world.sweep()
    _, first, again, later = world.inbox("Bo")
    assert first["Message-ID"] == again["Message-ID"] != later["Message-ID"]
    assert world.seat(match, "Bo").clock_from == world.now


def test_a_mail_that_two_workers_are_woken_for_is_sent_once(world):
    deliver, world.jobs[Job.DELIVER] = world.jobs[Job.DELIVER], lambda *_: None
    world.ghoul()
    row = outbox(world, "Ada")[0].id
    world.at_once(lambda: deliver(row), lambda: deliver(row), deliver)
    assert len(world.inbox("Ada")) == 1


def test_a_reminder_that_goes_stale_in_the_queue_is_dropped(world):
    match = world.ghoul()
    refuse(world, TryLater("451"), "Ada")
    world.wait(hours=37)
    mend(world)
    world.move(match)
    world.wait(days=1)
    assert [(row.kind, row.delivery) for row in outbox(world, "Ada")] == [
        (MailKind.TURN, Delivery.SENT),
        (MailKind.REMINDER, Delivery.DROPPED),
        (MailKind.RECEIPT, Delivery.SENT),
    ]


def test_stop_holds_for_mail_that_is_already_queued(world):
    match = world.ghoul()
    refuse(world, TryLater("451"), "Bo")
    world.move(match)
    world.reply(world.last("Bo"), "stop")
    mend(world)
    assert not world.wait(hours=1)
    assert world.seat(match, "Bo").clock_from


def test_a_mail_that_cannot_be_rendered_is_set_aside_and_costs_no_time(store, monkeypatch, caplog):
    world, compose, tries = World(store), send.compose, []

    def broken_for_turns(post, config):
        if post.kind == MailKind.TURN:
            tries.append(post)
            raise ValueError(post.reply_token)
        return compose(post, config)

    monkeypatch.setattr(send, "compose", broken_for_turns)
    match = world.ghoul()
    world.command(match, "Ada", "signin")
    assert who_got_what(world.mails) == ["bo notice"]
    assert who_got_what(world.wait(days=10)) == ["ada notice"]
    assert world.last("Ada").at < MONDAY_NOON + timedelta(minutes=1)
    assert len(tries) == MOST_TRIES
    assert outbox(world, "Ada")[0].delivery == Delivery.SET_ASIDE
    assert not world.moves(match)
    assert tries[0].reply_token not in caplog.text
