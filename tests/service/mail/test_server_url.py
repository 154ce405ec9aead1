import traceback

import pytest

from service.mail.incoming.imap_login import parse_mailbox_url
from service.mail.outgoing.relay import parse_relay_url
from service.mail.server_url import ServerUrl


def test_a_login_and_a_folder_are_percent_decoded():
    url = parse_mailbox_url("imaps://me%40example.org:a%2Fb+c@Mail.example.org/Games/Old%20ones")
    assert url == ServerUrl(
        "tls", "mail.example.org", 993, "me@example.org", "a/b+c", "Games/Old ones"
    )
    assert "a/b+c" not in f"{url} {url!r}"


@pytest.mark.parametrize(
    ("url", "place"),
    [
        ("smtp://h", "h:25"),
        ("smtp+starttls://h", "h:587"),
        ("smtps://h/", "h:465"),
        ("smtp://[::1]:26", "[::1]:26"),
    ],
)
def test_each_scheme_has_its_usual_port(url, place):
    assert str(parse_relay_url(url)) == place


@pytest.mark.parametrize(
    ("parse", "url", "cause"),
    [
        (parse_relay_url, "hunter2:x@host", "must begin with smtp://, smtp"),
        (parse_relay_url, "smtp://me:hunter2/x@host", "%2F"),
        (parse_relay_url, "smtp://me:12#hunter2@host", "%23"),
        (parse_relay_url, "smtp://me:[hunter2]@host", "cannot be read"),
        (parse_relay_url, "smtp://me:hunter2@a..b", "cannot be read"),
        (parse_relay_url, "smtp://me:hunter2@", "no host"),
        (parse_relay_url, "smtp://hunter2@host", "both a login and a password"),
        (parse_relay_url, "smtp://me:hunter2%0A@host", "control character"),
        (parse_relay_url, "smtp://me:hunter2@host/inbox", "ends with its host"),
        (parse_mailbox_url, "imaps://host", "needs a login"),
        (parse_mailbox_url, "smtps://me:hunter2@host", "must begin with imaps://"),
    ],
)
def test_a_bad_url_is_explained_without_the_password(parse, url, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        parse(url)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))
