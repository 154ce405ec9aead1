import random
import re
import sys
from dataclasses import astuple

import pytest

from service.mail.envelope import Envelope, Rejected
from service.mail.parse import parse_mail, read_bounce, read_new_text, without_attachments
from tests.support.hostile_mail import SHAPES, read_everything
from tests.support.raw_mail import HEADING, both, multipart, part
from tests.support.seeds import first_is_quick

SEEDS = [
    HEADING + both("discard YC\n\nOn 6/11/26 20:05, a@b.c wrote:\n> x", "<p>a<blockquote>b</p>"),
    b"Date: Fri, 6 Nov 2026 20:05:11 +0100\r\nFrom: =?utf-8?b?w6k=?= <a@b.c>\r\n"
    + b"In-Reply-To: <a@b>\r\n"
    + part(b"\x1b$B$3\x1b(B \r\nx", "text/plain; format=flowed; charset=iso-2022-jp"),
    b"From: postmaster@b.c\r\n"
    + multipart(
        "report",
        part(b"K2RBQS0=", "text/html; charset=utf-7", "Content-Transfer-Encoding: base64"),
        part("Action: failed\nStatus: 5.1.1\nFinal-Recipient: a@b.c", "message/delivery-status"),
        part(HEADING, "message/rfc822"),
    ),
]
SPLINTERS = [
    *(bytes([code]) for code in b'\0\r\n\x1b\xff\x85 "<>(;:=\\'),
    *b"\r\n\r\n|\r\n--fence\r\n|=?utf-7?q?+2AA-?=|=?x?b?|&#xD800;|&#0;|<!--|\xff\xfe|\x1b$(".split(
        b"|"
    ),
    b"9" * 5000,
    b"\x1b$B\x1b.J\x1bN$3",
    b"; name*=a; name*0=b",
    b"; boundary*=idna''%ff",
    b"&#" + b"9" * 5000,
    b"\xed\xa0\x80",
    b"\xe2\x80\xa8",
]
UNSAFE = re.compile("[\0\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029\ud800-\udfff]")


def mutated(chance):
    raw = bytearray(chance.choice(SEEDS))
    for _ in range(chance.randint(1, 8)):
        at = chance.randrange(len(raw) + 1)
        splinter = chance.choice([chance.choice(SPLINTERS), chance.randbytes(2), b""])
        raw[at : at + chance.choice([0, 0, 1, 20])] = splinter
    return bytes(raw)


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list):
        for each in value:
            yield from strings(each)


@pytest.mark.slow
@pytest.mark.parametrize("seed", first_is_quick(range(4)))
def test_broken_mail_raises_only_rejected_and_yields_only_safe_text(seed):
    chance = random.Random(seed)
    for _ in range(500):
        raw = mutated(chance)
        try:
            stored = without_attachments(raw)
        except Rejected:
            continue
        forms, bounce = list(read_new_text(stored)), read_bounce(stored)
        mail = parse_mail(stored, Envelope(None, ("a\0\udc80\n@b",)))
        for text in strings([forms, list(vars(mail).values()), bounce and astuple(bounce)]):
            assert not UNSAFE.search(text), raw
        assert list(filter(None, forms)) == list(filter(None, read_new_text(raw))), raw


def calls_made(raw):
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    previous = sys.getprofile()
    sys.setprofile(tally)
    try:
        read_everything(raw)
    finally:
        sys.setprofile(previous)
    return count


@pytest.mark.parametrize("shape", SHAPES)
def test_four_times_the_input_takes_about_four_times_the_calls(shape):
    """Work inside one regular expression is not counted here; bench/reading.py times that."""
    assert calls_made(SHAPES[shape](2000)) < 5 * calls_made(SHAPES[shape](500))
