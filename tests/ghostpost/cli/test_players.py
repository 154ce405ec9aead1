import json
import re
from functools import partial
from pathlib import Path

import pytest

import engine
from service.admin.erase_player import erase_player
from service.admin.errors import AdminError
from service.mail.envelope import Envelope
from service.mail.incoming import intake
from service.mail.mailroom import Mailroom
from service.mail.outgoing.smtp_errors import TryLater, Undeliverable
from service.matches.create import Creator
from service.matches.lookup import seat_with_token
from service.runtime.mail_limits import mailbox_key
from service.store import Status
from tests.support.host import contents, dump

NAME, ADDRESS = "Zelphine", "zelphine@example.org"
# Every word that she is known by, or has written.
TRACES = ("zelphine", "quorra", "xanthe", "vexley", "umbrage", "marzipan", "wormwood", "juniper")


def traces_in(text):
    return re.findall(f".{{0,60}}(?:{'|'.join(TRACES)}).{{0,20}}", text.lower())


@pytest.fixture
def past(world):
    """Zelphine leaves every kind of trace. Returns her matches."""
    send = world.send
    world.send = lambda *mail: (send(*mail), Mailroom(world.site).send(*mail))

    over = world.start(names=("Ada", NAME))
    world.move(over)
    world.command(over, NAME, "end")
    world.command(over, "Ada", "end")

    three = world.start("candy", ("Ada", "Bo", NAME))
    world.reply(world.last(NAME), "say I like marzipan\nnote Beware of wormwood\nnudge")
    world.reply(world.last("Ada"), f"say Hello zelphine! Bo, write to {ADDRESS}.\nnote Ada's plan")
    world.command(three, "Ada", "give", "1d")
    world.command(three, NAME, "set", "name Quorra")
    world.move(three, "Ada")
    world.reply(world.last(NAME), "status", sender="vexley@work.example")
    world.reply(world.last(NAME), "yes")

    two = world.start(names=(NAME, "Cy"))
    own_lobby = world.start(names=(NAME, "Di", "Ed"), creator=Creator.STARTER)
    world.reply(world.last("Di"), "join")
    world.command(own_lobby, NAME, "set", "name Xanthe")
    lobby = world.start(names=("Fay", "Gus"), creator=Creator.STARTER)
    world.command(lobby, "Fay", "invite", f"{NAME} <{ADDRESS}>")

    elsewhere = world.start(names=("Hal", "Ivy"))
    world.command(elsewhere, "Hal", "say", f"Ask {ADDRESS.upper()} to play")
    world.reply(world.last("Ivy"), "status", sender=ADDRESS)
    world.deliver(world.write(NAME, "set name Umbrage"))
    world.reply(world.last(NAME), "set address juniper@new.example")
    world.reply(world.last(NAME), "yes")
    assert world.inbox("juniper@new.example")
    return {"over": over, "three": three, "two": two, "own_lobby": own_lobby, "lobby": lobby}


@pytest.mark.slow
def test_erasing_leaves_no_trace_and_the_matches_go_on(world, host, past):
    store, link = world.site.store, world.token(past["three"], "Quorra")
    old_turn = world.last(NAME, "turn")
    intake.receive(world.site, world.write(NAME, "More marzipan"), Envelope())
    world.wakes.clear()
    assert all(word in dump(store) for word in TRACES)
    world.mails.clear()

    host("player", "erase", ADDRESS, "--yes")
    if store.embedded:
        for file in Path(store.engine.url.database).parent.glob("store.sqlite3*"):
            assert traces_in(file.read_bytes().decode("latin-1")) == []
    world.wait(minutes=1)

    assert traces_in(dump(store)) == []
    assert traces_in(" ".join(mail.to + mail.text + mail.html for mail in world.mails)) == []
    assert {name: world.match(match).status for name, match in past.items()} == {
        "over": Status.FINISHED,
        "three": Status.PLAYING,
        "two": Status.FINISHED,
        "own_lobby": Status.CANCELLED,
        "lobby": Status.INVITING,
    }
    assert world.seat(past["two"], "Cy").won
    assert "ada's plan" in dump(store)
    assert "hello ???! bo, write to ???." in dump(store)
    with store.read() as session:
        assert seat_with_token(world.site, session, link) is None

    world.move(past["three"], "Bo")  # by the turn that the emptied mailroom got again
    assert world.inbox("Ada", "reveal") + world.inbox("Ada", "turn")
    world.command(past["three"], "Bo", "resign")
    for name in ("over", "two", "three"):
        record = world.record(past[name])
        engine.verify(record)
        assert "???" in record["players"]
    assert world.reply(old_turn, "Hello?") == []


def test_an_earlier_address_goes_too(world, host):
    match = world.start(names=("Ada", NAME))
    world.reply(world.last(NAME), "set address juniper@new.example")
    world.reply(world.last(NAME), "yes")
    world.reply(world.last("juniper@new.example"), "yes")
    assert (
        json.loads(host("player", "export", "juniper@new.example"))["former"][0]["address"]
        == ADDRESS
    )
    host("player", "erase", "juniper@new.example", "--yes")
    assert traces_in(dump(world.site.store)) == []
    assert world.match(match).status == Status.FINISHED


