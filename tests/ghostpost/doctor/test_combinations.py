import pytest

from ghostpost.doctor.combinations import check_settings
from ghostpost.settings import Settings

PUBLIC = {
    "address": "play@haunted.org",
    "base_url": "https://play.haunted.org",
    "relay_url": "smtps://me:hunter2@relay.example",
}


@pytest.mark.parametrize(
    ("changes", "verdict", "words"),
    [
        ({}, "ok", "play@haunted.org"),
        ({"base_url": "none"}, "ok", "play@haunted.org"),
        ({"relay_url": None}, "FAIL", "GHOSTPOST_RELAY_URL"),
        ({"address": "play@ghostpost.localhost"}, "FAIL", "GHOSTPOST_ADDRESS"),
        ({"base_url": None}, "FAIL", "GHOSTPOST_BASE_URL"),
        ({"base_url": None, "relay_url": "smtp://localhost:1025"}, "warn", "GHOSTPOST_BASE_URL"),
        ({"base_url": "http://play.haunted.org"}, "warn", "https://"),
        ({"host_token": "hunter2"}, "FAIL", "GHOSTPOST_HOST_TOKEN"),
        ({"inbound_secret": "hunter2"}, "FAIL", "GHOSTPOST_INBOUND_SECRET"),
        ({"imap_url": "imap://me:hunter2@mail.example"}, "warn", "unencrypted"),
        ({"redis_url": "redis://:hunter2@redis.example"}, "warn", "GHOSTPOST_DATABASE_URL"),
    ],
)
def test_a_risky_mix_names_the_setting_to_change(changes, verdict, words):
    [finding] = check_settings(Settings(**PUBLIC | changes))
    assert finding.verdict == verdict
    assert words in finding.text + finding.advice
    assert "hunter2" not in repr(finding)
