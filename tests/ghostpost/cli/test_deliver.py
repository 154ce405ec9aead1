import subprocess
import sys

import pytest
from sqlalchemy import text

from service.store import Store
from tests.support.host import contents, ghostpost
from tests.support.needs import free_port
from tests.support.served import environment

MAIL = b"From: ada@example.org\nSubject: help\n\nhelp\n"


@pytest.mark.slow
def test_the_recipient_of_the_envelope_names_the_turn(world, host):
    match = world.start()
    [name] = world.awaited(match)
    turn = world.last(name, "turn")
    reply = world.draft(turn, world.legal_move(match, name), To="x@example.org", In_Reply_To=None)
    for _ in range(2):
        assert (
            host("deliver", f"--sender={turn.to}", f"--recipient={turn['Reply-To']}", input=reply)
            == ""
        )
    world.run()
    assert world.awaited(match) != [name]
    assert len(contents(world.site.store)["inbox"]) == 1


def test_an_empty_sender_is_a_robot(world, host):
    host("deliver", "--sender=", input=MAIL)
    world.run()
    assert contents(world.site.store)["inbox"][0].remarks == [{"kind": "ignored", "why": "robot"}]


def test_a_store_that_is_missing_defers(nowhere_yet):
    assert "ghostpost migrate" in ghostpost("deliver", input=MAIL, code=75, **nowhere_yet)


@pytest.mark.parametrize("version", ["0000", "9999"])
def test_a_store_of_another_version_defers(tmp_path, version):
    ghostpost("migrate", data=tmp_path)
    store = Store(f"sqlite:///{tmp_path}/ghostpost.sqlite3")
    with store.write() as session:
        session.exec(text(f"UPDATE alembic_version SET version_num = '{version}'"))
    store.close()
    assert ghostpost("deliver", input=MAIL, code=75, data=tmp_path).startswith("4.3.5 The store")


def test_every_other_failure_to_start_defers(tmp_path, monkeypatch):
    (tmp_path / "ghostpost.sqlite3").write_text("This is not a database. " * 100)
    down = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/games"
    for arguments, settings in [
        (["--sendr=x"], {}),
        ([], {"address": "nobody"}),
        ([], {"data": tmp_path / "ghostpost.sqlite3"}),
        ([], {"database_url": down}),
        ([], {}),
    ]:
        said = ghostpost(
            "deliver", *arguments, input=MAIL, code=75, **{"data": tmp_path} | settings
        )
        assert said.startswith("4.3.5 ")
        assert "hunter2" not in said
    monkeypatch.setitem(sys.modules, "service.mail.incoming.intake", None)
    assert "ModuleNotFoundError" in ghostpost("deliver", input=MAIL, code=75, data=tmp_path)


@pytest.mark.slow
def test_it_starts_without_the_heavy_parts(tmp_path):
    ghostpost("migrate", data=tmp_path)
    command = [sys.executable, "-X", "importtime", "-m", "ghostpost", "deliver"]
    run = subprocess.run(command, input=MAIL, env=environment(data=tmp_path), capture_output=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert run.returncode == 0
    assert "sqlalchemy" in imported
    assert not imported & {"alembic", "celery", "flask", "redis"}
