import os
import socket
import subprocess
from datetime import timedelta

import pytest

from ghostpost.settings import BadSetting, load_settings
from tests.support.served import GHOSTPOST, Served


@pytest.fixture
def settings_of(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("GHOSTPOST_")]:
        monkeypatch.delenv(name)

    def load(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"GHOSTPOST_{name}", value)
        return load_settings()

    return load


def test_the_defaults_make_a_site_on_this_machine(settings_of):
    settings = settings_of()
    assert settings.config.base_url == "http://127.0.0.1:8000"
    assert settings.config.address == "play@ghostpost.localhost"
    assert settings.smtp_in == ("127.0.0.1", 8025)
    assert settings.has_mailroom


def test_values_are_read_as_people_write_them(settings_of):
    config = settings_of(
        BASE_URL="https://play.example.org/",
        ADDRESS=" Play@Example.org ",
        STARTERS="Ada@example.org, @example.net",
        KEEP_RAW_MAIL="2 weeks",
        MAILS_PER_HOUR="",
    ).config
    assert (config.base_url, config.address) == ("https://play.example.org", "play@example.org")
    assert config.starters == ("ada@example.org", "example.net")
    assert (config.keep_raw_mail, config.mails_per_hour) == (timedelta(days=14), None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_env_file_is_read_as_windows_saves_it(settings_of, tmp_path, encoding):
    lines = "GHOSTPOST_HTTP=[::1]:81\r\nOTHER=1\r\nexport GHOSTPOST_BASE_URL='None'\r\n"
    (tmp_path / ".env").write_bytes(lines.encode(encoding))
    settings = settings_of()
    assert (settings.http, settings.public_url) == (("::1", 81), None)


@pytest.mark.parametrize(
    "exposure",
    [
        {"RELAY_URL": "smtp://127.0.0.1:25"},
        {"HTTP": "0.0.0.0:8000"},
        {"BASE_URL": "https://play.example.org"},
        {"BASE_URL": "http://127.0.0.1.example.org"},
        {"BASE_URL": "none"},
    ],
)
def test_a_site_that_others_may_reach_has_no_mailroom(settings_of, exposure):
    assert not settings_of(**exposure).has_mailroom


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HTTP", "8000"),
        ("SMTP_IN", "127.0.0.1:99999"),
        ("BASE_URL", "play.example.org"),
        ("BASE_URL", "https://example.org/games"),
        ("ADDRESS", "play"),
        ("ADDRESS", "a" * 32 + "@example.org"),
        ("RELAY_URL", "http://me:hunter2@example.org"),
        ("IMAP_URL", "imaps://:hunter2@example.org:x"),
        ("DATABASE_URL", "mysql://me:hunter2@example.org/db"),
        ("DATABASE_URL", "hunter2"),
        ("REDIS_URL", "hunter2@localhost"),
        ("IMAP_URL", "imaps://hunter2@example.org"),
        ("IMAP_DONE_FOLDER", "inbox"),
        ("MAILS_PER_HOUR", "0"),
        ("MAILS_PER_DAY", "-1"),
        ("KEEP_RAW_MAIL", "long"),
        ("PLUS_ADDRESSING", "perhaps"),
    ],
)
def test_a_bad_setting_is_named_and_no_password_is_shown(settings_of, name, value):
    with pytest.raises(BadSetting, match=f"^GHOSTPOST_{name} is wrong") as bad:
        settings_of(**{name: value})
    assert "hunter2" not in str(bad.value)


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["http", "smtp_in", "data", "address"])
def test_a_start_that_cannot_work_stops_with_one_line(tmp_path, setting):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        in_use = f"127.0.0.1:{taken.getsockname()[1]}"
        value = {"data": tmp_path / "file", "address": "nobody"}.get(setting, in_use)
        environment = Served(tmp_path, **{setting: value}).environment
        ended = subprocess.run(
            [*GHOSTPOST, "serve"], env=environment, capture_output=True, text=True, timeout=120
        )
    [line] = (ended.stdout + ended.stderr).splitlines()
    assert ended.returncode == 1
    assert f"GHOSTPOST_{setting.upper()}" in line
