"""PgBouncer in transaction mode, in front of the tests' PostgreSQL."""

import os
import socket

from tests.support.daemon import Daemon, account
from tests.support.needs import program


class PgBouncer(Daemon):
    """Its three server connections take turns, so no client has the same one twice running."""

    def __init__(self, postgres):
        self._program = program("pgbouncer")
        super().__init__()
        self._postgres = postgres

    def new_database(self):
        return self._postgres.new_database().replace(f":{self._postgres.port}/", f":{self.port}/")

    def _launch(self):
        (self.folder / "users.txt").write_text('"ghostpost" ""\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"""
[databases]
* = host=127.0.0.1 port={self._postgres.port}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {self.port}
unix_socket_dir =
auth_type = trust
auth_file = users.txt
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""
        )
        as_owner = {"user": account("nobody").pw_uid} if os.geteuid() == 0 else {}
        self._spawn(self._program, "pgbouncer.ini", **as_owner)

    def _answers(self):
        socket.create_connection(("127.0.0.1", self.port), timeout=30).close()
        return True
