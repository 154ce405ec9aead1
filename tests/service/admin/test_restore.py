from datetime import timedelta

import pytest

import engine
from service.admin.restore import restore_site
from service.mail.envelope import Envelope
from service.mail.incoming import intake
from service.mail.outgoing.smtp_errors import RelayDown
from service.matches.create import Creator
from service.matches.lookup import seat_with_token
from service.store import SiteValue, Status, Store
from service.store.backup import BackupError, back_up
from tests.support import world as worlds
from tests.support.world import World

GAP = timedelta(days=40)


@pytest.fixture
def moved(world, postgres, tmp_path, monkeypatch):
    """Restores the world, much later, onto the database that it was not on."""
    is_sqlite = world.site.store.embedded
    store = Store(postgres.new_database() if is_sqlite else f"sqlite:///{tmp_path}/moved.sqlite3")

    def move():
        back_up(world.site.store, tmp_path / "site.gz", world.now)
        restore_site(store, tmp_path / "site.gz", world.now + GAP)
        monkeypatch.setattr(worlds, "MONDAY_NOON", world.now + GAP)
        return World(store)

    yield move
    store.close()


def sent(world):
    return sorted((mail.to.partition("@")[0], mail.kind) for mail in world.mails)


def test_old_links_and_reply_addresses_still_work(world, moved):
    match = world.start()
    world.move(match)
    [name] = world.awaited(match)
    with world.site.store.write() as session:
        session.add(SiteValue(name="mailbox bookmark", value="up to 7"))
    after = moved()
    with after.site.store.read() as session:
        assert seat_with_token(after.site, session, world.token(match, name)).name == name
        assert session.get(SiteValue, "mailbox bookmark").value == "up to 7"
    after.reply(world.last(name, "turn"), after.legal_move(match, name))
    assert after.awaited(match) != [name]
    after.command(match, name, "resign")
    engine.verify(after.record(match))


def test_only_open_turns_are_sent_again_and_every_clock_starts_afresh(world, moved):
    playing = world.start("candy", ("Ada", "Bo", "Cy"))
    world.move(playing, "Cy")
    over = world.start(names=("Di", "Ed"))
    world.command(over, "Di", "resign")
    lobby = world.start(names=("Fay", "Gus"), creator=Creator.STARTER)
    world.wait(days=2)
    after = moved()
    assert sent(after) == [("ada", "turn"), ("bo", "turn")]
    assert all(mail.says("restored from a backup") for mail in after.mails)
    assert after.view(playing, "Ada").me.deadline == after.now + timedelta(days=3)
    assert after.view(lobby, "Gus").me.deadline == after.now + timedelta(days=7)
    after.wait(days=2)
    assert after.awaited(playing) == ["Ada", "Bo"]
    assert after.inbox("Ada", "reminder")
    after.wait(days=13)
    assert after.match(lobby).status == Status.CANCELLED


def test_a_turn_that_was_still_in_the_outbox_goes_once(world, moved):
    world.relay_fault = lambda _: RelayDown("No route")
    match = world.start()
    after = moved()
    [name] = after.awaited(match)
    assert [mail.kind for mail in after.inbox(name)] == ["turn"]
    assert after.last(name).notices == ["begun", "restored"]
    assert after.seat(match, name).clock_from == after.now


def test_a_move_that_awaited_its_ruling_is_played_and_not_asked_for_again(world, moved):
    match = world.start()
    [name] = world.awaited(match)
    reply = world.draft(world.last(name, "turn"), world.legal_move(match, name))
    intake.receive(world.site, reply, Envelope())
    after = moved()
    [other] = after.awaited(match)
    assert sent(after) == sorted([(name.lower(), "receipt"), (other.lower(), "turn")])


def test_a_bot_that_was_to_move_moves(world, moved):
    match = world.start(names=("Ada",), bots=1)
    world.jobs["alarm"] = lambda *_: None
    if world.awaited(match) == ["Ada"]:
        world.move(match)
    assert world.awaited(match) != ["Ada"]
    assert moved().awaited(match) == ["Ada"]


def test_a_store_in_use_is_refused(sqlite_store, tmp_path):
    back_up(sqlite_store, tmp_path / "site.gz", worlds.MONDAY_NOON)
    running = World(sqlite_store)
    with pytest.raises(BackupError, match="is running"):
        restore_site(sqlite_store, tmp_path / "site.gz", running.now)
    restore_site(sqlite_store, tmp_path / "site.gz", running.now + timedelta(minutes=1))


@pytest.fixture
def set_back(sqlite_world, tmp_path):
    """Ada's match is in the backup. Her move in it, and all of Cy and Di's match, came after."""
    before, store = sqlite_world, Store(f"sqlite:///{tmp_path}/restored.sqlite3")
    match = before.ghoul()
    back_up(before.site.store, tmp_path / "site.gz", before.now)
    before.move(match)
    before.ghoul("Cy", "Di")
    restore_site(store, tmp_path / "site.gz", before.now)
    yield before, World(store), match
    store.close()


@pytest.mark.slow
def test_a_reply_to_a_mail_since_the_backup_is_told_what_happened(set_back):
    before, after, match = set_back
    for name, text in (("Bo", before.legal_move(match, "Bo")), ("Cy", "yes"), ("Cy", "say Hi")):
        (answer,) = after.reply(before.last(name, "turn"), text)
        assert (answer.to, answer.kind) == (f"{name.lower()}@example.org", "refusal")
        assert answer.says("restored from a backup")
        assert answer.notices == ["refused", "status"]
    assert after.token(match, "Bo") in after.last("Bo").text
    assert not after.moves(match)

    lost = before.last("Bo", "turn")
    bare = after.write("Bo", "Hello?")
    (answer,) = after.deliver(bare, Envelope(recipients=(lost["Reply-To"].addresses[0].addr_spec,)))
    assert answer.rule == "lost-in-restore"
    assert not after.deliver(bare, Envelope(recipients=(lost["Reply-To"].addresses[0].addr_spec,)))
    assert not after.reply(lost, "I am away", Auto_Submitted="auto-replied")
    after.skip_to(after.now + timedelta(days=91))
    (answer,) = after.reply(before.last("Cy", "turn"), "Hello?")
    assert answer.rule == "mail-forgotten"


@pytest.mark.slow
@pytest.mark.parametrize("button", [{}, {"Subject": "stop", "Auto_Submitted": "auto-generated"}])
def test_a_stop_in_answer_to_a_lost_mail_can_be_confirmed(set_back, button):
    before, after, _ = set_back
    (question,) = after.reply(before.last("Bo", "turn"), "" if button else "stop", **button)
    assert not after.player("Bo").stopped
    after.reply(question, "yes")
    assert after.player("Bo").stopped
