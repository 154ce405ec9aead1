import plistlib
import socket
import stat
import subprocess
import sys
from dataclasses import replace

import pytest
from sqlmodel import select

from ghostpost import wiring
from ghostpost.settings import load_settings, settings_file
from ghostpost.setup import account, launch, round_trip
from ghostpost.setup.files import write_settings
from ghostpost.setup.providers import Server, preset_for
from ghostpost.setup.user_service import Launchd, Systemd
from service.store import InboxRow
from tests.support.dovecot import PASSWORD, Dovecot
from tests.support.host import ghostpost
from tests.support.imap_proxy import ImapProxy
from tests.support.needs import eventually, free_port, program
from tests.support.oauth_server import OAuthServer, OAuthSink
from tests.support.provider import ADDRESS, Provider, fake_programs


def setup(*flags, **how):
    """What it printed, however that was wrapped."""
    return " ".join(ghostpost("setup", *flags, **{"smtp_in": ""} | how).split())


def unattended(provider, *flags, **how):
    return setup("--yes", *provider.flags, f"--password={PASSWORD}", *flags, **how)


def posing_as(domain, provider, monkeypatch):
    """That domain's preset is found, but with the provider's servers on loopback."""
    found = replace(
        preset_for(domain),
        imap=Server("imaps", "127.0.0.1", provider.dovecot.tls_port),
        smtp=Server("smtp", "127.0.0.1", provider.relay.port),
    )
    monkeypatch.setattr(account, "find_provider", lambda _: found)


@pytest.mark.slow
def test_an_address_and_a_password_are_enough(provider, monkeypatch, tmp_path):
    posing_as("gmail.com", provider, monkeypatch)
    typed = ["ghost", f"Ghost <{provider.address.upper()}> ", "", "wrong", PASSWORD]
    typed += ["y", "", "", "ada@example.net", "lots", "", "", "n"]
    said = setup(input="\n".join(typed) + "\n")
    in_order = [
        "Sent folder",
        "Write a mail address",
        f"imaps://127.0.0.1:{provider.dovecot.tls_port}",
        "Log in to these?",
        "myaccount.google.com/apppasswords",
        "Authentication failed",
        "Plus addresses arrive yes",
        "ghostpost serve",
    ]
    assert sorted(in_order, key=said.index) == in_order
    assert PASSWORD not in said
    assert stat.S_IMODE(settings_file().stat().st_mode) == 0o600
    monkeypatch.chdir(tmp_path / "bin")
    settings = load_settings()
    assert (settings.mailbox.password, settings.relay.password) == (PASSWORD, PASSWORD)
    assert (settings.address, settings.starters) == (provider.address, ("ada@example.net",))
    assert (settings.mails_per_day, settings.imap_done_folder) == (450, "Ghostpost")
    assert (settings.plus_addressing, settings.public_url, settings.smtp_in) == (True, None, None)
    assert (provider.mails(), [mail.seen for mail in provider.mails("Ghostpost")]) == (
        [],
        [True] * 2,
    )
    assert not (tmp_path / "bin" / "calls").exists()


def test_servers_that_the_host_does_not_accept_are_never_logged_in_to(provider, monkeypatch):
    posing_as("gmail.com", provider, monkeypatch)
    setup(input=f"{provider.address}\nn\n", code=1)
    assert provider.relay.connections == 0
    assert provider.address not in provider.dovecot.log


@pytest.mark.parametrize(
    ("plus", "rewrites", "expected"),
    [
        ("arrives", ["Message-ID"], (True, False)),
        ("vanishes", [], (False, True)),
        ("bounces", [], (False, True)),
        ("arrives", ["Reply-To"], (False, True)),
        ("bounces", ["Message-ID"], (False, False)),
    ],
)
def test_it_learns_what_gets_through(provider, monkeypatch, plus, rewrites, expected):
    monkeypatch.setattr(round_trip, "PLUS_GRACE_SECONDS", 0)
    provider.plus, provider.rewrites = plus, rewrites
    unattended(provider)
    settings = load_settings()
    assert (settings.plus_addressing, settings.relay_keeps_message_id) == expected
    assert not provider.mails()


def test_a_round_trip_that_lands_in_junk_counts_and_is_mentioned(provider):
    provider.files_under = "Junk"
    provider.mails("Junk")
    assert "junk folder" in unattended(provider)
    assert load_settings().plus_addressing


