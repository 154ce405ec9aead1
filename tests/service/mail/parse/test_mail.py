from datetime import UTC, datetime, timedelta

import pytest

from service.inbox.incoming_mail import IncomingMail
from service.mail.envelope import Envelope
from service.mail.parse import parse_mail, without_attachments
from tests.support.raw_mail import HEADING, multipart, part


def parsed(*fields, sender=None, recipients=()):
    raw = "\r\n".join([*fields, "", "Auto-Submitted: this is the body"]).encode()
    return parse_mail(raw, Envelope(sender, recipients))


def test_every_header_that_is_read():
    assert parsed(
        "From: =?utf-8?q?Zo=C3=AB?= Reed <Zoe@Example.NET>",
        "To: Lee <lee@example.net>",
        "Cc: PLAY+K3Y@haunt.example",
        "X-Original-To: games@haunt.example",
        "Subject: ｎｅｗ\r\n\tghoul",
        "Message-ID: <One@example.net>",
        "In-Reply-To: <k3y@haunt.example> (your move)\r\n <two@example.net>",
        "References: <older@haunt.example>",
        "Date: Sat, 7 Nov 2026 05:05:00 +0900",
        "Accept-Language: ja-JP, en-US",
        recipients=("Play+K3Y@haunt.example",),
    ) == IncomingMail(
        sender="zoe@example.net",
        sender_name="Zoë Reed",
        copied=(("Lee", "lee@example.net"), ("", "play+k3y@haunt.example")),
        recipients=("play+k3y@haunt.example", "games@haunt.example", "lee@example.net"),
        subject="new ghoul",
        message_id="One@example.net",
        in_reply_to=("k3y@haunt.example", "two@example.net"),
        date=datetime(2026, 11, 6, 20, 5, tzinfo=UTC),
        language="ja-JP",
        robot=False,
        parts=list,
        utc_offset=timedelta(hours=9),
    )


def test_an_empty_mail():
    nothing = IncomingMail(None, "", (), (), "", None, (), None, None, robot=False, parts=list)
    assert parse_mail(b"", Envelope()) == nothing


def test_the_reply_address_may_be_in_cc_alone():
    found = parsed("To: lee@example.net", "Cc: Ghostpost <play+k3y@haunt.example>")
    assert "play+k3y@haunt.example" in found.recipients


@pytest.mark.parametrize(
    ("value", "name"),
    [
        ("mina@example.net", ""),
        ("mina@example.net (Mina at home)", "Mina at home"),
        ('"Reed, Mina \\"M\\"" <mina@example.net>', 'Reed, Mina "M"'),
        ("Reed, Mina <mina@example.net>", "Mina"),
        ("lee@example.net <mina@example.net>", "lee@example.net"),
        ('"Lee <lee@example.net>" <mina@example.net>', "Lee <lee@example.net>"),
        ("=?utf-8?q?Reed,_Mina?= <mina@example.net>", "Reed, Mina"),
        ("=?utf-8?q?a=0D=0ABcc:=00b?= <mina@example.net>", "a Bcc:\ufffdb"),
        ("=?utf-8?b?57+?= =?utf-8?b?vA==?= <mina@example.net>", "翼"),
        ("=?ISO-2022-JP?B?GyRCJF8kShsoQg==?= <mina@example.net>", "みな"),
        ("Mina Q. Reed (work) <mina@example.net>", "Mina Q. Reed"),
        ("[Club] Mina <mina@example.net>", "[Club] Mina"),
        ("みな =?utf-8?q?Zo=C3=AB?= <mina@example.net>", "みな Zoë"),
        ("みな <mina@example.net>", "みな"),
    ],
)
def test_senders(value, name):
    mail = parsed(f"From: {value}")
    assert (mail.sender_name, mail.sender) == (name, "mina@example.net")


