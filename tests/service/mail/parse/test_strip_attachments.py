import base64
import email
import email.policy
import quopri
import tracemalloc

import pytest

from service.mail.envelope import MAX_MESSAGE_BYTES, Rejected
from service.mail.parse import read_new_text, without_attachments
from service.mail.parse.body import MAX_TEXT_BYTES
from tests.support.raw_mail import HEADING, both, html, multipart, part

MOVE = "discard YC"
BASE64 = "Content-Transfer-Encoding: base64"
QUOTED_PRINTABLE = "Content-Transfer-Encoding: quoted-printable"


def photo(megabytes):
    return (b"QUJD" * 19 + b"\r\n") * (megabytes * 2**20 // 78)


def nested(depth):
    body = part(MOVE)
    for level in range(depth):
        body = multipart("mixed", body, boundary=f"level{level}")
    return HEADING + body


def test_an_ordinary_reply_is_passed_on_untouched():
    raw = HEADING + both(MOVE, MOVE)
    assert without_attachments(raw) is raw


def test_what_is_stored_is_valid_mail_with_only_the_text():
    attached = part(HEADING + part("private"), "message/rfc822")
    raw = HEADING + multipart("mixed", part(b"QUJD", "image/png"), both("é", "<p>é"), attached)
    stored = email.message_from_bytes(without_attachments(raw), policy=email.policy.strict)
    assert stored["Subject"] == "Re: Your move"
    assert [each.get_content() for each in stored.iter_parts()] == ["é", "<p>é"]


def test_a_stored_report_keeps_the_returned_headers_but_not_the_body():
    status = part("Action: failed\n--_slimmed_--\nStatus: 5.1.1", "message/delivery-status")
    returned = part("Subject: Your move\n\nA secret hand", "message/rfc822")
    stored = email.message_from_bytes(
        without_attachments(multipart("report", part("Sorry"), status, returned))
    )
    _, status, returned = stored.get_payload()
    assert status.get_content_type() == "message/delivery-status"
    assert returned.get_payload(decode=True) == b"Subject: Your move"


@pytest.mark.parametrize(
    "build",
    [
        lambda data: multipart("mixed", part(data, "image/jpeg", BASE64), part(MOVE)),
        lambda data: html(b'<img src="data:image/jpeg;base64,' + data + b'"><p>discard YC</p>'),
        lambda data: part(b"discard YC\r\n" + data),
        lambda data: part(b"discard YC\r\n" + data.replace(b"\r\n", b"")),
        lambda data: data.replace(b"QUJD", b":UJD") + part(MOVE),
    ],
    ids=["attached above", "pasted above", "text below", "one long line", "malformed headers"],
)
def test_a_move_is_read_within_eight_times_the_mails_size_in_memory(build):
    raw = HEADING + build(photo(3))
    list(read_new_text(part("é")))  # Loads the charset detector's tables.
    tracemalloc.start()
    try:
        stored = without_attachments(raw)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 * len(raw)
    assert len(stored) < 100_000
    assert next(read_new_text(stored))[0] == MOVE


@pytest.mark.slow
def test_a_photo_of_24_mb_is_within_the_limits():
    raw = HEADING + multipart("mixed", part(photo(24), "image/jpeg", BASE64), part(MOVE))
    assert list(read_new_text(without_attachments(raw))) == [[MOVE]]


def test_the_limits_do_not_apply_inside_attached_mail():
    raw = multipart("mixed", part(MOVE), part(nested(30), "message/rfc822"))
    assert list(read_new_text(without_attachments(raw))) == [[MOVE]]


@pytest.mark.parametrize(
    "build",
    [
        lambda filler: part(f"{filler}\ndiscard YC BW\nmore"),
        lambda filler: part(f"{filler}\ndiscard YC \nBW\nmore", "text/plain; format=flowed"),
        lambda filler: html(f"{filler}<br>discard YC<!--<br>--> BW<br>more"),
    ],
    ids=["plain", "flowed", "html"],
)
def test_the_limit_never_leaves_half_a_line(build):
    endings = set()
    for room in range(45):
        stored = without_attachments(HEADING + build("x" * (MAX_TEXT_BYTES - room)))
        endings.update(line for form in read_new_text(stored) for line in form if line[0] == "d")
    assert endings == {"discard YC BW"}


@pytest.mark.parametrize("shift", range(4))
def test_an_encoding_is_undone_across_chunks(shift):
    text = "x" * shift + "é" * 30_000
    for header, encode in ((BASE64, base64.encodebytes), (QUOTED_PRINTABLE, quopri.encodestring)):
        raw = part(encode(text.encode()), "text/plain", header)
        assert list(read_new_text(without_attachments(raw))) == [[text]]


def test_nesting_of_20_is_read():
    assert list(read_new_text(without_attachments(nested(20)))) == [[MOVE]]


@pytest.mark.parametrize(
    ("build", "limit"),
    [
        (lambda: bytes(MAX_MESSAGE_BYTES + 1), "25 MB"),
        (lambda: nested(21), "nesting .* 20"),
        (lambda: nested(1500), "nesting .* 20"),
        (lambda: multipart("mixed", *[part("")] * 501), "parts .* 500"),
        (lambda: part(b"a\n" * 500_000), "lines .* 500,000"),
        (lambda: part(b"\r" * 500_000), "lines .* 500,000"),
        (lambda: b"Subject: " + b"x" * 300_000, "256 KB"),
        (lambda: b"A: b\r\n" * 50_000, "256 KB"),
        (lambda: multipart("mixed", *[part("", "a/b", "A: " + "b" * 9000)] * 30), "256 KB"),
    ],
)
def test_a_refusal_names_the_limit(build, limit):
    with pytest.raises(Rejected, match=limit):
        without_attachments(build())