@pytest.mark.slow
def test_each_failure_says_what_to_do_and_writes_nothing(provider, monkeypatch):
    def failure(*flags):
        said = unattended(provider, *flags, code=1)
        assert PASSWORD not in said
        assert not settings_file().exists()
        return said

    assert "app password" in failure("--password=hunter2")
    assert "--imap and --smtp" in failure(f"--smtp=127.0.0.1:{free_port()}")
    assert "unencrypted" in failure("--imap=imap://mail.example.org")
    assert "without its plus part" in failure("--address=ada+games@example.org")
    assert "'bo@' is neither" in failure("--starters=ada@example.org; bo@")
    assert "--mails-per-day:" in failure("--mails-per-day=lots")
    assert "1 to 1,000,000" in failure(f"--mails-per-day={10**30}")
    assert "--done-folder:" in failure("--done-folder=Inbox")
    assert "junk folder" in failure("--done-folder=Spam")
    for typo in ("--imap=993", "--imap=127.0.0.1:99999", "--smtp=127.0.0.1:465/inbox"):
        assert "Write the server as" in failure(typo)
    assert "imap+starttls://" in failure(f"--imap=127.0.0.1:{provider.dovecot.port}")
    assert "--base-url:" in failure("--base-url=example.org")
    assert "Give --imap" in setup("--yes", "--address=ada@example.org", code=1)
    provider.files_under = "Elsewhere"
    assert "--no-round-trip" in failure("--wait=0")
    provider.relay.refuse("550 5.7.1 Not your address", at="MAIL")
    assert "may send as" in failure()
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "SSL_CERT_FILE" in failure()


def test_without_a_round_trip_nothing_is_sent_and_nothing_is_assumed(provider):
    setup("-y", *provider.flags, "--no-round-trip", "--password-file=-", input=f"{PASSWORD}\r\n")
    settings = load_settings()
    assert (settings.plus_addressing, settings.relay_keeps_message_id) == (False, False)
    assert not provider.relay.mails


@pytest.mark.slow
def test_a_second_run_keeps_the_answers_and_changes_nothing_unasked(provider):
    unattended(provider, "--starters=anyone", "--mails-per-day=none", "--done-folder=Ada's $5 é")
    file = settings_file()
    file.write_text(before := file.read_text() + "# Mine\nGHOSTPOST_KEEP_RAW_MAIL=7d\n")
    setup("--yes")
    assert "GHOSTPOST_MAILS_PER_DAY" in setup("--yes", "--mails-per-day=99", code=1)
    assert file.read_text() == before
    setup("--yes", "--mails-per-day=99", "--overwrite")
    assert file.read_text() == before + "GHOSTPOST_MAILS_PER_DAY=99\n"
    assert load_settings().imap_done_folder == "Ada's $5 é"


def test_another_mailbox_gets_its_own_cap_and_the_host_is_told_what_is_lost(provider):
    old = {"address": "old@example.org", "imap_url": "imaps://old:secret@127.0.0.1"}
    write_settings(settings_file(), old | {"mails_per_day": "2000"})
    assert "old@example.org has sent will no longer be read" in unattended(provider, "--overwrite")
    assert load_settings().mails_per_day == 200


def test_a_bad_setting_that_no_answer_can_mend_is_named_before_any_question(provider):
    write_settings(settings_file(), {"keep_raw_mail": "lots"})
    said = setup(code=1)
    assert "GHOSTPOST_KEEP_RAW_MAIL is wrong" in said
    assert "address" not in said


def test_a_command_is_read_back_as_it_was_written():
    command = r"""t=$(pass 'my token' "a\b"); echo ${t} ${u:-x} $HOME # é"""
    write_settings(settings_file(), {"oauth_command": command})
    assert load_settings().oauth_command == command


def test_mail_that_comes_between_setup_and_the_first_start_is_taken(provider):
    request = f"From: ada@example.net\r\nTo: {provider.address}\r\nSubject: new ghoul\r\n\r\n"
    provider.dovecot.deliver(provider.address, f"{request}Old\r\n".encode(), arrived=1e9)
    unattended(provider)
    provider.deliver(new := f"{request}New\r\n".encode())
    site = wiring.open_site(settings := load_settings())

    def stored():
        with site.store.read() as session:
            return session.exec(select(InboxRow.raw)).all()

    with wiring.taking_mail(settings, site):
        eventually(stored)
    assert stored() == [new]


