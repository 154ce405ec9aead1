"""The real `ghostpost serve`, with real SMTP in and out."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.needs import eventually
from tests.support.playing import LiveMatch
from tests.support.served import Served
from tests.support.smtp_sink import SmtpSink

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("serve")]


@pytest.fixture(scope="module")
def sink():
    with SmtpSink() as sink:
        yield sink


@pytest.fixture(scope="module")
def served(sink, tmp_path_factory):
    with Served(tmp_path_factory.mktemp("serve"), relay_url=sink.url) as served:
        yield served
        assert "ERROR" not in served.log.read_text()


@pytest.mark.parametrize(("game", "players"), [("ghoul", 2), ("candy", 2), ("candy", 6)])
def test_a_whole_match_by_mail(served, sink, game, players):
    match = LiveMatch.start(served, sink, game, players)
    match.play(served.reply)

    record = match.verified_record()
    assert len(match.mails("turn")) == len(record["moves"])
    assert not match.mails("refusal")


def test_a_whole_match_by_form(served, sink):
    match = LiveMatch.start(served, sink, "ghoul", 3)
    match.play(match.post_form)

    assert len(match.mails("turn")) == len(match.verified_record()["moves"])
    assert not match.mails("receipt")


@pytest.mark.parametrize("seed", ["a", "b"])
def test_six_seals_at_one_moment_give_one_reveal(served, sink, seed):
    match = LiveMatch.start(served, sink, "candy", 6, seed=seed, options={"abilities": "off"})
    match.play(served.reply, turns=6)  # the starting treats
    together = threading.Barrier(6)

    def seal(place, turn, ghost):
        together.wait()
        (served.reply if place % 2 else match.post_form)(turn, f"ghost {ghost} haunt best")

    with ThreadPoolExecutor(6) as pool:
        for ghost in range(1, 10):
            turns = [match.next_turn() for _ in range(6)]
            assert match.state()["view"]["round"] == ghost
            list(pool.map(seal, range(6), turns, [ghost] * 6))

    assert match.next_turn() is None
    assert len(match.verified_record()["moves"]) == len(match.mails("turn")) == 6 * 10
    assert not match.mails("refusal")


def test_real_time_brings_a_reminder_then_a_stand_in_then_the_shelf(served, sink):
    match = LiveMatch.start(served, sink, "ghoul", turn_limit="4s")
    first = match.next_turn()

    eventually(lambda: len(match.state()["view"]["board"]), "the stand-in's move")
    second = match.next_turn()
    assert second["To"] != first["To"]
    assert "stand-in" in second.get_body(("plain",)).get_content()
    eventually(lambda: match.mails("reminder"), "a reminder")
    eventually(lambda: match.state()["status"] == "shelved", "the match to be shelved", 120)


def test_a_killed_service_finishes_the_match_after_a_restart(tmp_path):
    with SmtpSink() as sink, Served(tmp_path, relay_url=sink.url) as served:
        match = LiveMatch.start(served, sink, "ghoul")
        match.play(served.reply, turns=3)
        served.kill()  # with the last move acknowledged, and most likely not yet ruled on
        served.start()
        turn = match.next_turn()
        sink.hang(at="DATA")
        served.reply(turn, match.moves(match.token_of(turn))[0]["move"])
        eventually(lambda: sink.hanging, "a mail on its way")
        served.kill()  # with mail claimed, and not sent
        sink.behave()
        served.start()
        match.play(served.reply)

        assert len(match.mails("turn")) == len(match.verified_record()["moves"])
        assert not match.mails("refusal")
        served.process.terminate()
        assert served.process.wait(60) == 0
    assert {path.name for path in tmp_path.iterdir()} == {"data", "serve.log"}
