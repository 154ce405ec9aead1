import pytest

from service.inbox.incoming_mail import BounceCause
from tests.service.mail.parse.test_bounces import DAEMON, SENT, bounce, recipient, report
from tests.support.raw_mail import multipart, part

ADDRESS, LIMIT, OTHER = BounceCause.ADDRESS, BounceCause.LIMIT, BounceCause.OTHER
NO_DOMAIN = "DNS Error: 17 DNS type 'mx' lookup of example.net responded with code NXDOMAIN"

REPLIES = [
    ("5.1.1", "550 5.1.1 see https://example.net/spam-policy", ADDRESS),
    ("5.0.0", "550-The account that you tried to\n 550 reach does not exist", ADDRESS),
    ("5.7.1", "550 5.7.1 No such user!", ADDRESS),
    ("5.2.1", "550 This mailbox has been deactivated", ADDRESS),
    ("5.4.4", "Host or domain name not found", ADDRESS),
    ("5.4.1", "550 5.4.1 Recipient address rejected: Access denied. AS(2018)", ADDRESS),
    ("5.5.0", "550 5.5.0 Requested action not taken: mailbox unavailable", ADDRESS),
    ("4.0.0", NO_DOMAIN, ADDRESS),
    ("4.0.0", "The domain example.net returned Null MX", ADDRESS),
    ("5.4.5", "550 5.4.5 Daily user sending limit exceeded.", LIMIT),
    ("5.7.233", "550 5.7.233 Not today", LIMIT),
    ("5.0.0", "Domain haunt.example has exceeded the max emails per hour (200/200)", LIMIT),
    ("5.0.0", "550 No reverse DNS for 192.0.2.9", OTHER),
    ("5.0.0", "550 Our scanner found a virus", OTHER),
    ("5.0.0", "550 No thanks", OTHER),
    ("5.0.0", "550 Request failed; Mailbox unavailable", OTHER),
    ("5.0.0", "550 Requested action not taken: mailbox unavailable. Sender has null MX", OTHER),
    ("5.0.0", "554 Too many hops, perhaps a loop", OTHER),
    ("5.1.1", "550 5.1.1 <play@haunt.example>: Sender address rejected: User unknown", OTHER),
    ("5.1.1", "550 5.1.1 192.0.2.9 has sent to too many people this hour", OTHER),
    ("5.2.1", "521 5.2.1 We will not accept this message", OTHER),
    ("5.2.122", "550 5.2.122 The recipient has had as much mail as an hour allows", OTHER),
    ("5.4.316", "550 5.4.316 Expired, since every connection was refused", OTHER),
    ("4.4.3", "Host or domain name not found, try again", OTHER),
    ("4.0.0", "DNS type 'a' lookup of mx.example.net. responded with code NXDOMAIN", OTHER),
]


@pytest.mark.parametrize(("status", "reply", "cause"), REPLIES)
def test_what_a_server_blames_in_a_report_and_in_prose(status, reply, cause):
    assert bounce(report(recipient("failed", status, reply))).cause is cause
    prose = f"We gave up on mina@example.net:\n\n{reply} ({status})\n\n{SENT}"
    assert bounce(DAEMON + part(prose)).cause is cause


def test_gmails_notice_of_a_missing_domain_names_our_mail_without_returning_it():
    fields = "X-Original-Message-ID: <K3Y@haunt.example>\n\n" + recipient(
        "failed", "4.0.0", NO_DOMAIN
    )
    parts = part("Sorry."), part(fields, "message/delivery-status")
    found = bounce(DAEMON + multipart("report; report-type=delivery-status", *parts))
    assert (found.cause, found.recipients) == (ADDRESS, ("mina@example.net",))
    assert "k3y@haunt.example" in found.mentions


def test_a_sending_limit_in_a_bare_notice_names_our_mail():
    words = "You have reached a limit for sending mail. Your message was not sent."
    found = bounce(DAEMON + b"In-Reply-To: <k3y@haunt.example>\r\n" + part(words))
    assert (found.cause, found.reason, found.recipients) == (LIMIT, words, ())
    assert "k3y@haunt.example" in found.mentions


@pytest.mark.parametrize("status", ["5.0.0", "4.0.0", "5.7.0"])
def test_a_sending_limit_that_only_the_prose_of_a_report_names(status):
    raw = report(recipient("failed", status), words="You are over your daily sending limit.")
    assert bounce(raw).cause is LIMIT


@pytest.mark.parametrize(
    "raw",
    [
        report(recipient("delayed", "4.0.0", NO_DOMAIN)),
        DAEMON + part("mina@example.net: host not found.\nWe will keep\ntrying for two days."),
        DAEMON + b"Subject: Delivery Status Notification (Delay)\r\n" + part("user unknown"),
    ],
)
def test_a_delay_has_no_cause(raw):
    assert bounce(raw).cause is None


@pytest.mark.parametrize("typed", ["no such user", "daily sending limit", "will retry"])
def test_what_players_typed_does_not_pass_for_the_servers_words(typed):
    text = f"Not delivered.\n  Subject: {typed}\n\n--- Original message ---\n\nBo says: {typed}"
    raw = DAEMON + f"Subject: Undeliverable: {typed}\r\n".encode() + part(text)
    assert bounce(raw).cause is OTHER


def test_a_notice_from_an_unattended_address_that_returns_our_mail():
    parts = part("It could not be delivered: the mailbox is full."), part(SENT, "message/rfc822")
    raw = b"Return-Path: <>\r\nFrom: no-reply@example.net\r\n" + multipart("mixed", *parts)
    assert bounce(raw).cause is OTHER


def test_the_reason_is_the_servers_reply_on_one_short_line_without_addresses():
    reply = "550 <play+k3y@haunt.example>: not\n welcome"
    assert bounce(report(recipient("failed", "5.0.0", reply))).reason == "550 not welcome"
    assert bounce(DAEMON + part("Hello.\n550 Go away\nBye.")).reason == "550 Go away"
    assert len(bounce(report(recipient("failed", "5.0.0", "no " * 500))).reason) == 160
