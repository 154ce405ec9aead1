"""Reading a mail's headers and writing a reply, with no MIME library to pay for."""

import random
import re
import secrets
from dataclasses import dataclass
from email.utils import formatdate
from string import ascii_lowercase

_HEADER = re.compile(rb"^(reply-to|message-id|x-ghostpost-kind):\s*(.+(?:\n[ \t].+)*)", re.I | re.M)
_END_OF_HEADERS = re.compile(rb"\n\r?\n")


@dataclass(frozen=True)
class SentMail:
    """As much of a mail as its reader needs to answer it."""

    to: str
    kind: str
    reply_to: str
    message_id: str

    @classmethod
    def read(cls, to: str, raw: bytes) -> "SentMail":
        head = _END_OF_HEADERS.split(raw, 1)[0]
        found = {name.lower(): value.decode().strip() for name, value in _HEADER.findall(head)}
        reply_to = found[b"reply-to"].rpartition("<")[2].rstrip(">")
        return cls(to, found[b"x-ghostpost-kind"], reply_to, found[b"message-id"])

    def reply(self, move: str) -> bytes:
        """About 12 KB, shaped as webmail shapes it: text and HTML, each quoting the whole mail."""
        fields = {"move": move, "date": formatdate(), "unique": secrets.token_hex(12)}
        return (_REPLY % (vars(self) | fields)).encode()


def filler(lines: int) -> list[str]:
    """Made-up words, which compress about as well as real ones."""
    chance = random.Random(0)
    words = ["".join(chance.choices(ascii_lowercase, k=chance.randint(2, 8))) for _ in range(150)]
    return [" ".join(chance.choices(words, k=8)) for _ in range(lines)]


TEXT = filler(45)
HTML = [
    "<table>",
    *(f'<tr><td style="padding:4px;color:#332244">\n{line}</td></tr>' for line in filler(95)),
    "</table>",
]

_QUOTED_TEXT = "\n".join(f"> {line}" for line in TEXT)
_QUOTED_HTML = "\n".join(HTML)
_REPLY = f"""\
From: Player <%(to)s>
To: Ghostpost <%(reply_to)s>
Subject: Re: Your turn
Date: %(date)s
Message-ID: <%(unique)s@example.org>
In-Reply-To: %(message_id)s
References: %(message_id)s
MIME-Version: 1.0
Content-Type: multipart/alternative; boundary="part"

--part
Content-Type: text/plain; charset="UTF-8"

%(move)s

On Mon, 1 Mar 2027 at 12:00, Ghostpost <play@ghostpost.localhost> wrote:

{_QUOTED_TEXT}

--part
Content-Type: text/html; charset="UTF-8"

<div dir="ltr">%(move)s</div><br><div class="gmail_quote"><div class="gmail_attr">
On Mon, 1 Mar 2027 at 12:00, Ghostpost wrote:<br></div><blockquote class="gmail_quote">
{_QUOTED_HTML}
</blockquote></div>

--part--
""".replace("\n", "\r\n")
