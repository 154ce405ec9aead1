import io

import pytest

from service.mail.envelope import MAX_MESSAGE_BYTES, Envelope, Rejected
from service.mail.incoming.pipe import deliver

MAIL = b"Subject: hello\n\nFrom here on, caf\xe9\n"


def delivered(raw, sender=None):
    got = []
    result = deliver(io.BytesIO(raw), Envelope(sender, ("play@x",)), lambda *mail: got.append(mail))
    assert result == (0, "")
    return got


@pytest.mark.parametrize(
    ("first_line", "flag", "sender"),
    [
        (b"", None, None),
        (b"", "ada@example.org", "ada@example.org"),
        (b"", "MAILER-DAEMON", ""),
        (b"", "<>", ""),
        (b"From ada@example.org  Thu Oct 31 18:00:00 2024\n", None, "ada@example.org"),
        (b"From MAILER-DAEMON Thu Oct 31 18:00:00 2024\r\n", None, ""),
        (b"From ada@example.org Thu Oct 31 18:00:00 2024\n", "", ""),
    ],
)
def test_the_sender_comes_from_the_flag_or_else_the_mbox_line(first_line, flag, sender):
    assert delivered(first_line + MAIL, flag) == [(MAIL, Envelope(sender, ("play@x",)))]


@pytest.mark.parametrize("header", [b"From: ada@example.org\n", b"From : ada@example.org\n"])
def test_a_from_header_is_no_mbox_line(header):
    assert delivered(header + MAIL)[0][0] == header + MAIL


def test_a_mail_of_just_the_limit_is_taken_whole():
    assert len(delivered(b"From ada Thu\n" + b"x" * MAX_MESSAGE_BYTES)[0][0]) == MAX_MESSAGE_BYTES


def test_an_endless_stream_bounces():
    class Endless:
        def read(self, size):
            return b"x" * size

    code, message = deliver(Endless(), Envelope(), pytest.fail)
    assert (code, message) == (65, "5.3.4 The message is larger than the limit of 25 MB")


@pytest.mark.parametrize(
    ("error", "code", "start"),
    [(Rejected("No such\naddress"), 65, "5.6.0 No such address"), (OSError("token"), 75, "4.3.0")],
)
def test_only_a_rejection_bounces(error, code, start):
    def receive(raw, envelope):
        raise error

    exit_code, message = deliver(io.BytesIO(MAIL), Envelope(), receive)
    assert exit_code == code
    assert message.startswith(start)
    assert "token" not in message
