"""Stands before a plain IMAP server, notes each command, and adds a provider's quirks."""

import socket
import threading
from contextlib import suppress


class ImapProxy:
    """Use it in a `with`.

    `refusals` maps a command to the answer that it gets in place of the server's. `rewrite` is
    given each line from the server. `go_silent` makes the open connections swallow everything.
    """

    def __init__(self, server_port):
        self.commands, self.refusals = [], {}
        self.rewrite = lambda line: line
        self._server_port, self._sockets, self._silent = server_port, [], set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in (self._listener, *self._sockets):
            _hang_up(each)
            each.close()

    def go_silent(self):
        self._silent.update(self._sockets)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection(("127.0.0.1", self._server_port))
                self._sockets += [client, server]
                for ends in ((client, server, self._asked), (server, client, self._answered)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, target, pass_on):
        with suppress(OSError), source.makefile("rb") as lines:
            for line in lines:
                if source not in self._silent:
                    pass_on(line, source, target)
        _hang_up(target)

    def _asked(self, line, client, server):
        tag, *words = line.decode().split() or [""]
        command = next((word.upper() for word in words if word.upper() != "UID"), None)
        if command:
            self.commands.append(command)
        if command in self.refusals:
            client.sendall(f"{tag} {self.refusals[command]}\r\n".encode())
        else:
            server.sendall(line)

    def _answered(self, line, server, client):
        client.sendall(self.rewrite(line))


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
