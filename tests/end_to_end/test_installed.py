"""The wheel, installed in a fresh environment far from the checkout, runs a match."""

import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support.playing import LiveMatch, stalling_move
from tests.support.served import Served
from tests.support.smtp_sink import SmtpSink

CHECKOUT = Path(__file__).parents[2]
PACKAGES = ("engine", "ghostpost", "service", "templates", "worker")

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("installed")]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder]
    subprocess.run([*build, CHECKOUT], check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_packages(wheel):
    sources = {
        path.relative_to(CHECKOUT).as_posix()
        for package in PACKAGES
        for path in (CHECKOUT / package).rglob("*.*")
        if "__pycache__" not in path.parts
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if "-info/" not in name} == sources


def test_the_installed_wheel_runs_a_match(wheel, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    install = [sys.executable, "-m", "pip", "--python", home / "bin/python", "install"]
    subprocess.run([*install, "--no-deps", "--no-index", wheel], check=True, capture_output=True)
    # The dependencies are borrowed, to need no network. The editable install among them is not:
    # Python reads no .pth file in a folder that another .pth file has added.
    [packages] = home.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    where = [home / "bin/python", "-c", "import templates; print(templates.__file__)"]
    assert subprocess.check_output(where, cwd=tmp_path, text=True).startswith(str(home))

    command = [home / "bin/ghostpost"]
    with SmtpSink() as sink, Served(tmp_path, command=command, relay_url=sink.url) as served:
        match = LiveMatch.start(served, sink, "ghoul")
        match.play(served.reply, turns=1)
        match.play(match.post_form, choose=stalling_move)
        assert match.verified_record()["ending"] == "played"
        assert LiveMatch.start(served, sink, "candy").next_turn()
        assert served.request("GET", "/static/theme.css").status == 200
