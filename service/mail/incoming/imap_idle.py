"""IDLE (RFC 2177), on several connections at once.

IMAPClient's own fails if news comes before the server's `+`, and overlooks news that comes in the
same packet. So this reads the socket itself, and never past the end of a line.
"""

import re
import selectors
import socket
import ssl
from collections.abc import Sequence

from imapclient.exceptions import IMAPClientAbortError

_TAG = b"idle"
_NEWS = re.compile(rb"\* \d+ EXISTS", re.IGNORECASE)
_LONGEST_LINE = 100_000


class Idle:
    """Nothing else may be asked on the connection until `end`."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.has_news = False
        connection.sendall(_TAG + b" IDLE\r\n")
        while not (line := self.read_line()).startswith(b"+"):
            if line.startswith(_TAG):
                raise IMAPClientAbortError("The server offers IDLE, and refuses it")

    def end(self) -> None:
        self.connection.sendall(b"DONE\r\n")
        while not self.read_line().startswith(_TAG):
            pass

    def read_line(self) -> bytes:
        line = bytearray()
        while not line.endswith(b"\n"):
            byte = self.connection.recv(1)
            if not byte or len(line) > _LONGEST_LINE:
                raise IMAPClientAbortError("The server has ended the connection")
            line += byte
        if line.startswith(b"* BYE"):
            raise IMAPClientAbortError("The server has ended the connection")
        self.has_news |= bool(_NEWS.match(line))
        return bytes(line)

    @property
    def has_bytes_decrypted(self) -> bool:
        """A selector does not see these."""
        return isinstance(self.connection, ssl.SSLSocket) and self.connection.pending() > 0


def speaking(idles: Sequence[Idle], seconds: float) -> list[Idle]:
    """Those whose server says something, or hangs up, within this time."""
    if already := [idle for idle in idles if idle.has_bytes_decrypted]:
        return already
    with selectors.DefaultSelector() as selector:
        for idle in idles:
            selector.register(idle.connection, selectors.EVENT_READ, idle)
        return [key.data for key, _ in selector.select(seconds)]