def test_a_second_start_by_mistake_does_not_touch_the_mailbox(provider, monkeypatch):
    for name in ("stop_signal", "start_logging"):  # These would outlast the test.
        monkeypatch.setattr(wiring, name, lambda: None)
    with ImapProxy(provider.dovecot.port) as mailbox:
        taken = f"127.0.0.1:{mailbox.port}"
        said = ghostpost("serve", code=1, http=taken, imap_url=f"imap://ada:secret@{taken}")
    assert ("GHOSTPOST_HTTP" in said, mailbox.commands) == (True, [])


def test_a_saved_password_is_not_sent_to_another_server(provider):
    unattended(provider)
    assert "Give --password" in setup("--yes", f"--smtp=127.0.0.1:{free_port()}", code=1)


def test_settings_written_by_hand_are_taken_over_and_those_in_the_way_are_named(provider, tmp_path):
    (tmp_path / ".env").write_text("GHOSTPOST_HTTP=127.0.0.1:81\nGHOSTPOST_MAILS_PER_DAY=5\n")
    assert "Remove GHOSTPOST_MAILS_PER_DAY from" in unattended(provider, "--mails-per-day=99")
    assert load_settings().mails_per_day == 5
    (tmp_path / ".env").unlink()
    assert (load_settings().http.port, load_settings().mails_per_day) == (81, 99)


def test_a_site_with_another_data_folder_does_not_get_this_mailbox(provider, monkeypatch, tmp_path):
    unattended(provider)
    monkeypatch.setenv("GHOSTPOST_DATA", str(tmp_path / "another"))
    assert load_settings().imap_url is None


@pytest.mark.slow
def test_a_mailbox_that_takes_only_oauth_is_asked_for_a_command(monkeypatch, tmp_path):
    with (
        OAuthServer(ADDRESS, tmp_path) as tokens,
        Dovecot(tokens=tokens) as dovecot,
        OAuthSink(tokens) as relay,
    ):
        monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.authority_file))
        posing_as("outlook.com", Provider(dovecot, relay), monkeypatch)
        said = setup("--no-service", input=f"{ADDRESS}\n\n{tokens.command}\n\nanyone\n\n\n")
    assert "mutt_oauth2.py" in said
    assert "Password" not in said
    assert load_settings().oauth_command == tokens.command
    assert tokens.token not in said + settings_file().read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="systemd")
@pytest.mark.slow
def test_a_service_that_does_not_start_is_reported(provider, monkeypatch, tmp_path):
    monkeypatch.setattr(launch, "START_SECONDS", 0)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        http = f"127.0.0.1:{taken.getsockname()[1]}"
        assert "cannot start yet" in unattended(provider, "--service", code=1, http=http)
    assert "journalctl --user" in unattended(provider, "--service", code=1)
    assert "systemctl --user restart" in unattended(provider)
    fake_programs(tmp_path / "bin", systemctl="echo Failed to connect to bus >&2; exit 1")
    said = unattended(provider, "--service", code=1)
    assert "Failed to connect to bus The settings are saved" in said
    unit = Systemd(settings_file().parent).file
    unit.write_text("Mine")
    calls = tmp_path / "bin" / "calls"
    calls.unlink()
    fake_programs(tmp_path / "bin", systemctl="")
    assert "--overwrite" in unattended(provider, "--service", code=1)
    assert unit.read_text() == "Mine"
    assert "restart" in calls.read_text()


@pytest.mark.slow
def test_systemd_takes_the_unit_and_says_truly_what_a_reboot_does(tmp_path):
    service = Systemd(tmp_path / "100% mine")
    (unit := tmp_path / "ghostpost.service").write_text(service.text)
    checked = subprocess.run([program("systemd-analyze"), "verify", unit], capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, b"")
    assert "starts with the machine" in service.start()
    fake_programs(tmp_path / "bin", loginctl="exit 1")
    assert "sudo loginctl enable-linger" in service.start()


@pytest.mark.slow
def test_launchd_is_given_a_job_that_serves_from_the_data_folder(tmp_path):
    service = Launchd(tmp_path / "R&D")
    job = plistlib.loads(service.text.encode())
    assert job["ProgramArguments"][-2:] == ["ghostpost", "serve"]
    assert job["EnvironmentVariables"]["GHOSTPOST_DATA"] == str(tmp_path / "R&D")
    service.start()
    assert (tmp_path / "bin" / "calls").read_text().endswith(f"{service.file}\n")
