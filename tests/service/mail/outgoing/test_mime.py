from email import message_from_bytes, policy
from email.errors import HeaderParseError

import pytest

from service.mail.outgoing.mime import Attachment, assemble

ENGLISH = "From here on, café = boo. \n.\n" + "long " * 400 + "\n"
JAPANESE = "あなたの番です。\n" * 40


@pytest.mark.parametrize(
    ("text", "encoding"), [(ENGLISH, "quoted-printable"), (JAPANESE, "base64")]
)
def test_each_part_arrives_whole_in_the_shorter_encoding(text, encoding):
    raw = assemble([], text, text, Attachment("match.json", text))
    mail = message_from_bytes(raw, policy=policy.default)
    parts = [part for part in mail.walk() if not part.is_multipart()]
    assert [part.get_content_subtype() for part in parts] == ["plain", "html", "json"]
    assert parts[2].get_filename() == "match.json"
    for part in parts:
        assert part["Content-Transfer-Encoding"] == encoding
        assert part.get_payload(decode=True).decode() == text.replace("\n", "\r\n")
    assert raw.isascii()
    assert all(len(line) <= 78 and b"\n" not in line for line in raw.split(b"\r\n"))


def test_addresses_and_links_are_written_as_they_are():
    to, links = (
        "Hanako <花子@example.org>",
        f"<https://x.example/{'u' * 99}>,\r\n <mailto:a@x.example>",
    )
    raw = assemble([("To", to), ("List-Unsubscribe", links)], "", "", None)
    assert f"\r\nTo: {to}\r\nList-Unsubscribe: {links}\r\n".encode() in raw


@pytest.mark.parametrize("line_break", ["\r\n", "\n", "\r", "\n "], ids=repr)
def test_a_value_cannot_begin_another_header(line_break):
    with pytest.raises(HeaderParseError):
        assemble([("To", f"a@x.example{line_break}Bcc: b@x.example")], "", "", None)
