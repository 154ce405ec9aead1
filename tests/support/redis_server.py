"""A Redis server of the tests' own. It saves nothing, so a restart loses all that it held."""

import socket

import redis

from tests.support.daemon import Daemon
from tests.support.needs import program


class RedisServer(Daemon):
    def __init__(self):
        self._program = program("redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def flush(self):
        with redis.Redis.from_url(self.url, socket_timeout=30) as client:
            client.flushall()

    def _launch(self):
        self._spawn(self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", "")

    def _answers(self):
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as connection:
            connection.sendall(b"PING\r\n")
            return connection.recv(5) == b"+PONG"
