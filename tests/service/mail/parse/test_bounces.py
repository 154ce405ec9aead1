import pytest

from service.mail.parse import read_bounce, without_attachments
from service.mail.parse.bounces import BounceCause
from tests.support.raw_mail import HEADING, html, multipart, part

DAEMON = b"From: MAILER-DAEMON@mx.example.net\r\nTo: play@haunt.example\r\n"
SENT = (
    "Message-ID: <K3Y.turn@haunt.example>\nReply-To: play+k3y@haunt.example\n"
    "To: mina@example.net\n\nA secret hand. Your move is delayed; 550 points; user unknown.\n"
)


def is_hard(found):
    return found.cause is BounceCause.ADDRESS


def recipient(action, status, diagnostic="no reason given", address="Mina@example.net"):
    return (
        f"Final-Recipient: rfc822; {address}\nAction: {action}\nStatus: {status}\n"
        f"Diagnostic-Code: smtp; {diagnostic}\n"
    )


def report(*recipients, words="Sorry."):
    status = part("\n".join(["Reporting-MTA: dns; mx\n", *recipients]), "message/delivery-status")
    parts = part(words), status, part(SENT, "message/rfc822")
    return DAEMON + multipart("report; report-type=delivery-status", *parts)


def bounce(raw):
    found = read_bounce(without_attachments(raw))
    assert found == read_bounce(raw)
    return found


def test_a_report_names_the_dead_address_and_our_tokens():
    raw = report(recipient("failed", "5.1.1"))
    found = bounce(raw)
    assert (is_hard(found), found.recipients) == (True, ("mina@example.net",))
    assert {"k3y.turn@haunt.example", "play+k3y@haunt.example"} <= set(found.mentions)


@pytest.mark.parametrize(
    ("action", "status", "diagnostic", "hard"),
    [
        ("failed", "5.1.2", "no such domain", True),
        ("failed", "5.2.1", "550 account closed", True),
        ("failed", "5.0.0", "550 no such user at 10.4.2.1", True),
        ("failed", "5.1.1", "550 spam-filter.example.net: no such user", True),
        ("failed", "5.0.0", "550 DMARC says no", False),
        ("failed", "5.1.0", "550 sender rejected", False),
        ("failed", "5.2.1", "550 receiving mail at too high a rate", False),
        ("delayed", "4.4.1", "no answer", False),
        ("delayed", "5.1.1", "user unknown", False),
        ("failed", "4.4.7", "gave up", False),
        ("failed", "5.2.2", "552 no room", False),
        ("failed", "5.0.0", "550 Mailbox is\n full", False),
        ("failed", "5.3.4", "too much", False),
        ("failed", "5.7.26", "550 DMARC failed", False),
        ("failed", "5.0.0", "554 your server is on a blocklist", False),
    ],
)
def test_only_a_dead_address_is_hard(action, status, diagnostic, hard):
    assert is_hard(bounce(report(recipient(action, status, diagnostic)))) is hard


def test_a_hard_bounce_names_only_the_addresses_that_are_dead():
    raw = report(
        recipient("delayed", "4.4.1", address="slow@example.net"),
        recipient("failed", "5.1.1", address="quota@example.net"),
        recipient("delivered", "2.0.0"),
    )
    assert bounce(raw).recipients == ("quota@example.net",)


@pytest.mark.parametrize(
    ("words", "hard"),
    [
        ("This is qmail. I have given up.\n\n<mina@example.net>:\nNo mailbox here. (#5.1.1)", True),
        ("This is a permanent error. These failed:\n\n  mina@example.net\n    Unrouteable", True),
        ("mina@example.net\n  The host said: 550 go away", False),
        ("次のあて先は見つかりません。\nmina@example.net", True),
        ("This is a permanent error.\n\n  mina@example.net\n    mailbox is full", False),
        ("Not yet delivered to mina@example.net. We will retry for two days.", False),
        ("mina@example.net: 451 come back later", False),
        ("Something happened to mina@example.net.", False),
    ],
)
def test_a_notice_in_prose(words, hard):
    found = bounce(DAEMON + part(f"{words}\n\n--- A copy follows.\n\n{SENT}"))
    assert (is_hard(found), found.recipients) == (hard, ("mina@example.net",))
    assert "k3y.turn@haunt.example" in found.mentions


def test_a_notice_in_html_with_the_mail_attached():
    parts = html("<p>mina@example.net: user unknown</p>"), part(SENT, "message/rfc822")
    found = bounce(DAEMON + multipart("mixed", *parts))
    assert is_hard(found)
    assert "play+k3y@haunt.example" in found.mentions


@pytest.mark.parametrize(
    "raw",
    [
        HEADING + part("550 user unknown"),
        b"Return-Path: <>\r\nAuto-Submitted: auto-replied\r\n" + HEADING + part("User unknown"),
        DAEMON + b"Subject: Auto-reply: Your move\r\n" + part("This address does not exist."),
        DAEMON + multipart("report; report-type=feedback-report", part("550"), part("", "a/b")),
        report(recipient("delivered", "2.0.0")),
    ],
)
def test_other_mail_is_no_bounce(raw):
    assert bounce(raw) is None
