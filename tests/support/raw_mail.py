"""Builds mail byte by byte, so that a test can get it wrong in ways that no library would."""

HEADING = (
    b"From: Mina Reed <mina@example.net>\r\n"
    b"To: play+k3y@haunt.example\r\n"
    b"Subject: Re: Your move\r\n"
)


def part(body, kind="text/plain; charset=utf-8", *headers):
    """A text body gets CRLF and UTF-8; a body of bytes is left as it is."""
    if isinstance(body, str):
        body = body.replace("\n", "\r\n").encode()
    return "\r\n".join([f"Content-Type: {kind}", *headers, "", ""]).encode() + body


def multipart(subtype, *parts, boundary="fence"):
    mark = f"--{boundary}".encode()
    body = b"".join(piece for each in parts for piece in (mark, b"\r\n", each, b"\r\n"))
    return part(body + mark + b"--\r\n", f'multipart/{subtype}; boundary="{boundary}"')


def both(text, markup):
    return multipart("alternative", part(text), html(markup), boundary="either")


def html(markup):
    return part(markup, "text/html; charset=utf-8")
