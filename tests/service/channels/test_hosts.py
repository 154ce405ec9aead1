"""Which addresses we would post to. These checks are pure: nothing is looked up or connected to."""

import re
from pathlib import Path

import pytest

from ghostpost.settings import BadSetting, checked
from service.commands import read_command
from service.messages.channels import BadHook, HookHostRefused
from service.players.channels import hook_kind
from service.text.notify_urls import hide_hooks, read_url


def config(hosts=None):
    return checked({"notify_hosts": hosts} if hosts else {}).config


def is_allowed(text, hosts=None):
    url = read_url(text)
    return bool(url and url.is_among(config(hosts).notify_origins))


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://discord.com/api/webhooks/1/a-B_c", "discord"),
        ("https://canary.discord.com/api/v10/webhooks/1/a?thread_id=2", "discord"),
        ("https://hooks.slack.com/services/T1/B2/c3", "slack"),
        ("HTTPS://NTFY.sh:443/my-topic", "ntfy"),
    ],
)
def test_the_well_known_chat_services_are_allowed(url, kind):
    assert hook_kind(config(), url) == kind


@pytest.mark.parametrize(
    "url",
    [
        "https://fcm.googleapis.com/fcm/send/a:b-c",
        "https://updates.push.services.mozilla.com/wpush/v2/a",
        "https://web.push.apple.com/a",
        "https://wns2-par02p.notify.windows.com/w/?token=a%2bb%3d",
    ],
)
def test_so_are_the_push_services(url):
    assert is_allowed(url)


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/topic",
        "http://ntfy.sh/topic",
        "https://ntfy.sh:8443/topic",
        "https://ntfy.sh.example.org/topic",
        "https://notdiscord.com/api/webhooks/1/a",
        "http://127.0.0.1/topic",
        "http://localhost:8000/topic",
    ],
)
def test_another_host_port_or_scheme_is_refused(url):
    with pytest.raises(HookHostRefused):
        hook_kind(config(), url)


@pytest.mark.parametrize(
    "url",
    [
        "https://ntfy.sh@example.org/topic",
        "https://example.org\\@ntfy.sh/topic",
        "https://example.org#.discord.com/topic",
        "https://ntfy.sh/topic\nHost: example.org",
        "https://ntfy.ſh/topic",
        "https://ntfy.sh",
        "https://discord.com/channels/1/2",
        "https://discord.com/api/webhooks/1/../../users",
        "https://hooks.slack.com/triggers/a",
        "ftp://ntfy.sh/topic",
    ],
)
def test_what_is_not_plainly_a_hook_is_refused(url):
    with pytest.raises(BadHook):
        hook_kind(config(), url)


@pytest.mark.parametrize(
    ("hosts", "url", "allowed"),
    [
        ("chat.example.org", "https://chat.example.org/a", True),
        ("chat.example.org", "http://chat.example.org/a", False),
        ("chat.example.org", "https://ntfy.sh/a", False),
        ("default, chat.example.org:8443", "https://ntfy.sh/a", True),
        ("default, chat.example.org:8443", "https://chat.example.org:8443/a", True),
        ("127.0.0.1:9000", "http://127.0.0.1:9000/a", True),
        ("127.0.0.1:9000", "http://127.0.0.1:9001/a", False),
        ("none", "https://ntfy.sh/a", False),
    ],
)
def test_the_host_s_own_list(hosts, url, allowed):
    assert is_allowed(url, hosts) == allowed


@pytest.mark.parametrize("hosts", ["https://ntfy.sh", "ntfy.sh/a", "ntfy.sh:0", "*", "*.org"])
def test_a_bad_list_stops_the_start(hosts):
    with pytest.raises(BadSetting, match="GHOSTPOST_NOTIFY_HOSTS"):
        config(hosts)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("set notify https://me:pw@example.org/a?b", "set notify https://example.org/…"),
        ("notify https://example.org/a<https://example.org/a>", "notify https://example.org/…"),
        ("see https://ntfy.sh/a now", "see https://ntfy.sh/… now"),
        ("see https://example.org/a", "see https://example.org/a"),
    ],
)
def test_only_a_hook_s_host_is_shown(text, shown):
    assert hide_hooks(text) == shown


def test_the_manual_s_examples_are_commands_and_cover_every_setting():
    manual = (Path(__file__).parents[3] / "docs" / "notifications.md").read_text()
    examples = re.findall(r"(?:`|^)((?:set|設定) [^`\n]+)", manual, re.MULTILINE)
    settings = {read_command(each, None).text.split()[0] for each in examples}
    assert settings == {
        "push",
        "notify",
        "club-notify",
    }
