"""A part that cannot start says why in one line."""

import os
import socket
import ssl

import pytest
from click.testing import CliRunner

from ghostpost import wiring
from ghostpost.cli import main
from ghostpost.settings import load_settings
from tests.support.deployed import DEPLOY, PART_NAMES
from tests.support.needs import free_port
from worker.redis_broker import redis_app

SECRET = "a-password-for-tests"


@pytest.fixture
def fails(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("GHOSTPOST_")]:
        monkeypatch.delenv(name)
    # These would outlast the test.
    monkeypatch.setattr(wiring, "stop_signal", lambda: None)
    monkeypatch.setattr(wiring, "start_logging", lambda: None)

    def fails(*arguments, **settings):
        usual = {"data": tmp_path, "redis_url": f"redis://127.0.0.1:{free_port()}/0"}
        env = {f"GHOSTPOST_{key.upper()}": str(value) for key, value in (usual | settings).items()}
        result = CliRunner().invoke(main, arguments, env=env)
        (line,) = result.output.splitlines()
        assert result.exit_code == 1
        assert SECRET not in line
        return line

    return fails


@pytest.mark.parametrize("part", PART_NAMES)
@pytest.mark.parametrize(
    "url", ["", f"amqp://:{SECRET}@localhost", f"redis://:{SECRET}@localhost:x", "redis://h/zero"]
)
def test_a_missing_or_bad_redis_url_is_named(fails, part, url):
    assert "GHOSTPOST_REDIS_URL" in fails(part, redis_url=url)


@pytest.mark.parametrize("part", ["web", "worker", "listen"])
def test_a_database_out_of_reach_is_named(fails, part):
    url = f"postgresql://ghostpost:{SECRET}@127.0.0.1:{free_port()}/ghostpost"
    assert "GHOSTPOST_DATABASE_URL" in fails(part, database_url=url)


@pytest.mark.parametrize("part", ["web", "worker", "listen"])
def test_an_empty_store_asks_for_migrate(fails, part):
    assert "ghostpost migrate" in fails(part)


@pytest.mark.parametrize(("part", "setting"), [("web", "http"), ("listen", "smtp_in")])
def test_a_port_in_use_is_named(fails, tmp_path, part, setting):
    assert CliRunner().invoke(main, "migrate", env={"GHOSTPOST_DATA": str(tmp_path)}).exit_code == 0
    with socket.create_server(("127.0.0.1", 0)) as taken:
        line = fails(part, **{setting: f"127.0.0.1:{taken.getsockname()[1]}"})
    assert "Address already in use" in line
    assert f"GHOSTPOST_{setting.upper()}" in line


def test_listen_needs_a_way_in(fails):
    assert "nothing to listen to" in fails("listen", smtp_in="none")


def test_an_alive_file_that_cannot_be_written_is_named(fails):
    assert "Cannot write no/alive" in fails("beat", "--alive-file", "no/alive")


def test_redis_over_tls_has_its_certificate_checked():
    with redis_app("rediss://localhost/0").connection_for_write() as connection:
        assert connection.ssl == {"ssl_cert_reqs": ssl.CERT_REQUIRED}


@pytest.mark.usefixtures("fails")
def test_every_setting_in_the_example_is_a_real_one(tmp_path):
    text = (DEPLOY / "example.env").read_text().replace("#GHOSTPOST_", "GHOSTPOST_")
    (tmp_path / ".env").write_text(text.replace("=\n", f"={SECRET}\n"))
    lines = [line for line in text.splitlines() if line.startswith("GHOSTPOST_")]
    names = {line.partition("=")[0].removeprefix("GHOSTPOST_").lower() for line in lines}
    assert load_settings().model_fields_set == names
