"""Both ends of SMTP, cut to the bone, because they share the cores with what they measure."""

import socket
import threading
from collections import Counter
from queue import Empty, SimpleQueue
from socketserver import StreamRequestHandler, ThreadingTCPServer
from time import perf_counter

from bench.speed.figures import Failed
from bench.speed.replies import SentMail

PATIENCE_SECONDS = 60

_END_OF_DATA = b"\r\n.\r\n"
_EXTENSIONS = b"250-sink\r\n250-PIPELINING\r\n250 8BITMIME\r\n"

Arrival = tuple[SentMail, float]


class Sink(ThreadingTCPServer):
    """A relay that sorts mail by recipient and kind. Use it in a `with`."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Session)
        self.port = self.server_address[1]
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.counts: Counter[str] = Counter()
        self.bytes: Counter[str] = Counter()
        self.last_arrival = 0.0
        self._lock = threading.Lock()
        self._boxes: dict[tuple[str, str], SimpleQueue[Arrival]] = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def take(self, address: str, kind: str) -> Arrival:
        try:
            return self._box(address, kind).get(timeout=PATIENCE_SECONDS)
        except Empty:
            raise Failed(f"No {kind} mail came. The relay has had {dict(self.counts)}.") from None

    def put(self, address: str, raw: bytes) -> None:
        now, mail = perf_counter(), SentMail.read(address, raw)
        with self._lock:
            self.last_arrival = now
            self.counts[mail.kind] += 1
            self.bytes[mail.kind] += len(raw)
        self._box(address, mail.kind).put((mail, now))

    def _box(self, address: str, kind: str) -> SimpleQueue[Arrival]:
        return self._boxes.setdefault((address, kind), SimpleQueue())


class _Session(StreamRequestHandler):
    server: Sink
    disable_nagle_algorithm = True

    def handle(self) -> None:
        recipient = ""
        try:
            self.wfile.write(b"220 sink\r\n")
            while (line := self.rfile.readline()) and (verb := line[:4].upper()) != b"QUIT":
                if verb == b"RCPT":
                    recipient = line.partition(b"<")[2].partition(b">")[0].decode()
                elif verb == b"DATA":
                    self.wfile.write(b"354 Go on\r\n")
                    self.server.put(recipient, self._data())
                self.wfile.write(_EXTENSIONS if verb == b"EHLO" else b"250 \r\n")
        except ConnectionError:
            return  # every site ends by being killed

    def _data(self) -> bytes:
        raw = b""
        while not raw.endswith(_END_OF_DATA):
            if not (chunk := self.connection.recv(1 << 16)):
                raise ConnectionError
            raw += chunk
        return raw


class Sender:
    """One kept connection to a site's SMTP port."""

    def __init__(self, port: int) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._replies = self._socket.makefile("rb")
        self._say(b"")
        self._say(b"HELO localhost\r\n")

    def answer(self, mail: SentMail, move: str) -> float:
        """Returns the moment at which the reply's DATA ended."""
        data = mail.reply(move) + b".\r\n"
        self._say(f"MAIL FROM:<{mail.to}>\r\n".encode())
        self._say(f"RCPT TO:<{mail.reply_to}>\r\n".encode())
        self._say(b"DATA\r\n")
        ended = perf_counter()  # one write takes it all
        self._say(data)
        return ended

    def close(self) -> None:
        self._replies.close()
        self._socket.close()

    def _say(self, data: bytes) -> None:
        self._socket.sendall(data)
        reply = self._replies.readline()
        if not reply.startswith((b"2", b"3")):
            raise Failed(f"The SMTP server said {reply!r}.")
