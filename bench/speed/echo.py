"""The least that a mail game must do, written the ordinary way, with no game and no queue.

It parses a reply, commits it, and sends two mails: one to the player that the reply's address
names after its plus sign, and a receipt.

    python -m bench.speed.echo PORT RELAY_PORT DATABASE
"""

import asyncio
import smtplib
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from aiosmtpd.smtp import SMTP, Envelope, Session

from bench.speed.replies import HTML, TEXT

_THREADS = 4


def reply_address(opponent: str) -> str:
    return f"echo+{opponent}"


class Echo:
    def __init__(self, relay_port: int, database: str) -> None:
        self._relay_port = relay_port
        self._pool = ThreadPoolExecutor(_THREADS)
        self._kept = threading.local()
        self._writer = threading.Lock()
        self._store = sqlite3.connect(database, check_same_thread=False)
        self._store.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE reply (sender TEXT, move TEXT, raw BLOB)"
        )

    async def handle_DATA(self, _: SMTP, __: Session, envelope: Envelope) -> str:  # noqa: N802
        assert envelope.original_content
        await asyncio.wrap_future(self._pool.submit(self._answer, envelope.original_content))
        return "250 OK"

    def _answer(self, raw: bytes) -> None:
        reply = message_from_bytes(raw, policy=policy.default)
        sender = reply["From"].addresses[0].addr_spec
        opponent = reply["To"].addresses[0].addr_spec.partition("+")[2]
        body = reply.get_body(("plain",))
        assert body
        move = body.get_content().splitlines()[0]
        with self._writer, self._store:
            self._store.execute("INSERT INTO reply VALUES (?, ?, ?)", (sender, move, raw))
        self._send("turn", opponent, sender, move)
        self._send("receipt", sender, opponent, move)

    def _send(self, kind: str, player: str, opponent: str, move: str) -> None:
        mail = EmailMessage()
        mail["From"], mail["To"] = "Echo <echo@example.org>", player
        mail["Reply-To"], mail["Subject"] = reply_address(opponent), f"Your {kind}"
        mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain="example.org")
        mail["X-Ghostpost-Kind"] = kind
        mail.set_content("\n".join([move, *TEXT]))
        mail.add_alternative("\n".join([f"<p>{move}</p>", *HTML]), subtype="html")
        if not hasattr(self._kept, "relay"):
            self._kept.relay = smtplib.SMTP("127.0.0.1", self._relay_port, "localhost")
        self._kept.relay.send_message(mail)


async def serve(port: int, echo: Echo) -> None:
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: SMTP(echo, hostname="localhost"), "127.0.0.1", port)
    print("ready", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), Echo(int(sys.argv[2]), sys.argv[3])))
