import pytest

from service.mail.envelope import Envelope
from service.mail.parse import parse_mail, without_attachments
from tests.support.raw_mail import multipart, part

TOKEN = "k" * 32
GROUP = "Precedence: list\nList-ID: <play.haunt.example>\nList-Post: <mailto:play@haunt.example>"


def is_robot(headers, body=None):
    raw = f"{headers}\n".replace("\n", "\r\n").encode() + (body or part("discard YC"))
    return parse_mail(without_attachments(raw), Envelope()).robot


@pytest.mark.parametrize(
    "tag",
    [
        "[AUTO GENERATED]",
        "[Auto-Reply] Re:",
        "(Automated response)",
        "[EXTERNAL] Automatic reply:",
        "Out of Office Re:",
        "Out of the office -",
        "Out-of-Office",
        "OOO:",
        "Away Re:",
        "【不在通知】",
        "自動返信 Re:",
        "Read:",
        "Not read:",
        "Lu :",
        "開封済み:",
    ],
)
def test_a_robots_tag_in_the_subject(tag):
    assert is_robot(f"Subject: {tag} Your move")


@pytest.mark.parametrize(
    "subject",
    [
        "[EXTERNAL] Re: Your move",
        "Re: Out of Office played two tiles",
        "Read this first",
        "Ready: discard YC",
        "away: 3d",
        "不在 3日",
        "自動返信ではありません",
    ],
)
def test_a_persons_subject(subject):
    assert not is_robot(f"Subject: {subject}")


@pytest.mark.parametrize(
    "body",
    [
        multipart("alternative", part("👍"), part("{}", "text/vnd.google.email-reaction+json")),
        multipart("mixed", part("👍", "text/plain", "Content-Disposition: reaction")),
        part("👍", "text/plain; charset=utf-8", "Content-Disposition: reaction"),
        part("\n[like]\tMina Reed reacted to your message:\n____\nFrom: Ghostpost"),
    ],
)
def test_a_reaction(body):
    assert is_robot("Subject: Re: Your move", body)


def test_a_typed_thumb_is_a_persons():
    assert not is_robot("Subject: Re: Your move", part("👍\n\n> Bo reacted to your message:"))


@pytest.mark.parametrize(
    "headers",
    [
        f"{GROUP}\nTo: play+{TOKEN}@haunt.example",
        f"{GROUP}\nTo: play@haunt.example\nIn-Reply-To: <{TOKEN}@haunt.example>",
        f"{GROUP}\nTo: play@haunt.example\nSubject: Your move [{TOKEN}]",
        f"Mailing-list: list play@haunt.example; contact x\nCc: Play+{TOKEN}@haunt.example",
    ],
)
def test_a_reply_through_the_sites_group_address_is_a_persons(headers):
    assert not is_robot(f"From: mina@example.net\n{headers}")
    assert is_robot(f"From: mina@example.net\n{headers}\nAuto-Submitted: auto-replied")
    assert is_robot(f"From: play@haunt.example\n{headers}")


@pytest.mark.parametrize(
    "headers",
    [
        f"{GROUP}\nTo: play@haunt.example\nIn-Reply-To: <chat@haunt.example>",
        f"List-Id: Club <club.example.net>\nTo: play+{TOKEN}@haunt.example",
        f"List-Id: <club.example.net>\nTo: club@example.net\nIn-Reply-To: <{TOKEN}@haunt.example>",
        f"List-Unsubscribe: <https://example.net/u>\nTo: play+{TOKEN}@haunt.example",
        f"Precedence: list\nTo: play+{TOKEN}@haunt.example",
    ],
)
def test_other_list_traffic_is_a_robots(headers):
    assert is_robot(f"From: mina@example.net\n{headers}")
