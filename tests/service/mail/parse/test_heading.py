from datetime import UTC, datetime

import pytest

from service.mail.envelope import Envelope
from service.mail.parse import Heading, Person, read_heading, slim
from tests.support.raw_mail import HEADING, multipart, part


def heading(*fields, sender=None, recipients=()):
    raw = "\r\n".join([*fields, "", "Auto-Submitted: this is the body"]).encode()
    return read_heading(raw, Envelope(sender, recipients))


def test_a_whole_heading():
    assert heading(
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
    ) == Heading(
        sender=Person("Zoë Reed", "zoe@example.net"),
        to=(Person("Lee", "lee@example.net"), Person("", "play+k3y@haunt.example")),
        recipients=("play+k3y@haunt.example", "games@haunt.example", "lee@example.net"),
        subject="new ghoul",
        message_id="One@example.net",
        in_reply_to=("k3y@haunt.example", "two@example.net"),
        date=datetime(2026, 11, 6, 20, 5, tzinfo=UTC),
        language="ja-JP",
        robot=False,
    )


def test_an_empty_mail():
    nothing = Heading(None, (), (), "", None, (), None, None, robot=False)
    assert read_heading(b"", Envelope()) == nothing


def test_the_reply_address_may_be_in_cc_alone():
    found = heading("To: lee@example.net", "Cc: Ghostpost <play+k3y@haunt.example>")
    assert "play+k3y@haunt.example" in found.recipients


@pytest.mark.parametrize(
    ("value", "name"),
    [
        ("mina@example.net", ""),
        ("mina@example.net (Mina (at home))", "Mina (at home)"),
        ('"Reed, Mina \\"M\\"" <mina@example.net>', 'Reed, Mina "M"'),
        ("Reed, Mina <mina@example.net>", "Mina"),
        ("lee@example.net <mina@example.net>", "lee@example.net"),
        ('"Lee <lee@example.net>" <mina@example.net>', "Lee <lee@example.net>"),
        ("=?utf-8?q?Reed,_Mina?= <mina@example.net>", "Reed, Mina"),
        ("=?utf-8?q?a=0D=0ABcc:=00b?= <mina@example.net>", "a Bcc:\ufffdb"),
        ("=?utf-8?b?57+?= =?utf-8?b?vA==?= <mina@example.net>", "翼"),
        ("=?ISO-2022-JP?B?GyRCJF8kShsoQg==?= <mina@example.net>", "みな"),
        ("みな <mina@example.net>", "みな"),
    ],
)
def test_senders(value, name):
    assert heading(f"From: {value}").sender == Person(name, "mina@example.net")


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
    assert heading(f"From: {value}").sender is None


def test_groups_and_semicolons():
    found = heading("To: Friends: a@example.net, b@example.net; c@example.net", "Cc: nobody:;")
    assert found.recipients == ("a@example.net", "b@example.net", "c@example.net")


@pytest.mark.parametrize(
    "value",
    ["k3y@haunt.example", "<k3y@\r\n haunt.example>", "=?utf-8?q?=3Ck3y=40haunt.example=3E?="],
)
def test_mangled_ids(value):
    assert heading(f"In-Reply-To: {value}").in_reply_to == ("k3y@haunt.example",)


@pytest.mark.parametrize("value", ["soon", "31 Feb 2026 10:00", "31 Dec 9999 23:59 -1200"])
def test_an_impossible_date_is_none(value):
    assert heading(f"Date: {value}").date is None


def test_a_date_without_a_zone_is_in_utc():
    assert heading("Date: 6 Nov 2026 20:05 -0000").date == datetime(2026, 11, 6, 20, 5, tzinfo=UTC)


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
    assert heading(field).robot


@pytest.mark.parametrize("sender", ["", "<>", "MAILER-DAEMON"])
def test_the_null_sender_is_a_robot(sender):
    assert heading("From: mina@example.net", sender=sender).robot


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
    assert not heading(field, sender="mina@example.net").robot


def test_slimming_keeps_the_heading():
    raw = b"Auto-Submitted: auto-replied\r\n" + HEADING + multipart("mixed", part("", "image/png"))
    assert slim(raw) != raw
    assert read_heading(slim(raw), Envelope()) == read_heading(raw, Envelope())
