"""A mail that is delivered again after an upgrade must count once. The hashes are from 0.1.0."""

import pytest

from service.mail.envelope import Envelope
from service.mail.incoming.intake import fingerprints, store
from service.mail.parse import parse_mail, read_new_text, without_attachments
from service.store import InboxRow
from tests.support.raw_mail import HEADING, both, multipart, part

ID_AND_DATE = b"Message-ID: <One@example.net>\r\nDate: Sat, 7 Nov 2026 05:05:00 +0900\r\n"
ENCODED = (
    b"From: =?utf-8?q?Zo=C3=AB_O'Neil?= <Zoe@example.net>\r\n"
    b"Subject: =?ISO-2022-JP?B?GyRCJF8kShsoQg==?=\r\n"
)
WITH_PHOTO = HEADING + multipart("mixed", both("é", "<p>é"), part(b"QUJD", "image/png"))


@pytest.mark.parametrize(
    ("raw", "nonce", "expected"),
    [
        (
            ID_AND_DATE + HEADING + part("discard YC"),
            "k3y",
            "420381a6798ce1a7df0b753d75acab537c0aa75145105053b07370055778311b",
        ),
        (
            ID_AND_DATE + ENCODED + part(""),
            None,
            "72650c9c4f5ce5af45cfef27ee3d0607d2535d75d7965ab9a5dced601e15b4be",
        ),
        (
            b"Subject: new ghoul\r\n" + part("Hello"),
            None,
            "c7b30fb2efb654cd5546f9257ef46cd7b62fabc3b6819330bf495109f7d05b05",
        ),
        (WITH_PHOTO, "k3y", "827a78e1bc11ace7a72d8e32504293f373c056a7d75c651a2004609a6d6295d0"),
    ],
    ids=["reply", "encoded words", "no sender or id", "photo and no id"],
)
def test_a_fingerprint_of_the_first_release_is_still_known(raw, nonce, expected):
    stored = without_attachments(raw)
    assert expected in fingerprints(stored, parse_mail(stored, Envelope()), nonce)


def tagged(raw):
    raw = raw.replace(b"Subject: ", b"Subject: [EXTERNAL] ")
    return raw + b"CAUTION: This mail came from outside.\r\n"


def test_a_copy_that_a_gateway_has_tagged_counts_once(world):
    world.ghoul()
    raw = world.draft(world.last("Ada"), "help")
    assert world.deliver(raw)
    assert not world.deliver(
        tagged(raw).replace(b"From: ada@example.org", b"From: X <ada@example.org>")
    )
    assert world.reply(world.last("Ada", "turn"), "help")


def test_a_mail_that_the_first_release_stored_is_not_stored_again(world):
    raw = ID_AND_DATE + ENCODED + part("")
    row = store(world.site, raw, Envelope())
    with world.site.store.write() as session:
        old = "72650c9c4f5ce5af45cfef27ee3d0607d2535d75d7965ab9a5dced601e15b4be"
        session.get_one(InboxRow, row).fingerprint = old
    assert [store(world.site, each, Envelope()) for each in (raw, tagged(raw))] == [row, row]


def test_a_mail_as_the_first_release_stored_it_is_read():
    stored = HEADING + (
        b'MIME-Version: 1.0\r\nContent-Type: multipart/alternative; boundary="_slimmed_"\r\n\r\n'
        b"--_slimmed_\r\nContent-Type: text/plain; charset=utf-8\r\n"
        b"Content-Transfer-Encoding: base64\r\n\r\nw6k=\r\n\r\n"
        b"--_slimmed_\r\nContent-Type: text/html; charset=utf-8\r\n"
        b"Content-Transfer-Encoding: base64\r\n\r\nPHA+w6k=\r\n\r\n--_slimmed_--\r\n"
    )
    assert list(read_new_text(stored)) == [["é"], ["é"]]