@pytest.mark.parametrize(
    "value",
    [
        "Mina",
        "a@example.net, b@example.net",
        "<a@example.net> <b@example.net>",
        "a@example.net\r\nFrom: b@example.net",
        "a\0b@example.net",
        "=?utf-8?q?a=40example.net?=",
        pytest.param("(" * 5000, id="nested comments"),
    ],
)
def test_a_doubtful_sender_is_nobody(value):
    assert parsed(f"From: {value}").sender is None


@pytest.mark.parametrize("field", ["\ufeffSubject: Go", "Subject : Go", "Subject: G\ro"])
def test_a_malformed_header_does_not_hide_those_below_it(field):
    mail = parsed(field, "From: mina@example.net")
    assert (mail.subject, mail.sender) == ("Go", "mina@example.net")


def test_groups_and_semicolons():
    found = parsed("To: Friends: a@example.net, b@example.net; c@example.net", "Cc: nobody:;")
    assert found.recipients == ("a@example.net", "b@example.net", "c@example.net")


@pytest.mark.parametrize(
    "value",
    ["k3y@haunt.example", "<k3y@\r\n haunt.example>", "=?utf-8?q?=3Ck3y=40haunt.example=3E?="],
)
def test_mangled_ids(value):
    assert parsed(f"In-Reply-To: {value}").in_reply_to == ("k3y@haunt.example",)


@pytest.mark.parametrize("value", ["soon", "31 Feb 2026 10:00", "31 Dec 9999 23:59 -1200"])
def test_an_impossible_date_is_none(value):
    assert parsed(f"Date: {value}").date is None


def test_a_date_without_a_zone_is_in_utc():
    assert parsed("Date: 6 Nov 2026 20:05 -0000").date == datetime(2026, 11, 6, 20, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    "field",
    [
        "Auto-Submitted: auto-replied",
        "auto-submitted: Auto-Generated (rule); owner=x",
        "X-Autoreply: yes",
        "X-Autorespond: Your move",
        "X-Ghostpost-Kind: turn",
        "Precedence: Bulk",
        "List-Id: <club.example.net>",
        "Return-Path: <>",
        "From: MAILER-DAEMON",
        "From: Mail Delivery System <>",
        "From: postmaster@example.net",
        "From: no-reply@example.net",
        "From: owner-club@example.net",
        "From: club-request@example.net",
        "Subject: Automatic reply: Your move",
        "Subject: 【自動返信】Your move",
        "Subject: Undeliverable: Your move",
        "Content-Type: multipart/report; report-type=feedback-report",
    ],
)
def test_robots(field):
    assert parsed(field).robot


@pytest.mark.parametrize("sender", ["", "<>", "MAILER-DAEMON"])
def test_the_null_sender_is_a_robot(sender):
    assert parsed("From: mina@example.net", sender=sender).robot


@pytest.mark.parametrize(
    "field",
    [
        "X-Auto-Response-Suppress: All",
        "Auto-Submitted: No (typed)",
        "Feedback-ID: i123:provider",
        "Precedence: first-class",
        "Return-Path: <bounces+7@relay.example>",
        "From: Post Master <noreen@example.net>",
        "Subject: Out of office next week",
        "Subject: Re: Automatic reply: Your move",
    ],
)
def test_people(field):
    assert not parsed(field, sender="mina@example.net").robot


def test_stripping_attachments_keeps_the_headers():
    raw = b"Auto-Submitted: auto-replied\r\n" + HEADING + multipart("mixed", part("", "image/png"))
    assert without_attachments(raw) != raw
    assert parse_mail(without_attachments(raw), Envelope()) == parse_mail(raw, Envelope())


@pytest.mark.parametrize(
    ("zone", "hours"),
    [("+0530", 5.5), ("-0800 (PST)", -8), ("+0000", 0), ("-0000", None), ("", None)],
)
def test_the_offset_of_the_date_is_kept_as_written(zone, hours):
    offset = parsed(f"Date: 6 Nov 2026 20:05:00 {zone}").utc_offset
    assert offset == (None if hours is None else timedelta(hours=hours))
