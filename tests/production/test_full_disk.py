"""The one-process form, started as the systemd unit starts it, on a disk that fills up."""

import resource
import shlex
import smtplib
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.deployed import from_unit
from tests.support.needs import eventually
from tests.support.scripted import Script
from tests.support.served import Served
from tests.support.smtp_sink import SmtpSink

pytestmark = pytest.mark.slow


@pytest.fixture
def disk(tmp_path):
    """A small file system of its own, where we may mount one."""
    disk = tmp_path / "disk"
    disk.mkdir()
    with suppress(OSError):
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk], check=False)
    yield disk
    if disk.is_mount():
        subprocess.run(["umount", "--lazy", disk], check=True)


@contextmanager
def full(disk, process):
    if disk.is_mount():
        with pytest.raises(OSError, match="No space left"):
            (disk / "ballast").write_bytes(bytes(16 << 20))
        yield
        (disk / "ballast").unlink()
    else:
        usual = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        yield
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, usual)


def test_a_full_disk_puts_moves_off_until_there_is_room(tmp_path, disk):
    program, *arguments = shlex.split(from_unit("ExecStart"))
    assert arguments == ["serve"]
    command = [Path(sys.executable).parent / Path(program).name]
    script = Script("ghoul", "full")
    first, second = (entry["seat"] for entry in script.record["moves"][:2])
    prompt, move = script.turns[first][0]

    with (
        SmtpSink() as relay,
        Served(tmp_path, command=command, data=disk, relay_url=relay.url) as site,
    ):
        script.start(site)
        path, token = f"/matches/{script.id}", script.tokens[first]
        turn = relay.wait_for(1, script.address(first))[0].message
        with full(disk, site.process):
            with pytest.raises(smtplib.SMTPDataError) as refusal:
                site.reply(turn, move)
            assert refusal.value.smtp_code == 451
            body = {"prompt": prompt, "move": move}
            assert site.api(f"{path}/moves", body, token=token)[0] == 503
            assert site.api(path)[1]["waiting"] == [first]

        site.reply(turn, move)
        eventually(lambda: site.api(path)[1]["waiting"] == [second], "the ruling")
        site.process.terminate()
        assert site.process.wait(120) == 0