def test_no_hash_of_an_erased_address_is_left(world, host):
    world.start(names=("Ada", NAME))
    for starter in ("Ada", "Bo"):  # a friend's invitations are counted apart from a stranger's
        world.start(names=(starter, NAME), creator=Creator.STARTER)
    hashes = [mailbox_key(world.player(NAME), friend) for friend in (None, world.player("Ada").id)]
    assert all(each in dump(world.site.store) for each in hashes)
    host("player", "erase", ADDRESS, "--yes")
    assert not any(each in dump(world.site.store) for each in hashes)


def test_erasing_asks_first(world, host):
    world.start(names=("Ada", NAME))
    before = contents(world.site.store)
    asked = host("player", "erase", ADDRESS.upper(), input="n\n", code=1)
    assert f"Erase {NAME} ({ADDRESS}; 1 match)?" in asked
    assert contents(world.site.store) == before
    host("player", "erase", ADDRESS, input="y\n")
    assert "Nothing is held" in host("player", "erase", ADDRESS, "--yes", code=1)


def test_an_erasure_that_no_worker_took_up_can_be_run_again(world, host, monkeypatch):
    world.start(names=("Ada", NAME))
    with monkeypatch.context() as patch, pytest.raises(AdminError, match="not finished"):  # noqa: PT012
        patch.setattr(world, "run", lambda: None)
        erase_player(world.site, ADDRESS, partial(intake.read_mail, world.site), seconds=0)
    host("player", "erase", ADDRESS, "--yes")
    assert traces_in(dump(world.site.store)) == []
    assert len(world.inbox("Ada", "result")) == 1


def test_a_move_of_another_player_that_awaits_its_ruling_is_kept(world, host):
    match = world.start("candy")
    world.deliver(world.write(NAME, "Do you sell marzipan?"))
    reply = world.draft(world.last("Ada"), world.legal_move(match, "Ada"))
    intake.receive(world.site, reply, Envelope())
    assert "may quote them (1)" in host("player", "erase", ADDRESS, "--yes")
    world.run()
    assert world.awaited(match) == ["Bo"]
    assert traces_in(dump(world.site.store)) == []


@pytest.mark.slow
def test_an_export_has_all_of_theirs_and_nothing_of_anyone_elses(world, host, past):
    world.reply(world.last(NAME, "turn"), "say Try hal@example.org", Cc="ivy@example.org")
    text = host("player", "export", ADDRESS)
    export = json.loads(text)
    assert all(word in text.lower() for word in TRACES)
    assert {match["id"] for match in export["matches"]} == {*past.values()}
    assert len(export["mails_to_them"]) == len(world.inbox(NAME))
    own = {ADDRESS, "vexley@work.example", "juniper@new.example"}
    assert set(re.findall(r"[\w.+]+@[\w.]*\w", text)) == own
    three = next(match for match in export["matches"] if match["id"] == past["three"])
    assert three["moves"] == []  # Ada's card is sealed
    assert [event["kind"] for event in three["events"]] == ["say", "note", "renamed", "say"]
    nonces = [seat.nonce for match in past.values() for seat in world.seats(match)]
    assert not [secret for secret in ("Ada's plan", '"fixed"', *nonces) if secret in text]


def test_the_mail_log_tells_what_became_of_each_mail_and_reply(world, host):
    match = world.start("candy")
    sealed = world.legal_move(match, "Ada")
    turn = world.last("Ada")
    for fault, text in [
        (None, sealed),
        (Undeliverable("550 Looks like spam"), "Hello there"),
        (TryLater("452 Mailbox full"), "help"),
    ]:
        world.skip_to(world.now.replace(minute=world.now.minute + 1))
        world.relay_fault = lambda _, fault=fault: fault
        world.reply(turn, text)
    standing, _, *lines = host("mail", "Ada@Example.org").splitlines()
    assert standing == "Ada takes mail."
    assert [re.split("  +", line)[2:] for line in lines] == [
        ["turn", match, "sent"],
        ["reply", match, "moved"],
        ["receipt", match, "sent"],
        ["reply", match, "refused: no-command"],
        ["refusal", match, "failed: 550 Looks like spam"],
        ["reply", match, "help"],
        ["notice", match, "deferred until 2027-03-01 12:03: 452 Mailbox full"],
    ]
    assert "last 2 of 7" in host("mail", "ada@example.org", "--last", 2)


def test_the_mail_log_tells_why_somebody_gets_none(world, host):
    world.relay_fault = lambda to: to.startswith("bo@") and Undeliverable("550", bad_address=True)
    world.start()
    world.reply(world.last("Ada"), "stop")
    world.deliver(world.write("Cy", "Anyone there?"))
    assert "Ada said stop" in host("mail", "ada@example.org")
    assert "Mail to Bo bounced" in host("mail", "bo@example.org")
    assert re.match("No player has this.*ignored: no command", host("mail", "cy@example.org"), re.S)
    assert "not a mail address" in host("mail", "ada", code=1)
